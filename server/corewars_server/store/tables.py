"""The schema. A change here needs a revision in `migrations/versions`."""

from datetime import UTC, datetime
from enum import StrEnum
from typing import Any, Literal

from sqlalchemy import JSON, BigInteger, Enum, Index, UniqueConstraint
from sqlmodel import Field, Relationship, SQLModel

from corewars import Rules
from corewars._ratings import Skill

from ..brackets import Format

# SQLite can only alter a constraint that has a name.
SQLModel.metadata.naming_convention = {
    "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    "uq": "uq_%(table_name)s_%(column_0_N_name)s",
    "fk": "fk_%(table_name)s_%(column_0_name)s",
    "pk": "pk_%(table_name)s",
}


class Role(StrEnum):
    SPECTATOR = "spectator"
    PLAYER = "player"
    ADMIN = "admin"
    HOUSE = "house"


class Visibility(StrEnum):
    """How much others see of a warrior, from most to least."""

    OPEN = "open"
    FORENSICS = "forensics"
    CLOSED = "closed"


class Status(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    ERROR = "error"


PENDING = (Status.QUEUED, Status.RUNNING)


class Kind(StrEnum):
    """Why a match is played. A hill entry's first set qualifies; its second gives the standing."""

    CHALLENGE = "challenge"
    QUALIFYING = "qualifying"
    STANDING = "standing"
    TOURNAMENT = "tournament"


class Phase(StrEnum):
    """How far a tournament has got."""

    OPEN = "open"
    RUNNING = "running"
    DONE = "done"


class Verdict(StrEnum):
    ADMITTED = "admitted"
    REJECTED = "rejected"


class Board(StrEnum):
    """What a ladder ranks."""

    WARRIORS = "warriors"
    PLAYERS = "players"
    MODELS = "models"


def now() -> datetime:
    return datetime.now(UTC)


def _words(members: type[StrEnum]) -> Any:
    """Stored as text, so that a new member needs no migration."""
    return Enum(members, native_enum=False, length=16, values_callable=lambda e: list(map(str, e)))


def _joined(**options: Any) -> Any:
    """Loaded with its row, since rows are read after their transaction has ended."""
    return Relationship(sa_relationship_kwargs={"lazy": "joined", **options})


class Row(SQLModel):
    id: int = Field(default=None, primary_key=True)
    created_at: datetime = Field(default_factory=now)


class Player(Row, table=True):
    name: str
    folded_name: str = Field(unique=True)
    role: Role = Field(sa_type=_words(Role))
    model: str | None = None

    @property
    def is_house(self) -> bool:
        return self.role is Role.HOUSE


class Token(Row, table=True):
    player_id: int = Field(foreign_key="player.id", index=True)
    digest: str = Field(unique=True)
    revoked_at: datetime | None = None


class Ruleset(Row, table=True):
    name: str = Field(unique=True)
    settings: dict[str, Any] = Field(sa_type=JSON)
    visibility: Visibility = Field(sa_type=_words(Visibility))
    # A challenge's default length; None is every placement.
    rounds: int | None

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

    player: Player = _joined()
    ruleset: Ruleset = _joined()


class Hill(Row, table=True):
    name: str = Field(unique=True)
    ruleset_id: int = Field(foreign_key="ruleset.id")
    # None is every placement.
    rounds: int | None
    size: int
    cooldown_seconds: int = 10
    player_cap: int = 3

    ruleset: Ruleset = _joined()


class Entry(Row, table=True):
    """One attempt on a hill. The hill's residents are its seated entries."""

    __table_args__ = (
        Index(None, "hill_id", "seated"),
        Index(None, "status", "hill_id"),
        Index(None, "player_id", "hill_id", "id"),
    )

    hill_id: int = Field(foreign_key="hill.id")
    warrior_id: int = Field(foreign_key="warrior.id")
    player_id: int = Field(foreign_key="player.id")
    # Under the hill's rules, which need not be the warrior's own.
    hash: str
    status: Status = Field(default=Status.QUEUED, sa_type=_words(Status))
    stage: Kind = Field(default=Kind.QUALIFYING, sa_type=_words(Kind))
    verdict: Verdict | None = Field(default=None, sa_type=_words(Verdict))
    reason: str | None = None
    rank: int | None = None
    score: float | None = None
    evicts_entry_id: int | None = Field(default=None, foreign_key="entry.id")
    seated: bool = False
    # How many later admissions it has survived.
    age: int = 0

    hill: Hill = _joined()
    warrior: Warrior = _joined()


class Contestant(SQLModel, table=True):
    __table_args__ = (Index(None, "player_id", "match_id"),)

    match_id: int = Field(default=None, foreign_key="match.id", primary_key=True)
    seat: int = Field(primary_key=True)
    warrior_id: int = Field(foreign_key="warrior.id")
    player_id: int = Field(foreign_key="player.id")
    wins: int = 0
    score: int = 0

    warrior: Warrior = _joined()


class Match(Row, table=True):
    """A match's inputs and totals. Everything else about it can be recomputed from these."""

    __table_args__ = (Index(None, "status", "player_id"),)

    kind: Kind = Field(sa_type=_words(Kind))
    status: Status = Field(default=Status.QUEUED, sa_type=_words(Status))
    # Whose turn in the queue it takes.
    player_id: int = Field(foreign_key="player.id")
    ruleset_id: int = Field(foreign_key="ruleset.id")
    # None is every placement.
    rounds: int | None
    seed: int = Field(sa_type=BigInteger)
    entry_id: int | None = Field(default=None, foreign_key="entry.id", index=True)
    resident_entry_id: int | None = Field(default=None, foreign_key="entry.id")
    counts: bool = False
    engine_version: int | None = None
    played: int = 0
    ties: int = 0
    # Shown to everyone, so it never quotes a source.
    error: str | None = None
    finished_at: datetime | None = None

    ruleset: Ruleset = _joined()
    contestants: list[Contestant] = _joined(order_by="Contestant.seat")

    @property
    def warriors(self) -> list[Warrior]:
        return [contestant.warrior for contestant in self.contestants]


class Outcomes(SQLModel, table=True):
    """How each round of a match ended: one row a match, as a row a round costs 250 inserts."""

    match_id: int = Field(foreign_key="match.id", primary_key=True)
    # A bit for each seat.
    survivors: list[int] = Field(sa_type=JSON)
    cycles: list[int] = Field(sa_type=JSON)

    def winner(self, index: int) -> int | None:
        alive = self.survivors[index]
        return alive.bit_length() - 1 if alive.bit_count() == 1 else None


class Tournament(Row, table=True):
    name: str
    format: Format = Field(sa_type=_words(Format))
    ruleset_id: int = Field(foreign_key="ruleset.id")
    # In each match; None is every placement.
    rounds: int | None
    status: Phase = Field(default=Phase.OPEN, sa_type=_words(Phase))
    # The latest to be paired, from 1.
    stage: int = 0

    ruleset: Ruleset = _joined()


class Registration(Row, table=True):
    __table_args__ = (UniqueConstraint("tournament_id", "player_id"),)

    tournament_id: int = Field(foreign_key="tournament.id")
    player_id: int = Field(foreign_key="player.id")
    warrior_id: int = Field(foreign_key="warrior.id")
    # Its number in the draw, once the tournament has started.
    draw: int | None = None

    warrior: Warrior = _joined()


class Fixture(Row, table=True):
    """A tournament's game, between numbers in the draw. A bye has no second and no match."""

    __table_args__ = (UniqueConstraint("tournament_id", "stage", "first"),)

    tournament_id: int = Field(foreign_key="tournament.id")
    stage: int
    first: int
    second: int | None
    match_id: int | None = Field(default=None, foreign_key="match.id", index=True)

    match: Match | None = _joined()


class Pairing(SQLModel, table=True):
    """Two listings, each with its owner, whose one rated game has been played."""

    ruleset_id: int = Field(foreign_key="ruleset.id", primary_key=True)
    # Made from hashes, so it is as secret as they are.
    digest: str = Field(primary_key=True)
    match_id: int = Field(foreign_key="match.id")


class Skilled(Row):
    mu: float = Skill().mu
    sigma: float = Skill().sigma

    @property
    def skill(self) -> Skill:
        return Skill(self.mu, self.sigma)


class Rating(Skilled, table=True):
    __table_args__ = (
        UniqueConstraint("ruleset_id", "board", "subject"),
        Index(None, "ruleset_id", "board", "rating", "id"),
    )

    ruleset_id: int = Field(foreign_key="ruleset.id")
    board: Board = Field(sa_type=_words(Board))
    # A warrior's id, or a player's or model's name.
    subject: str
    warrior_id: int | None = Field(default=None, foreign_key="warrior.id")
    # `skill.rating`, stored for the index.
    rating: float = Skill().rating
    games: int = 0

    warrior: Warrior | None = _joined()


class RatingChange(Skilled, table=True):
    """One side of a game, with the skill that it led to."""

    __table_args__ = (
        Index(None, "rating_id", "id"),
        Index(None, "rating_id", "opponent_id", "id"),
    )

    rating_id: int = Field(foreign_key="rating.id")
    opponent_id: int = Field(foreign_key="rating.id")
    match_id: int = Field(foreign_key="match.id")
    # This side's score less the other's.
    lead: int
    # Running totals against this opponent, so that a head-to-head record is one row.
    wins: int
    draws: int
    losses: int

    opponent: Rating = _joined(foreign_keys="RatingChange.opponent_id")


def rounds_or_all(rounds: int | None) -> int | Literal["all"]:
    return "all" if rounds is None else rounds
