"""How a seat's operation reads its season, or changes it. The token says which season."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from sqlmodel import Session

from ...seasons.events import Event, Part, Seat
from ...seasons.state import Season
from ...store import seasons
from ...store.tables import SEAT_ROLES, Role, Ruleset, Visibility
from ..registry import Call

SEATS = SEAT_ROLES
CONTENDERS = frozenset({Role.CONTENDER})
DIRECTOR = frozenset({Role.DIRECTOR})

# Refuses by raising an `ArenaError`. It runs in the write transaction, so it does no engine work.
Command = Callable[[Season, Seat], Sequence[Event]]


class Acted(NamedTuple):
    # As it is afterwards.
    season: Season
    seat: Seat
    # What the command returned; on a retry with an idempotency key, what it did the first time.
    events: Sequence[Event]


async def look(call: Call) -> tuple[Season, Seat]:
    """The caller's season, which is shared and not to be changed, and their seat in it."""
    return await call.arena.read(lambda session: seasons.seated(session, call.caller.player_id))


async def act(call: Call, command: Command) -> Acted:
    """Append what the command decides, atomically. The live feed and all who wait are told."""

    def change(session: Session) -> Sequence[Event]:
        season, seat = seasons.seated(session, call.caller.player_id)
        events = list(command(season, seat))
        seasons.Log(session, season.id).append(events)
        return events

    events = await call.arena.write(change)
    return Acted(*await look(call), events)


def ruleset_of(season: Season, seat: Seat) -> Ruleset:
    """This turn's rules with the seat's own length allowance, as a row that is never stored."""
    # Evolution may not follow a live season.
    terms = season.setup.base if seat.role is Part.EVOLUTION else season.terms
    length = season.allowance(seat.name) if seat.role is Part.CONTENDER else terms.length
    return Ruleset(
        name=f"season {season.id}",
        settings=terms.rules_with_room(length).replace(max_length=length).to_dict(),
        visibility=Visibility.FORENSICS,
        rounds=terms.rounds,
        listed=False,
    )
