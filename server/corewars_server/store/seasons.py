"""Seasons' logs: reading one into a state, and appending to it."""

import threading
from collections import OrderedDict
from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from sqlmodel import Session, col, select
from sqlmodel.sql.expression import SelectOfScalar

from ..errors import NotFound
from ..seasons.events import Event, Seat, parse
from ..seasons.state import Season, fold
from ..seasons.turns import give_floor
from .tables import SeasonEvent, SeasonRow, Seating, now

CACHED_SEASONS = 256


class _Folded(NamedTuple):
    season: Season
    # Of the last event. The time tells it from one that was rolled back, or is another arena's.
    number: int
    at: datetime


_folded: OrderedDict[int, _Folded] = OrderedDict()
_lock = threading.Lock()


def state(session: Session, season_id: int) -> Season:
    """Shared with other readers, so not to be changed."""
    return _fold(session, season_id).season


def seated(session: Session, player_id: int) -> tuple[Season, Seat]:
    seating = session.exec(select(Seating).filter_by(player_id=player_id)).one()
    season = state(session, seating.season_id)
    return season, season.seat(seating.name)


def latest_events(
    session: Session, season_id: int, limit: int, before: int | None
) -> list[SeasonEvent]:
    query = _events(session, season_id).order_by(col(SeasonEvent.number).desc()).limit(limit)
    if before is not None:
        query = query.where(SeasonEvent.number < before)
    return list(session.exec(query))


def events_after(session: Session, season_id: int, after: int, limit: int) -> list[SeasonEvent]:
    query = _events(session, season_id).where(SeasonEvent.number > after)
    return list(session.exec(query.order_by(col(SeasonEvent.number)).limit(limit)))


class Log:
    """A season's log in a write transaction. `season` keeps up with what is appended."""

    def __init__(self, session: Session, season_id: int) -> None:
        self.session = session
        folded = _fold(session, season_id)
        self.season = folded.season.model_copy(deep=True)
        self._number = folded.number
        self._row = session.get_one(SeasonRow, season_id)

    def append(self, events: Iterable[Event]) -> list[Event]:
        """Each event is applied before the next is drawn."""
        appended = list(map(self._add, events))
        for event in give_floor(self.season, now()):
            self._add(event)
        self._row.deadline = self.season.deadline
        return appended

    def _add(self, event: Event) -> Event:
        self.season.apply(event)
        self._number += 1
        self.session.add(stored(event, self.season, self._number))
        return event


def stored(event: Event, season: Season, number: int) -> SeasonEvent:
    data = event.model_dump(mode="json")
    return SeasonEvent(season_id=season.id, number=number, turn=season.turn, data=data)


def _events(session: Session, season_id: int) -> SelectOfScalar[SeasonEvent]:
    if session.get(SeasonRow, season_id) is None:
        raise _not_found(season_id)
    return select(SeasonEvent).filter_by(season_id=season_id)


def _not_found(season_id: int) -> NotFound:
    return NotFound("season_not_found", f"there is no season with id {season_id}")


def _fold(session: Session, season_id: int) -> _Folded:
    with _lock:
        known = _folded.get(season_id)
    rows = _since(session, season_id, known.number) if known else []
    if known and rows and rows[0].created_at == known.at:
        if len(rows) == 1:
            return known
        season = known.season.model_copy(deep=True)
        for row in rows[1:]:
            season.apply(parse(row.data))
    elif rows := _since(session, season_id, 1):
        season = fold(parse(row.data) for row in rows)
    else:
        raise _not_found(season_id)
    folded = _Folded(season, rows[-1].number, rows[-1].created_at)
    with _lock:
        _folded[season_id] = folded
        _folded.move_to_end(season_id)
        if len(_folded) > CACHED_SEASONS:
            _folded.popitem(last=False)
    return folded


def _since(session: Session, season_id: int, number: int) -> list[SeasonEvent]:
    query = select(SeasonEvent).filter_by(season_id=season_id).where(SeasonEvent.number >= number)
    return list(session.exec(query.order_by(col(SeasonEvent.number))))
