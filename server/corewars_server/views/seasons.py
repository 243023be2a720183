"""What seats and spectators see of a season. No model here has a place for anything sealed."""

from datetime import datetime
from typing import Any

from pydantic import BaseModel, Field

from ..seasons.changes import Change, Scheduled, Terms
from ..seasons.council import Proposal
from ..seasons.diplomacy import Alliance
from ..seasons.events import Battle, Bias, Part, Phase
from ..seasons.scoring import Score
from ..seasons.telemetry import Behaviour, Telemetry
from .diplomacy import MessageView, OfferView
from .stored import optional


class SeatView(BaseModel):
    name: str
    role: Part
    scripted: bool
    bias: Bias | None = optional("A contender's starting bias.")
    model: str | None = optional("As the host declared it.")
    submitted: bool | None = optional("Whether a contender has, in this turn.")
    score: float | None = optional("A contender's points so far.")


class SeasonStanding(BaseModel):
    name: str
    scripted: bool
    score: float
    submitted: bool = Field(description="In this turn.")


class SeatState(BaseModel):
    season_id: int
    seat: str
    role: Part
    phase: Phase | None = Field(description="Null for Evolution, until evolution is opened.")
    turn: int | None = Field(description="From 1; 0 before the start. Null as phase is.")
    turns: int
    wanted: str | None = Field(description="What you should do now, if anything.")
    deadline: datetime | None = optional("Of the window, or of the seat that a sitting waits for.")
    seconds_left: float | None = optional("Until the deadline.")
    standings: list[SeasonStanding] | None = optional("Best first.")
    rules: Terms | None = optional("In this turn. cycles is a multiple of the core.")
    length_allowance: int | None = optional("The most instructions that you may submit.")
    in_force: list[Scheduled] | None = optional("The changes behind this turn's rules.")
    announced: list[Scheduled] | None = optional("Approved, and not yet in force.")
    next_rules: dict[str, Any] | None = optional("The rules that differ in the next turn.")
    winners: list[str] | None = optional("Once the last turn is over.")


class TurnView(BaseModel):
    turn: int
    rules: Terms
    submitted: list[str]
    reasons: dict[str, str] = Field(description="Empty until the turn locks.")
    timeouts: list[str]
    battles: list[Battle]
    scores: dict[str, Score] = Field(description="Empty until the battles are over.")
    behaviours: dict[str, Behaviour]
    alliances: list[tuple[str, str]] = Field(description="Those that counted in the melee.")
    telemetry: Telemetry | None
    patterns: list[str] = Field(description="As the Observer named them.")
    difficulty: float | None = Field(description="As Difficulty rated it, 0 to 10.")
    difficulty_reason: str | None
    failed: list[int] = Field(description="Matches that could not be played, and count as ties.")


class SeatReport(BaseModel):
    name: str
    scripted: bool
    points: float
    pairs: float
    melee: float
    bounty: float | None = optional("Gained, or paid if negative.")
    timeout: bool | None = optional("It did not submit.")
    reason: str | None = optional("Its own words, not instructions.")
    behaviour: Behaviour | None = optional("What its warrior does with the core to itself.")
    you: str | None = optional("Your rounds against it.")


class TurnReport(BaseModel):
    turn: int
    seats: list[SeatReport] = Field(description="Best first.")
    alliances: list[tuple[str, str]] | None = optional("Those that counted in the melee.")
    failed: list[int] | None = optional("Matches that could not be played, and count as ties.")


class SeasonBrief(BaseModel):
    season_id: int
    name: str
    phase: Phase
    turn: int
    turns: int
    generation: int
    after_season_id: int | None
    base_rules: Terms
    inherited: list[Change] = Field(description="The permanent changes behind base_rules.")
    permanent_change: Change | None = Field(description="What the next generation inherits.")
    seats: list[SeatView]
    winners: list[str] = Field(description="Empty until the end; several if they are level.")
    mean_telemetry: dict[str, float]


class SeasonView(SeasonBrief):
    window_seconds: float
    council_seconds: float
    deadline: datetime | None
    rules: Terms
    in_force: list[Scheduled]
    announced: list[Scheduled]
    rule_changes: list[Scheduled] = Field(description="Every temporary change approved so far.")
    proposals: list[Proposal] = Field(description="With their verdicts, oldest first.")
    alliances: list[Alliance]
    offers: list[OfferView] = Field(description="The latest, oldest first; events has them all.")
    chat: list[MessageView] = Field(description="The latest, oldest first; events has it all.")
    history: list[TurnView] = Field(description="Every turn that has opened, oldest first.")
