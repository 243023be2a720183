"""A stored round, recomputed and sent as server-sent events."""

import asyncio
import math
import time
from collections.abc import AsyncGenerator, Iterator
from contextlib import contextmanager
from typing import Annotated

from pydantic import Field

from ..arena import Arena
from ..errors import Conflict
from ..gate.streams import DIVERGED, Viewing
from ..operations import Operation
from ..operations.arguments import Arguments, Id, Index, Number
from ..operations.matches import with_round
from ..operations.registry import ANYONE, Call
from ..views.streams import ReplayEvent, ReplayFrame
from .stream import Stream

FRAMES_PER_SECOND = 40
# Shared by all paced replays: in a crowd each keeps its pace, in fewer and longer frames.
ALL_FRAMES_PER_SECOND = 200
# For a round that runs to the cycle limit.
UNPACED_FRAMES = 400
BRIEF_CYCLES = 1000


class WatchRound(Arguments):
    match_id: Id
    index: Index = Field(description="From 0.")
    cps: Annotated[int, Field(ge=0, le=10_000_000), Number] = Field(
        default=2000, description="Cycles a second; 0 is as fast as the client reads."
    )
    from_cycle: Index = Field(
        default=0, description="The first frame's cycle. A Last-Event-ID header overrides it."
    )


class Events(Stream):
    media_type = "text/event-stream"
    failure = "event: error\ndata: {}\n\n"


async def _open(call: Call, args: WatchRound) -> Events:
    return await Events.of(_play(call, args))


# Called like any operation, but not in the registry: a stream makes no MCP tool.
REPLAY = Operation(
    name="replay_round",
    description="Watch one round of a finished match as server-sent events: meta, then frame and "
    "log in turn, then end. A failure on the way is an error event.",
    method="GET",
    path="/api/matches/{match_id}/rounds/{index}/replay",
    roles=ANYONE,
    arguments=WatchRound,
    result=Events,
    handler=_open,
    read_only=True,
)


async def _play(call: Call, args: WatchRound) -> AsyncGenerator[str, None]:
    arena, caller, index = call.arena, call.caller, args.index
    with arena.open_stream(caller), _counted(arena, paced=bool(args.cps)):
        edits = arena.ruleset_edits
        match, outcomes = await with_round(call, args.match_id, index)
        viewing = Viewing(call.gate, match)
        last = outcomes.cycles[index]
        cycle = min(args.from_cycle, last)
        max_cycles = match.ruleset.rules.max_cycles
        playback = await arena.playback(caller, match, index)
        frame = await arena.next_frame(caller, playback, cycle)
        yield _encoded(viewing.meta(playback.positions), *viewing.frame(frame))
        due = time.monotonic()
        while cycle < last:
            ahead = min(_stride(args.cps, max_cycles, arena.paced_replays), last - cycle)
            cycle += ahead
            if args.cps:
                # After a stall, carry on at the same pace instead of racing to catch up.
                due = max(due + ahead / args.cps, time.monotonic() - 1 / FRAMES_PER_SECOND)
                # On a beat that all share: frames made together cost half as much.
                beat = math.ceil(due * FRAMES_PER_SECOND) / FRAMES_PER_SECOND
                await asyncio.sleep(beat - time.monotonic())
            # A slow replay lasts for hours, and a change of visibility must not wait for it.
            if edits != arena.ruleset_edits:
                edits = arena.ruleset_edits
                viewing = Viewing(call.gate, (await with_round(call, match.id, index))[0])
            brief = bool(args.cps) and ahead <= BRIEF_CYCLES
            frame = await arena.next_frame(caller, playback, cycle, brief=brief)
            yield _encoded(*viewing.frame(frame))
        if not playback.ended_as(outcomes.winner(index), last):
            raise Conflict("cannot_replay", DIVERGED)
        replayed = await arena.replay(caller, match, index)
        yield _encoded(viewing.end(outcomes, replayed))


@contextmanager
def _counted(arena: Arena, *, paced: bool) -> Iterator[None]:
    arena.paced_replays += paced
    try:
        yield
    finally:
        arena.paced_replays -= paced


def _stride(cps: int, max_cycles: int, paced_replays: int) -> int:
    if not cps:
        return max(1, round(max_cycles / UNPACED_FRAMES))
    return max(1, round(cps / min(FRAMES_PER_SECOND, ALL_FRAMES_PER_SECOND / paced_replays)))


def _encoded(*events: ReplayEvent) -> str:
    """JSON escapes line ends, so no name can start a field of its own."""
    text = ""
    for event in events:
        id = f"id: {event.cycle}\n" if isinstance(event, ReplayFrame) else ""
        text += f"event: {event.event}\n{id}data: {event.model_dump_json()}\n\n"
    return text
