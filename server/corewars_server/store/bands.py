"""Counts of ratings by range, kept in step with the ratings."""

import math
from collections import Counter
from collections.abc import Iterable

from sqlalchemy import ColumnElement, text
from sqlmodel import Session, col, func, select

from .tables import Band, Rating

# A power of two, so that a band's edges are exact.
WIDTH = 0.25

# SQLite and PostgreSQL spell this alike, but SQLAlchemy has a builder for each.
_ADD = text(
    "INSERT INTO band (ladder, board, number, size) VALUES (:ladder, :board, :number, :size) "
    "ON CONFLICT (ladder, board, number) DO UPDATE SET size = band.size + excluded.size"
)

Census = Counter[tuple[int, str, int]]


def number(rating: float) -> int:
    return math.floor(rating / WIDTH)


def census(ratings: Iterable[Rating]) -> Census:
    return Counter((one.ruleset_id or 0, one.board.value, number(one.rating)) for one in ratings)


def move(session: Session, before: Census, after: Census) -> None:
    changes = [
        {"ladder": ladder, "board": board, "number": band, "size": change}
        for ladder, board, band in before | after
        if (change := after[ladder, board, band] - before[ladder, board, band])
    ]
    if changes:
        session.connection().execute(_ADD, changes)


def above(session: Session, rating: Rating) -> tuple[int, ColumnElement[bool]]:
    """How many are in higher bands than this one, and the condition that leaves those out."""
    band = number(rating.rating)
    higher = select(func.coalesce(func.sum(Band.size), 0)).where(
        Band.ladder == (rating.ruleset_id or 0), Band.board == rating.board, Band.number > band
    )
    return session.exec(higher).one(), col(Rating.rating) < (band + 1) * WIDTH
