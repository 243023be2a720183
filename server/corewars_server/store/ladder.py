"""Reading ratings. Each query follows an index, and none looks at the matches.

A ruleset of None is the ladder of live duels.
"""

from sqlalchemy import ColumnElement, bindparam, literal, true, tuple_
from sqlmodel import Session, col, select

from . import bands
from .lookup import count, newest, newest_ids, rows
from .tables import Board, Bot, Rating, RatingChange, Ruleset

_ORDER = (col(Rating.rating), col(Rating.id))
_MET = (
    RatingChange.rating_id == bindparam("rating"),
    RatingChange.opponent_id == bindparam("opponent"),
)
# Built once, since rating one match runs it up to six times.
_RECORD = select(RatingChange.wins, RatingChange.draws, RatingChange.losses).where(
    RatingChange.id == newest_ids(col(RatingChange.id), 1, None, *_MET).scalar_subquery()
)


def key(ruleset: Ruleset | None) -> int | None:
    return ruleset.id if ruleset else None


def find(session: Session, ruleset: Ruleset | None, board: Board, subject: str) -> Rating | None:
    query = select(Rating).filter_by(ruleset_id=key(ruleset), board=board, subject=subject)
    return session.exec(query).first()


def rated_in(session: Session, board: Board, subject: str) -> list[str]:
    """The names of the rulesets."""
    rating = select(Rating.id).filter_by(ruleset_id=Ruleset.id, board=board, subject=subject)
    # Not `exists`, which PostgreSQL may answer for all rulesets at once by reading every rating.
    rated = rating.scalar_subquery().is_not(None)
    query = select(Ruleset.name).filter_by(listed=True).where(rated).order_by(col(Ruleset.id))
    return list(session.exec(query))


def best(
    session: Session, ruleset: Ruleset | None, board: Board, limit: int, below: Rating | None
) -> list[Rating]:
    query = select(Rating).filter_by(ruleset_id=key(ruleset), board=board).where(_listed(board))
    if below is not None:
        query = query.where(tuple_(*_ORDER) < _place(below))
    # Without the ruleset, PostgreSQL does not see that the index has the duels' ladder in order.
    order = (one.desc() for one in (col(Rating.ruleset_id), *_ORDER))
    return list(session.exec(query.order_by(*order).limit(limit)))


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
    against = opponent is None or RatingChange.opponent_id == opponent.id
    theirs = RatingChange.rating_id == rating.id
    return newest(session, RatingChange, limit, before_id, theirs, against)


def head_to_head(session: Session, rating_id: int, opponent_id: int) -> tuple[int, int, int]:
    """Games won, drawn and lost."""
    for wins, draws, losses in rows(session, _RECORD, rating=rating_id, opponent=opponent_id):
        return wins, draws, losses
    return 0, 0, 0


def _listed(board: Board) -> ColumnElement[bool]:
    """A retired bot keeps its rating but not its place, or versions would fill the ladder."""
    retired = select(Bot.id).filter_by(retired=True)
    return col(Rating.bot_id).not_in(retired) if board is Board.BOTS else true()


def _place(rating: Rating) -> ColumnElement[tuple[float, int]]:
    return tuple_(literal(rating.rating), literal(rating.id))
