"""The course of a season: which events follow from a command, the clock or a turn's results.

A generator here reads the season between its events, so each is applied before the next is drawn.
"""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from random import Random
from typing import Literal

import corewars

from ..errors import Conflict
from .events import (
    CouncilClosed,
    Event,
    EvolutionOpened,
    FloorGiven,
    FloorLost,
    Part,
    Phase,
    SeasonClosed,
    SeasonFinished,
    Submitted,
    TimedOut,
    TurnLocked,
    TurnOpened,
    TurnScored,
    WindowExtended,
)
from .scoring import Bout, leader_of, lineups, score_turn
from .state import Season
from .telemetry import Played, measure

# After so many the clock stops until someone submits, so an abandoned season's log stays short.
MAX_EXTENSIONS = 10
RESTART_GRACE_SECONDS = 30
_SITTINGS = (Phase.COUNCIL, Phase.EVOLUTION)


def start(season: Season, now: datetime) -> Iterator[Event]:
    if season.phase is Phase.CREATED:
        yield _next_turn(season, now)


def is_repeat(season: Season, seat: str, turn: int, source: str, reason: str, breaks: bool) -> bool:
    """Whether this very submission has been accepted. Refuses one that cannot be."""
    accepted = season.history[turn - 1].submissions.get(seat) if turn <= season.turn else None
    if accepted is None:
        if (turn, Phase.SUBMITTING) != (season.turn, season.phase):
            raise _not_now(season, f"turn {turn} is not open for submissions", "turn_not_open")
        return False
    if (accepted.source, accepted.reason, accepted.break_alliance) != (source, reason, breaks):
        message = f"your submission for turn {turn} has been accepted, and cannot be changed"
        raise Conflict("already_submitted", message)
    return True


def submit(season: Season, entry: Submitted, now: datetime) -> Iterator[Event]:
    if is_repeat(season, entry.seat, entry.turn, entry.source, entry.reason, entry.break_alliance):
        return
    if entry.break_alliance and season.diplomacy.ally(entry.seat, entry.turn) is None:
        raise Conflict("no_alliance", "you have no alliance to break: omit break_alliance")
    yield entry
    if not season.awaited:
        yield from _lock(season, "all_submitted")
    elif season.deadline is None:
        yield WindowExtended(turn=season.turn, deadline=now + _window(season), why="resumed")


def on_deadline(season: Season, now: datetime) -> Iterator[Event]:
    if season.deadline is None or now < season.deadline:
        return
    if floor := season.floor:
        yield FloorLost(turn=season.turn, seat=floor)
        if floor is Part.DIRECTOR:
            yield from close(season, season.turn, season.phase, now)
    elif season.current.submissions:
        yield from _lock(season, "deadline")
    else:
        deadline = now + _window(season) if season.current.extensions < MAX_EXTENSIONS else None
        yield WindowExtended(turn=season.turn, deadline=deadline, why="nobody_submitted")


def on_restart(season: Season, now: datetime) -> Iterator[Event]:
    """Nobody is timed out for having found the server down."""
    earliest = now + min(_window(season), timedelta(seconds=RESTART_GRACE_SECONDS))
    if season.deadline is None or season.deadline >= earliest:
        return
    if season.floor:
        yield FloorGiven(turn=season.turn, seat=season.floor, deadline=earliest)
    else:
        yield WindowExtended(turn=season.turn, deadline=earliest, why="restart")


def give_floor(season: Season, now: datetime) -> Iterator[Event]:
    """After any change: in a sitting, start the clock of the seat that is now first in line."""
    if season.phase in _SITTINGS:
        first = Part(wake_list(season)[0][0])
        if first is not season.floor:
            yield FloorGiven(turn=season.turn, seat=first, deadline=now + _window(season))


def close(season: Season, turn: int, phase: Phase, now: datetime) -> Iterator[Event]:
    """A phase that is already over is left alone, so a retry never closes the next one."""
    order = list(Phase).index
    asked, current = (turn, order(phase)), (season.turn, order(season.phase))
    if asked > current:
        raise _not_now(season, f"the {phase} phase of turn {turn} has not begun", "wrong_phase")
    if asked < current:
        return
    if phase is Phase.SUBMITTING:
        if not season.current.submissions:
            raise Conflict("nobody_submitted", "the window stays open until someone has submitted")
        yield from _lock(season, "director")
        return
    yield from season.council.at_close(season)
    if phase is Phase.EVOLUTION:
        yield SeasonClosed()
        return
    yield CouncilClosed(turn=turn)
    yield from season.diplomacy.at_turn_end(season)
    if turn < season.setup.turns:
        yield _next_turn(season, now)
    else:
        totals = season.totals
        best = max(totals.values())
        yield SeasonFinished(winners=tuple(seat for seat in totals if totals[seat] == best))


def open_evolution(season: Season) -> Iterator[Event]:
    if season.phase not in (Phase.EVOLUTION, Phase.CLOSED):
        season.require(Phase.FINISHED)
        yield EvolutionOpened()


def draw(season: Season) -> list[tuple[tuple[str, ...], int]]:
    """The seats and the seed of each of the locked turn's matches, in order."""
    random = Random(f"{season.setup.seed}:{season.turn}")
    entrants = [seat for seat in season.contenders if seat in season.current.submissions]
    order = lineups(entrants, random.getrandbits(64))
    return [(seats, random.randint(0, corewars.MAX_SEED)) for seats in order]


def score(season: Season, survivors: Mapping[int, Sequence[int]]) -> TurnScored:
    """`survivors` has each round of each match, by id. One that failed counts as all ties."""
    turn, terms = season.current, season.terms
    bouts = [
        Bout(one.seats, survivors.get(one.match_id, [2 ** len(one.seats) - 1] * terms.rounds))
        for one in turn.battles
    ]
    alliances = tuple(season.diplomacy.allies_in(turn.number))
    leader = leader_of(season.totals)
    scores = score_turn(
        terms, season.contenders, turn.submissions, bouts, alliances=alliances, leader=leader
    )
    behaviours = {seat: one.behaviour for seat, one in turn.submissions.items() if one.behaviour}
    return TurnScored(
        turn=turn.number,
        scores=scores,
        behaviours=behaviours,
        alliances=alliances,
        telemetry=measure([*season.played, Played(terms, scores, behaviours, alliances)]),
        failed=tuple(one.match_id for one in turn.battles if one.match_id not in survivors),
    )


def wake_list(season: Season) -> list[tuple[str, str]]:
    """The seats of which something is wanted, in order, each with what."""
    turn, director = season.turn, Part.DIRECTOR.value
    match season.phase:
        case Phase.CREATED:
            return [(director, "start_season")]
        case Phase.SUBMITTING:
            wanted = dict.fromkeys(season.awaited, f"submit_turn for turn {turn}")
            for seat, why in season.diplomacy.wanted(season):
                wanted[seat] = f"{why}; {wanted[seat]}" if seat in wanted else why
            return list(wanted.items())
        case Phase.COUNCIL | Phase.EVOLUTION:
            council = [(part.value, why) for part, why in season.council.wanted(season)]
            return council or [(director, f"close_phase with turn {turn} and phase {season.phase}")]
        case Phase.FINISHED:
            return [(director, "open_evolution")]
    return []


def wanted_of(season: Season, seat: str) -> str | None:
    """Contenders act at the same time; everyone else waits for those ahead in the list."""
    waking = wake_list(season)
    return dict(waking if season.phase is Phase.SUBMITTING else waking[:1]).get(seat)


def _next_turn(season: Season, now: datetime) -> TurnOpened:
    turn, window = season.turn + 1, timedelta(seconds=season.setup.window_seconds)
    return TurnOpened(turn=turn, terms=season.terms_in(turn), deadline=now + window)


def _lock(season: Season, by: Literal["all_submitted", "deadline", "director"]) -> Iterator[Event]:
    reasons = {seat: entry.reason for seat, entry in season.current.submissions.items()}
    silent = season.awaited
    yield TurnLocked(turn=season.turn, by=by, reasons=reasons)
    yield from (TimedOut(turn=season.turn, seat=seat) for seat in silent)
    yield from season.diplomacy.at_lock(season)


def _window(season: Season) -> timedelta:
    """How long a seat has to act in this phase."""
    setup, sitting = season.setup, season.phase in _SITTINGS
    return timedelta(seconds=setup.council_seconds if sitting else setup.window_seconds)


def _not_now(season: Season, problem: str, code: str) -> Conflict:
    message = f"{problem}: the season is at turn {season.turn}, phase {season.phase}"
    return Conflict(code, message, turn=season.turn, phase=season.phase)
