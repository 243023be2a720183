"""A season as its events leave it."""

from collections.abc import Iterable
from datetime import datetime

from pydantic import BaseModel, Field

from ..errors import Conflict, NotFound
from ..text import quoted
from .changes import Terms, terms_at
from .council import Council
from .diplomacy import Diplomacy
from .events import (
    Battle,
    BattlesDrawn,
    CouncilClosed,
    Event,
    EvolutionOpened,
    FloorGiven,
    FloorLost,
    Part,
    Phase,
    SeasonClosed,
    SeasonCreated,
    SeasonFinished,
    Seat,
    Submitted,
    TimedOut,
    TurnLocked,
    TurnOpened,
    TurnScored,
    WindowExtended,
)
from .telemetry import Played


class Turn(BaseModel):
    number: int
    terms: Terms
    # Sealed: a view takes only the keys.
    submissions: dict[str, Submitted] = Field(default={}, repr=False)
    # Public, and empty until the lock.
    reasons: dict[str, str] = {}
    extensions: int = 0
    timeouts: list[str] = []
    battles: tuple[Battle, ...] = ()
    result: TurnScored | None = None


class Season(BaseModel):
    """Holds what is sealed, so it is never a reply. Only `apply` changes it."""

    setup: SeasonCreated
    phase: Phase = Phase.CREATED
    deadline: datetime | None = None
    # Every turn that has opened, the current one last.
    history: list[Turn] = []
    winners: tuple[str, ...] = ()
    # In a sitting: the seat that the deadline is for, and those that have missed theirs.
    floor: Part | None = None
    passed_over: tuple[Part, ...] = ()
    council: Council = Field(default_factory=Council)
    diplomacy: Diplomacy = Field(default_factory=Diplomacy)

    @property
    def id(self) -> int:
        return self.setup.season_id

    @property
    def turn(self) -> int:
        """From 1, and 0 before the start."""
        return len(self.history)

    @property
    def current(self) -> Turn:
        return self.history[-1]

    @property
    def scored(self) -> list[TurnScored]:
        return [turn.result for turn in self.history if turn.result]

    @property
    def contenders(self) -> list[str]:
        return [seat.name for seat in self.setup.seats if seat.role is Part.CONTENDER]

    @property
    def played(self) -> list[Played]:
        return [
            Played(self.terms_in(turn.turn), turn.scores, turn.behaviours, turn.alliances)
            for turn in self.scored
        ]

    @property
    def awaited(self) -> list[str]:
        """The contenders who can still submit in this turn."""
        if self.phase is not Phase.SUBMITTING:
            return []
        return [seat for seat in self.contenders if seat not in self.current.submissions]

    @property
    def totals(self) -> dict[str, float]:
        turns = [turn.scores for turn in self.scored]
        return {name: round(sum(t[name].points for t in turns), 2) for name in self.contenders}

    @property
    def terms(self) -> Terms:
        return self.current.terms if self.history else self.setup.base

    def terms_in(self, turn: int) -> Terms:
        """For a turn yet to open, as far as it has been decided."""
        if 1 <= turn <= self.turn:
            return self.history[turn - 1].terms
        return terms_at(self.setup.base, self.council.schedule(), turn, len(self.contenders))

    def allowance(self, seat: str, turn: int | None = None) -> int:
        """How long that contender's warrior may be, by default in this turn."""
        turn = self.turn if turn is None else turn
        traded = self.diplomacy.lines_traded(seat, turn)
        return self.terms_in(turn).allowance(traded, len(self.contenders))

    def seat(self, name: str) -> Seat:
        for seat in self.setup.seats:
            if seat.name.lower() == name.lower():
                return seat
        known = ", ".join(self.contenders)
        message = f"no seat is named {quoted(name)}; the contenders are {known}"
        raise NotFound("seat_not_found", message)

    def last_fought(self, seat: str) -> Submitted | None:
        """That contender's latest warrior from a turn that has been scored."""
        fought = (turn.submissions.get(seat) for turn in reversed(self.history) if turn.result)
        return next(filter(None, fought), None)

    def require(self, *phases: Phase) -> None:
        if self.phase not in phases:
            wanted = " or ".join(phases)
            message = f"this is for the {wanted} phase, and the season's phase is {self.phase}"
            raise Conflict("wrong_phase", message, phase=self.phase, turn=self.turn)

    def apply(self, event: Event) -> None:
        match event:
            case TurnOpened():
                self.history.append(Turn(number=event.turn, terms=event.terms))
                self.phase, self.deadline = Phase.SUBMITTING, event.deadline
            case WindowExtended():
                self.deadline = event.deadline
                self.current.extensions += 1
            case Submitted():
                self.current.submissions[event.seat] = event
            case TurnLocked():
                self.current.reasons = event.reasons
                self.phase, self.deadline = Phase.FIGHTING, None
            case TimedOut():
                self.current.timeouts.append(event.seat)
            case BattlesDrawn():
                self.current.battles = event.battles
            case TurnScored():
                self.current.result = event
                self.phase = Phase.COUNCIL
            case FloorGiven():
                self.floor, self.deadline = event.seat, event.deadline
            case FloorLost():
                self.floor, self.deadline = None, None
                self.passed_over += (event.seat,)
            case CouncilClosed():
                self.floor, self.deadline, self.passed_over = None, None, ()
            case SeasonFinished():
                self.phase, self.winners = Phase.FINISHED, event.winners
            case EvolutionOpened():
                self.phase = Phase.EVOLUTION
            case SeasonClosed():
                self.phase, self.floor, self.deadline = Phase.CLOSED, None, None
        self.council.apply(self, event)
        self.diplomacy.apply(self, event)


def fold(events: Iterable[Event]) -> Season:
    """A season from its whole log."""
    setup, *later = events
    assert isinstance(setup, SeasonCreated)
    season = Season(setup=setup)
    for event in (setup, *later):
        season.apply(event)
    return season
