"""Finding one row, or refusing in words that help; and finding a page of rows."""

from collections.abc import Sequence
from functools import cache
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Executable, bindparam, true
from sqlalchemy.orm import Mapped
from sqlmodel import Session, col, func, select
from sqlmodel.sql.expression import SelectOfScalar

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
    row: Named | None = session.exec(_named(table), params={"name": name.lower()}).first()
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


def newest_ids(
    id: Mapped[int], limit: int, before_id: int | None, *conditions: ColumnElement[bool] | bool
) -> SelectOfScalar[int]:
    """A page's ids, which an index on the conditions' columns and then `id` holds in order.

    Asked for whole rows, PostgreSQL prefers to walk the table from its end until the page is full,
    which for someone who was busy long ago means reading everything since.
    """
    earlier = before_id is None or id < before_id
    return select(id).where(earlier, *conditions).order_by(id.desc()).limit(limit).correlate(None)


def newest(
    session: Session,
    table: type[R],
    limit: int,
    before_id: int | None,
    *conditions: ColumnElement[bool] | bool,
) -> list[R]:
    id = col(table.id)
    page = newest_ids(id, limit, before_id, *conditions)
    return list(session.exec(select(table).where(id.in_(page)).order_by(id.desc())).unique())


def rows(session: Session, query: Executable, **parameters: object) -> Sequence[Any]:
    """Plain rows, for the hottest reads: the ORM costs several times what the database does."""
    session.flush()
    return session.connection().execute(query, parameters).all()


@cache
def _named(table: type[Named]) -> SelectOfScalar[Named]:
    return select(table).where(table.name == bindparam("name"), _listed(table))


def _listed(table: type[Row]) -> ColumnElement[bool]:
    """A season's rulesets cannot be named, so nobody can play under one or open its warriors."""
    return col(Ruleset.listed) == true() if table is Ruleset else true()
