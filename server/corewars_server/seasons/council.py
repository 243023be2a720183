"""The council: what its seats have said and decided, and what each of them may do next.

Each command gives the events to append: none for a retry, which is therefore harmless.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel

from ..errors import Conflict, Forbidden, Invalid, NotFound
from .changes import NOTICE, Change, Scheduled, in_force, inherit, schedule, terms_with
from .events import Event, Fact, Part, Phase
from .forecast import Forecast, forecast
from .scoring import leader_of

if TYPE_CHECKING:
    from .state import Season

Status = Literal["pending", "approved", "rejected", "lapsed"]


class PatternsNamed(Event):
    type: Literal["patterns_named"] = "patterns_named"
    turn: int
    patterns: tuple[str, ...]


class DifficultyRated(Event):
    type: Literal["difficulty_rated"] = "difficulty_rated"
    turn: int
    rating: float
    reason: str


class ChangeProposed(Event):
    """By the Provocateur, or if the change has no `turns`, by Evolution."""

    type: Literal["change_proposed"] = "change_proposed"
    turn: int
    proposal_id: int
    change: Change
    reason: str
    # When a temporary change would hold.
    first_turn: int | None = None
    last_turn: int | None = None
    # Kept, so that the record shows what the Judge saw.
    forecast: Forecast | None = None


class NothingProposed(Event):
    type: Literal["nothing_proposed"] = "nothing_proposed"
    turn: int
    by: Part
    reason: str


class Ruling(Fact):
    approved: bool
    legal: bool
    fair: bool
    playable: bool
    reason: str


class ProposalJudged(Event):
    """It holds no change, so the Judge has nothing to rewrite."""

    type: Literal["proposal_judged"] = "proposal_judged"
    turn: int
    proposal_id: int
    verdict: Ruling


class ProposalLapsed(Event):
    type: Literal["proposal_lapsed"] = "proposal_lapsed"
    turn: int
    proposal_id: int


class Proposal(Fact):
    """A proposal and what became of it. All of it is public."""

    proposal_id: int
    turn: int
    by: Part
    change: Change
    reason: str
    first_turn: int | None
    last_turn: int | None
    forecast: Forecast | None
    status: Status = "pending"
    verdict: Ruling | None = None

    @property
    def slot(self) -> Scheduled | None:
        if self.first_turn is None or self.last_turn is None:
            return None
        return Scheduled(change=self.change, first_turn=self.first_turn, last_turn=self.last_turn)


Act = PatternsNamed | DifficultyRated | ChangeProposed | NothingProposed

_TASKS = {
    Part.OBSERVER: "call get_telemetry, then name_patterns",
    Part.DIFFICULTY: "call get_telemetry, then rate_difficulty",
    Part.PROVOCATEUR: "call get_telemetry, then propose_change or propose_nothing",
    Part.EVOLUTION: "call get_season_review, then propose_permanent_change or propose_nothing",
    Part.JUDGE: "call get_proposal, then judge_proposal",
}
_LAST_TASKS = _TASKS | {Part.PROVOCATEUR: "call propose_nothing: no change could hold in time"}
# Who speaks in each phase, in order. The Judge follows, if there is a proposal.
_SPEAKERS = {
    Phase.COUNCIL: (Part.OBSERVER, Part.DIFFICULTY, Part.PROVOCATEUR),
    Phase.EVOLUTION: (Part.EVOLUTION,),
}


class Council(BaseModel):
    # These two by turn.
    patterns: dict[int, PatternsNamed] = {}
    ratings: dict[int, DifficultyRated] = {}
    # Oldest first; ids count from 1.
    proposals: list[Proposal] = []
    passes: list[NothingProposed] = []
    latest: dict[Part, Act] = {}

    def apply(self, season: "Season", event: Event) -> None:
        match event:
            case PatternsNamed():
                self.patterns[event.turn] = self.latest[Part.OBSERVER] = event
            case DifficultyRated():
                self.ratings[event.turn] = self.latest[Part.DIFFICULTY] = event
            case NothingProposed():
                self.passes.append(event)
                self.latest[event.by] = event
            case ChangeProposed():
                by = _proposer(event.change)
                self.proposals.append(Proposal(**dict(event), by=by))
                self.latest[by] = event
            case ProposalJudged(verdict=verdict):
                self._settle("approved" if verdict.approved else "rejected", verdict)
            case ProposalLapsed():
                self._settle("lapsed", None)

    def _settle(self, status: Status, verdict: Ruling | None) -> None:
        # Only the latest can be pending: each is judged, or lapses, before the next is made.
        settled = {"status": status, "verdict": verdict}
        self.proposals[-1] = self.proposals[-1].model_copy(update=settled)

    @property
    def pending(self) -> Proposal | None:
        return next((one for one in self.proposals[-1:] if one.status == "pending"), None)

    @property
    def approved(self) -> list[Proposal]:
        return [one for one in self.proposals if one.status == "approved"]

    def schedule(self) -> list[Scheduled]:
        """Every approved temporary change, oldest first."""
        return [slot for one in self.approved if (slot := one.slot)]

    def proposal(self, proposal_id: int) -> Proposal:
        if not 1 <= proposal_id <= len(self.proposals):
            raise NotFound("proposal_not_found", f"this season has no proposal {proposal_id}")
        return self.proposals[proposal_id - 1]

    def permanent_change(self) -> Change | None:
        """What the next generation inherits."""
        return next((one.change for one in self.approved if one.by is Part.EVOLUTION), None)

    def has_acted(self, part: Part, turn: int) -> bool:
        return part in self.latest and self.latest[part].turn == turn

    def wanted(self, season: "Season") -> Sequence[tuple[Part, str]]:
        """Who has yet to act, in order, and what to do. None has to wait for a silent seat."""
        parts = [p for p in _SPEAKERS.get(season.phase, ()) if not self.has_acted(p, season.turn)]
        if self.pending:
            parts.append(Part.JUDGE)
        too_late = season.turn + NOTICE >= season.setup.turns
        tasks = _LAST_TASKS if too_late else _TASKS
        return [(part, tasks[part]) for part in parts if part not in season.passed_over]

    def at_close(self, season: "Season") -> Sequence[Event]:
        if pending := self.pending:
            return [ProposalLapsed(turn=season.turn, proposal_id=pending.proposal_id)]
        return []


def has_sight(season: "Season", part: Part) -> bool:
    """Evolution learns nothing of a season until the Director opens evolution."""
    return part is not Part.EVOLUTION or season.phase in (Phase.EVOLUTION, Phase.CLOSED)


def require_sight(season: "Season", part: Part) -> None:
    if not has_sight(season, part):
        message = "Evolution may not read a season, or act on it, until evolution is opened"
        raise Forbidden("season_is_live", message)


def name_patterns(season: "Season", patterns: Sequence[str]) -> list[Event]:
    event = PatternsNamed(turn=season.turn, patterns=tuple(patterns))
    return [event] if _is_new(season, Part.OBSERVER, patterns=event.patterns) else []


def rate_difficulty(season: "Season", rating: float, reason: str) -> list[Event]:
    event = DifficultyRated(turn=season.turn, rating=rating, reason=reason)
    return [event] if _is_new(season, Part.DIFFICULTY, rating=rating, reason=reason) else []


def propose_nothing(season: "Season", part: Part, reason: str) -> list[Event]:
    event = NothingProposed(turn=season.turn, by=part, reason=reason)
    return [event] if _is_new(season, part, by=part, reason=reason) else []


def propose(
    season: "Season", change: Change, reason: str, foreseen: Forecast | None = None
) -> list[ChangeProposed]:
    """What is out of bounds or unplayable is refused here, and never reaches the Judge."""
    change = change.checked()
    if not _is_new(season, _proposer(change), change=change, reason=reason):
        return []
    base, players, slot = season.setup.base, len(season.contenders), None
    if change.turns is None:
        inherit(base, change, players)
    else:
        slot = schedule(
            base,
            season.council.schedule(),
            change,
            after_turn=season.turn,
            turns=season.setup.turns,
            players=players,
        )
    proposed = ChangeProposed(
        turn=season.turn,
        proposal_id=len(season.council.proposals) + 1,
        change=change,
        reason=reason,
        first_turn=slot.first_turn if slot else None,
        last_turn=slot.last_turn if slot else None,
        forecast=foreseen,
    )
    return [proposed]


def judge(season: "Season", proposal_id: int, verdict: Ruling) -> list[Event]:
    proposal = season.council.proposal(proposal_id)
    if proposal.verdict == verdict:
        return []
    if proposal.status != "pending":
        message = f"proposal {proposal_id} is already {proposal.status}, and that is final"
        raise Conflict("proposal_closed", message)
    failed = [test for test in ("legal", "fair", "playable") if not getattr(verdict, test)]
    if verdict.approved and failed:
        message = f"a proposal that you find not {' or '.join(failed)} cannot be approved"
        raise Invalid("cannot_approve", message)
    return [ProposalJudged(turn=season.turn, proposal_id=proposal_id, verdict=verdict)]


def foresee(season: "Season", proposed: ChangeProposed) -> Forecast | None:
    """Play last turn's warriors as when the change would first hold, without it and with it.

    A lone warrior has nobody to fight, and so no forecast.
    """
    entries = season.current.submissions
    if len(entries) < 2:
        return None
    base, players = season.setup.base, len(season.contenders)
    if proposed.first_turn is None:
        before, after = base, inherit(base, proposed.change, players)
    else:
        others = [one.change for one in in_force(season.council.schedule(), proposed.first_turn)]
        before = terms_with(base, others, players)
        after = terms_with(base, [*others, proposed.change], players)
    return forecast(
        before,
        after,
        {seat: entries[seat].source for seat in season.contenders if seat in entries},
        seed=season.setup.seed,
        leader=leader_of(season.totals),
        traded={seat: season.allowance(seat) - season.terms.length for seat in entries},
    )


def _proposer(change: Change) -> Part:
    return Part.EVOLUTION if change.turns is None else Part.PROVOCATEUR


def _is_new(season: "Season", part: Part, **content: object) -> bool:
    """False if this repeats the seat's last act. Refuses a second act, or one out of season."""
    require_sight(season, part)
    phase = Phase.EVOLUTION if part is Part.EVOLUTION else Phase.COUNCIL
    acted = season.council.has_acted(part, season.turn)
    if season.phase is phase and not acted:
        return True
    last = season.council.latest.get(part)
    if all(getattr(last, field, None) == value for field, value in content.items()):
        return False
    season.require(phase)
    raise Conflict("already_acted", f"the {part} seat acts once in this phase, and has done so")
