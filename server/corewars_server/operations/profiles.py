"""What anyone may know of a player."""

from datetime import datetime

from pydantic import BaseModel, Field
from sqlmodel import Session

from ..errors import NotFound
from ..store import entries, ladder, players, standings, warriors
from ..store.lookup import by_id
from ..store.tables import Board, Player, Role, Warrior
from ..views.stored import optional
from .arguments import Id, Name, Page
from .registry import ANYONE, Call, operation
from .warriors import Warriors, page_of


class GetPlayer(Page):
    name: Name
    warrior_id: Id | None = Field(
        default=None, description="Give seats and rated_in for just this warrior of theirs."
    )


class Seat(BaseModel):
    hill: str
    rank: int
    score: float
    warrior_id: int
    name: str


class Profile(Warriors):
    name: str
    role: Role
    model: str | None = optional("As declared.")
    created_at: datetime
    seats: list[Seat] = Field(description="Its places on hills now, best first; at most limit.")
    more_seats: int | None = optional("Those that a higher limit would add.")
    rated_in: list[str] = Field(description="The rulesets in which get_rating knows it.")


@operation("GET /api/players/{name}", ANYONE)
async def get_player(call: Call, args: GetPlayer) -> Profile:
    """Get a player's declared model, places on hills, and warriors by name and id, newest first."""

    def load(session: Session) -> Profile:
        player = players.get(session, args.name)
        rows = warriors.owned_by(session, player.id, args.limit + 1, args.before_id)
        seats, subject = _seats(session, player), (Board.PLAYERS, player.name)
        if args.warrior_id is not None:
            if by_id(session, Warrior, args.warrior_id).player_id != player.id:
                message = f"{player.name} has no warrior {args.warrior_id}"
                raise NotFound("warrior_not_found", message)
            seats = [seat for seat in seats if seat.warrior_id == args.warrior_id]
            subject = Board.WARRIORS, str(args.warrior_id)
        return Profile(
            **dict(page_of(args, rows)),
            name=player.name,
            role=player.role,
            model=player.model,
            created_at=player.created_at,
            seats=seats[: args.limit],
            more_seats=len(seats[args.limit :]) or None,
            rated_in=ladder.rated_in(session, *subject),
        )

    return await call.arena.read(load)


def _seats(session: Session, player: Player) -> list[Seat]:
    hills = entries.hills_seating(session, player.id)
    tables = standings.tables(session, hills) if hills else {}
    seats = [
        Seat(
            hill=hill.name,
            rank=rank,
            score=row.score,
            warrior_id=row.entry.warrior_id,
            name=row.entry.name,
        )
        for hill in hills
        for rank, row in enumerate(tables[hill.id], start=1)
        if row.entry.player_id == player.id
    ]
    return sorted(seats, key=lambda seat: (seat.rank, seat.hill))
