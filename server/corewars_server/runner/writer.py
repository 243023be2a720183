"""Write transactions that, once committed, tell the queue, the feed, waiters and the token cache.

All of it follows from the rows that changed, so no operation has to remember to.
"""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import Protocol, TypeVar

from sqlalchemy import event
from sqlmodel import Session

from ..gate import live
from ..identity import Holders
from ..store.database import Database
from ..store.lookup import by_id
from ..store.tables import (
    PENDING,
    Duel,
    Entry,
    Hill,
    Match,
    Registration,
    Ruleset,
    SeasonEvent,
    SeasonRow,
    Token,
    Tournament,
)
from .feed import Feed
from .queue import Queue
from .shares import Shares
from .signals import ANY_SEASON, Signals

T = TypeVar("T")


class Transaction(Protocol):
    """`Arena.read` or `Arena.write`."""

    def __call__(self, work: Callable[[Session], T], /) -> Awaitable[T]: ...


class Writer:
    def __init__(
        self,
        database: Database,
        queue: Queue,
        feed: Feed,
        holders: Holders,
        signals: Signals,
        shares: Shares,
    ) -> None:
        self._signals = signals
        self._shares = shares
        self._database = database
        self._queue = queue
        self._feed = feed
        self._holders = holders
        # Rises whenever what a caller may see could have changed.
        self.ruleset_edits = 0

    @contextmanager
    def transaction(self, *, synced: bool = True, ending: Match | None = None) -> Iterator[Session]:
        """`ending` is a match that it records, which is done without the session's knowledge."""
        changes = _Changes()
        with self._database.write(synced=synced) as session:
            event.listen(session, "after_flush", changes.note)
            event.listen(session.connection(), "before_cursor_execute", self._shares.courtesy())
            yield session
            session.flush()
            news = ([live.match_finished(ending)] if ending else []) + changes.news(session)
        if changes.tokens:
            self._holders.forget()
        if changes.rulesets:
            self.ruleset_edits += 1
        self._queue.line_up(changes.entries)
        self._queue.add(changes.queued)
        for season_id in changes.season_ids:
            self._signals.announce((SeasonRow, season_id))
            self._signals.announce(ANY_SEASON)
        for tournament_id in changes.tournament_ids:
            self._signals.announce((Tournament, tournament_id))
        self._feed.publish(news)


class _Changes:
    def __init__(self) -> None:
        self.queued: list[Match] = []
        self.entries: list[Entry] = []
        self.tokens = self.rulesets = False
        self.season_ids: set[int] = set()
        self._duels: dict[int, Duel] = {}
        self._hill_ids: set[int] = set()
        self.tournament_ids: set[int] = set()

    def note(self, session: Session, _context: object) -> None:
        self.queued += (row for row in session.new if isinstance(row, Match))
        self.entries += (row for row in (*session.new, *session.dirty) if isinstance(row, Entry))
        self.tokens |= any(isinstance(row, Token) for row in session.dirty)
        self.rulesets |= any(isinstance(row, Ruleset) for row in session.dirty)
        for row in (*session.new, *session.dirty):
            if isinstance(row, Duel) and row.status not in PENDING:
                self._duels[row.id] = row
            elif isinstance(row, Entry) and row.status not in PENDING:
                self._hill_ids.add(row.hill_id)
            elif isinstance(row, Hill):
                self._hill_ids.add(row.id)
            elif isinstance(row, Registration):
                self.tournament_ids.add(row.tournament_id)
            elif isinstance(row, Tournament):
                self.tournament_ids.add(row.id)
            elif isinstance(row, SeasonEvent):
                self.season_ids.add(row.season_id)

    def news(self, session: Session) -> list[str]:
        return [
            *(live.duel_finished(duel) for duel in self._duels.values()),
            *(live.hill_updated(by_id(session, Hill, id)) for id in sorted(self._hill_ids)),
            *(live.tournament_updated(id) for id in sorted(self.tournament_ids)),
            *(live.season_updated(id) for id in sorted(self.season_ids)),
        ]
