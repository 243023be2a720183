"""The workbench's reports."""

from typing import Literal, NotRequired, TypedDict

from ._warriors import Remark
from ._words import Rounds


class Flaw(TypedDict):
    code: str
    line: NotRequired[int]
    message: str


class CheckReport(TypedDict):
    ruleset: str
    ok: bool
    errors: NotRequired[list[Remark]]
    warnings: NotRequired[list[Remark]]
    findings: NotRequired[list[Flaw]]
    more: NotRequired[int]
    style: NotRequired[str]
    died_at: NotRequired[int]
    max_processes: NotRequired[int]
    reach: NotRequired[float]
    never_run: NotRequired[list[int]]
    copies: NotRequired[str]


class MatchupReport(TypedDict):
    id: NotRequired[int]
    name: str
    wins: int
    losses: int
    ties: int
    score: float
    style: NotRequired[str]
    main_loss: NotRequired[str]
    main_loss_line: NotRequired[int]


class BenchmarkReport(TypedDict):
    ruleset: str
    score: float
    interval: NotRequired[list[float]]
    exact: bool
    rounds: int
    seed: NotRequired[int]
    table: NotRequired[list[str]]
    more: NotRequired[int]
    opponents: NotRequired[list[MatchupReport]]


class ComparisonReport(TypedDict):
    ruleset: str
    verdict: Literal["better", "worse", "unresolved"]
    difference: float
    interval: list[float]
    old_score: NotRequired[float]
    new_score: NotRequired[float]
    exact: bool
    rounds: int
    seed: NotRequired[int]


class ExampleRound(TypedDict):
    """Keyword arguments for `Client.trace`."""

    replay: NotRequired[str]
    opponent_id: NotRequired[int]
    seed: NotRequired[int]
    rounds: NotRequired[Rounds]
    index: NotRequired[int]


class GroupReport(TypedDict):
    rounds: int
    message: str
    line: NotRequired[int]
    source_line: NotRequired[str]
    fate: NotRequired[str]
    by: NotRequired[str]
    reason: NotRequired[str]
    cycle: NotRequired[int]
    against: list[str]
    opponent_id: NotRequired[int]
    example: ExampleRound


class ExplanationReport(TypedDict):
    ruleset: str
    wins: int
    losses: int
    ties: int
    seed: NotRequired[int]
    loss_groups: NotRequired[list[GroupReport]]
    tie_groups: NotRequired[list[GroupReport]]
    more: NotRequired[int]
    note: NotRequired[str]


class CandidateReport(TypedDict):
    constants: dict[str, int]
    score: float
    gain: float
    gain_interval: list[float]


class TuningReport(TypedDict):
    ruleset: str
    best: list[CandidateReport]
    baseline: float
    exact: bool
    candidates: int
    rounds: int
    seed: NotRequired[int]
    source: NotRequired[str]
    note: NotRequired[str]


class TraceReport(TypedDict):
    ruleset: str
    result: NotRequired[str]
    warriors: NotRequired[list[int]]
    cycles: int
    cycle: NotRequired[int]
    event: NotRequired[str]
    positions: NotRequired[list[int]]
    steps: NotRequired[list[str]]
    lines: NotRequired[dict[str, str]]
    again: NotRequired[ExampleRound]
    note: NotRequired[str]
