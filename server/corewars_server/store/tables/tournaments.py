"""Tournaments, their entrants and their games."""

from enum import StrEnum

from sqlalchemy import UniqueConstraint
from sqlmodel import Field

from ...brackets import Format
from .base import Row, joined, words
from .matches import Match
from .warriors import Ruleset, Warrior


class Phase(StrEnum):
    """How far a tournament has got."""

    OPEN = "open"
    RUNNING = "running"
    DONE = "done"
    CANCELLED = "cancelled"

    @property
    def has_ended(self) -> bool:
        return self in (Phase.DONE, Phase.CANCELLED)


class Tournament(Row, table=True):
    name: str
    format: Format = Field(sa_type=words(Format))
    ruleset_id: int = Field(foreign_key="ruleset.id")
    # In each match; None is every placement.
    rounds: int | None
    status: Phase = Field(default=Phase.OPEN, sa_type=words(Phase))
    # The latest to be paired, from 1.
    stage: int = 0

    ruleset: Ruleset = joined()


class Registration(Row, table=True):
    __table_args__ = (UniqueConstraint("tournament_id", "player_id"),)

    tournament_id: int = Field(foreign_key="tournament.id")
    player_id: int = Field(foreign_key="player.id")
    warrior_id: int = Field(foreign_key="warrior.id")
    # Its number in the draw, once the tournament has started.
    draw: int | None = None

    warrior: Warrior = joined()


class Fixture(Row, table=True):
    """A tournament's game, between numbers in the draw. A bye has no second and no match."""

    __table_args__ = (UniqueConstraint("tournament_id", "stage", "first"),)

    tournament_id: int = Field(foreign_key="tournament.id")
    stage: int
    first: int
    second: int | None
    match_id: int | None = Field(default=None, foreign_key="match.id", index=True)

    match: Match | None = joined()
