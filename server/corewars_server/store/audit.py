"""The audit log's rows."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from sqlmodel import Session, col, delete, func, insert, select

from .lookup import newest_ids
from .tables import Player
from .tables.audit import LoggedCall, Shelf

_ID = col(LoggedCall.id)


def append(session: Session, calls: Sequence[Mapping[str, Any]]) -> None:
    if calls:
        session.connection().execute(insert(LoggedCall), calls)


def sizes(session: Session) -> dict[Shelf, int]:
    query = select(LoggedCall.shelf, func.count()).group_by(col(LoggedCall.shelf))
    return {Shelf(shelf): rows for shelf, rows in session.exec(query)}


def drop_before(session: Session, cutoff: datetime) -> Sequence[Shelf]:
    """The shelf of each row dropped."""
    old = delete(LoggedCall).where(col(LoggedCall.created_at) < cutoff)
    return session.connection().scalars(old.returning(col(LoggedCall.shelf))).all()


def drop_oldest(session: Session, shelf: Shelf, rows: int) -> None:
    oldest = select(_ID).where(LoggedCall.shelf == shelf).order_by(_ID).limit(rows)
    session.connection().execute(delete(LoggedCall).where(_ID.in_(oldest)))


def newest(
    session: Session, limit: int, before_id: int | None, **equal: object
) -> Sequence[tuple[LoggedCall, str | None]]:
    """With each caller's name. A filter of None is no filter."""
    filters = [getattr(LoggedCall, name) == value for name, value in equal.items() if value]
    page = _ID.in_(newest_ids(_ID, limit, before_id, *filters))
    query = select(LoggedCall, Player.name).outerjoin(Player).where(page)
    return session.exec(query.order_by(_ID.desc())).all()
