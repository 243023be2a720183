"""A season's log, as JSON Lines."""

from collections.abc import AsyncGenerator
from functools import partial

from sqlmodel import Session

from ..gate import seasons as gate
from ..operations import Operation
from ..operations.registry import ANYONE, Call
from ..operations.seasons.hosting import GetSeason
from ..store import seasons
from .export import PAGE, Lines


async def _open(call: Call, args: GetSeason) -> Lines:
    return await Lines.of(_pages(call, args.season_id))


SEASON_EXPORT = Operation(
    name="export_season",
    description="Download a season's events as JSON Lines, oldest first, without what is sealed.",
    method="GET",
    path="/api/seasons/{season_id}/export",
    roles=ANYONE,
    arguments=GetSeason,
    result=Lines,
    handler=_open,
    read_only=True,
)


async def _pages(call: Call, season_id: int) -> AsyncGenerator[str, None]:
    def load(after: int, session: Session) -> tuple[str, int | None]:
        rows = seasons.events_after(session, season_id, after, PAGE)
        text = "".join(f"{gate.event(row).model_dump_json(ensure_ascii=True)}\n" for row in rows)
        return text, rows[-1].number if len(rows) == PAGE else None

    with call.arena.open_stream(call.caller):
        after: int | None = 0
        while after is not None:
            text, after = await call.arena.scan(call.caller, partial(load, after))
            yield text
