"""What can happen in a season, and how much of each event may be read."""

from datetime import datetime
from enum import StrEnum
from typing import Any, ClassVar, Literal, Self

from pydantic import BaseModel, ConfigDict

from .changes import Change, Terms
from .scoring import Score
from .telemetry import Behaviour, Telemetry

# For each seat that is wanted in a sitting: time for a slow model to be woken twice.
COUNCIL_SECONDS = 600


class Fact(BaseModel):
    """Never changes, so that copies of a season can share it."""

    model_config = ConfigDict(frozen=True)

    def __deepcopy__(self, memo: dict[int, Any] | None = None) -> Self:
        return self


class Event(Fact):
    """A subclass is known to the log by its `type: Literal["name"] = "name"`."""

    # Fields that no read of the log ever shows. Each has a default, so the rest still folds.
    sealed: ClassVar[frozenset[str]] = frozenset()

    type: str

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        field = cls.model_fields["type"]
        if not field.is_required():
            EVENTS[field.default] = cls

    def public(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude=set(self.sealed))


EVENTS: dict[str, type[Event]] = {}


def parse(data: dict[str, Any]) -> Event:
    """From the stored log, or from an export."""
    return EVENTS[data["type"]].model_validate(data)


class SeasonPhase(StrEnum):
    """In the order in which they come."""

    CREATED = "created"
    SUBMITTING = "submitting"
    FIGHTING = "fighting"
    COUNCIL = "council"
    FINISHED = "finished"
    EVOLUTION = "evolution"
    CLOSED = "closed"


# The longer name is for the OpenAPI document, where tournaments have a Phase too.
Phase = SeasonPhase


class Part(StrEnum):
    """What a seat does. Each is also a player's `Role`."""

    CONTENDER = "contender"
    DIRECTOR = "director"
    OBSERVER = "observer"
    DIFFICULTY = "difficulty"
    PROVOCATEUR = "provocateur"
    JUDGE = "judge"
    EVOLUTION = "evolution"


Bias = Literal["aggressive", "diplomatic", "exploratory", "adaptive"]


class Seat(Fact):
    """Events name a seat by `name`, which for all but contenders is the role."""

    name: str
    role: Part
    scripted: bool = False
    bias: Bias | None = None
    model: str | None = None


class SeasonCreated(Event):
    # With the seed, a guess at a rival's source could be checked offline.
    sealed = frozenset({"seed"})

    type: Literal["season_created"] = "season_created"
    season_id: int
    name: str
    seats: tuple[Seat, ...]
    turns: int
    window_seconds: float
    council_seconds: float = COUNCIL_SECONDS
    seed: int = 0
    base: Terms
    generation: int = 1
    after_season_id: int | None = None
    # The permanent changes that made `base`, oldest first.
    inherited: tuple[Change, ...] = ()


class TurnOpened(Event):
    type: Literal["turn_opened"] = "turn_opened"
    turn: int
    terms: Terms
    deadline: datetime


class WindowExtended(Event):
    type: Literal["window_extended"] = "window_extended"
    turn: int
    # None stops the clock until someone submits.
    deadline: datetime | None
    why: Literal["nobody_submitted", "restart", "resumed"]


class Submitted(Event):
    sealed = frozenset({"source", "code", "behaviour", "reason", "break_alliance"})

    type: Literal["submitted"] = "submitted"
    turn: int
    seat: str
    source: str = ""
    # The source as it assembled when accepted. This is what fights.
    code: str = ""
    behaviour: Behaviour | None = None
    reason: str = ""
    break_alliance: bool = False


class TurnLocked(Event):
    type: Literal["turn_locked"] = "turn_locked"
    turn: int
    by: Literal["all_submitted", "deadline", "director"]
    reasons: dict[str, str]


class TimedOut(Event):
    type: Literal["timeout"] = "timeout"
    turn: int
    seat: str


class Battle(Fact):
    """One of a turn's matches. `seats` are in the match's own order."""

    match_id: int
    seats: tuple[str, ...]
    melee: bool = False


class BattlesDrawn(Event):
    type: Literal["battles_drawn"] = "battles_drawn"
    turn: int
    battles: tuple[Battle, ...]


class TurnScored(Event):
    type: Literal["turn_scored"] = "turn_scored"
    turn: int
    scores: dict[str, Score]
    behaviours: dict[str, Behaviour]
    alliances: tuple[tuple[str, str], ...] = ()
    telemetry: Telemetry
    # Matches that could not be played, and count as all ties.
    failed: tuple[int, ...] = ()


class FloorGiven(Event):
    """The sitting waits for this seat, until the deadline."""

    type: Literal["floor_given"] = "floor_given"
    turn: int
    seat: Part
    deadline: datetime


class FloorLost(Event):
    """The seat was silent until its deadline. It may still act, but nobody waits for it."""

    type: Literal["floor_lost"] = "floor_lost"
    turn: int
    seat: Part


class CouncilClosed(Event):
    type: Literal["council_closed"] = "council_closed"
    turn: int


class SeasonFinished(Event):
    type: Literal["season_finished"] = "season_finished"
    # More than one if they are level.
    winners: tuple[str, ...]


class EvolutionOpened(Event):
    type: Literal["evolution_opened"] = "evolution_opened"


class SeasonClosed(Event):
    type: Literal["season_closed"] = "season_closed"
