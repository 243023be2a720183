"""Players and their tokens."""

import hashlib
import re
import secrets

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, func, select

from ..errors import Conflict, Invalid, NotFound
from ..text import quoted
from .lookup import count
from .tables import Player, Role, Token, now

NAME_RULE = "1 to 40 ASCII letters, digits, '.', '_' or '-', starting with a letter or digit"
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,39}")
MODEL_RULE = "1 to 64 ASCII letters, digits, spaces or any of . _ : / @ + ( ) -"
_MODEL = re.compile(r"[A-Za-z0-9][A-Za-z0-9 ._:/@+()-]{0,63}")


def model_name(text: str) -> str:
    """In lower case and singly spaced, so that one model has one line on the leaderboard."""
    if not _MODEL.fullmatch(text):
        rule = f"use {MODEL_RULE}, starting with a letter or digit"
        raise Invalid("invalid_model", f"{quoted(text)} is not a model's name: {rule}")
    return " ".join(text.lower().split())


def check_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise Invalid("invalid_name", f"{quoted(name)} is not a player's name: use {NAME_RULE}")


def find(session: Session, name: str) -> Player | None:
    """Case is ignored, so that `house` cannot pass for `HOUSE`."""
    check_name(name)
    return session.exec(select(Player).where(Player.folded_name == name.lower())).first()


def get(session: Session, name: str) -> Player:
    player = find(session, name)
    if player is None:
        raise NotFound("player_not_found", f"there is no player named {quoted(name)}")
    return player


def create(session: Session, name: str, role: Role = Role.PLAYER) -> Player:
    if taken := find(session, name):
        message = f"there is already a player named {quoted(taken.name)}"
        if taken.role is Role.PLAYER:
            message += f"; POST /api/players/{taken.name}/tokens issues them a token"
        raise Conflict("name_taken", message)
    player = Player(name=name, folded_name=name.lower(), role=role)
    session.add(player)
    session.flush()
    return player


def find_or_create(session: Session, name: str, role: Role = Role.PLAYER) -> Player:
    return find(session, name) or create(session, name, role)


def newest(session: Session, limit: int, before_id: int | None) -> list[tuple[Player, int]]:
    """Each with the number of their tokens that work."""
    tokens = select(func.count()).where(
        Token.player_id == Player.id, col(Token.revoked_at).is_(None)
    )
    query = select(Player, tokens.scalar_subquery())
    if before_id is not None:
        query = query.where(Player.id < before_id)
    return list(session.exec(query.order_by(col(Player.id).desc()).limit(limit)))


def issue_token(session: Session, player: Player) -> str:
    token = "cw_" + secrets.token_urlsafe(32)
    session.add(Token(player_id=player.id, digest=digest(token)))
    return token


def revoke_tokens(session: Session, player: Player) -> int:
    live = select(Token).where(Token.player_id == player.id, col(Token.revoked_at).is_(None))
    tokens = session.exec(live).all()
    for token in tokens:
        token.revoked_at = now()
    return len(tokens)


def holder_of(session: Session, token: str) -> Player | None:
    return session.exec(select(Player).join(Token).where(*_live(token))).first()


def live_token(session: Session, token: str) -> Token | None:
    return session.exec(select(Token).where(*_live(token))).first()


def ever_held_a_token(session: Session, player: Player) -> bool:
    return count(session, Token, Token.player_id == player.id) > 0


def _live(token: str) -> tuple[ColumnElement[bool], ...]:
    return col(Token.digest) == digest(token), col(Token.revoked_at).is_(None)


def digest(token: str) -> str:
    # A token is 256 random bits: there is nothing for a slow or salted hash to protect.
    return hashlib.sha256(token.encode()).hexdigest()
