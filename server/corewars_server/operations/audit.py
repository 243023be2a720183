"""The audit log."""

from datetime import datetime
from difflib import get_close_matches
from typing import Annotated

from pydantic import BaseModel, Field
from sqlmodel import Session

from ..errors import Invalid
from ..store import audit, players
from ..store.tables import Role
from ..store.tables.audit import Outcome
from ..text import quoted
from ..views.stored import optional
from .arguments import Name, Number, Page
from .registry import ADMINS, AUDITED, Call, operation


class GetAuditLog(Page):
    # Calls outnumber every other kind of row.
    before_id: Annotated[int, Field(ge=1, lt=2**53), Number] | None = Field(
        default=None, description="The next_before_id of the previous page."
    )
    player: Name | None = None
    operation: Name | None = None
    outcome: Outcome | None = None


class AuditedCall(BaseModel):
    id: int
    at: datetime = Field(description="When it was answered.")
    player: str | None = Field(description="Null without a good token.")
    role: Role
    operation: str
    outcome: Outcome
    code: str | None = optional("The error's; hung_up if the caller left before the reply.")
    latency_ms: float


class AuditLog(BaseModel):
    calls: list[AuditedCall]
    next_before_id: int | None


@operation("GET /api/audit", ADMINS)
async def get_audit_log(call: Call, args: GetAuditLog) -> AuditLog:
    """List calls, newest first: who made each, whether it was accepted or refused, and how long
    it took. Arguments are not logged."""

    def load(session: Session) -> AuditLog:
        rows = audit.newest(
            session,
            args.limit + 1,
            args.before_id,
            player_id=players.get(session, args.player).id if args.player else None,
            operation=args.operation,
            outcome=args.outcome,
        )
        return AuditLog(
            calls=[
                AuditedCall(**row.model_dump(), at=row.created_at, player=name)
                for row, name in rows[: args.limit]
            ],
            next_before_id=args.next_before_id([row for row, _ in rows]),
        )

    await call.arena.audit.flush()
    page = await call.arena.read(load)
    # A server on stdio has no HTTP routes, but its log may have their calls.
    if args.operation and args.operation not in AUDITED and not page.calls:
        close = get_close_matches(args.operation, AUDITED, 1)
        hint = "".join(f"; did you mean {one}?" for one in close)
        raise Invalid("invalid_arguments", f"there is no operation {quoted(args.operation)}{hint}")
    return page
