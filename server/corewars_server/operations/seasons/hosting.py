"""Making a season, and watching one."""

from itertools import cycle
from typing import Annotated, Any, get_args

from pydantic import BaseModel, Field
from sqlmodel import Session

import corewars

from ...errors import Conflict, Invalid
from ...gate import seasons as gate
from ...seasons.changes import Terms, terms_with
from ...seasons.events import COUNCIL_SECONDS, Bias, Part, Phase, SeasonCreated, Seat
from ...seasons.state import Season
from ...settings import MAX_SEASON_ROUNDS, MAX_SEASON_TURNS, MAX_WINDOW_SECONDS
from ...store import players, season_turns, seasons
from ...store.lookup import newest
from ...store.receipts import ShownOnce
from ...store.tables import SeasonRow
from ...text import one_line, quoted
from ...views.season_events import SeasonEventView
from ...views.seasons import SeasonBrief, SeasonView
from ..arguments import Arguments, Id, Name, Number, Page, Seed
from ..registry import ADMINS, ANYONE, Call, operation

COUNCIL = [part for part in Part if part is not Part.CONTENDER]
Seconds = Annotated[float, Field(ge=0.1, le=MAX_WINDOW_SECONDS, allow_inf_nan=False), Number]


class NewContender(Arguments):
    name: str = Field(max_length=24, pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]*$")
    bias: Bias | None = Field(default=None, description="Default: each of the four in turn.")
    scripted: bool = False
    model: Name | None = None


class CreateSeason(Arguments):
    name: Name
    players: list[NewContender] = Field(
        default_factory=lambda: [NewContender(name=bias) for bias in get_args(Bias)],
        min_length=2,
        max_length=8,
        description="Default: four, named after their biases.",
    )
    council_scripted: bool | Annotated[list[Part], Field(max_length=len(Part))] = Field(
        default=False, description="Label all six system seats as scripted, or these roles."
    )
    turns: Annotated[int, Field(ge=1, le=MAX_SEASON_TURNS), Number] = 20
    window_seconds: Seconds = 30
    council_seconds: Seconds = Field(
        default=COUNCIL_SECONDS, description="How long a sitting waits for each of its seats."
    )
    rounds: Annotated[int, Field(ge=1, le=MAX_SEASON_ROUNDS), Number] = 100
    seed: Seed | None = None
    after_season_id: Id | None = Field(
        default=None, description="A closed season, whose rules and permanent change it inherits."
    )


class SeatToken(BaseModel):
    name: str
    role: Part
    scripted: bool
    player: str = Field(description="Its name in the arena: in matches and the audit log.")
    token: str = Field(description="Shown only now: the server keeps just its hash.")


class NewSeason(ShownOnce):
    season_id: int
    generation: int
    mcp_url: str
    seats: list[SeatToken]


class Seasons(BaseModel):
    seasons: list[SeasonBrief]
    next_before_id: int | None


class GetSeason(Arguments):
    season_id: Id


class GetSeasonEvents(GetSeason, Page):
    pass


class SeasonEvents(BaseModel):
    events: list[SeasonEventView]
    next_before_id: int | None


@operation("POST /api/seasons", ADMINS)
async def create_season(call: Call, args: CreateSeason) -> NewSeason:
    """Create a season, and get a token for each contender and each of the six system seats. The
    tokens are shown only once. The director's starts it."""
    seats = _seats(args)

    def create(session: Session) -> NewSeason:
        parent = seasons.state(session, args.after_season_id) if args.after_season_id else None
        heritage = _heritage(parent, args) if parent else {"base": Terms(rounds=args.rounds)}
        season_id, seated = season_turns.create(
            session,
            lambda season_id: SeasonCreated(
                season_id=season_id,
                name=one_line(args.name, len(args.name)),
                seats=seats,
                turns=args.turns,
                window_seconds=args.window_seconds,
                council_seconds=args.council_seconds,
                seed=corewars.random_seed() if args.seed is None else args.seed,
                **heritage,
            ),
        )
        return NewSeason(
            season_id=season_id,
            generation=parent.setup.generation + 1 if parent else 1,
            mcp_url=f"{call.arena.settings.url}/mcp",
            seats=[
                SeatToken(**dict(seat), player=one.name, token=players.issue_token(session, one))
                for seat, one in zip(seats, seated, strict=True)
            ],
        )

    return await call.arena.write(create)


@operation("GET /api/seasons", ANYONE, offered_to=ADMINS)
async def list_seasons(call: Call, args: Page) -> Seasons:
    """List the seasons, newest first, with the rules, winners and mean telemetry by which
    generations are compared."""

    def load(session: Session) -> Seasons:
        rows = newest(session, SeasonRow, args.limit + 1, args.before_id)
        briefs = [gate.brief(seasons.state(session, row.id)) for row in rows[: args.limit]]
        return Seasons(seasons=briefs, next_before_id=args.next_before_id(rows))

    return await call.arena.scan(call.caller, load)


@operation("GET /api/seasons/{season_id}", ANYONE, offered_to=frozenset())
async def get_season(call: Call, args: GetSeason) -> SeasonView:
    """Get all that is public of a season: seats, rules, proposals, alliances and every turn."""
    return await call.arena.read(lambda session: gate.whole(seasons.state(session, args.season_id)))


@operation("GET /api/seasons/{season_id}/events", ANYONE, offered_to=ADMINS)
async def get_season_events(call: Call, args: GetSeasonEvents) -> SeasonEvents:
    """List a season's events, newest first, without what is sealed."""

    def load(session: Session) -> SeasonEvents:
        rows = seasons.latest_events(session, args.season_id, args.limit + 1, args.before_id)
        events = [gate.event(row) for row in rows[: args.limit]]
        return SeasonEvents(
            events=events, next_before_id=events[-1].id if rows[args.limit :] else None
        )

    return await call.arena.read(load)


def _seats(args: CreateSeason) -> tuple[Seat, ...]:
    taken = {part.value for part in COUNCIL}
    seats = []
    for one, bias in zip(args.players, cycle(get_args(Bias)), strict=False):
        if one.name.lower() in taken:
            message = f"players: {quoted(one.name)} is the name of another seat"
            raise Invalid("invalid_arguments", message)
        taken.add(one.name.lower())
        model = players.model_name(one.model) if one.model else None
        seats.append(
            Seat(
                name=one.name,
                role=Part.CONTENDER,
                scripted=one.scripted,
                bias=one.bias or bias,
                model=model,
            )
        )
    scripted = COUNCIL if args.council_scripted is True else args.council_scripted or []
    return (*seats, *(Seat(name=p.value, role=p, scripted=p in scripted) for p in COUNCIL))


def _heritage(parent: Season, args: CreateSeason) -> dict[str, Any]:
    if parent.phase is not Phase.CLOSED:
        message = f"season {parent.id} has not closed: its phase is {parent.phase}"
        raise Conflict("season_not_closed", message)
    change = parent.council.permanent_change()
    changes = [change] if change else []
    base = terms_with(parent.setup.base, changes, len(args.players))
    return {
        "base": base.model_copy(update={"rounds": args.rounds}),
        "generation": parent.setup.generation + 1,
        "after_season_id": parent.id,
        "inherited": (*parent.setup.inherited, *changes),
    }
