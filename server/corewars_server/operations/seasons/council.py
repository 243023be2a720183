"""What the council's seats read, and the one thing that each of them does in a turn."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field
from pydantic_core import PydanticCustomError

from ...seasons.changes import MAX_TURNS, Change, ChangeKind, Terms, Value
from ...seasons.council import Proposal, Status
from ...seasons.telemetry import Telemetry
from ...text import one_line
from ...views.stored import optional
from ..arguments import Arguments, Id, Number, Text

MAX_REASON = 280
MAX_PATTERN = 140
MAX_PATTERNS = 5


def _line(text: str) -> str:
    if not (line := one_line(text, len(text))):
        raise PydanticCustomError("string_blank", "Text may not be blank")
    return line


Reason = Annotated[Text, Field(max_length=MAX_REASON, description="Public."), AfterValidator(_line)]
Pattern = Annotated[Text, Field(max_length=MAX_PATTERN), AfterValidator(_line)]


class NamePatterns(Arguments):
    patterns: Annotated[list[Pattern], Field(min_length=1, max_length=MAX_PATTERNS)]


class RateDifficulty(Arguments):
    rating: Annotated[float, Field(ge=0, le=10, allow_inf_nan=False), Number]
    reason: Reason


class ProposeNothing(Arguments):
    reason: Reason


class ProposePermanentChange(Arguments):
    kind: ChangeKind
    value: Value
    reason: Reason


class ProposeChange(ProposePermanentChange):
    turns: Annotated[int, Field(ge=1, le=MAX_TURNS), Number]


class JudgeProposal(Arguments):
    proposal_id: Id
    approve: bool = Field(description="Only if legal, fair and playable are all true.")
    legal: bool
    fair: bool
    playable: bool
    reason: Reason


class Recorded(BaseModel):
    turn: int
    recorded: bool = True


class GetTelemetry(Arguments):
    turns: Annotated[int, Field(ge=1, le=50), Number] = Field(
        default=3, description="How many of the latest turns to list."
    )


class GetProposal(Arguments):
    proposal_id: Id | None = Field(default=None, description="Default: the latest.")


class ProposalBrief(BaseModel):
    proposal_id: int
    turn: int = Field(description="After which it was made.")
    change: Change = Field(description="With no turns, it is permanent.")
    status: Status
    first_turn: int | None = optional("If temporary: when it starts to hold, once approved.")
    last_turn: int | None = optional("If temporary.")
    verdict: str | None = optional("The Judge's reason.")


class ProposalView(Proposal):
    rules: Terms = Field(description="Those of the latest turn.")


class TurnTelemetry(BaseModel):
    turn: int
    points: dict[str, float]
    styles: dict[str, str] = Field(description="A seat that timed out has none.")
    telemetry: Telemetry
    difficulty: float | None = optional("As rated.")


class TelemetryView(BaseModel):
    turn: int
    last_turn: int
    rules: Terms
    totals: dict[str, float]
    turns: list[TurnTelemetry] = Field(description="Oldest first.")
    patterns: list[str] = Field(description="The Observer's, of the latest of those turns.")
    difficulty_reason: str | None = optional("Difficulty's, of the same turn.")
    proposals: list[ProposalBrief] = Field(description="The latest, and all that hold or will.")
