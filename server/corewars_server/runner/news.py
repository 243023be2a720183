"""Write transactions that report to the live feed once they have committed.

Events follow from the rows that changed, so no operation has to remember to send one.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import event
from sqlmodel import Session

from ..gate import live
from ..store.database import Database
from ..store.lookup import by_id
from ..store.tables import PENDING, Entry, Hill, Match, Registration, Tournament
from .feed import Feed


@contextmanager
def reported(database: Database, feed: Feed, *, synced: bool = True) -> Iterator[Session]:
    finished: dict[int, Match] = {}
    hill_ids: set[int] = set()
    tournament_ids: set[int] = set()

    def note(session: Session, _context: object) -> None:
        for row in (*session.new, *session.dirty):
            if isinstance(row, Match) and row.status not in PENDING:
                finished[row.id] = row
            elif isinstance(row, Entry) and row.status not in PENDING:
                hill_ids.add(row.hill_id)
            elif isinstance(row, Hill):
                hill_ids.add(row.id)
            elif isinstance(row, Registration):
                tournament_ids.add(row.tournament_id)
            elif isinstance(row, Tournament):
                tournament_ids.add(row.id)

    with database.write(synced=synced) as session:
        event.listen(session, "after_flush", note)
        yield session
        session.flush()
        news = [live.match_finished(match) for match in finished.values()]
        news += [live.hill_updated(by_id(session, Hill, id)) for id in sorted(hill_ids)]
        news += [live.tournament_updated(id) for id in sorted(tournament_ids)]
    for item in news:
        feed.publish(item)
