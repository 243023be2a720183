"""Every match, as JSON Lines."""

from collections.abc import AsyncGenerator
from functools import partial

from pydantic import Field
from sqlmodel import Session

from ..gate.export import exported
from ..operations import Operation
from ..operations.arguments import Arguments, Index, Name
from ..operations.registry import ANYONE, Call
from ..store import export
from .stream import Stream

PAGE = 100


class ExportMatches(Arguments):
    hill: Name | None = Field(default=None, description="Only the matches of this hill's entries.")
    ruleset: Name | None = None
    after_id: Index = Field(default=0, description="Only matches with a higher id.")
    detail: bool = Field(default=False, description="Add each round's winner and length.")
    sources: bool = Field(default=False, description="Add the sources that you may read.")


class Lines(Stream):
    media_type = "application/x-ndjson"
    failure = "{}\n"


async def _open(call: Call, args: ExportMatches) -> Lines:
    return await Lines.of(_pages(call, args))


EXPORT = Operation(
    name="export_matches",
    description="Download matches as JSON Lines, oldest first, each as get_match shows it to you "
    "but without forensics. A failure on the way is a last line with an error.",
    method="GET",
    path="/api/export/matches",
    roles=ANYONE,
    arguments=ExportMatches,
    result=Lines,
    handler=_open,
    read_only=True,
)


async def _pages(call: Call, args: ExportMatches) -> AsyncGenerator[str, None]:
    """A transaction for each page, so a slow reader holds nothing open in the database."""

    def load(after_id: int, session: Session) -> tuple[str, int | None]:
        page = export.page(session, after_id, PAGE, hill=args.hill, ruleset=args.ruleset)
        outcomes = export.outcomes(session, page) if args.detail else {}
        views = (exported(call.gate, one, outcomes.get(one.id), args.sources) for one in page)
        text = "".join(f"{view.model_dump_json(ensure_ascii=True)}\n" for view in views)
        return text, page[-1].id if len(page) == PAGE else None

    with call.arena.open_stream(call.caller):
        after_id: int | None = args.after_id
        while after_id is not None:
            text, after_id = await call.arena.scan(call.caller, partial(load, after_id))
            yield text
