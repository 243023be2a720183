"""Warriors, matches and rounds, as a caller may see them."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, Field

from ..store.tables import Kind, Status, Visibility

Hidden = Literal["(hidden)"]
HIDDEN: Hidden = "(hidden)"
Withheld = Literal["(hidden)", "(with detail)"]
WITH_DETAIL: Withheld = "(with detail)"


def optional(description: str) -> Any:
    """A field that is left out when it has no value, since an agent pays for every token."""
    return Field(default=None, description=description, exclude_if=lambda value: value is None)


class DiagnosticView(BaseModel):
    code: str
    message: str
    line: int
    column: int
    source_line: str
    fix: str | None = optional("What to write instead.")
    also_on_lines: list[int] | None = optional("Other lines with the same message.")


class WarriorRef(BaseModel):
    """What is always public."""

    id: int
    name: str
    player: str


class WarriorView(WarriorRef):
    author: str
    ruleset: str
    created_at: datetime
    visibility: Visibility = Field(description="How much of this warrior you may see.")
    hash: str | None = optional("SHA-256 of the assembled code.")
    length: int | None = optional("In instructions.")
    source: str | None = optional("As submitted.")
    strategy: str | None = optional("With detail: the ;strategy lines.")
    listing: str | None = optional("With detail: the assembled code.")
    warnings: list[DiagnosticView] | None = optional("With detail: every warning.")


class DeathView(BaseModel):
    cycle: int
    pc: int = Field(description="The address at which the process died.")
    instruction: str = Field(description="What it ran; (hidden) if a hidden warrior wrote it.")
    cell_written_by: str = Field(description="self, opponent or initial (never written).")
    written_at: int | None = Field(description="The cycle of that write; 0 is loading.")
    line: int | None = optional("The source line that was loaded at this address.")


class RoundForensics(BaseModel):
    max_processes: int
    cells_written: int
    cells_lost_to_opponent: int
    died: bool
    death_count: int = Field(description="Processes that died.")
    deaths: list[DeathView] = Field(description="The first few and the last few.")


class RoundView(BaseModel):
    match_id: int
    index: int
    winner: int | None = Field(description="An index into the match's warriors; null is a tie.")
    cycles: int
    end_reason: Literal["last_survivor", "cycle_limit"]
    survivors: list[int] | None = optional("In a melee: the warriors alive at the end.")
    first: int | None = optional("The warrior that moved first.")
    positions: list[int] | None = optional("Load addresses.")
    forensics: list[RoundForensics | Hidden] | None = optional("For each warrior.")
    note: str | None = optional("Why there are no forensics.")


class LossView(BaseModel):
    rounds: int = Field(description="Rounds lost this way.")
    cause: str
    example_round: int = Field(description="A typical one, for get_round.")
    cycle: int = Field(description="When the last process died in that round.")
    written_at: int | None = Field(description="When the fatal cell was written in that round.")
    instruction: str
    line: int | None = optional("The source line that was loaded at the fatal address.")
    source_line: str | None = optional("That line's text.")


class MatchForensics(BaseModel):
    mean_max_processes: int
    mean_cells_written: int
    mean_cells_lost_to_opponent: int
    mean_processes_died: float
    median_win_cycle: int | None = optional("How fast it wins.")
    median_loss_cycle: int | None = optional("How fast it loses.")
    example_win: int | None = optional("A round that it won.")
    example_tie: int | None = optional("A round that it tied.")
    losses_by_writer: dict[str, int] = Field(
        description="Lost rounds, by who wrote the fatal cell."
    )
    losses: list[LossView] = Field(description="The commonest ways in which it lost.")


class MatchBrief(BaseModel):
    id: int
    status: Status
    kind: Kind
    ruleset: str
    warriors: list[WarriorRef] = Field(description="The challenger first.")
    wins: list[int] | None = optional("Once done: rounds won by each warrior.")
    ties: int | None = optional("Once done: rounds that more than one warrior survived.")


class MatchView(MatchBrief):
    rounds: int | Literal["all"]
    scores: list[int] | None = optional(
        "Once done. Each of a round's S survivors among W warriors gets (W * W - 1) // S: "
        "in a duel, 3 for a win and 1 for a tie."
    )
    seed: int | None = optional("Only if you may read every warrior in the match.")
    entry_id: int | None = optional("The hill entry that it belongs to.")
    engine_version: int | None = optional("Once done.")
    error: str | None = optional("Why the status is error.")
    forensics: list[MatchForensics | Withheld] | None = optional(
        "Once done: for each warrior. A melee gives just one without detail."
    )
    note: str | None = optional("Why there are no forensics.")
    winners: list[int | None] | None = optional("With detail: each round's winner.")
    cycles: list[int] | None = optional("With detail: each round's length.")
    created_at: datetime
