"""The threads that work through the queue of matches."""

import logging
import threading
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

import corewars

from .. import metrics
from ..errors import StorageError
from ..store import entries, matches, season_turns, tournaments
from ..store.database import Database
from ..store.tables import Entry, Kind, Match
from ..text import quoted
from .engine import Engine, Stopping
from .queue import Queue, Ticket
from .shares import Shares
from .signals import Signals
from .venue import ClusterDown
from .writer import Writer

log = logging.getLogger(__name__)
T = TypeVar("T")

# One match can use every core. More workers let short matches overtake long ones.
WORKERS = 4
RETRY_SECONDS = 1


class Workers:
    def __init__(
        self,
        database: Database,
        writer: Writer,
        queue: Queue,
        engine: Engine,
        shares: Shares,
        signals: Signals,
        stopping: threading.Event,
    ) -> None:
        self._database = database
        self._writer = writer
        self._queue = queue
        self._engine = engine
        self._shares = shares
        self._signals = signals
        self._stopping = stopping
        self._recording: dict[int, threading.Lock] = defaultdict(threading.Lock)
        # The steps that keep failing, through no fault of the database's.
        self._stuck: set[object] = set()
        self._threads: list[threading.Thread] = []

    def start(self) -> None:
        with self._database.write() as session:
            matches.requeue(session)
            unfinished = matches.unfinished(session)
        self._queue.add(unfinished)
        for number in range(WORKERS):
            thread = threading.Thread(target=self._work, name=f"match-{number}")
            self._threads.append(thread)
            thread.start()

    @property
    def working(self) -> bool:
        return not self._stuck and all(thread.is_alive() for thread in self._threads)

    def join(self) -> None:
        """Call once `stopping` is set. A match cut short is played again at the next start."""
        self._queue.close()
        for thread in self._threads:
            thread.join()

    def _work(self) -> None:
        with suppress(Stopping):
            while True:
                self._run(self._queue.take())

    def _run(self, ticket: Ticket) -> None:
        match = ticket.match or self._persist(lambda: self._load(ticket))
        if match is None:
            self._queue.release(ticket)
            self._queue.forget(ticket)
            return
        self._shares.give_way(None if self._queue.holds_up_others(ticket) else ticket.player_id)
        outcome = self._play(match)
        # The player's next match is played while this one is recorded, and recorded after it.
        with self._recording[ticket.player_id]:
            self._queue.release(ticket)
            ended = self._persist(lambda: self._record(ticket, match, outcome))
        _report(match, outcome)
        self._signals.announce((Match, match.id))
        for entry_id in ended:
            self._signals.announce((Entry, entry_id))

    def _load(self, ticket: Ticket) -> Match | None:
        with self._database.read() as session:
            return session.get(Match, ticket.match_id)

    def _play(self, match: Match) -> corewars.Match | str:
        """The result, or a reason for having none that anyone may read."""
        marked = False

        def mark_running() -> None:
            nonlocal marked
            if not marked:
                marked = True
                with suppress(StorageError), self._database.write(synced=False) as session:
                    matches.mark_running(session, match.id)

        try:
            if match.kind is Kind.CHALLENGE:
                return self._engine.observe(match, mark_running)
            upcoming = partial(self._queue.upcoming, match.player_id)
            return self._engine.play(match, mark_running, upcoming)
        except Stopping:
            raise
        except ClusterDown as error:
            return error.message
        except corewars.AssemblyError as error:
            name = quoted(error.origin or "a warrior")
            return f"{name} does not assemble with this match's values of ROUNDS and WARRIORS"
        except BaseException:  # A Rust panic is not an Exception.
            log.exception("a match failed", extra={"match_id": match.id})
            return "the engine failed; the server's log has the cause"

    def _record(self, ticket: Ticket, match: Match, outcome: corewars.Match | str) -> list[int]:
        """Store a result and the steps that it makes due. Returns the entries that ended."""
        hill_id = match.hill_id if self._queue.ends_a_set(match) else None
        # A result follows from its synced seed, so losing it to a power cut costs only a replay.
        # One that can lead to new seeds must be kept, or they would be drawn again.
        synced = hill_id is not None or match.kind is Kind.TOURNAMENT
        with self._writer.transaction(synced=synced, ending=match) as session:
            self._queue.forget(ticket)
            if isinstance(outcome, str):
                stored = matches.record_failure(session, match, outcome)
            else:
                stored = matches.record(session, match, outcome)
            if stored and match.kind is Kind.TOURNAMENT:
                tournaments.advance(session, match)
            elif stored and match.kind is Kind.SEASON:
                season_turns.advance(session, match)
            return [] if hill_id is None else entries.advance(session, hill_id)

    def _persist(self, step: Callable[[], T]) -> T:
        """Repeat a transaction until it commits: a full disk must not cost a worker."""
        while True:
            try:
                result = step()
            except Stopping:
                raise
            except StorageError:
                pass
            except Exception:
                log.exception("cannot update the queue; trying again in %d s", RETRY_SECONDS)
                self._stuck.add(step)
            else:
                self._stuck.discard(step)
                return result
            if self._stopping.wait(RETRY_SECONDS):
                raise Stopping


def _report(match: Match, outcome: corewars.Match | str) -> None:
    ending, rounds = ("failed", 0) if isinstance(outcome, str) else ("done", len(outcome.rounds))
    metrics.MATCHES.labels(match.kind, ending).inc()
    metrics.ROUNDS.inc(rounds)
    fields = {"match_id": match.id, "kind": match.kind, "outcome": ending, "rounds": rounds}
    log.debug("match", extra=fields)
