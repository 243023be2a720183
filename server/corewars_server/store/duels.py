"""Duels and their bots."""

import json
import zlib
from collections.abc import Callable, Sequence
from datetime import timedelta
from typing import cast

from sqlalchemy import ColumnElement, true
from sqlalchemy.orm import aliased
from sqlmodel import Session, col, select

from corewars.internal.duel import DuelRules, Record

from ..errors import Conflict
from ..settings import (
    HOSTED_GAMES_PER_PAIR,
    MAX_ACTIVE_BOTS_PER_PLAYER,
    MAX_BOTS_PER_PLAYER,
    MAX_RATED_PAIRINGS_PER_DAY,
)
from . import lookup, ratings
from .lookup import by_id, count
from .tables import Board, Bot, Duel, Duelist, DuelRecord, Status, now


def bot_id(session: Session, player_id: int, name: str) -> int:
    """Of a bot that connects, which is stored the first time."""
    bot = session.exec(select(Bot).filter_by(player_id=player_id, name=name, version=0)).first()
    if bot is None:
        check_room_for_a_bot(session, player_id)
        session.add(bot := Bot(player_id=player_id, name=name))
        session.flush()
    return bot.id


def check_room_for_a_bot(session: Session, player_id: int) -> None:
    if count(session, Bot, Bot.player_id == player_id) >= MAX_BOTS_PER_PLAYER:
        message = f"a player may have {MAX_BOTS_PER_PLAYER} bots, with versions: use an old one"
        raise Conflict("too_many_names", message, limit=MAX_BOTS_PER_PLAYER)


def begin(
    session: Session,
    bot_ids: Sequence[int],
    rules: DuelRules,
    *,
    timed: bool,
    rated: bool,
    hosted: bool,
    first_leg: Duel | None,
) -> Duel:
    """A second leg is rated if its first was, so that both sides count or neither does."""
    bots = [by_id(session, Bot, id) for id in bot_ids]
    duel = Duel(
        rules=rules.to_dict(),
        timed=timed,
        rated=first_leg.rated if first_leg else rated and (hosted or _may_be_rated(session, *bots)),
        hosted=hosted,
        first_leg_id=first_leg.id if first_leg else None,
        sides=[
            Duelist(seat=seat, bot_id=bot.id, player_id=bot.player_id)
            for seat, bot in enumerate(bots)
        ],
    )
    session.add(duel)
    session.flush()
    return duel


def _may_be_rated(session: Session, one: Bot, other: Bot) -> bool:
    """The limit is on players, since a bot has only to change its name."""
    rivals = one.player_id != other.player_id
    return rivals and _pairings_today(session, one, other, False) < MAX_RATED_PAIRINGS_PER_DAY


def _pairings_today(session: Session, one: Bot, other: Bot, hosted: bool) -> int:
    """The rated ones between these bots' players."""
    lately: tuple[ColumnElement[bool], ...] = (
        col(Duel.rated) == true(),
        col(Duel.hosted) == hosted,
        col(Duel.first_leg_id).is_(None),
        col(Duel.created_at) > now() - timedelta(days=1),
        *(col(Duel.sides).any(col(Duelist.player_id) == bot.player_id) for bot in (one, other)),
    )
    return count(session, Duel, *lately)


def _at_stake(session: Session, duel: Duel) -> list[set[Board]]:
    """For each seat, the boards on which this game counts.

    Each new bot needs its games, but uploading ever more of them must not feed anyone else.
    """
    if not duel.hosted:
        return [set(Board), set(Board)]
    one, other = (side.bot for side in duel.sides)
    today = _pairings_today(session, one, other, True)
    shared = {Board.PLAYERS, Board.MODELS} if today <= MAX_RATED_PAIRINGS_PER_DAY else set()
    most = HOSTED_GAMES_PER_PAIR * MAX_ACTIVE_BOTS_PER_PLAYER
    return [
        shared | {Board.BOTS} if _games_against(session, bot, rival.player_id) <= most else shared
        for bot, rival in ((one, other), (other, one))
    ]


def _games_against(session: Session, bot: Bot, player_id: int) -> int:
    return count(
        session,
        Duel,
        col(Duel.id).in_(select(Duelist.duel_id).filter_by(bot_id=bot.id)),
        col(Duel.sides).any(col(Duelist.player_id) == player_id),
        col(Duel.hosted) == true(),
        col(Duel.rated) == true(),
    )


def finish(session: Session, duel_id: int, record: Record) -> None:
    duel, outcome = by_id(session, Duel, duel_id), record["outcome"]
    assert outcome is not None
    duel.status, duel.finished_at = Status.DONE, now()
    duel.seed, duel.engine_version = record["seed"], record["engine_version"]
    duel.winner, duel.end_reason, duel.ticks = outcome["winner"], outcome["reason"], outcome["tick"]
    for side in duel.sides:
        side.kills = outcome["kills"][side.seat]
        side.passes = sum(isinstance(moves[side.seat], str) for moves in record["moves"])
    session.add(DuelRecord(duel_id=duel_id, packed=zlib.compress(json.dumps(record).encode())))
    if duel.rated:
        ratings.rate_duel(session, duel, _at_stake(session, duel))


def void(session: Session, why: str, which: Callable[[Duel], bool] | None = None) -> None:
    """End running duels with no result; by default, all of them."""
    running = session.exec(select(Duel).filter_by(status=Status.RUNNING)).unique().all()
    for duel in filter(which, running):
        duel.status, duel.finished_at, duel.error, duel.rated = Status.ERROR, now(), why, False


def record(session: Session, duel: Duel) -> Record:
    stored = session.get(DuelRecord, duel.id)
    if stored is None:
        state = "still running" if duel.status is Status.RUNNING else "void"
        raise Conflict("duel_not_done", f"duel {duel.id} is {state}, so it cannot be shown")
    return cast(Record, json.loads(zlib.decompress(stored.packed)))


def newest(
    session: Session,
    limit: int,
    before_id: int | None,
    *,
    status: Status | None,
    player_id: int | None,
    bot_id: int | None,
) -> list[Duel]:
    keys = [(name, id) for name, id in (("bot_id", bot_id), ("player_id", player_id)) if id]
    # The page is read off one index: that of a side, unless running duels, which are few, will do.
    walked = keys.pop(0) if keys and status is not Status.RUNNING else None
    tests = [col(Duel.sides).any(getattr(Duelist, name) == id) for name, id in keys]
    stated = status is None or Duel.status == status
    if walked is None:
        return lookup.newest(session, Duel, limit, before_id, stated, *tests)
    side = aliased(Duelist)
    passes = select(Duel.id).where(Duel.id == side.duel_id, stated, *tests).correlate(side)
    theirs = getattr(side, walked[0]) == walked[1], passes.scalar_subquery().is_not(None)
    page = lookup.newest_ids(col(side.duel_id), limit, before_id, *theirs).distinct()
    return lookup.newest(session, Duel, limit, None, col(Duel.id).in_(page))
