"""Matches, their rounds and their replays."""

from typing import Any, Literal, NotRequired, TypedDict

from ._warriors import WarriorRef
from ._words import Hidden, Rounds, Status, Withheld


class Loss(TypedDict):
    rounds: int
    cause: str
    example_round: int
    cycle: int
    written_at: int | None
    instruction: str
    line: NotRequired[int]
    source_line: NotRequired[str]


class MatchForensics(TypedDict):
    mean_max_processes: int
    mean_cells_written: int
    mean_cells_lost_to_opponent: int
    mean_processes_died: float
    median_win_cycle: NotRequired[int]
    median_loss_cycle: NotRequired[int]
    example_win: NotRequired[int]
    example_tie: NotRequired[int]
    losses_by_writer: dict[str, int]
    losses: list[Loss]


class MatchBrief(TypedDict):
    id: int
    status: Status
    kind: str
    ruleset: str
    warriors: list[WarriorRef]
    wins: NotRequired[list[int]]
    ties: NotRequired[int]


class Matches(TypedDict):
    matches: list[MatchBrief]
    next_before_id: int | None


class StoredMatch(MatchBrief):
    rounds: Rounds
    scores: NotRequired[list[int]]
    seed: NotRequired[int]
    entry_id: NotRequired[int]
    engine_version: NotRequired[int]
    error: NotRequired[str]
    forensics: NotRequired[list[MatchForensics | Withheld]]
    note: NotRequired[str]
    winners: NotRequired[list[int | None]]
    cycles: NotRequired[list[int]]
    created_at: str


class ExportedMatch(StoredMatch):
    sources: NotRequired[list[str | None]]


class StoredDeath(TypedDict):
    cycle: int
    pc: int
    instruction: str
    cell_written_by: str
    written_at: int | None
    line: NotRequired[int]


class RoundForensics(TypedDict):
    max_processes: int
    cells_written: int
    cells_lost_to_opponent: int
    died: bool
    death_count: int
    deaths: list[StoredDeath]


class StoredRound(TypedDict):
    match_id: int
    index: int
    winner: int | None
    cycles: int
    end_reason: Literal["last_survivor", "cycle_limit"]
    survivors: NotRequired[list[int]]
    first: NotRequired[int]
    positions: NotRequired[list[int]]
    forensics: NotRequired[list[RoundForensics | Hidden]]
    note: NotRequired[str]


class ReplayMeta(TypedDict):
    event: Literal["meta"]
    core_size: int
    names: list[str]
    positions: list[int]
    rules: dict[str, Any]


class ReplayFrame(TypedDict):
    event: Literal["frame"]
    cycle: int
    writes: list[list[int]]
    heads: list[list[int]]
    processes: list[int]


class ReplayLog(TypedDict):
    event: Literal["log"]
    cycle: int
    lines: list[str]


class ReplayEnd(TypedDict):
    event: Literal["end"]
    winner: int | None
    survivors: NotRequired[list[int]]
    cycles: int
    forensics: NotRequired[list[dict[str, Any] | Hidden]]


ReplayEvent = ReplayMeta | ReplayFrame | ReplayLog | ReplayEnd
