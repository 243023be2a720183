"""A running arena: its database and runner, as coroutines use them."""

import asyncio
import threading
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial
from typing import TypeVar

from sqlmodel import Session, select

import corewars

from . import bootstrap, datadir, identity
from .errors import StorageError, Unavailable
from .forensics.playback import Frame, Playback
from .identity import CALLER, SPECTATOR, Caller
from .runner.agents import Agents
from .runner.audit import Audit
from .runner.duels import Lobby
from .runner.engine import Engine, Stopping
from .runner.feed import Feed
from .runner.hosted import Host
from .runner.lane import Lane, Leash
from .runner.queue import Queue
from .runner.quota import Quota
from .runner.shares import Shares
from .runner.signals import Signals, Subject
from .runner.timekeeper import Timekeeper
from .runner.venue import Venue
from .runner.watchdog import Watchdog
from .runner.workers import Workers
from .runner.writer import Writer
from .settings import (
    MAX_OPEN_CALLS_FOR_SPECTATORS,
    MAX_OPEN_CALLS_PER_PLAYER,
    MAX_READ_SECONDS,
    MAX_STREAMS_FOR_SPECTATORS,
    MAX_STREAMS_PER_PLAYER,
    MAX_WRITE_SECONDS,
    RECHECK_SECONDS,
    Settings,
)
from .store import entries, players
from .store.database import Database
from .store.receipts import ATTEMPT
from .store.tables import PENDING, Entry, Match

T = TypeVar("T")


class Arena:
    """Each transaction is one call in a thread, so a cancelled request never leaves half of one."""

    def __init__(self, settings: Settings, database: Database, venue: Venue) -> None:
        self.settings = settings
        self._database = database
        self.replay_key = datadir.secret(settings.data / datadir.REPLAY_KEY)
        self._stopping = threading.Event()
        self._signals = Signals()
        self.feed = Feed()
        self.audit = Audit(database, settings)
        self.engine = Engine(self._stopping, venue)
        self._holders = identity.Holders()
        queue = Queue()
        shares = Shares(
            lambda id: (
                self.open_call.held_by(id) + self.open_stream.held_by(id) + queue.challenges(id)
            ),
            queue.players,
        )
        self._writer = Writer(database, queue, self.feed, self._holders, self._signals, shares)
        self._workers = Workers(
            database, self._writer, queue, self.engine, shares, self._signals, self._stopping
        )
        self._watchdog = Watchdog(database, queue, self._holders, self._signals, self._stopping)
        # Apart, so that reads never queue behind a disk sync or the engine.
        self._readers = Lane(4, "read", shares, reads=True)
        self._writing = Lane(1, "write", shares)
        self._computers = Lane(4, "compute", shares)
        # Many, so that a newcomer shares the cores with long calls instead of queueing behind them.
        self._workbench = Lane(16, "workbench", shares)
        # Frames are short, and would stutter behind any other work.
        self._frames = Lane(4, "frame", shares)
        # The replays that are being played at a set pace.
        self.paced_replays = 0
        self._clock: asyncio.Task[None] | None = None
        self.lobby = Lobby(self.write, self.compute)
        self.agents = Agents(self.lobby)
        self.host = Host(self.read, self.write, self.compute, queue)
        self.open_call = Quota(
            "calls",
            per_player=MAX_OPEN_CALLS_PER_PLAYER,
            for_spectators=MAX_OPEN_CALLS_FOR_SPECTATORS,
        )
        self.open_stream = Quota(
            "streams", per_player=MAX_STREAMS_PER_PLAYER, for_spectators=MAX_STREAMS_FOR_SPECTATORS
        )

    @classmethod
    @asynccontextmanager
    async def open(cls, settings: Settings) -> AsyncIterator["Arena"]:
        """Take the data folder, bring it up to date and resume its unfinished work."""
        async with AsyncExitStack() as stack:
            if not settings.database:
                datadir.require_own_database(settings.data)
            venue = stack.enter_context(Venue.open(settings.cluster))
            database = Database(settings.database_url)
            settings.data.mkdir(mode=0o700, parents=True, exist_ok=True)
            stack.enter_context(
                datadir.exclusively(settings.data / datadir.SERVER_LOCK, settings.data)
            )
            stack.enter_context(database.claim())
            datadir.note_database(settings.data, database.backend.name)
            bootstrap.furnish(database, settings.data)
            arena = cls(settings, database, venue)
            stack.push_async_callback(arena._close)
            arena._workers.start()
            arena._watchdog.start()
            timekeeper = Timekeeper(arena.read, arena.write, arena._signals)
            await timekeeper.resume()
            arena._clock = asyncio.create_task(timekeeper.run())
            arena.host.start()
            yield arena

    async def house_seated(self) -> None:
        """Returns early if the arena is stopped."""

        def pending(session: Session) -> list[int]:
            return entries.pending_of(session, players.get(session, bootstrap.HOUSE).id)

        for entry_id in await self.read(pending):
            await self.wait_for(Entry, entry_id, timeout=None)

    async def check(self) -> None:
        """Raises `Unavailable`, with the cause, unless the arena can take and play a match."""
        if self._stopping.is_set():
            raise Stopping
        if fault := self._database.fault:
            raise fault.with_traceback(None)
        if not (self._workers.working and self._watchdog.is_alive()):
            raise Unavailable("runner_stopped", "the server cannot finish matches; see its log")
        await self.read(lambda session: session.exec(select(1)).one())

    @property
    def ruleset_edits(self) -> int:
        return self._writer.ruleset_edits

    def stop(self) -> None:
        """Interrupt the engine and release every waiting call and stream."""
        self._stopping.set()
        self._signals.close()
        self.feed.close()
        self.lobby.stop()
        self.host.stop()

    async def _close(self) -> None:
        self.stop()
        if self._clock:
            await self._clock
        await self.lobby.close()
        await self.host.close()
        await asyncio.to_thread(self._workers.join)
        if self._watchdog.is_alive():
            await asyncio.to_thread(self._watchdog.join)
        for pool in (self._frames, self._workbench, self._computers, self._writing, self._readers):
            await asyncio.to_thread(pool.shutdown)
        await self.audit.close()

    async def read(self, query: Callable[[Session], T]) -> T:
        reading = self._readers.run(CALLER.get(), partial(self._query, query))
        return await _in_time(reading, MAX_READ_SECONDS)

    async def scan(self, caller: Caller, query: Callable[[Session], T]) -> T:
        """As `read`, for a query so long that other callers' reads should not queue behind it."""
        return await self.compute(caller, lambda: self._query(query))

    def _query(self, query: Callable[[Session], T]) -> T:
        with self._database.read() as session:
            return query(session)

    async def write(self, change: Callable[[Session], T]) -> T:
        """Commit a change and sync it to disk. Under an idempotency key, only the first time."""
        if attempt := ATTEMPT.get():
            change = attempt.once(change)

        def transaction() -> T:
            with self._writer.transaction() as session:
                return change(session)

        return await _in_time(self._writing.run(CALLER.get(), transaction), MAX_WRITE_SECONDS)

    async def compute(self, caller: Caller, work: Callable[[], T]) -> T:
        """Run assembler or engine work that stores nothing. Each caller gets one thread."""
        return await self._computers.run(caller, work)

    async def experiment(self, caller: Caller, work: Callable[[Leash], T]) -> T:
        """As `compute`, for long work, which passes the leash to the library as `progress`."""
        abandoned = threading.Event()
        try:
            return await self._workbench.run(caller, lambda: work(Leash(self._stopping, abandoned)))
        finally:
            abandoned.set()

    async def playback(self, caller: Caller, match: Match, index: int) -> Playback:
        return await self._frames.run(caller, lambda: self.engine.playback(match, index))

    async def next_frame(
        self, caller: Caller, playback: Playback, cycle: int, *, brief: bool = False
    ) -> Frame:
        """A `brief` one is made on the spot: going to a thread would cost more than making it."""
        if self._stopping.is_set():
            raise Stopping
        # With p-space the earlier rounds can take seconds, but the loaded core needs none of them.
        if cycle and playback.simulation.behind:
            await self.experiment(caller, playback.simulation.catch_up)
        if brief:
            return playback.frame(cycle)
        return await self._frames.run(caller, lambda: playback.frame(cycle))

    async def replay(self, caller: Caller, match: Match, index: int) -> corewars.Round:
        return await self.experiment(caller, partial(self.engine.replay, match, index))

    async def wait_for(
        self, table: type[Match] | type[Entry], id: int, timeout: float | None
    ) -> None:
        """Return when that row has ended (or is absent), the time is up or the arena stops."""
        query = select(table.status).where(table.id == id)
        await self.wait_until(
            (table, id), lambda session: session.exec(query).first() not in PENDING, timeout
        )

    async def wait_until(
        self, subject: Subject, holds: Callable[[Session], bool], timeout: float | None
    ) -> None:
        """Asks again at each change of the subject, until the time is up or the arena stops."""
        if timeout == 0:
            return
        with suppress(TimeoutError):
            async with asyncio.timeout(timeout):
                while not self._signals.closed:
                    with self._signals.watch(subject) as changed:
                        if await self.read(holds):
                            return
                        await changed.wait()

    async def authenticate(self, token: str | None, operation: str = "authenticate") -> Caller:
        """A bad token is logged as a refusal of `operation`."""
        if token is None:
            return SPECTATOR
        with self.audit.refusals(operation):
            return self._holders.known(token) or await self.read(self._holders.lookup(token))

    def token_check(self, token: str | None, operation: str) -> Callable[[], Awaitable[None]]:
        """For a stream to call as often as it likes. Refuses soon after the token is revoked."""
        checked = time.monotonic()

        async def check() -> None:
            nonlocal checked
            if time.monotonic() >= checked + RECHECK_SECONDS:
                checked = time.monotonic()
                await self.authenticate(token, operation)

        return check

    async def take_on_trust(self, name: str) -> Caller:
        known = await self.read(lambda session: identity.on_trust(session, name))
        return known or await self.write(lambda session: identity.enrol_on_trust(session, name))


async def _in_time(transaction: Awaitable[T], seconds: float) -> T:
    """A database that has frozen keeps its connections open, so no driver would give up on it."""
    try:
        async with asyncio.timeout(seconds):
            return await transaction
    except TimeoutError:
        message = f"the server's database has not answered in {seconds} s"
        raise StorageError("storage_unavailable", message) from None
