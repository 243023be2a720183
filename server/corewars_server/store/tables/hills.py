"""Hills and the entries to them."""

from enum import StrEnum

from sqlalchemy import Index
from sqlmodel import Field

from .base import Kind, Row, Status, joined, words
from .warriors import Ruleset, Warrior


class Verdict(StrEnum):
    ADMITTED = "admitted"
    REJECTED = "rejected"


class Hill(Row, table=True):
    name: str = Field(unique=True)
    ruleset_id: int = Field(foreign_key="ruleset.id")
    # None is every placement.
    rounds: int | None
    size: int
    cooldown_seconds: int = 10
    player_cap: int = 3
    # An entry is one melee with all the residents, instead of a match against each.
    melee: bool = False

    ruleset: Ruleset = joined()

    @classmethod
    def new(
        cls, name: str, ruleset: Ruleset, rounds: int | None, size: int, *, melee: bool = False
    ) -> "Hill":
        hill = cls(name=name, ruleset_id=ruleset.id, rounds=rounds, size=size, melee=melee)
        if melee:
            # What one warrior does for another in the same core cannot be left out of the score.
            hill.player_cap = 1
        return hill


class Entry(Row, table=True):
    """One attempt on a hill. The hill's residents are its seated entries."""

    __table_args__ = (
        Index(None, "seated", "hill_id"),
        Index(None, "status", "hill_id", "id"),
        Index(None, "status", "player_id"),
        Index(None, "player_id", "hill_id", "id"),
    )

    hill_id: int = Field(foreign_key="hill.id")
    warrior_id: int = Field(foreign_key="warrior.id")
    player_id: int = Field(foreign_key="player.id")
    # Under the hill's rules, which need not be the warrior's own.
    hash: str
    status: Status = Field(default=Status.QUEUED, sa_type=words(Status))
    stage: Kind = Field(default=Kind.QUALIFYING, sa_type=words(Kind))
    verdict: Verdict | None = Field(default=None, sa_type=words(Verdict))
    reason: str | None = None
    rank: int | None = None
    score: float | None = None
    evicts_entry_id: int | None = Field(default=None, foreign_key="entry.id")
    seated: bool = False
    # How many later admissions it has survived.
    age: int = 0

    hill: Hill = joined()
    warrior: Warrior = joined()
