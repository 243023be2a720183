"""Which hosted bots meet next. It follows from the stored games, so a restart loses nothing."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from sqlalchemy import true
from sqlalchemy.orm import aliased
from sqlmodel import Session, col, func, select

from corewars.internal.ratings import Skill

from ..settings import HOSTED_GAMES_PER_PAIR, SETTLED_SIGMA
from .bots import ACTIVE
from .lookup import by_id, count
from .tables import Bot, Duel, Duelist, Rating, Status


class Meeting(NamedTuple):
    # By seat.
    bots: Sequence[Bot]
    # Of a pairing that was cut short.
    first_leg: Duel | None


def any_active(session: Session) -> bool:
    return count(session, Bot, ACTIVE) > 0


def next_meeting(session: Session, house_ids: Sequence[int]) -> Meeting | None:
    """The pair that has met least, and of those the most uncertain. None if no game is due."""
    in_play = ~col(Bot.retired) & (ACTIVE | col(Bot.id).in_(house_ids))
    query = select(Bot.id, Bot.player_id, Rating.sigma).outerjoin(Rating).where(in_play)
    field = [
        (id, player_id, sigma or Skill().sigma)
        for id, player_id, sigma in session.exec(query.order_by(col(Bot.id)))
    ]
    played = _played(session)
    due = []
    for (one, owner, sigma), (other, rival, rivals_sigma) in combinations(field, 2):
        games, last_id = played.get((one, other), (0, 0))
        if games % 2:
            first_leg = by_id(session, Duel, last_id)
            return Meeting([side.bot for side in first_leg.sides], first_leg)
        settled = max(sigma, rivals_sigma) < SETTLED_SIGMA
        if owner != rival and games < HOSTED_GAMES_PER_PAIR and not settled:
            due.append((games, -sigma - rivals_sigma, one, other))
    return Meeting([by_id(session, Bot, id) for id in min(due)[2:]], None) if due else None


def _played(session: Session) -> dict[tuple[int, int], tuple[int, int]]:
    """For each pair with no retired bot, lower id first: how many games, and the last one's id."""
    one, other = aliased(Duelist), aliased(Duelist)
    current = select(Bot.id).filter_by(retired=False)
    query = (
        select(one.bot_id, other.bot_id, func.count(), func.max(one.duel_id))
        .join(other, (col(other.duel_id) == one.duel_id) & (col(other.bot_id) > one.bot_id))
        .join(Duel, col(Duel.id) == one.duel_id)
        .where(col(Duel.hosted) == true(), Duel.status == Status.DONE)
        .where(col(one.bot_id).in_(current), col(other.bot_id).in_(current))
        .group_by(col(one.bot_id), col(other.bot_id))
    )
    return {(low, high): (games, last) for low, high, games, last in session.exec(query)}
