"""The audit log, the receipts that idempotency keys stand for, and self-registrations."""

from enum import StrEnum
from typing import Any

from sqlalchemy import JSON, BigInteger, Index, Integer, UniqueConstraint, text
from sqlmodel import Field

from .base import Row, words
from .players import Role

# SQLite numbers rows only in a column declared INTEGER, which there has 64 bits.
_SERIAL: Any = BigInteger().with_variant(Integer(), "sqlite")


class Outcome(StrEnum):
    ACCEPTED = "accepted"
    REFUSED = "refused"


class Shelf(StrEnum):
    """Each has a row limit of its own, so a flood of one kind of call displaces no other."""

    CHANGES = "changes"
    SIGNED = "signed"
    ANONYMOUS = "anonymous"


_REFUSED = text("outcome = 'refused'")


class LoggedCall(Row, table=True):
    __table_args__ = (
        Index(None, "created_at"),
        Index(None, "shelf", "id"),
        Index(None, "player_id", "id"),
        Index(None, "operation", "id"),
        Index("ix_loggedcall_refused", "id", sqlite_where=_REFUSED, postgresql_where=_REFUSED),
        {"sqlite_autoincrement": True},
    )

    id: int = Field(default=None, primary_key=True, sa_type=_SERIAL)
    shelf: Shelf = Field(sa_type=words(Shelf))
    player_id: int | None = Field(foreign_key="player.id")
    role: Role = Field(sa_type=words(Role))
    operation: str
    outcome: Outcome = Field(sa_type=words(Outcome))
    code: str | None
    latency_ms: float


class Receipt(Row, table=True):
    """What one transaction of a call with an idempotency key returned."""

    __table_args__ = (UniqueConstraint("key", "step"), Index(None, "created_at"))

    # Digests: of the caller and their key, and of the operation and its arguments.
    key: str
    request: str
    step: int
    result: Any = Field(sa_type=JSON)


class Signup(Row, table=True):
    player_id: int = Field(foreign_key="player.id")
