"""A bot in a process of its own, as a Seat. `host.py` is the other end."""

import asyncio
import json
import os
import signal
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import TypeVar, cast

from .messages import Join, MessageError, Pass, read_join
from .script import BotError, Script
from .table import Mailbox

PYTHON_HOST = (sys.executable, "-P", "-u", "-X", "utf8", "-m", "corewars._duel.host")
LOAD_SECONDS = 20
END_SECONDS = 2
MAX_PRINTED_BYTES = 64 * 1024
# A bot that has let this many ticks go by in silence is not waited for until it stirs.
PATIENCE = 3
_MAX_LINE_BYTES = 8 * 1024 * 1024


class Child(asyncio.SubprocessProtocol):
    """One life of a bot's process."""

    def __init__(self, show: Callable[[str], object]) -> None:
        loop = asyncio.get_running_loop()
        self.mailbox = Mailbox()
        self.greeting: asyncio.Future[bytes] = loop.create_future()
        self.exited = asyncio.Event()
        self.closed = asyncio.Event()
        self.idle = asyncio.Event()
        self.silent_ticks = 0
        self.printed = 0
        self.gone = False
        self._show = show
        self._owed = 0
        self._line = self._print = b""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.SubprocessTransport, transport)
        self._stdin = cast(asyncio.WriteTransport, self.transport.get_pipe_transport(0))

    def send(self, message: str) -> None:
        if not (self.gone or self._stdin.is_closing()):
            self._owed += 1
            self.idle.clear()
            self._stdin.write(message.encode() + b"\n")

    def kill(self) -> None:
        """End the process, and any that it started."""
        if not self.exited.is_set():
            self._kill_group()
        self.gone = True
        self.mailbox.give_up("missing")

    async def close(self) -> None:
        self.kill()
        await self.exited.wait()
        # Its last words, unless something that left its group holds the pipe open.
        with suppress(TimeoutError):
            await asyncio.wait_for(self.closed.wait(), END_SECONDS)
        self.transport.close()

    def take_note(self, line: bytes) -> bool:
        """Deal with a line that is no answer, and say whether this was one."""
        return False

    def last_words(self) -> str:
        return f"exited with status {self.transport.get_returncode()}"

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if fd == 2:
            self._relay(data)
        elif not self.gone:
            *lines, self._line = (self._line + data).split(b"\n")
            lines = [line for line in lines if not self.take_note(line)]
            self._owed -= len(lines)
            if self._owed < 0 or len(self._line) > _MAX_LINE_BYTES:
                self._show("stopped for sending what was not asked for")
                self.kill()
                return
            for line in lines:
                if not self.greeting.done():
                    self.greeting.set_result(line)
                elif line:
                    self.silent_ticks = 0
                    self.mailbox.put(line.decode(errors="replace"))
            if not self._owed:
                self.idle.set()

    def process_exited(self) -> None:
        self._kill_group()
        self.exited.set()

    def connection_lost(self, exc: Exception | None) -> None:
        """The process has exited, and all that it wrote has been read."""
        if self._print:
            self._show(self._print.decode(errors="replace"))
        if not self.greeting.done():
            self.greeting.set_result(b"")
        elif not self.gone and self._owed:
            self._show(self.last_words())
        self.kill()
        self.idle.set()
        self.closed.set()

    def _kill_group(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.transport.get_pid(), signal.SIGKILL)

    def _relay(self, data: bytes) -> None:
        room = MAX_PRINTED_BYTES - self.printed
        self.printed += len(data)
        if room < 0:
            return
        *lines, self._print = (self._print + data[:room]).split(b"\n")
        if len(data) > room:
            notice = f"output cut off: the limit is {MAX_PRINTED_BYTES // 1024} KB a game"
            lines += [self._print, notice.encode()]
            self._print = b""
        for line in lines:
            self._show(line.decode(errors="replace"))


_C = TypeVar("_C", bound=Child)


async def spawn(child: Callable[[], _C], command: Sequence[str], env: Mapping[str, str]) -> _C:
    """Start a process, in a group of its own."""
    loop = asyncio.get_running_loop()
    return (await loop.subprocess_exec(child, *command, env=env, start_new_session=True))[1]


async def greet(child: Child, script: Script, seconds: int) -> Join:
    """Have a process load a bot."""
    child.greeting = asyncio.get_running_loop().create_future()
    if child.gone:
        child.greeting.set_result(b"")
    child.send(json.dumps(script._asdict()))
    name = script.filename
    try:
        greeting = await asyncio.wait_for(child.greeting, seconds)
    except TimeoutError:
        raise BotError(f"{name} did not load within {seconds} seconds") from None
    if not greeting:
        raise BotError(f"{name} exited as it loaded")
    try:
        return read_join(greeting)
    except MessageError as error:
        reason = f"{name}: {error}"
    with suppress(ValueError, TypeError, KeyError):
        reason = json.loads(greeting)["message"]
    raise BotError(reason)


class ProcessSeat:
    """Keeps a bot's process from game to game, and replaces one that has hung or died.

    `show` gets each line that the bot prints. `host` is the command that runs the bot.
    """

    def __init__(
        self, script: Script, show: Callable[[str], object], host: Sequence[str] = PYTHON_HOST
    ) -> None:
        self.script = script
        self._show = show
        self._host = host
        self._child: Child | None = None

    async def open(self) -> Join:
        """Start the process and load the bot. Call `close` even if this fails."""
        # Sets of strings then have the same order in every run.
        environment = os.environ | {"PYTHONHASHSEED": "0"}
        self._child = await spawn(lambda: Child(self._show), self._host, environment)
        return await greet(self._child, self.script, LOAD_SECONDS)

    def send(self, message: str) -> None:
        if self._child:
            self._child.send(message)

    async def ask(self, tick: int, obs: str) -> str | Pass:
        child = self._child
        if child is None or child.gone:
            return "missing"
        child.send(obs)
        child.silent_ticks += 1
        return "late" if child.silent_ticks > PATIENCE else await child.mailbox.expect(tick)

    async def finish_game(self, patience: int = PATIENCE) -> None:
        """Wait for the bot to catch up, so that nothing of this game reaches the next."""
        if child := self._child:
            if child.silent_ticks <= patience:
                with suppress(TimeoutError):
                    await asyncio.wait_for(child.idle.wait(), END_SECONDS)
            if child.gone:
                await self.close()
            elif not child.idle.is_set():
                self._show("stopped, since it was still busy after the game")
                await self.close()

    async def prepare_game(self) -> None:
        """Replace a process that is gone. If the bot no longer loads, it passes this game."""
        if self._child:
            self._child.printed = 0
            return
        try:
            await self.open()
        except BotError as error:
            for line in str(error).splitlines():
                self._show(line)
            await self.close()

    async def close(self) -> None:
        if child := self._child:
            await child.close()
            self._child = None
