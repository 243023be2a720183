"""What every table is made of."""

from datetime import UTC, datetime
from enum import StrEnum
from typing import Any, Literal

from sqlalchemy import Enum
from sqlmodel import Field, Relationship, SQLModel

# SQLite can only alter a constraint that has a name.
SQLModel.metadata.naming_convention = {
    "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    "uq": "uq_%(table_name)s_%(column_0_N_name)s",
    "fk": "fk_%(table_name)s_%(column_0_name)s",
    "pk": "pk_%(table_name)s",
}


def now() -> datetime:
    return datetime.now(UTC)


def words(members: type[StrEnum]) -> Any:
    """Stored as text, so that a new member needs no migration."""
    return Enum(members, native_enum=False, length=16, values_callable=lambda e: list(map(str, e)))


def joined(**options: Any) -> Any:
    """Loaded with its row, since rows are read after their transaction has ended."""
    return Relationship(sa_relationship_kwargs={"lazy": "joined", **options})


class Row(SQLModel):
    id: int = Field(default=None, primary_key=True)
    created_at: datetime = Field(default_factory=now)


class Probe(Row, table=True):
    """One row, rewritten to find out whether writes work again after a fault."""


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
    SEASON = "season"


def rounds_or_all(rounds: int | None) -> int | Literal["all"]:
    return "all" if rounds is None else rounds
