"""Playing a duel by calls, as an LLM agent does. A player has one such seat at a time."""

import re
from importlib.resources import files
from itertools import takewhile
from string import Template
from typing import Annotated

from pydantic import Field

from corewars.internal.duel import Action, End

from ..errors import Conflict, Invalid
from ..runner.agents import Orders
from ..runner.duels import Terms
from ..runner.pairing import RULES
from ..settings import HOUSE_BOT_AFTER_SECONDS, MAX_DUEL_DEADLINE_MS
from ..store.receipts import ATTEMPT
from ..text import quoted
from ..views.briefing import Briefing, sight
from .arguments import A_MOMENT, Arguments, Id, Index, Name, Number, Seed, Text, Timeout
from .registry import PLAYERS, Call, operation
from .warriors import check_size

# How long a call waits for a rival that is thinking.
WAIT_SECONDS = 30
MAX_REFUSALS_LISTED = 5
FORMS = "write CELL INSTRUCTION, spawn CELL, redirect PROCESS CELL or end PROCESS"
PRIMER = Template(
    files("corewars_server").joinpath("primers", "duel.md").read_text(encoding="utf-8")
).substitute(RULES.to_dict())


class JoinDuel(Arguments):
    source: Text = Field(description="Your warrior, in ICWS'94.")
    opponent: Name | None = Field(
        default=None, description="A house bot, unrated: idle, turtle, sniper or hybrid."
    )
    house_after: Annotated[int, Field(ge=0, le=600), Number] = Field(
        default=HOUSE_BOT_AFTER_SECONDS, description="Seconds to wait for a player."
    )
    seed: Seed | None = None
    deadline_ms: Annotated[int, Field(ge=1, le=MAX_DUEL_DEADLINE_MS), Number] | None = None


class GiveOrders(Arguments):
    duel_id: Id
    tick: Index
    orders: list[Annotated[Text, Field(max_length=100)]] = Field(
        default=[], max_length=RULES.max_actions, description=f"Each is {FORMS}."
    )
    sleep_until_contact: bool = Field(
        default=False, description="Then pass until you sight the enemy or lose a process."
    )
    skip_ticks: Index = Field(default=0, description="Or pass this many, whatever you see.")


class ObserveDuel(Arguments):
    address: Annotated[int, Field(gt=-(2**31), lt=2**31), Number] | None = Field(
        default=None, description="List count cells from here."
    )
    count: Annotated[int, Field(ge=1, le=200), Number] = 30
    timeout: Timeout = WAIT_SECONDS


@operation("POST /api/me/duel", PLAYERS)
async def join_duel(call: Call, args: JoinDuel) -> Briefing:
    """Play two live games in which you command a warrior tick by tick, under fog, with two
    minutes a turn. Rated, unless you name an opponent; seed and deadline_ms need one. Call
    observe_duel first for the rules."""
    check_size(args.source)
    agents, attempt = call.arena.agents, ATTEMPT.get()
    async with agents.joining(call.caller):
        receipt = None if attempt is None else await call.arena.read(attempt.receipt)
        if receipt is None:
            terms = Terms(clock="slow", **args.model_dump(exclude={"source"}))
            await agents.join(call.caller, args.source, terms)
    briefing = await _briefing(call, A_MOMENT)
    briefing.rules = PRIMER
    return briefing


@operation("POST /api/me/duel/orders", PLAYERS)
async def give_orders(call: Call, args: GiveOrders) -> Briefing:
    """Give your orders for a duel's tick, or none, and get your next turn."""
    if args.sleep_until_contact and args.skip_ticks:
        raise Invalid("invalid_arguments", "give either sleep_until_contact or skip_ticks")
    actions = list(map(_action, args.orders))
    orders = Orders(
        args.duel_id, args.tick, args.orders, actions, args.sleep_until_contact, args.skip_ticks
    )
    place = call.arena.agents.place(call.caller)
    if place is None:
        raise Conflict("not_playing", "you are in no duel: call join_duel")
    seat, entrant = place
    # The same orders again are a retry.
    if orders != seat.last_orders:
        if not (seat.has_turn and seat.game):
            state = "your games are over" if seat.closed else "it is not your turn"
            raise Conflict("not_your_turn", f"{state}: call observe_duel")
        duel_id, tick = entrant.duel_ids[-1], seat.game.tick
        if (args.duel_id, args.tick) != (duel_id, tick):
            message = f"tick {tick} of duel {duel_id} awaits your orders: call observe_duel"
            raise Conflict("wrong_tick", message, duel_id=duel_id, tick=tick)
        seat.give(orders)
    return await _briefing(call, WAIT_SECONDS)


@operation("GET /api/me/duel", PLAYERS)
async def observe_duel(call: Call, args: ObserveDuel) -> Briefing:
    """Wait for your turn in your duel, look again, or list other cells. Outside a duel, gives
    the rules."""
    window = None if args.address is None else range(args.address, args.address + args.count)
    briefing = await _briefing(call, args.timeout, window)
    if briefing.status == "over":
        briefing.rules = PRIMER
    return briefing


async def _briefing(call: Call, timeout: float, window: range | None = None) -> Briefing:
    place = call.arena.agents.place(call.caller)
    if place is None:
        return Briefing(status="over", note="You are in no duel.")
    seat, entrant = place
    await seat.wait(timeout)
    results = list(map(_result, entrant.duel_ids, seat.ends)) or None
    if seat.closed:
        failure = entrant.done.result()
        note = "You missed two deadlines running, so play went on." if seat.away else None
        return Briefing(status="over", results=results, note=failure.message if failure else note)
    if not (seat.has_turn and seat.game):
        note = "Your rival is thinking." if entrant.duel_ids else "You have no rival yet."
        return Briefing(status="waiting", results=results, note=f"{note} Call observe_duel.")
    refused = seat.refused[:MAX_REFUSALS_LISTED]
    if more := len(seat.refused) - len(refused):
        refused.append(f"and {more} more")
    return Briefing(
        status="your_turn",
        duel_id=entrant.duel_ids[-1],
        results=results,
        tick=seat.game.tick,
        seconds_left=seat.seconds_left,
        note=seat.note,
        refused=refused or None,
        sight=sight(seat.game, window),
    )


def _result(duel_id: int, end: End) -> str:
    kills = f"kills {end['kills']} to {end['enemy_kills']}"
    return f"duel {duel_id}: {end['result']} by {end['reason']} in tick {end['tick']}, {kills}"


def _action(order: str) -> Action:
    verb, *rest = order.split() or [""]
    numbers = [int(word) for word in takewhile(re.compile(r"-?[0-9]{1,9}").fullmatch, rest)]
    match verb.lower(), numbers, rest[len(numbers) :]:
        case "write", [address], [_, *_] as words:
            return {"op": "write", "address": address, "instruction": " ".join(words)}
        case "spawn", [address], []:
            return {"op": "spawn", "address": address}
        case "redirect", [process, address], []:
            return {"op": "redirect", "process": process, "address": address}
        case "end", [process], []:
            return {"op": "end", "process": process}
    raise Invalid("invalid_order", f"{quoted(order)} is not {FORMS}; no order was given")
