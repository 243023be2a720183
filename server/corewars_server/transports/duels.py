"""A finished duel, replayed from its record: as scenes to show, or as JSON Lines."""

from collections.abc import AsyncGenerator, Callable
from typing import TypeVar

from sqlmodel import Session

from corewars.internal.duel import Record, RecordError

from ..errors import Conflict
from ..gate.duels import DuelGate
from ..operations import Operation
from ..operations.duels import GetDuel
from ..operations.registry import ANYONE, Call
from ..store import duels
from ..store.lookup import by_id
from ..store.tables import Duel
from ..views.duels import DuelScenes
from .export import Lines

T = TypeVar("T")


async def _replayed(call: Call, duel_id: int, show: Callable[[DuelGate, Record], T]) -> T:
    def load(session: Session) -> tuple[DuelGate, Record]:
        duel = by_id(session, Duel, duel_id)
        return DuelGate(call.caller, duel), duels.record(session, duel)

    gate, record = await call.arena.read(load)
    try:
        return await call.arena.compute(call.caller, lambda: show(gate, record))
    except RecordError as error:
        raise Conflict("cannot_replay", str(error)) from None


async def _scenes(call: Call, args: GetDuel) -> DuelScenes:
    return await _replayed(call, args.duel_id, DuelGate.scenes)


async def _export(call: Call, args: GetDuel) -> Lines:
    async def lines() -> AsyncGenerator[str, None]:
        with call.arena.open_stream(call.caller):
            for line in await _replayed(call, args.duel_id, DuelGate.lines):
                yield line

    return await Lines.of(lines())


# Called like any operation, but not in the registry: they are far too long for an MCP tool.
DUEL_SCENES = Operation(
    name="get_duel_scenes",
    description="Get a finished duel tick by tick: who owns each cell, the processes, and what "
    "each side saw and ordered.",
    method="GET",
    path="/api/duels/{duel_id}/scenes",
    roles=ANYONE,
    arguments=GetDuel,
    result=DuelScenes,
    handler=_scenes,
    read_only=True,
)
DUEL_EXPORT = Operation(
    name="export_duel",
    description="Download a finished duel's observations, actions and outcome as JSON Lines.",
    method="GET",
    path="/api/duels/{duel_id}/export",
    roles=ANYONE,
    arguments=GetDuel,
    result=Lines,
    handler=_export,
    read_only=True,
)
