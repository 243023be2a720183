"""Rulesets, and the warriors written for them."""

from enum import StrEnum
from typing import Any

from sqlalchemy import JSON, Index, UniqueConstraint
from sqlmodel import Field

from corewars import Rules

from .base import Row, joined, words
from .players import Player


class Visibility(StrEnum):
    """How much others see of a warrior, from most to least."""

    OPEN = "open"
    FORENSICS = "forensics"
    CLOSED = "closed"


class Ruleset(Row, table=True):
    name: str = Field(unique=True)
    settings: dict[str, Any] = Field(sa_type=JSON)
    visibility: Visibility = Field(sa_type=words(Visibility))
    # A challenge's default length; None is every placement.
    rounds: int | None
    # A season's rulesets are not: nobody else can name one.
    listed: bool = Field(default=True, index=True)

    @property
    def rules(self) -> Rules:
        return Rules.from_dict(self.settings)


class Warrior(Row, table=True):
    __table_args__ = (
        UniqueConstraint("player_id", "hash", "name", "ruleset_id"),
        Index(None, "player_id", "id"),
    )

    player_id: int = Field(foreign_key="player.id")
    ruleset_id: int = Field(foreign_key="ruleset.id")
    name: str
    author: str
    hash: str
    source: str
    # Its owner's when it was submitted, so that a later model takes no credit for it.
    model: str | None = None

    player: Player = joined()
    ruleset: Ruleset = joined()
