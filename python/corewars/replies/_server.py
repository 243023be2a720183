"""The server's health, queue and audit log."""

from typing import Literal, NotRequired, TypedDict

from ._matches import MatchBrief
from ._warriors import WarriorRef
from ._words import Role, Status

CallOutcome = Literal["accepted", "refused"]


class Health(TypedDict):
    status: str
    version: str
    engine_version: int
    hills: int


class QueuedEntry(TypedDict):
    id: int
    status: Status
    hill: str
    warrior: WarriorRef


class Queue(TypedDict):
    matches: list[MatchBrief]
    entries: list[QueuedEntry]
    total_matches: int
    total_entries: int


class AuditedCall(TypedDict):
    id: int
    at: str
    player: str | None
    role: Role
    operation: str
    outcome: CallOutcome
    code: NotRequired[str]
    latency_ms: float


class AuditLog(TypedDict):
    calls: list[AuditedCall]
    next_before_id: int | None
