"""What the council's seats read, and the one thing that each of them does in a turn."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from statistics import fmean
from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field, WrapValidator
from pydantic_core import PydanticCustomError

from ...errors import Conflict, NotFound
from ...seasons import council
from ...seasons.changes import MAX_TURNS, Change, ChangeKind, Terms, Value
from ...seasons.council import Proposal, Ruling, Status
from ...seasons.events import Event, Seat, TurnScored
from ...seasons.state import Season
from ...seasons.telemetry import Telemetry, mean_of
from ...store.tables import Role
from ...text import one_line
from ...views.stored import optional
from ..arguments import Arguments, Id, Number, Page, Text, one_complaint
from ..registry import Call, operation
from .seat import Acted, act, look

OBSERVER = frozenset({Role.OBSERVER})
DIFFICULTY = frozenset({Role.DIFFICULTY})
PROVOCATEUR = frozenset({Role.PROVOCATEUR})
JUDGE = frozenset({Role.JUDGE})
EVOLUTION = frozenset({Role.EVOLUTION})

MAX_REASON = 280
MAX_PATTERN = 140
MAX_PATTERNS = 5
RECENT_PROPOSALS = 3
SHIFTS_LISTED = 3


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
    value: Annotated[Value, WrapValidator(one_complaint("a number or a string"))]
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
    rules: Terms = Field(description="Those now in force; if it is permanent, the base rules.")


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


class ReviewedChange(ProposalBrief):
    shifts: dict[str, float] | None = optional(
        "If it held: the measures that moved most, as its turns' mean less the turn before."
    )


class SeasonReview(BaseModel):
    generation: int
    turns: int
    rules: Terms = Field(description="The base rules, which a permanent change would alter.")
    inherited: list[Change] = Field(description="The permanent changes of earlier generations.")
    totals: dict[str, float]
    winners: list[str]
    styles: dict[str, int] = Field(description="How many warriors of each were fielded.")
    mean_telemetry: dict[str, float]
    mean_difficulty: float | None = optional("If it was ever rated.")
    patterns: list[str] = Field(description="The last that the Observer named.")
    proposals: list[ReviewedChange] = Field(description="Newest first.")
    next_before_id: int | None = optional("For older proposals.")


@operation("GET /api/me/season/telemetry", OBSERVER | DIFFICULTY | PROVOCATEUR | JUDGE)
async def get_telemetry(call: Call, args: GetTelemetry) -> TelemetryView:
    """Read how the latest turns were played: points, styles and measures from 0 to 1, with what
    the council has said and proposed. recovery is the turns that each player needed after the
    rules last changed, or null for one who has yet to recover."""
    season, _ = await look(call)
    minutes, scored = season.council, season.scored[-args.turns :]
    latest = len(season.scored)
    named, rated = minutes.patterns.get(latest), minutes.ratings.get(latest)
    recent = minutes.proposals[-RECENT_PROPOSALS:]
    holding = [one for one in minutes.approved if (one.last_turn or 0) >= season.turn]
    return TelemetryView(
        turn=season.turn,
        last_turn=season.setup.turns,
        rules=season.terms,
        totals=season.totals,
        turns=[_measured(season, result) for result in scored],
        patterns=list(named.patterns) if named else [],
        difficulty_reason=rated.reason if rated else None,
        proposals=[_brief(one) for one in minutes.proposals if one in recent or one in holding],
    )


@operation("POST /api/me/season/patterns", OBSERVER)
async def name_patterns(call: Call, args: NamePatterns) -> Recorded:
    """Name, in public, 1 to 5 patterns that you see in play. Once in each turn's council."""
    done = await act(call, lambda season, _: council.name_patterns(season, args.patterns))
    return _recorded(done)


@operation("POST /api/me/season/difficulty", DIFFICULTY)
async def rate_difficulty(call: Call, args: RateDifficulty) -> Recorded:
    """Rate the challenge to the players, from 0 (stale) to 10 (overwhelming). Once in each turn's
    council."""
    rating, reason = args.rating, args.reason
    done = await act(call, lambda season, _: council.rate_difficulty(season, rating, reason))
    return _recorded(done)


@operation("POST /api/me/season/proposals", PROVOCATEUR)
async def propose_change(call: Call, args: ProposeChange) -> ProposalBrief:
    """Put one temporary change of the rules to the Judge. If approved, it is announced next turn
    and then holds for `turns` turns. get_charter lists each kind's values. A refusal costs
    nothing: try another."""
    change = Change(kind=args.kind, value=args.value, turns=args.turns)
    return await _propose(call, change, args.reason)


@operation("POST /api/me/season/permanent-change", EVOLUTION)
async def propose_permanent_change(call: Call, args: ProposePermanentChange) -> ProposalBrief:
    """Put your one change for the next generation to the Judge, once evolution is open.
    get_charter lists each kind's values. A refusal costs nothing: try another."""
    return await _propose(call, Change(kind=args.kind, value=args.value), args.reason)


@operation("POST /api/me/season/no-proposal", PROVOCATEUR | EVOLUTION)
async def propose_nothing(call: Call, args: ProposeNothing) -> Recorded:
    """Say why the rules should stay as they are. This takes the place of your proposal."""
    done = await act(call, lambda season, me: council.propose_nothing(season, me.role, args.reason))
    return _recorded(done)


@operation("GET /api/me/season/proposal", JUDGE)
async def get_proposal(call: Call, args: GetProposal) -> ProposalView:
    """Read a proposal and its forecast: each player's points and the tie rate, when last turn's
    warriors fight without the change and with it. Its reason is the proposer's text."""
    season, _ = await look(call)
    if not season.council.proposals:
        raise NotFound("proposal_not_found", "nothing has been proposed in this season")
    proposal = season.council.proposal(args.proposal_id or len(season.council.proposals))
    rules = season.setup.base if proposal.first_turn is None else season.terms
    return ProposalView(**dict(proposal), rules=rules)


@operation("POST /api/me/season/verdicts", JUDGE)
async def judge_proposal(call: Call, args: JudgeProposal) -> ProposalBrief:
    """Approve or reject a proposal as it stands, with a public reason. The verdict is final."""
    verdict = Ruling(
        approved=args.approve,
        legal=args.legal,
        fair=args.fair,
        playable=args.playable,
        reason=args.reason,
    )
    done = await act(call, lambda season, _: council.judge(season, args.proposal_id, verdict))
    return _brief(done.season.council.proposal(args.proposal_id))


@operation("GET /api/me/season/review", EVOLUTION)
async def get_season_review(call: Call, args: Page) -> SeasonReview:
    """Read the whole season in brief, once evolution is open: totals, styles, mean telemetry, and
    a page of proposals, with how the telemetry moved under those that held."""
    season, seat = await look(call)
    council.require_sight(season, seat.role)
    minutes, scored = season.council, season.scored
    styles = Counter(one.style for result in scored for one in result.behaviours.values())
    ratings = [one.rating for one in minutes.ratings.values()]
    older = [p for p in minutes.proposals if not args.before_id or p.proposal_id < args.before_id]
    page = older[::-1][: args.limit]
    return SeasonReview(
        generation=season.setup.generation,
        turns=season.turn,
        rules=season.setup.base,
        inherited=list(season.setup.inherited),
        totals=season.totals,
        winners=list(season.winners),
        styles=dict(styles.most_common()),
        mean_telemetry=mean_of([result.telemetry for result in scored]),
        mean_difficulty=round(fmean(ratings), 1) if ratings else None,
        patterns=list(minutes.patterns[max(minutes.patterns)].patterns) if minutes.patterns else [],
        proposals=[_reviewed(one, scored) for one in page],
        next_before_id=page[-1].proposal_id if len(older) > len(page) else None,
    )


async def _propose(call: Call, change: Change, reason: str) -> ProposalBrief:
    # The engine's work stays outside the transaction, which checks everything again.
    seen, _ = await look(call)
    forecast = None
    for draft in council.propose(seen, change, reason):
        forecast = await call.arena.compute(call.caller, partial(council.foresee, seen, draft))

    def propose(season: Season, _: Seat) -> Sequence[Event]:
        if season.turn != seen.turn:
            raise Conflict("wrong_phase", f"the council of turn {seen.turn} has closed")
        return council.propose(season, change, reason, forecast)

    done = await act(call, propose)
    proposed = _deed(done)
    assert isinstance(proposed, council.ChangeProposed)
    return _brief(done.season.council.proposal(proposed.proposal_id))


def _deed(done: Acted) -> Event:
    """What the call did or, if it was a retry, what it repeats."""
    return done.events[0] if done.events else done.season.council.latest[done.seat.role]


def _recorded(done: Acted) -> Recorded:
    return Recorded.model_validate(_deed(done), from_attributes=True)


def _brief(proposal: Proposal) -> ProposalBrief:
    verdict = proposal.verdict.reason if proposal.verdict else None
    return ProposalBrief.model_validate(dict(proposal, verdict=verdict))


def _measured(season: Season, result: TurnScored) -> TurnTelemetry:
    rated = season.council.ratings.get(result.turn)
    return TurnTelemetry(
        turn=result.turn,
        points={seat: score.points for seat, score in result.scores.items()},
        styles={seat: behaviour.style for seat, behaviour in result.behaviours.items()},
        telemetry=result.telemetry,
        difficulty=rated.rating if rated else None,
    )


def _reviewed(proposal: Proposal, scored: Sequence[TurnScored]) -> ReviewedChange:
    view = ReviewedChange.model_validate(dict(proposal, verdict=None))
    if proposal.status == "approved" and (slot := proposal.slot):
        telemetry = {result.turn: result.telemetry for result in scored}
        before = mean_of([telemetry[slot.first_turn - 1]])
        during = mean_of([telemetry[n] for n in range(slot.first_turn, slot.last_turn + 1)])
        shifts = {name: round(during[name] - before[name], 2) for name in before}
        largest = sorted(shifts, key=lambda name: -abs(shifts[name]))[:SHIFTS_LISTED]
        view.shifts = {name: shifts[name] for name in largest if shifts[name]}
    return view
