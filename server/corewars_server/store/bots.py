"""Hosted bots: their versions and their logs."""

import hashlib

from sqlalchemy import ColumnElement, false
from sqlmodel import Session, col, delete, func, select

from ..errors import Conflict
from ..settings import MAX_ACTIVE_BOTS_PER_PLAYER, MAX_LOGS_PER_BOT, MAX_LOGS_PER_PLAYER
from . import duels, ladder, lookup
from .lookup import by_id, count
from .tables import Board, Bot, BotCode, BotLog, Rating

ACTIVE = (col(Bot.version) > 0) & (col(Bot.retired) == false())


def with_source(session: Session, player_id: int, source: str) -> Bot | None:
    return session.exec(select(Bot).filter_by(player_id=player_id, digest=_digest(source))).first()


def add(session: Session, player_id: int, name: str, source: str, warrior: str) -> Bot:
    """The next version of a name."""
    duels.check_room_for_a_bot(session, player_id)
    latest = select(func.max(Bot.version)).filter_by(player_id=player_id, name=name)
    version = (session.exec(latest).one() or 0) + 1
    bot = Bot(player_id=player_id, name=name, version=version, digest=_digest(source))
    session.add(bot)
    session.flush()
    session.add(BotCode(bot_id=bot.id, source=source, warrior=warrior))
    return bot


def activate(session: Session, bot: Bot) -> None:
    """In place of any other version of its name."""
    others = (ACTIVE, Bot.player_id == bot.player_id, Bot.id != bot.id)
    for other in session.exec(select(Bot).where(*others, Bot.name == bot.name)).all():
        other.retired = True
    if count(session, Bot, *others) >= (limit := MAX_ACTIVE_BOTS_PER_PLAYER):
        message = f"a player may have {limit} active bots: retire one, or reuse its name"
        raise Conflict("too_many_active_bots", message, limit=limit)
    bot.retired = False


def code(session: Session, bot_id: int) -> BotCode:
    return session.get_one(BotCode, bot_id)


def rating(session: Session, bot: Bot) -> Rating | None:
    return ladder.find(session, None, Board.BOTS, str(bot.id))


def newest(session: Session, player_id: int, limit: int, before_id: int | None) -> list[Bot]:
    """A player's hosted bots."""
    hosted = (Bot.player_id == player_id, Bot.version > 0)
    return lookup.newest(session, Bot, limit, before_id, *hosted)


def log(session: Session, bot_id: int, duel_id: int | None, output: str, faults: int) -> None:
    """Keep a game's output, if it had any, and let the oldest go."""
    if not output:
        return
    player_id = by_id(session, Bot, bot_id).player_id
    session.add(
        BotLog(bot_id=bot_id, player_id=player_id, duel_id=duel_id, output=output, faults=faults)
    )
    _trim(session, col(BotLog.bot_id) == bot_id, MAX_LOGS_PER_BOT)
    _trim(session, col(BotLog.player_id) == player_id, MAX_LOGS_PER_PLAYER)


def logs(session: Session, bot_id: int, limit: int, before_id: int | None) -> list[BotLog]:
    return lookup.newest(session, BotLog, limit, before_id, BotLog.bot_id == bot_id)


def _trim(session: Session, whose: ColumnElement[bool], keep: int) -> None:
    latest = select(BotLog.id).where(whose).order_by(col(BotLog.id).desc())
    if first_to_go := session.exec(latest.offset(keep).limit(1)).first():
        session.exec(delete(BotLog).where(whose, col(BotLog.id) <= first_to_go))


def _digest(source: str) -> str:
    return hashlib.sha256(source.encode()).hexdigest()
