"""Matches and hill entries that have not ended."""

from datetime import datetime
from typing import TypeVar

from sqlmodel import Session, col, func, select

from .lookup import count
from .tables import PENDING, Entry, Match, Status

Work = TypeVar("Work", Match, Entry)


def head(session: Session, table: type[Work], limit: int) -> list[Work]:
    """The running ones, then the oldest."""
    order = col(table.status) != Status.RUNNING, col(table.id)
    query = select(table).where(col(table.status).in_(PENDING)).order_by(*order).limit(limit)
    return list(session.exec(query).unique())


def size(session: Session, table: type[Work]) -> int:
    return count(session, table, col(table.status).in_(PENDING))


def oldest(session: Session, table: type[Work]) -> datetime | None:
    query = select(func.min(table.created_at)).where(col(table.status).in_(PENDING))
    return session.exec(query).one()
