"""Reading ratings. Each query follows an index, and none looks at the matches.

A ruleset of None is the ladder of live duels.
"""

from sqlalchemy import ColumnElement, literal, true, tuple_
from sqlmodel import Session, col, select

from . import bands
from .lookup import count
from .tables import Board, Bot, Rating, RatingChange, Ruleset

_ORDER = (col(Rating.rating), col(Rating.id))


def key(ruleset: Ruleset | None) -> int | None:
    return ruleset.id if ruleset else None


def find(session: Session, ruleset: Ruleset | None, board: Board, subject: str) -> Rating | None:
    query = select(Rating).filter_by(ruleset_id=key(ruleset), board=board, subject=subject)
    return session.exec(query).first()


def best(
    session: Session, ruleset: Ruleset | None, board: Board, limit: int, below: Rating | None
) -> list[Rating]:
    query = select(Rating).filter_by(ruleset_id=key(ruleset), board=board).where(_listed(board))
    if below is not None:
        query = query.where(tuple_(*_ORDER) < _place(below))
    return list(session.exec(query.order_by(*(one.desc() for one in _ORDER)).limit(limit)))


def rank(session: Session, rating: Rating) -> int:
    ahead = (
        Rating.ruleset_id == rating.ruleset_id,
        Rating.board == rating.board,
        tuple_(*_ORDER) > _place(rating),
    )
    # The bands count retired bots too.
    if rating.board is Board.BOTS:
        return 1 + count(session, Rating, *ahead, _listed(rating.board))
    higher, in_band = bands.above(session, rating)
    return 1 + higher + count(session, Rating, *ahead, in_band)


def history(
    session: Session, rating: Rating, opponent: Rating | None, limit: int, before_id: int | None
) -> list[RatingChange]:
    query = select(RatingChange).filter_by(rating_id=rating.id)
    if opponent is not None:
        query = query.filter_by(opponent_id=opponent.id)
    if before_id is not None:
        query = query.where(RatingChange.id < before_id)
    return list(session.exec(query.order_by(col(RatingChange.id).desc()).limit(limit)))


def head_to_head(session: Session, rating: Rating, opponent: Rating) -> tuple[int, int, int]:
    """Games won, drawn and lost."""
    if not (rating.games and opponent.games):
        return 0, 0, 0
    latest = (
        select(RatingChange.wins, RatingChange.draws, RatingChange.losses)
        .filter_by(rating_id=rating.id, opponent_id=opponent.id)
        .order_by(col(RatingChange.id).desc())
    )
    return session.exec(latest.limit(1)).first() or (0, 0, 0)


def _listed(board: Board) -> ColumnElement[bool]:
    """A retired bot keeps its rating but not its place, or versions would fill the ladder."""
    retired = select(Bot.id).filter_by(retired=True)
    return col(Rating.bot_id).not_in(retired) if board is Board.BOTS else true()


def _place(rating: Rating) -> ColumnElement[tuple[float, int]]:
    return tuple_(literal(rating.rating), literal(rating.id))
