"""Finding one row, or refusing in words that help."""

from typing import TypeVar

from sqlalchemy import ColumnElement, true
from sqlmodel import Session, col, func, select

from ..errors import NotFound
from ..text import quoted
from .tables import Hill, Row, Ruleset

R = TypeVar("R", bound=Row)
Named = TypeVar("Named", Hill, Ruleset)


def by_id(session: Session, table: type[R], id: int) -> R:
    row = session.get(table, id)
    if row is None:
        noun = table.__name__.lower()
        raise NotFound(f"{noun}_not_found", f"there is no {noun} with id {id}")
    return row


def by_name(session: Session, table: type[Named], name: str) -> Named:
    row = session.exec(select(table).where(table.name == name.lower(), _listed(table))).first()
    if row is None:
        noun = table.__name__.lower()
        names = [row.name for row in every(session, table)]
        message = f"there is no {noun} named {quoted(name)}; the {noun}s are {', '.join(names)}"
        raise NotFound(f"unknown_{noun}", message, known=names)
    return row


def every(session: Session, table: type[R]) -> list[R]:
    return list(session.exec(select(table).where(_listed(table)).order_by(col(table.id))))


def count(session: Session, table: type[Row], *conditions: ColumnElement[bool] | bool) -> int:
    return session.exec(select(func.count()).select_from(table).where(*conditions)).one()


def _listed(table: type[Row]) -> ColumnElement[bool]:
    """A season's rulesets cannot be named, so nobody can play under one or open its warriors."""
    return col(Ruleset.listed).is_(True) if table is Ruleset else true()
