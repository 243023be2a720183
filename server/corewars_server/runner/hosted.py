"""Hosted bots' games, all in the sandbox: the one at an upload, and the ladder's."""

import asyncio
import logging
import re
from collections.abc import AsyncIterator, Callable, Coroutine, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from typing import NamedTuple, TypeVar

from sqlmodel import Session

import corewars
from corewars.internal.duel import BotError, Pass, Referee, Script, Seat, play, sandbox

from ..errors import Forbidden, Invalid, Unavailable
from ..identity import Caller
from ..settings import MAX_LOG_CHARACTERS, MAX_UPLOADS_AT_ONCE, MAX_UPLOADS_PER_MINUTE, UPLOAD_TICKS
from ..store import bots, matchmaking
from ..store.tables import Bot, Duel
from ..store.warriors import NAME_LENGTH, assembled
from ..text import abridged, one_line, printable
from . import house_bots
from .duels import Compute, assemble_warrior
from .pairing import RULES, Contender, Games
from .queue import Queue
from .quota import Rate
from .setbacks import pause_after
from .writer import Transaction

log = logging.getLogger(__name__)
T = TypeVar("T")

# What tracebacks call a bot's source.
FILENAME = "bot.py"
SPARRING_PARTNER = "idle"
_MESSAGE_CHARACTERS = 4000


class Tried(NamedTuple):
    """A bot that has played its first game without a fault."""

    name: str
    warrior: str
    output: str


def is_enabled() -> bool:
    try:
        sandbox.require()
    except BotError:
        return False
    return True


class Host:
    """Starts no worker and builds no runner until there is a bot to play."""

    def __init__(
        self, read: Transaction, write: Transaction, compute: Compute, queue: Queue
    ) -> None:
        self._read, self._write, self._compute, self._queue = read, write, compute, queue
        self._games = Games(write, hosted=True)
        self._workers = sandbox.Workers()
        self._building: asyncio.Task[None] | None = None
        self._uploads = Rate("uploads", per_minute=MAX_UPLOADS_PER_MINUTE)
        self._turns: dict[Caller, asyncio.Lock] = {}
        self._room = asyncio.Semaphore(MAX_UPLOADS_AT_ONCE)
        self._news = asyncio.Event()
        self._tasks: set[asyncio.Task[object]] = set()
        self._stopped = False

    def start(self) -> None:
        if is_enabled():
            self._spawn(self._run_ladder)

    def wake(self) -> None:
        """Call once a bot has become active."""
        self._news.set()

    def stop(self) -> None:
        if not self._stopped:
            self._stopped = True
            for task in self._tasks:
                task.cancel()

    async def close(self) -> None:
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self._games.close()
        await self._workers.close()

    def admit(self, caller: Caller) -> None:
        """Count an upload, or refuse it."""
        try:
            sandbox.require()
        except BotError as error:
            message = f"this server does not host bots. For its host: {error}"
            raise Forbidden("hosting_disabled", message) from None
        self._uploads(caller)

    async def try_out(self, caller: Caller, source: str) -> Tried:
        """Play one short game, which is not stored."""
        if not self._stopped:
            # A task of the host's, so that a shutdown need not wait for it.
            game = self._spawn(partial(self._try_out, caller, source))
            try:
                await asyncio.wait([game])
            finally:
                game.cancel()
            if not game.cancelled():
                return game.result()
        raise Unavailable("shutting_down", "the server is stopping; the bot was not stored")

    def _spawn(self, work: Callable[[], Coroutine[None, None, T]]) -> asyncio.Task[T]:
        task = asyncio.create_task(work())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def _ready(self) -> sandbox.Workers:
        """The build goes on if a caller hangs up, or an impatient one would never see its end."""
        building = self._building = self._building or self._spawn(self._workers.ready)
        try:
            await asyncio.shield(building)
        except BotError as error:
            self._building = None
            log.error("%s", error)
            message = "the sandbox cannot start; the server's log has the cause"
            raise Unavailable("sandbox_unavailable", message) from None
        return self._workers

    async def _try_out(self, caller: Caller, source: str) -> Tried:
        lines: list[str] = []
        # One at a time for each player, so that a backlog delays only its owner.
        async with self._turns.setdefault(caller, asyncio.Lock()), self._room:
            workers = await self._ready()
            try:
                async with workers.seat(Script(source, FILENAME), lines.append) as seat:
                    name, warrior = one_line(seat.join["name"], NAME_LENGTH), seat.join["warrior"]
                    if not name:
                        raise Invalid("invalid_name", "a bot needs a name")
                    referee = await self._compute(caller, partial(_short_game, caller, warrior))
                    await play(referee, [seat, house_bots.seat(SPARRING_PARTNER)], sandbox.CLOCK)
            except BotError as error:
                raise _failure("does not load", str(error), lines) from None
        if seat.faults:
            raise _failure("failed in its first game", seat.faults[0], lines)
        return Tried(name, warrior, _output(lines))

    async def _run_ladder(self) -> None:
        while True:
            self._news.clear()
            try:
                await self._play_what_is_due()
            except Exception as error:
                await asyncio.sleep(pause_after(error, "play the hosted ladder"))
            else:
                await self._news.wait()

    async def _play_what_is_due(self) -> None:
        """Until no game is, or a new bot calls for a new schedule."""
        if not await self._read(matchmaking.any_active):
            return
        house_ids = [await house_bots.bot_id(self._write, name) for name in house_bots.names()]
        schedule = await self._read(partial(matchmaking.Schedule, house_ids=house_ids))
        while not self._news.is_set():
            await self._give_way()
            meeting = await self._read(schedule.next)
            if meeting is None:
                return
            first_leg = meeting.first_leg or await self._play(meeting.bots, None)
            await self._give_way()
            await self._play(meeting.bots, first_leg)

    async def _give_way(self) -> None:
        await asyncio.to_thread(self._queue.wait_until_idle)

    async def _play(self, pair: Sequence[Bot], first_leg: Duel | None) -> Duel:
        async with AsyncExitStack() as seats:
            contenders = [await seats.enter_async_context(self._contender(bot)) for bot in pair]
            return await self._games.game(
                contenders,
                sandbox.CLOCK,
                corewars.random_seed(),
                side=int(first_leg is not None),
                first_leg=first_leg,
                rated=True,
            )

    @asynccontextmanager
    async def _contender(self, bot: Bot) -> AsyncIterator[Contender]:
        if not bot.version:
            yield house_bots.seated(bot.id, bot.name)
            return

        def load(session: Session) -> tuple[str, corewars.Warrior]:
            code = bots.code(session, bot.id)
            return code.source, assembled(code.warrior, RULES.engine)

        source, warrior = await self._read(load)
        workers = await self._ready()
        lines: list[str] = []
        async with AsyncExitStack() as stack:
            seat: Seat
            try:
                loading = workers.seat(Script(source, FILENAME), lines.append)
                seat = loaded = await stack.enter_async_context(loading)
                faults = loaded.faults
            except BotError as error:
                # It loaded at its upload. A void game would let a bot choose when to be rated.
                seat, faults = _EmptySeat(), [str(error)]
                lines += faults
            contender = Contender(bot_id=bot.id, warrior=warrior, seat=seat)
            yield contender
        if lines:
            (duel_id,), output = contender.duel_ids, _output(lines)
            await self._write(
                lambda session: bots.log(session, bot.id, duel_id, output, len(faults))
            )


class _EmptySeat:
    def send(self, message: str) -> None:
        pass

    async def ask(self, tick: int, obs: str) -> str | Pass:
        return "missing"


def _short_game(caller: Caller, warrior: str) -> Referee:
    """On one seed, so that an upload that fails does so every time."""
    if "\0" in warrior:
        raise Invalid("assembly_failed", "the warrior may not contain a NUL character")
    assemble_warrior(caller, warrior)
    rules = RULES.replace(ticks=UPLOAD_TICKS)
    # As many cycles as a whole game has, since a warrior may assert MAXCYCLES.
    rules = rules.replace(tick_cycles=RULES.engine.max_cycles // UPLOAD_TICKS)
    return Referee([warrior, house_bots.warrior(SPARRING_PARTNER)], rules, seed=0)


def _output(lines: list[str]) -> str:
    return printable(abridged("\n".join(lines), MAX_LOG_CHARACTERS))


def _failure(what: str, fault: str, lines: list[str]) -> Invalid:
    fault = printable(abridged(fault.strip(), _MESSAGE_CHARACTERS))
    # The innermost frame that is the bot's own.
    places = re.findall(rf'{re.escape(FILENAME)}(?:", line |, line |:)(\d{{1,7}})', fault)
    return Invalid(
        "bot_failed",
        f"the bot {what}, and was not stored:\n{fault}",
        line=int(places[-1]) if places else None,
        output=abridged(_output(lines), _MESSAGE_CHARACTERS),
    )
