"""Hills, entries and imports."""

from typing import Any, Literal, NotRequired, TypedDict

from ._warriors import WarriorRef
from ._words import Rounds, Status

Verdict = Literal["admitted", "rejected"]


class Hill(TypedDict):
    name: str
    ruleset: str
    rounds: Rounds
    size: int
    residents: int
    cooldown_seconds: int
    player_cap: int
    melee: bool


class Hills(TypedDict):
    hills: list[Hill]


class Standing(TypedDict):
    rank: int
    warrior_id: int
    name: str
    player: str
    score: float
    author: NotRequired[str]
    wins: NotRequired[int]
    ties: NotRequired[int]
    losses: NotRequired[int]
    entry_id: NotRequired[int]
    age: NotRequired[int]
    against: NotRequired[list[list[int] | None]]


class Standings(TypedDict):
    standings: list[Standing]


class Entrant(WarriorRef):
    age: NotRequired[int]


class PastEntry(TypedDict):
    entry_id: int
    at: str
    warrior: Entrant
    verdict: Verdict | None
    rank: NotRequired[int]
    resident: bool
    evicted: NotRequired[Entrant]


class HillHistory(TypedDict):
    entries: list[PastEntry]
    next_before_id: int | None


class EntryResult(TypedDict):
    match_id: int
    opponent: str
    opponent_id: int
    wins: int
    ties: int
    losses: int


class Entry(TypedDict):
    entry_id: int
    hill: str
    warrior_id: int
    status: Status
    entries_ahead: NotRequired[int]
    verdict: NotRequired[Verdict]
    reason: NotRequired[str]
    rank: NotRequired[int]
    score: NotRequired[float]
    evicted: NotRequired[WarriorRef]
    match_ids: list[int]
    standing_match_ids: list[int]
    worst_results: NotRequired[list[EntryResult]]


class Refusal(TypedDict):
    code: str
    message: str
    details: dict[str, Any]


class ImportedFile(TypedDict):
    name: str
    warrior_id: NotRequired[int]
    entry_id: NotRequired[int]
    created: NotRequired[bool]
    error: NotRequired[Refusal]


class Imports(TypedDict):
    files: list[ImportedFile]
