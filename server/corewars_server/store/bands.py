"""Counts of ratings by range, kept in step with the ratings."""

import math
from collections import Counter

from sqlalchemy import ColumnElement, text
from sqlmodel import Session, col, func, select

from .tables import Band, Board, Rating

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


def of(ruleset_id: int | None, board: Board, rating: float) -> tuple[int, str, int]:
    return ruleset_id or 0, board.value, number(rating)


def move(session: Session, moves: Census) -> None:
    changes = [
        {"ladder": ladder, "board": board, "number": band, "size": change}
        for (ladder, board, band), change in moves.items()
        if change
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
