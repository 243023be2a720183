"""Matches: their inputs and outcomes."""

from datetime import datetime

from sqlalchemy import JSON, BigInteger, Index
from sqlmodel import Field, SQLModel

from .base import Kind, Row, Status, joined, words
from .warriors import Ruleset, Warrior


class Contestant(SQLModel, table=True):
    __table_args__ = (Index(None, "player_id", "match_id"), Index(None, "warrior_id", "match_id"))

    match_id: int = Field(default=None, foreign_key="match.id", primary_key=True)
    seat: int = Field(primary_key=True)
    warrior_id: int = Field(foreign_key="warrior.id")
    player_id: int = Field(foreign_key="player.id")
    wins: int = 0
    score: int = 0

    warrior: Warrior = joined()


class Match(Row, table=True):
    """A match's inputs and totals. Everything else about it can be recomputed from these."""

    __table_args__ = (Index(None, "status", "player_id"), Index(None, "hill_id", "id"))

    kind: Kind = Field(sa_type=words(Kind))
    status: Status = Field(default=Status.QUEUED, sa_type=words(Status))
    # Whose turn in the queue it takes.
    player_id: int = Field(foreign_key="player.id")
    ruleset_id: int = Field(foreign_key="ruleset.id")
    # None is every placement.
    rounds: int | None
    seed: int = Field(sa_type=BigInteger)
    hill_id: int | None = Field(default=None, foreign_key="hill.id")
    entry_id: int | None = Field(default=None, foreign_key="entry.id", index=True)
    resident_entry_id: int | None = Field(default=None, foreign_key="entry.id")
    counts: bool = False
    engine_version: int | None = None
    played: int = 0
    ties: int = 0
    # Shown to everyone, so it never quotes a source.
    error: str | None = None
    finished_at: datetime | None = None

    ruleset: Ruleset = joined()
    contestants: list[Contestant] = joined(order_by="Contestant.seat")

    @property
    def warriors(self) -> list[Warrior]:
        return [contestant.warrior for contestant in self.contestants]

    @property
    def is_melee(self) -> bool:
        return len(self.contestants) > 2


class Outcomes(SQLModel, table=True):
    """How each round of a match ended: one row a match, as a row a round costs 250 inserts."""

    match_id: int = Field(foreign_key="match.id", primary_key=True)
    # A bit for each seat.
    survivors: list[int] = Field(sa_type=JSON)
    cycles: list[int] = Field(sa_type=JSON)

    def alive(self, index: int) -> list[int]:
        seats = self.survivors[index]
        return [seat for seat in range(seats.bit_length()) if seats >> seat & 1]

    def winner(self, index: int) -> int | None:
        alive = self.survivors[index]
        return alive.bit_length() - 1 if alive.bit_count() == 1 else None
