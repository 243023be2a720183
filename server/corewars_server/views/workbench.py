"""The workbench's results, as a caller may see them. Scores are out of 300."""

from typing import Literal

from pydantic import BaseModel, Field

from .stored import DiagnosticView, optional

Interval = tuple[float, float]
SEED = "Repeats the call. Withheld if an opponent is hidden."


class FindingView(BaseModel):
    code: str
    line: int | None = optional("In the source.")
    message: str


class CheckView(BaseModel):
    ruleset: str
    ok: bool = Field(description="Whether it assembles.")
    errors: list[DiagnosticView] | None = optional("Why it does not.")
    warnings: list[DiagnosticView] | None = optional("From the assembler.")
    findings: list[FindingView] | None = optional("Flaws seen in a run with no opponent.")
    more: int | None = optional("Errors, warnings and findings that only detail lists.")
    style: str | None = optional("As inferred from what it does.")
    died_at: int | None = optional("The cycle at which it dies on its own.")
    max_processes: int | None = optional("The most at one time.")
    reach: float | None = optional("The share of the core that it reaches.")
    never_run: list[int] | None = optional("Source lines.")
    copies: str | None = optional("Those that it makes of itself: none, complete or incomplete.")


class MatchupView(BaseModel):
    id: int | None = optional("Absent for an opponent sent as source.")
    name: str
    wins: int
    losses: int
    ties: int
    score: float
    style: str | None = optional("The opponent's; withheld if it is closed.")
    main_loss: str | None = optional("From a sample of the lost rounds.")
    main_loss_line: int | None = optional("The line of your source that it blames.")


class BenchmarkView(BaseModel):
    ruleset: str
    score: float
    interval: Interval | None = optional("95%. Absent if the score is exact.")
    exact: bool
    rounds: int = Field(description="Over all opponents.")
    seed: int | None = optional(SEED)
    table: list[str] | None = optional("Without detail: a heading, then opponents, hardest first.")
    more: int | None = optional("Opponents that only detail lists.")
    opponents: list[MatchupView] | None = optional("With detail: in the order given.")


class ComparisonView(BaseModel):
    ruleset: str
    verdict: Literal["better", "worse", "unresolved"]
    difference: float = Field(description="New less old.")
    interval: Interval
    old_score: float | None = optional("Absent if both are the same code.")
    new_score: float | None = optional("Absent if both are the same code.")
    exact: bool
    rounds: int = Field(description="Played by each version; rounded if an opponent is hidden.")
    seed: int | None = optional(SEED)


class Example(BaseModel):
    """Arguments for trace."""

    replay: str | None = optional("Stands for the others, if an opponent is hidden.")
    opponent_id: int | None = optional("Absent for an opponent sent as source.")
    seed: int | None = optional("Of the match against that opponent.")
    rounds: int | Literal["all"] | None = optional("In that match.")
    index: int | None = optional("The round.")


class GroupView(BaseModel):
    rounds: int
    message: str
    line: int | None = optional("In your source.")
    source_line: str | None = optional("Its code.")
    fate: str | None = optional("Of a loss.")
    by: str | None = optional("With detail: who did the damage.")
    reason: str | None = optional("Of a tie.")
    cycle: int | None = optional("With detail: when, typically.")
    against: list[str] = Field(description="Opponents' names; the example's comes first.")
    opponent_id: int | None = optional("With detail: the example's opponent, if it is stored.")
    example: Example


class ExplanationView(BaseModel):
    ruleset: str
    wins: int
    losses: int
    ties: int
    seed: int | None = optional(SEED)
    loss_groups: list[GroupView] | None = optional("The commonest first.")
    tie_groups: list[GroupView] | None = optional("The commonest first.")
    more: int | None = optional("Groups that only detail lists.")
    note: str | None = optional("What is left out, and why.")


class TraceView(BaseModel):
    ruleset: str
    result: str | None = optional("Your win, loss or tie; absent with no opponent.")
    warriors: list[int] | None = optional("In a melee: the ids of A, B, C and so on.")
    cycles: int = Field(description="The round's length.")
    cycle: int | None = optional("The one that the steps surround.")
    event: str | None = optional("What happens then.")
    positions: list[int] | None = optional("Load addresses, yours first.")
    steps: list[str] | None = optional("A heading, then a line for each step.")
    lines: dict[int, str] | None = optional("Your source lines that the steps name.")
    again: Example | None = optional("Names this round, if the server chose it.")
    note: str | None = optional("What is left out, and why.")


class CandidateView(BaseModel):
    constants: dict[str, int]
    score: float
    gain: float = Field(description="Over the original, on fresh placements.")
    gain_interval: Interval = Field(description="95%.")


class TuningView(BaseModel):
    ruleset: str
    best: list[CandidateView]
    baseline: float = Field(description="The original's score.")
    exact: bool
    candidates: int = Field(description="How many were tried.")
    rounds: int = Field(description="In all; rounded if an opponent is hidden.")
    seed: int | None = optional(SEED)
    source: str | None = optional("With detail: the source with the best constants.")
    note: str | None = optional("If no gain was shown.")
