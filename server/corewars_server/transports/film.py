"""A round, recomputed and sent as reels of packed steps."""

from typing import ClassVar

from pydantic import BaseModel, Field

import corewars

from ..gate.film import Screening
from ..gate.streams import Viewing
from ..operations import Operation
from ..operations.arguments import Arguments, Id, Index
from ..operations.matches import with_round
from ..operations.registry import ANYONE, PLAYERS, Call
from ..operations.traces import TrialRound, stage
from ..runner.lane import Leash
from ..views.film import FilmEnd


class Reeled(Arguments):
    after_cycle: Index = Field(default=0, description="The last cycle of the reel before.")


class FilmRound(Reeled):
    match_id: Id
    index: Index = Field(description="From 0.")


class FilmTrial(Reeled, TrialRound):
    pass


class Packed(BaseModel):
    media_type: ClassVar[str] = "application/octet-stream"

    body: bytes


async def _of_match(call: Call, args: FilmRound) -> Packed:
    index = args.index
    match, outcomes = await with_round(call, args.match_id, index)
    expected = FilmEnd(
        winner=outcomes.winner(index),
        survivors=outcomes.alive(index),
        cycles=outcomes.cycles[index],
    )
    screening = Screening.of_match(Viewing(call.gate, match), expected)

    def reel(leash: Leash) -> bytes:
        return screening.reel(call.arena.engine.simulation(match, index), args.after_cycle, leash)

    return Packed(body=await call.arena.experiment(call.caller, reel))


async def _of_trial(call: Call, args: FilmTrial) -> Packed:
    staged = await stage(call, args)
    bench = staged.bench
    field = [*bench.subjects, *bench.opponents]
    screening = Screening.of_trial(bench.trial, field, staged.again)

    def reel(leash: Leash) -> bytes:
        return screening.reel(corewars.Simulation(*field, **staged.round), args.after_cycle, leash)

    return Packed(body=await bench.run(reel))


# Called like any operation, but not in the registry: packed numbers make no MCP tool.
FILMS = (
    Operation(
        name="film_round",
        description="Download every step of one round of a finished match, packed for a viewer. "
        "A long round comes in several reels.",
        method="GET",
        path="/api/matches/{match_id}/rounds/{index}/film",
        roles=ANYONE,
        arguments=FilmRound,
        result=Packed,
        handler=_of_match,
        read_only=True,
    ),
    Operation(
        name="film_trial",
        description="As film_round, for a round of the workbench, named as for trace.",
        method="POST",
        path="/api/film",
        roles=PLAYERS,
        arguments=FilmTrial,
        result=Packed,
        handler=_of_trial,
        read_only=True,
    ),
)
