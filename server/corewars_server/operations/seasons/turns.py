"""A season's turns, as its seats take part in them."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import BaseModel, Field
from sqlmodel import Session

import corewars

from ...gate import mistakes, reports
from ...gate import seasons as gate
from ...seasons import turns
from ...seasons.events import Part, Phase, Seat, Submitted
from ...seasons.state import Season
from ...seasons.telemetry import behaviour_of
from ...store import season_turns, seasons
from ...store.tables import SeasonRow
from ...text import one_line
from ...views.seasons import SeatState, TurnReport
from ...views.workbench import CheckView
from ..arguments import Arguments, Id, Text, Timeout
from ..registry import Call, operation
from ..warriors import check_size
from .seat import CONTENDERS, DIRECTOR, SEATS, look, ruleset_of

MAX_REASON = 140


class WaitForTurn(Arguments):
    timeout: Timeout = 30


class CheckEntry(Arguments):
    source: Text = Field(description="Redcode, at most 256 KB.")


class SubmitTurn(CheckEntry):
    turn: Id = Field(description="The open turn, from get_state.")
    reason: Annotated[Text, Field(max_length=MAX_REASON)] = Field(
        description="Why this warrior. Public once the turn locks."
    )
    break_alliance: bool = Field(default=False, description="Leave your alliance at the lock.")


class SubmissionReceipt(BaseModel):
    turn: int
    accepted: Literal[True]
    repeat: bool = Field(description="It had been accepted before, and nothing has changed.")
    waiting_for: list[str] = Field(description="The contenders who can still submit in this turn.")


class GetTurnReport(Arguments):
    turn: Id | None = Field(default=None, description="Default: the last to be scored.")


class ClosePhase(Arguments):
    turn: Id
    phase: Literal["submitting", "council", "evolution"]


class Waking(BaseModel):
    name: str
    role: Part
    scripted: bool
    why: str


class WakeList(BaseModel):
    phase: Phase
    turn: int
    seats: list[Waking] = Field(description="In order. Contenders may be woken all at once.")


@operation("GET /api/me/season/state", SEATS)
async def get_state(call: Call, args: Arguments) -> SeatState:
    """Get your season's phase, turn, deadline, standings, the rules now and next, and what is
    wanted of you."""
    return gate.state(*await look(call))


@operation("GET /api/me/season/wait", SEATS)
async def wait_for_turn(call: Call, args: WaitForTurn) -> SeatState:
    """Wait until something is wanted of you or the season has closed, then give what get_state
    does. If wanted is null and the phase is not closed, the time ran out: call it again."""
    season, seat = await look(call)

    def is_due(session: Session) -> bool:
        now = seasons.state(session, season.id)
        return now.phase is Phase.CLOSED or turns.wanted_of(now, seat.name) is not None

    await call.arena.wait_until((SeasonRow, season.id), is_due, args.timeout)
    return gate.state(*await look(call))


@operation("POST /api/me/season/check", CONTENDERS, read_only=True)
async def check_entry(call: Call, args: CheckEntry) -> CheckView:
    """Assemble a source under this turn's rules and your length allowance, run it alone, and list
    its errors and flaws. Nothing is stored, and nobody else learns of it."""
    check_size(args.source)
    ruleset = ruleset_of(*await look(call))
    result = await call.arena.compute(
        call.caller, lambda: corewars.check(args.source, rules=ruleset.rules)
    )
    result = replace(result, errors=mistakes.under_fixed_rules(result.errors))
    return reports.check(call.gate, ruleset, result, detail=False)


@operation("POST /api/me/season/submission", CONTENDERS)
async def submit_turn(call: Call, args: SubmitTurn) -> SubmissionReceipt:
    """Submit your sealed warrior for the open turn. The first that is accepted is final, and
    sending it again is harmless. If it does not assemble you may try another. Without one by the
    deadline you score nothing in this turn."""
    check_size(args.source)
    season, seat = await look(call)
    reason = one_line(args.reason, MAX_REASON)
    repeat = turns.is_repeat(season, seat.name, args.turn, args.source, reason, args.break_alliance)
    if not repeat:
        entry = await call.arena.compute(
            call.caller, lambda: _seal(call, season, seat, args, reason)
        )
        repeat = not await _carry_out(call, lambda state, now: turns.submit(state, entry, now))
    later, _ = await look(call)
    waiting_for = later.awaited if later.turn == args.turn else []
    return SubmissionReceipt(turn=args.turn, accepted=True, repeat=repeat, waiting_for=waiting_for)


@operation("GET /api/me/season/report", CONTENDERS)
async def get_turn_report(call: Call, args: GetTurnReport) -> TurnReport:
    """Get a scored turn: each contender's points, reason and behaviour (never source), and how
    your own warrior did against theirs."""
    return gate.report(*await look(call), args.turn)


@operation("POST /api/me/season/start", DIRECTOR)
async def start_season(call: Call, args: Arguments) -> SeatState:
    """Open the first turn. Calling it again changes nothing."""
    await _carry_out(call, turns.start)
    return gate.state(*await look(call))


@operation("POST /api/me/season/close", DIRECTOR)
async def close_phase(call: Call, args: ClosePhase) -> SeatState:
    """Close that phase of that turn, unless it is already over. submitting closes by itself;
    closing it early times out whoever has not submitted. Closing council opens the next turn, and
    closing evolution ends the season. Either makes an unjudged proposal lapse."""
    phase = Phase(args.phase)
    await _carry_out(call, lambda season, now: turns.close(season, args.turn, phase, now))
    return gate.state(*await look(call))


@operation("POST /api/me/season/evolution", DIRECTOR)
async def open_evolution(call: Call, args: Arguments) -> SeatState:
    """Once the last turn is over, let Evolution review the season and propose a lasting change."""
    await _carry_out(call, lambda season, _: turns.open_evolution(season))
    return gate.state(*await look(call))


@operation("GET /api/me/season/wake-list", DIRECTOR)
async def get_wake_list(call: Call, args: Arguments) -> WakeList:
    """List the seats of which something is wanted now, in the order to wake them, and why. It is
    empty while the battles are fought, and once the season has closed."""
    season, _ = await look(call)
    seats = [Waking(**dict(season.seat(name)), why=why) for name, why in turns.wake_list(season)]
    return WakeList(phase=season.phase, turn=season.turn, seats=seats)


def _seal(call: Call, season: Season, seat: Seat, args: SubmitTurn, reason: str) -> Submitted:
    try:
        warrior = corewars.assemble(args.source, ruleset_of(season, seat).rules)
    except corewars.AssemblyError as error:
        lead = f"the source does not assemble under the rules of turn {args.turn}"
        raise mistakes.refusal(call.gate, error, lead) from None
    return Submitted(
        turn=args.turn,
        seat=seat.name,
        source=args.source,
        code=warrior.listing,
        behaviour=behaviour_of(warrior),
        reason=reason,
        break_alliance=args.break_alliance,
    )


async def _carry_out(call: Call, step: season_turns.Step) -> bool:
    """Whether anything came of it."""

    def change(session: Session) -> bool:
        season, _ = seasons.seated(session, call.caller.player_id)
        return bool(season_turns.carry_out(session, season.id, step))

    return await call.arena.write(change)
