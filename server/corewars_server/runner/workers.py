"""The threads that work through the queue of matches.

The queue is the `match` table, so nothing is lost with the process. A player has at most one
match running, and the player served longest ago goes next: a backlog delays only its owner.
"""

import logging
import threading
import time
from collections.abc import Callable
from typing import TypeVar

import corewars

from ..store import entries, matches, tournaments
from ..store.database import Database
from ..store.lookup import by_id
from ..store.tables import Entry, Kind, Match
from ..text import quoted
from .engine import Engine, Stopping
from .feed import Feed
from .news import reported
from .signals import Signals

log = logging.getLogger(__name__)
T = TypeVar("T")

# One match can use every core. More workers let short matches overtake long ones.
WORKERS = 4
RETRY_SECONDS = 1


class Workers:
    def __init__(
        self,
        database: Database,
        engine: Engine,
        signals: Signals,
        feed: Feed,
        stopping: threading.Event,
    ) -> None:
        self._database = database
        self._engine = engine
        self._signals = signals
        self._feed = feed
        self._stopping = stopping
        self._queue_changed = threading.Condition()
        self._busy_players: set[int] = set()
        self._last_served: dict[int, float] = {}
        self._threads: list[threading.Thread] = []

    def start(self) -> None:
        with self._database.write() as session:
            matches.requeue_running(session)
        for number in range(WORKERS):
            thread = threading.Thread(target=self._work, name=f"match-{number}")
            self._threads.append(thread)
            thread.start()

    def wake(self) -> None:
        """Call after committing a queued match."""
        with self._queue_changed:
            self._queue_changed.notify()

    def join(self) -> None:
        """Call once `stopping` is set. A match cut short is played again at the next start."""
        with self._queue_changed:
            self._queue_changed.notify_all()
        for thread in self._threads:
            thread.join()

    def _work(self) -> None:
        try:
            while True:
                self._run(self._persist(self._next_match))
        except Stopping:
            return

    def _run(self, match: Match) -> None:
        outcome = self._play(match)
        ended = self._persist(lambda: self._record(match, outcome))
        self._signals.announce((Match, match.id))
        for entry_id in ended:
            self._signals.announce((Entry, entry_id))
        with self._queue_changed:
            self._busy_players.remove(match.player_id)

    def _next_match(self) -> Match:
        with self._queue_changed:
            while not self._stopping.is_set():
                if match := self._claim():
                    self._busy_players.add(match.player_id)
                    self._last_served[match.player_id] = time.monotonic()
                    return match
                self._queue_changed.wait()
        raise Stopping

    def _claim(self) -> Match | None:
        with self._database.write(synced=False) as session:
            heads = matches.queue_heads(session)
            ready = [head for head in heads if head.player_id not in self._busy_players]
            if len(ready) > 1:
                self._queue_changed.notify()
            for head in sorted(ready, key=self._turn):
                if matches.claim(session, head.match_id):
                    return by_id(session, Match, head.match_id)
        return None

    def _turn(self, head: matches.Head) -> tuple[float, bool, int]:
        # A player's hill matches go before their challenges: other entries wait behind them.
        return self._last_served.get(head.player_id, 0), head.is_challenge, head.match_id

    def _play(self, match: Match) -> corewars.Match | str:
        """The result, or a reason for having none that anyone may read."""
        try:
            if match.kind is Kind.CHALLENGE:
                return self._engine.observe(match)[0]
            return self._engine.play(match)
        except Stopping:
            raise
        except corewars.AssemblyError as error:
            name = quoted(error.origin or "a warrior")
            return f"{name} does not assemble with this match's values of ROUNDS and WARRIORS"
        except BaseException:  # A Rust panic is not an Exception.
            log.exception("match %d failed", match.id)
            return "the engine failed; the server's log has the cause"

    def _record(self, claimed: Match, outcome: corewars.Match | str) -> list[int]:
        """Store a result and the steps that it makes due. Returns the entries that ended."""
        hill_id = self._hill_waiting_on(claimed)
        # A result follows from its synced seed, so losing it to a power cut costs only a replay.
        # One that can lead to new seeds must be kept, or they would be drawn again.
        synced = hill_id is not None or claimed.kind is Kind.TOURNAMENT
        with reported(self._database, self._feed, synced=synced) as session:
            match = session.merge(claimed, load=False)
            if isinstance(outcome, str):
                matches.record_failure(match, outcome)
            else:
                matches.record(session, match, outcome)
            if match.kind is Kind.TOURNAMENT:
                tournaments.advance(session, match)
            return [] if hill_id is None else entries.advance(session, hill_id)

    def _hill_waiting_on(self, match: Match) -> int | None:
        """The hill, if this is the last of an entry's set. A set is played one match at a time."""
        if match.entry_id is None:
            return None
        with self._database.read() as session:
            if entries.unplayed(session, match.entry_id) > 1:
                return None
        return match.hill_id

    def _persist(self, step: Callable[[], T]) -> T:
        """Repeat a transaction until it commits: a full disk must not cost a worker."""
        while True:
            try:
                return step()
            except Stopping:
                raise
            except Exception:
                log.exception("cannot update the queue; trying again in %d s", RETRY_SECONDS)
                if self._stopping.wait(RETRY_SECONDS):
                    raise Stopping from None
