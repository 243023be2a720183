"""Which hosted bots meet next. It follows from the stored games, so a restart loses nothing."""

import heapq
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from sqlalchemy import ColumnElement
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


class _Pair(NamedTuple):
    """The least comes first."""

    games: int
    certainty: float
    bot_ids: tuple[int, int]


class Schedule:
    """The games that are due among the bots in play. Make another when a bot joins them.

    The stored games are counted once, here. It takes each meeting that it gives to be played.
    """

    def __init__(self, session: Session, house_ids: Sequence[int]) -> None:
        in_play = ~col(Bot.retired) & (ACTIVE | col(Bot.id).in_(house_ids))
        query = select(Bot.id, Bot.player_id).where(in_play).order_by(col(Bot.id))
        owners = dict(session.exec(query).all())
        self._sigmas = _sigmas(session, in_play)
        self._last_met: tuple[int, ...] = ()
        self._cut_short: list[int] = []
        self._pairs: list[_Pair] = []
        played = _played(session)
        for one, other in combinations(owners, 2):
            games, last_id = played.get((one, other), (0, 0))
            if games % 2:
                self._cut_short.append(last_id)
            if owners[one] != owners[other]:
                self._add(games + games % 2, (one, other))

    def next(self, session: Session) -> Meeting | None:
        """The pair that has met least, and of those the most uncertain. None if no game is due."""
        self._sigmas |= _sigmas(session, col(Bot.id).in_(self._last_met))
        for meeting in self._meetings(session):
            if not any(bot.retired for bot in meeting.bots):
                self._last_met = tuple(bot.id for bot in meeting.bots)
                return meeting
        return None

    def _meetings(self, session: Session) -> Iterator[Meeting]:
        while self._cut_short:
            first_leg = by_id(session, Duel, self._cut_short.pop())
            yield Meeting([side.bot for side in first_leg.sides], first_leg)
        while self._pairs:
            games, certainty, bot_ids = heapq.heappop(self._pairs)
            # A game makes its bots more certain, so their other pairs can only move back.
            if certainty != self._certainty(bot_ids):
                self._add(games, bot_ids)
            else:
                self._add(games + 2, bot_ids)
                yield Meeting([by_id(session, Bot, id) for id in bot_ids], None)

    def _add(self, games: int, bot_ids: tuple[int, int]) -> None:
        settled = all(self._sigmas[id] < SETTLED_SIGMA for id in bot_ids)
        if games < HOSTED_GAMES_PER_PAIR and not settled:
            heapq.heappush(self._pairs, _Pair(games, self._certainty(bot_ids), bot_ids))

    def _certainty(self, bot_ids: tuple[int, int]) -> float:
        return -sum(self._sigmas[id] for id in bot_ids)


def _sigmas(session: Session, which: ColumnElement[bool]) -> dict[int, float]:
    query = select(Bot.id, Rating.sigma).outerjoin(Rating).where(which)
    return {id: sigma or Skill().sigma for id, sigma in session.exec(query)}


def _played(session: Session) -> dict[tuple[int, int], tuple[int, int]]:
    """For each pair with an active bot, lower id first: how many games, and the last one's id."""
    one, other = aliased(Duelist), aliased(Duelist)
    # A subquery, so that only these bots' games are read, and not every duel that is done.
    counts = select(Duel.hosted).where(Duel.id == one.duel_id, Duel.status == Status.DONE)
    query = (
        select(one.bot_id, other.bot_id, func.count(), func.max(one.duel_id))
        .join(other, (col(other.duel_id) == one.duel_id) & (col(other.seat) != one.seat))
        .where(col(one.bot_id).in_(session.exec(select(Bot.id).where(ACTIVE)).all()))
        .where(counts.scalar_subquery())
        .group_by(col(one.bot_id), col(other.bot_id))
    )
    return {(min(pair), max(pair)): (games, last) for *pair, games, last in session.exec(query)}
