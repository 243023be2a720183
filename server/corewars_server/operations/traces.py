"""Watching one round step by step."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, Literal, TypeVar

from pydantic import Field, WrapValidator

import corewars
from corewars.internal.workbench import trace_melee

from ..errors import Conflict, Invalid
from ..gate import steps
from ..gate.replays import Replay
from ..gate.trial import Fighter
from ..runner.lane import Leash
from ..store.lookup import by_id
from ..store.tables import Ruleset, Warrior, rounds_or_all
from ..views.workbench import Example, TraceView
from .arguments import Id, Index, Number, Rounds, Seed, Text, one_complaint
from .matches import with_round
from .registry import PLAYERS, Call, operation
from .trials import Bench, Ruled, Subject, subject, with_listed
from .warriors import assemble, check_size

MAX_STEPS = 500

T = TypeVar("T")

Moment = Annotated[
    Annotated[int, Field(ge=1, lt=2**31), Number] | Literal["start", "damage", "end"],
    WrapValidator(one_complaint('a cycle from 1, "start", "damage" or "end"')),
]


class TrialRound(Ruled, Subject):
    replay: Text | None = Field(default=None, max_length=80, description="From an example.")
    opponent_id: Id | None = Field(default=None, description="With no opponent, it runs alone.")
    opponent_source: Text | None = None
    seed: Seed | None = Field(default=None, description="Refused against a hidden opponent.")
    rounds: Rounds | None = Field(default=None, description="The length of the match.")
    index: Index | None = Field(default=None, description="The round, from 0 (the default).")

    def refuse(self, because: str, *names: str) -> None:
        if given := [name for name in names if getattr(self, name) is not None]:
            raise Invalid("invalid_arguments", f"{because}: omit {', '.join(given)}")


@dataclass(frozen=True)
class Staged:
    bench: Bench
    # The library's arguments that name the round.
    round: dict[str, Any]
    # How to ask for it again, if the server chose it.
    again: Example | None = None


class Trace(TrialRound):
    match_id: Id | None = Field(default=None, description="A stored match, instead of warriors.")
    at: Moment = Field(
        default="damage", description='A cycle, "start", "end", or "damage": what explain blames.'
    )
    steps: Annotated[int, Field(ge=1, le=MAX_STEPS), Number] = 20
    own_only: bool = Field(default=False, description="Leave out the opponent's steps.")


@operation("POST /api/trace", PLAYERS, read_only=True)
async def trace(call: Call, args: Trace) -> TraceView:
    """Watch 20 steps (by default) around a moment of one round, with labels and source lines. Pass
    your warrior and the fields of an example from explain; or match_id and index; or your warrior
    alone, to debug it. You are A and the opponent is B, whose steps show only if it is open."""
    if args.match_id is not None:
        return await _of_match(call, args, args.match_id)
    staged = await stage(call, args)
    view = await _watch(staged.bench, args, lambda _: staged.round)
    view.again = staged.again
    return view


async def stage(call: Call, args: TrialRound) -> Staged:
    """Refuses a round whose choice would let the caller probe a hidden opponent."""
    warrior = await subject(call, args.source, args.warrior_id)
    if args.replay is not None:
        return await _of_replay(call, args, warrior, args.replay)
    listed = [one for one in (args.opponent_id, args.opponent_source) if one is not None]
    if args.opponent_id is not None:
        args.refuse("opponent_id names the opponent", "opponent_source")
    if not listed:
        args.refuse("there is no opponent", "seed", "rounds", "index")
    trial = await with_listed(call, args.ruleset, warrior, listed)
    seed, index = trial.seed(args.seed), args.index or 0
    if args.rounds == "all":
        # Each index is then a known placement.
        trial.require_open_to_place('rounds="all"')
    bench = await Bench.of(call, trial, warrior)
    # With p-space, the earlier rounds are played too, twice.
    bench.afford("index", index, 1, cost=2)
    rounds = args.rounds or index + 1
    chosen = listed and args.seed is None and rounds != "all"
    again = trial.example(0, seed, rounds, index, bench.subjects[0]) if chosen else None
    return Staged(bench, {"seed": seed, "rounds": rounds, "index": index}, again)


async def _of_replay(call: Call, args: TrialRound, warrior: Fighter, handle: str) -> Staged:
    args.refuse("replay names the round", "opponent_id", "seed", "rounds", "index")
    replay = Replay.read(handle)
    ruleset = await call.arena.read(lambda session: by_id(session, Ruleset, replay.ruleset_id))
    opponent: Fighter
    if replay.opponent_id:
        args.refuse("replay names the opponent", "opponent_source")
        opponent = await call.arena.read(lambda s: by_id(s, Warrior, replay.opponent_id))
    elif args.opponent_source is None:
        raise Invalid("invalid_arguments", "this replay needs its opponent_source again")
    else:
        check_size(opponent := args.opponent_source)
    trial = call.trial(ruleset, "the replay's ruleset", [opponent])
    # The handle is checked before the opponent meets the rules that it names.
    seed = trial.replay_seed(handle, await assemble(call, warrior, ruleset, trial.reason))
    round = {"seed": seed, "rounds": replay.rounds, "index": replay.index}
    return Staged(await Bench.of(call, trial, warrior), round)


async def _of_match(call: Call, args: Trace, match_id: int) -> TraceView:
    others = "source", "ruleset", "replay", "opponent_id", "opponent_source", "seed", "rounds"
    args.refuse("match_id names the warriors and the placements", *others)
    index = args.index or 0
    match, outcomes = await with_round(call, match_id, index)
    if match.engine_version != corewars.ENGINE_VERSION:
        raise Conflict("cannot_replay", str(call.gate.why_no_forensics(match)))
    seat = call.gate.seat_to_watch(match, args.warrior_id)
    watched, *opponents = _from_seat(match.warriors, seat)
    trial = call.trial(match.ruleset, "the match's ruleset", opponents)
    bench = await Bench.of(call, trial, watched)

    def round(leash: Leash) -> dict[str, Any]:
        rounds = rounds_or_all(match.rounds)
        if seat == 0:
            return {"seed": match.seed, "rounds": rounds, "index": index}
        # The library traces its first warrior, so the seats move round, in every round.
        field = _from_seat([*bench.subjects, *bench.opponents], -seat)
        played = corewars.battle(*field, rounds=rounds, seed=match.seed, progress=leash).rounds
        plan = [
            (_from_seat(one.positions, seat), (one.first - seat) % len(field)) for one in played
        ]
        return {"rounds": plan, "index": index}

    view = await _watch(bench, args, round)
    if match.is_melee:
        view.warriors = [one.id for one in (watched, *opponents)]
        if seat not in outcomes.alive(index):
            view.result = "loss"
    return view


def _from_seat(items: Sequence[T], seat: int) -> list[T]:
    """The same order of turns, told from another seat."""
    return [*items[seat:], *items[:seat]]


async def _watch(bench: Bench, args: Trace, round: Callable[[Leash], dict[str, Any]]) -> TraceView:
    """`round` gives the library's arguments that name the round."""
    own_only = args.own_only or bool(bench.trial.hidden)
    field = [*bench.subjects, *bench.opponents]
    tracer = partial(trace_melee, field) if len(field) > 2 else partial(corewars.trace, *field)
    result = await bench.run(
        lambda leash: tracer(
            **round(leash), at=args.at, steps=args.steps, own_only=own_only, progress=leash
        )
    )
    return steps.trace(bench.trial, result)
