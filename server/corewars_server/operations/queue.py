"""What the arena has yet to play."""

from typing import Annotated

from pydantic import BaseModel, Field
from sqlmodel import Session

from ..store import backlog
from ..store.tables import Entry, Match, Status
from ..views.stored import MatchBrief, WarriorRef
from .arguments import Arguments, Number
from .registry import ADMINS, Call, operation


class GetQueue(Arguments):
    limit: Annotated[int, Field(ge=1, le=200), Number] = 5


class QueuedEntry(BaseModel):
    id: int
    status: Status
    hill: str
    warrior: WarriorRef


class Queue(BaseModel):
    matches: list[MatchBrief]
    entries: list[QueuedEntry]
    total_matches: int
    total_entries: int


@operation("GET /api/queue", ADMINS)
async def get_queue(call: Call, args: GetQueue) -> Queue:
    """Get the unfinished matches and hill entries, at most limit of each: the running ones, then
    the oldest. Players take turns, so matches may be played in another order."""

    def load(session: Session) -> Queue:
        return Queue(
            matches=[call.gate.brief(one) for one in backlog.head(session, Match, args.limit)],
            entries=[
                QueuedEntry(
                    id=one.id,
                    status=one.status,
                    hill=one.hill.name,
                    warrior=call.gate.ref(one.warrior),
                )
                for one in backlog.head(session, Entry, args.limit)
            ],
            total_matches=backlog.size(session, Match),
            total_entries=backlog.size(session, Entry),
        )

    return await call.arena.read(load)
