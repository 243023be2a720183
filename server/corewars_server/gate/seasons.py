"""The views of a season. None shows a source, nor a reason until its turn has locked."""

from ..errors import NotFound
from ..seasons import turns
from ..seasons.changes import announced, in_force
from ..seasons.council import has_sight
from ..seasons.events import Part, Seat, parse
from ..seasons.state import Season, Turn
from ..seasons.telemetry import mean_of
from ..store.tables import SeasonEvent, now
from ..views.season_events import SeasonEventView
from ..views.seasons import (
    SeasonBrief,
    SeasonStanding,
    SeasonView,
    SeatReport,
    SeatState,
    SeatView,
    TurnReport,
    TurnView,
)
from . import diplomacy

LATEST = 200


def state(season: Season, seat: Seat) -> SeatState:
    view = SeatState(
        season_id=season.id,
        seat=seat.name,
        role=seat.role,
        phase=season.phase,
        turn=season.turn,
        turns=season.setup.turns,
        wanted=turns.wanted_of(season, seat.name),
    )
    if not has_sight(season, seat.role):
        return view.model_copy(update={"phase": None, "turn": None})
    if season.deadline:
        view.deadline = season.deadline
        view.seconds_left = round(max(0, (season.deadline - now()).total_seconds()), 1)
    standings = (SeasonStanding(**dict(one)) for one in _seats(season) if one.score is not None)
    view.standings = sorted(standings, key=lambda one: -one.score)
    view.rules, view.winners = season.terms, list(season.winners) or None
    if seat.role is Part.CONTENDER:
        view.length_allowance = season.allowance(seat.name)
    schedule = season.council.schedule()
    view.in_force = in_force(schedule, season.turn) or None
    view.announced = announced(schedule, season.turn) or None
    if season.turn < season.setup.turns:
        following = season.terms_in(season.turn + 1)
        view.next_rules = {k: v for k, v in following if v != getattr(season.terms, k)} or None
    return view


def report(season: Season, seat: Seat, number: int | None) -> TurnReport:
    scored = season.scored
    if not scored or (number or 0) > len(scored):
        problem = f"turn {number} has not been scored" if number else "no turn has been scored yet"
        raise NotFound("turn_not_scored", problem)
    result = scored[(number or len(scored)) - 1]
    records = result.scores[seat.name].against
    seats = [
        SeatReport(
            name=name,
            scripted=season.seat(name).scripted,
            points=score.points,
            pairs=score.pairs,
            melee=score.melee,
            bounty=score.bounty or None,
            timeout=score.timeout or None,
            reason=season.history[result.turn - 1].reasons.get(name),
            behaviour=result.behaviours.get(name),
            you=f"won {met.wins}, tied {met.ties}, lost {met.losses}"
            if (met := records.get(name))
            else None,
        )
        for name, score in result.scores.items()
    ]
    return TurnReport(
        turn=result.turn,
        seats=sorted(seats, key=lambda one: -one.points),
        alliances=list(result.alliances) or None,
        failed=list(result.failed) or None,
    )


def brief(season: Season) -> SeasonBrief:
    setup = season.setup
    return SeasonBrief(
        season_id=season.id,
        name=setup.name,
        phase=season.phase,
        turn=season.turn,
        turns=setup.turns,
        generation=setup.generation,
        after_season_id=setup.after_season_id,
        base_rules=setup.base,
        inherited=list(setup.inherited),
        permanent_change=season.council.permanent_change(),
        seats=_seats(season),
        winners=list(season.winners),
        mean_telemetry=mean_of([turn.telemetry for turn in season.scored]),
    )


def whole(season: Season) -> SeasonView:
    schedule = season.council.schedule()
    chat = list(enumerate(season.diplomacy.chat, start=1))
    return SeasonView(
        **dict(brief(season)),
        window_seconds=season.setup.window_seconds,
        council_seconds=season.setup.council_seconds,
        deadline=season.deadline,
        rules=season.terms,
        in_force=in_force(schedule, season.turn),
        announced=announced(schedule, season.turn),
        rule_changes=list(schedule),
        proposals=season.council.proposals,
        alliances=season.diplomacy.alliances,
        offers=[diplomacy.offer(season, id) for id in list(season.diplomacy.offers)[-LATEST:]],
        chat=[diplomacy.message(id, said) for id, said in chat[-LATEST:]],
        history=[_turn(season, turn) for turn in season.history],
    )


def event(row: SeasonEvent) -> SeasonEventView:
    data = parse(row.data).public()
    return SeasonEventView(
        id=row.number, at=row.created_at, turn=row.turn, type=data["type"], data=data
    )


def _seats(season: Season) -> list[SeatView]:
    totals = season.totals
    submitted = season.current.submissions if season.history else {}
    return [
        SeatView(
            **dict(seat),
            submitted=seat.name in submitted if seat.name in totals else None,
            score=totals.get(seat.name),
        )
        for seat in season.setup.seats
    ]


def _turn(season: Season, turn: Turn) -> TurnView:
    result = turn.result
    named, rated = season.council.patterns.get(turn.number), season.council.ratings.get(turn.number)
    return TurnView(
        turn=turn.number,
        rules=turn.terms,
        submitted=list(turn.submissions),
        reasons=turn.reasons,
        timeouts=turn.timeouts,
        battles=list(turn.battles),
        scores=result.scores if result else {},
        behaviours=result.behaviours if result else {},
        alliances=list(result.alliances) if result else [],
        telemetry=result.telemetry if result else None,
        patterns=list(named.patterns) if named else [],
        difficulty=rated.rating if rated else None,
        difficulty_reason=rated.reason if rated else None,
        failed=list(result.failed) if result else [],
    )
