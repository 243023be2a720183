"""Reading live duels."""

from pydantic import BaseModel, Field
from sqlmodel import Session

from ..gate.duels import DuelGate
from ..store import duels, players
from ..store.lookup import by_id
from ..store.tables import Bot, Duel, Status
from ..views.duels import DuelBrief, DuelView
from .arguments import Arguments, Id, Name, Page
from .registry import ANYONE, Call, operation


class ListDuels(Page):
    owner: Name | None = Field(default=None, description="Only this player's.")
    bot_id: Id | None = None
    status: Status | None = None


class GetDuel(Arguments):
    duel_id: Id


class DuelList(BaseModel):
    duels: list[DuelBrief] = Field(description="Newest first.")
    next_before_id: int | None


@operation("GET /api/duels", ANYONE)
async def list_duels(call: Call, args: ListDuels) -> DuelList:
    """List live duels between bots, newest first."""

    def load(session: Session) -> DuelList:
        rows = duels.newest(
            session,
            args.limit + 1,
            args.before_id,
            status=args.status,
            player_id=players.get(session, args.owner).id if args.owner else None,
            bot_id=by_id(session, Bot, args.bot_id).id if args.bot_id else None,
        )
        return DuelList(
            duels=[DuelGate(call.caller, duel).brief() for duel in rows[: args.limit]],
            next_before_id=args.next_before_id(rows),
        )

    return await call.arena.read(load)


@operation("GET /api/duels/{duel_id}", ANYONE)
async def get_duel(call: Call, args: GetDuel) -> DuelView:
    """Get a live duel's bots and rules, and once it is done its result."""
    return await call.arena.read(
        lambda session: DuelGate(call.caller, by_id(session, Duel, args.duel_id)).view()
    )
