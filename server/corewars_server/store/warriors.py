"""Stored warriors."""

from functools import lru_cache
from typing import Any

from sqlmodel import Session, col, select

import corewars

from ..errors import Conflict
from ..settings import MAX_WARRIORS_PER_PLAYER
from ..text import one_line
from .lookup import by_id, count, newest
from .tables import Player, Role, Ruleset, Warrior

NAME_LENGTH = 64


def save(
    session: Session, player_id: int, ruleset: Ruleset, code: corewars.Warrior, name: str = ""
) -> tuple[Warrior, bool]:
    """The stored warrior, and whether this call created it. `name` replaces the code's own."""
    identity: dict[str, Any] = {
        "player_id": player_id,
        "ruleset_id": ruleset.id,
        "name": one_line(name or code.name, NAME_LENGTH),
        "hash": code.hash,
    }
    if existing := session.exec(select(Warrior).filter_by(**identity)).first():
        return existing, False
    if count(session, Warrior, Warrior.player_id == player_id) >= MAX_WARRIORS_PER_PLAYER:
        message = f"a player may keep at most {MAX_WARRIORS_PER_PLAYER} warriors"
        raise Conflict("too_many_warriors", message, limit=MAX_WARRIORS_PER_PLAYER)
    warrior = Warrior(**identity, author=one_line(code.author, NAME_LENGTH), source=code.source)
    warrior.model = by_id(session, Player, player_id).model
    session.add(warrior)
    session.flush()
    session.expunge(warrior)
    return by_id(session, Warrior, warrior.id), True


def owned_by(session: Session, player_id: int, limit: int, before_id: int | None) -> list[Warrior]:
    return newest(session, Warrior, limit, before_id, Warrior.player_id == player_id)


def of_house(session: Session, ruleset: Ruleset) -> list[Warrior]:
    query = select(Warrior).filter_by(ruleset_id=ruleset.id).join(Player)
    return list(session.exec(query.where(Player.role == Role.HOUSE).order_by(col(Warrior.id))))


@lru_cache(maxsize=128)
def assembled(source: str, rules: corewars.Rules) -> corewars.Warrior:
    return corewars.assemble(source, rules=rules)
