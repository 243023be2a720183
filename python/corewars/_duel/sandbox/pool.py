"""The table's end of the sandbox: warm workers, and a Seat in one of them."""

import asyncio
import json
import os
import signal
import sys
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from importlib.util import find_spec

from ..messages import Join, Pass
from ..process import Child, greet, spawn
from ..script import BotError, Script
from ..table import Clock
from . import limits, runner
from .notes import FAULT, PRINTED

CLOCK = Clock.lockstep(limits.DEADLINE_MS)
_PYTHON = (sys.executable, "-P", "-X", "utf8", "-m")
_WAIT_SECONDS = limits.DEADLINE_MS // 1000
_MAX_FAULTS = 100


def require() -> None:
    """Raise `BotError` unless the sandbox is installed."""
    if not (find_spec("wasmtime") and find_spec("componentize_py")):
        raise BotError("the sandbox is not installed: add its extra, as in pip install '.[hosted]'")


class _Worker(Child):
    """A worker's process. It serves one seat after another."""

    def __init__(self) -> None:
        super().__init__(self._tell)
        self.seat: SandboxSeat | None = None

    def take_note(self, line: bytes) -> bool:
        mark = line[:1]
        if self.seat and mark == PRINTED:
            self.seat._print(json.loads(line[1:]))
        elif self.seat and mark == FAULT:
            self.seat._fault(json.loads(line[1:]))
        return mark in (PRINTED, FAULT)

    def last_words(self) -> str:
        if self.transport.get_returncode() == -signal.SIGPROF:
            return f"stopped: {limits.TIME}"
        return super().last_words()

    def _tell(self, line: str) -> None:
        if self.seat:
            self.seat._fault(line)


class SandboxSeat:
    """A bot in a worker. `faults` has its first tracebacks and the limits that it has passed."""

    join: Join

    def __init__(self, workers: "Workers", script: Script, show: Callable[[str], object]) -> None:
        self.script = script
        self.faults: list[str] = []
        self._workers = workers
        self._show = show
        self._worker: _Worker | None = None
        self._unfinished = ""

    async def open(self) -> Join:
        """Take a worker and load the bot. Call `close` even if this fails."""
        if len(self.script.source.encode(errors="replace")) > limits.MAX_SOURCE_BYTES:
            raise BotError(f"{self.script.filename} is over the {limits.SOURCE}")
        worker = self._worker = await self._workers._take()
        worker.seat = self
        script = Script(*(text.encode(errors="replace").decode() for text in self.script))
        self.join = await greet(worker, script, _WAIT_SECONDS)
        return self.join

    def send(self, message: str) -> None:
        if self._worker:
            self._worker.send(message)

    async def ask(self, tick: int, obs: str) -> str | Pass:
        worker = self._worker
        if worker is None or worker.gone:
            return "missing"
        worker.send(obs)
        asked = time.monotonic()
        try:
            return await worker.mailbox.expect(tick)
        except asyncio.CancelledError:
            # Sooner than that, it is the game that was called off.
            if time.monotonic() - asked > limits.CPU_SECONDS:
                self._fault(f"stopped in tick {tick}: {limits.TIME}")
            worker.kill()
            raise

    async def finish_game(self) -> None:
        """Wait for the bot's `on_end`, and for all that it has printed."""
        if worker := self._worker:
            with suppress(TimeoutError):
                await asyncio.wait_for(worker.idle.wait(), _WAIT_SECONDS)
            if worker.gone or not worker.idle.is_set():
                await self.close()
        self._end_line()

    async def prepare_game(self) -> None:
        """Replace a worker that is gone. If the bot no longer loads, it passes this game."""
        if self._worker is None:
            try:
                await self.open()
            except BotError as error:
                self._fault(str(error))
                await self.close()

    async def close(self) -> None:
        self._end_line()
        worker, self._worker = self._worker, None
        if worker:
            worker.seat = None
            await self._workers._give_back(worker)

    def _print(self, text: str) -> None:
        *lines, self._unfinished = (self._unfinished + text).split("\n")
        for line in lines:
            self._show(line)

    def _end_line(self) -> None:
        if self._unfinished:
            self._print("\n")

    def _fault(self, text: str) -> None:
        self._end_line()
        self._print(text + "\n")
        if len(self.faults) < _MAX_FAULTS:
            self.faults.append(text)


class Workers:
    """Starts workers as seats need them, and keeps up to `warm` of them for the next."""

    def __init__(self, warm: int = 4) -> None:
        self._warm = warm
        self._idle: list[_Worker] = []
        self._all: set[_Worker] = set()
        self._building = asyncio.Lock()

    async def ready(self) -> None:
        """Build the runner, unless it is in the cache."""
        require()
        async with self._building:
            try:
                if not runner.is_built(runner.location()):
                    await _build()
            except OSError as error:
                raise BotError(f"cannot use the sandbox's cache: {error}") from None

    @asynccontextmanager
    async def seat(
        self, script: Script, show: Callable[[str], object]
    ) -> AsyncIterator[SandboxSeat]:
        """Load a bot, or raise `BotError`. Its `faults` are complete once the block is left."""
        seat = SandboxSeat(self, script, show)
        try:
            await seat.open()
            yield seat
            await seat.finish_game()
        finally:
            await seat.close()

    async def close(self) -> None:
        """End every worker, busy or not."""
        workers, self._all, self._idle = self._all, set(), []
        for worker in workers:
            worker.kill()
        await asyncio.gather(*(worker.close() for worker in workers))

    async def _take(self) -> _Worker:
        while self._idle:
            worker = self._idle.pop()
            if not worker.gone:
                return worker
            await self._end(worker)
        await self.ready()
        worker = await spawn(_Worker, (*_PYTHON, f"{__package__}.worker"), _environment())
        self._all.add(worker)
        return worker

    async def _give_back(self, worker: _Worker) -> None:
        if worker.idle.is_set() and not worker.gone and len(self._idle) < self._warm:
            self._idle.append(worker)
        else:
            await self._end(worker)

    async def _end(self, worker: _Worker) -> None:
        await worker.close()
        self._all.discard(worker)


def _environment() -> dict[str, str]:
    """Enough to find the library and the cache, and none of a server's secrets."""
    kept = ("HOME", "XDG_CACHE_HOME", "PYTHONPATH", "PYTHONHOME", "LD_LIBRARY_PATH")
    return {name: os.environ[name] for name in kept if name in os.environ}


async def _build() -> None:
    """In a process of its own, which can be killed and takes the compiler's memory with it."""
    lines: list[str] = []
    builder = await spawn(
        lambda: Child(lines.append), (*_PYTHON, f"{__package__}.builder"), _environment()
    )
    try:
        await builder.closed.wait()
    finally:
        await builder.close()
    if builder.transport.get_returncode():
        raise BotError("\n".join(["the sandbox's runner did not build:", *lines[-20:]]))
