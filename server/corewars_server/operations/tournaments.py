"""Tournaments: creating, entering, starting and following one."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field
from sqlmodel import Session

import corewars

from .. import brackets
from ..brackets import Format
from ..errors import Invalid, NotFound
from ..settings import DEFAULT_RULESET, MAX_ENTRANTS, MAX_ROUNDS
from ..store import tournaments
from ..store.lookup import by_id, by_name, newest
from ..store.tables import Phase, Ruleset, Status, Tournament, Warrior, rounds_or_all
from ..store.tournaments import Drawn
from ..text import clipped, one_line
from ..views.stored import WarriorRef, optional
from .arguments import Arguments, Id, Name, Number, Page, Timeout
from .hills import BRIEF_NAME_LENGTH
from .matches import check_work
from .registry import ADMINS, ANYONE, PLAYERS, Call, operation
from .warriors import assemble

BRIEF_STANDINGS = 10


class CreateTournament(Arguments):
    name: Name
    format: Format
    ruleset: Name = DEFAULT_RULESET
    rounds: Annotated[int, Field(ge=1, le=MAX_ROUNDS), Number] | None = Field(
        default=None, description="In each match. Default: as on the ruleset's hill."
    )


class OneTournament(Arguments):
    tournament_id: Id


class EnterTournament(OneTournament):
    warrior_id: Id = Field(description="One of your own.")


class GetTournament(OneTournament):
    stage: Id | None = Field(default=None, description="Add this stage's games, from 1.")
    detail: bool = Field(default=False, description="List every entrant, with tie-breaks.")


class WaitForTournament(OneTournament):
    timeout: Timeout = 30


class TournamentBrief(BaseModel):
    id: int
    name: str
    format: Format
    ruleset: str
    rounds: int | Literal["all"] = Field(description="In each match.")
    status: Phase
    entrants: int = Field(description=f"At most {MAX_ENTRANTS}.")
    stage: int | None = optional("Once started: the latest stage, from 1.")
    stages: int | None = optional("Once started: how many there are in all.")


class Tournaments(BaseModel):
    tournaments: list[TournamentBrief]
    next_before_id: int | None


class Registered(TournamentBrief):
    warrior: WarriorRef


class PlaceView(BaseModel):
    rank: int
    warrior_id: int
    name: str
    player: str
    points: int = Field(description="3 for a match won or a bye, and 1 for a draw.")
    record: list[int] = Field(description="Matches won, drawn and lost.")
    byes: int | None = optional("With detail.")
    survived: int | None = optional("With detail, in an elimination: the stages that it got past.")
    buchholz: int | None = optional("With detail: its opponents' points.")
    sonneborn_berger: int | None = optional("With detail: those, times what it took from each.")
    score: int | None = optional("With detail: its scores in all its matches.")
    draw: int | None = optional("With detail, once started: its place in the draw, from 1.")


class GameView(BaseModel):
    warrior_ids: list[int] = Field(description="One alone has a bye.")
    match_id: int | None = optional("Unless it is a bye.")
    status: Status | None = optional("The match's.")
    wins: list[int] | None = optional("Once done: the rounds that each won.")
    winner_id: int | None = optional("With detail: who won, or in an elimination goes on.")


class TournamentView(TournamentBrief):
    standings: list[PlaceView]
    games: list[GameView] | None = optional("With stage.")


@operation("POST /api/tournaments", ADMINS)
async def create_tournament(call: Call, args: CreateTournament) -> TournamentBrief:
    """Open a tournament for entries. Nothing is played until start_tournament."""
    if not (name := one_line(args.name, len(args.name))):
        raise Invalid("invalid_arguments", "name: may not be blank")

    def create(session: Session) -> TournamentBrief:
        ruleset = by_name(session, Ruleset, args.ruleset)
        rounds = args.rounds or ruleset.rounds
        check_work(ruleset, rounds)
        tournament = Tournament(name=name, format=args.format, ruleset_id=ruleset.id, rounds=rounds)
        session.add(tournament)
        session.flush()
        return _brief(session, tournament)

    return await call.arena.write(create)


@operation("GET /api/tournaments", ANYONE)
async def list_tournaments(call: Call, args: Page) -> Tournaments:
    """List tournaments, newest first. One whose status is open can be entered."""

    def load(session: Session) -> Tournaments:
        rows = newest(session, Tournament, args.limit + 1, args.before_id)
        entrants = tournaments.headcounts(session, rows)
        return Tournaments(
            tournaments=[_with_entrants(row, entrants[row.id]) for row in rows[: args.limit]],
            next_before_id=args.next_before_id(rows),
        )

    return await call.arena.read(load)


@operation("POST /api/tournaments/{tournament_id}/entries", PLAYERS)
async def enter_tournament(call: Call, args: EnterTournament) -> Registered:
    """Register your warrior for an open tournament from list_tournaments. You have one place:
    entering again replaces your warrior. Once the admin starts it, follow it with
    wait_for_tournament."""
    tournament, warrior = await call.arena.read(
        lambda session: (
            by_id(session, Tournament, args.tournament_id),
            by_id(session, Warrior, args.warrior_id),
        )
    )
    call.gate.require_own(warrior)
    code = await assemble(call, warrior, tournament.ruleset, "the tournament's ruleset")
    rules, rounds = tournament.ruleset.rules, rounds_or_all(tournament.rounds)
    try:
        # Loading it assembles it for this ROUNDS. A warrior that failed only then could void
        # its matches at will.
        await call.arena.compute(
            call.caller, lambda: corewars.Simulation(code, code, rules=rules, rounds=rounds)
        )
    except corewars.AssemblyError as error:
        lead = f"warrior {warrior.id} does not assemble with this tournament's value of ROUNDS"
        raise call.gate.assembly_error(error, lead, warrior) from None

    def enter(session: Session) -> Registered:
        current = by_id(session, Tournament, tournament.id)
        tournaments.register(session, current, warrior)
        return Registered(**dict(_brief(session, current)), warrior=call.gate.ref(warrior))

    return await call.arena.write(enter)


@operation("DELETE /api/tournaments/{tournament_id}/entries", PLAYERS)
async def withdraw_from_tournament(call: Call, args: OneTournament) -> TournamentBrief:
    """Give up your place in a tournament that has not started."""

    def withdraw(session: Session) -> TournamentBrief:
        tournament = by_id(session, Tournament, args.tournament_id)
        tournaments.withdraw(session, tournament, call.caller.player_id)
        return _brief(session, tournament)

    return await call.arena.write(withdraw)


@operation("POST /api/tournaments/{tournament_id}/start", ADMINS)
async def start_tournament(call: Call, args: OneTournament) -> TournamentBrief:
    """Close a tournament's registration and make the draw. It then plays to its end by itself."""

    def start(session: Session) -> TournamentBrief:
        tournament = by_id(session, Tournament, args.tournament_id)
        tournaments.start(session, tournament)
        return _brief(session, tournament)

    return await call.arena.write(start)


@operation("POST /api/tournaments/{tournament_id}/cancel", ADMINS)
async def cancel_tournament(call: Call, args: OneTournament) -> TournamentBrief:
    """End an open or running tournament for good, with no winner. The matches of a stage under
    way are still played and rated, but no further stage is paired."""

    def cancel(session: Session) -> TournamentBrief:
        tournament = by_id(session, Tournament, args.tournament_id)
        tournaments.cancel(tournament)
        return _brief(session, tournament)

    return await call.arena.write(cancel)


@operation("GET /api/tournaments/{tournament_id}", ANYONE)
async def get_tournament(call: Call, args: GetTournament) -> TournamentView:
    """Get a tournament's status (open, running, done or cancelled) and its best 10 entrants; once
    it is done, rank 1 has won. Give a stage for its games, each with a match_id for get_match."""

    def load(session: Session) -> TournamentView:
        tournament = by_id(session, Tournament, args.tournament_id)
        if args.stage and args.stage > tournament.stage:
            message = f"tournament {tournament.id} has not reached stage {args.stage}"
            raise NotFound("stage_not_found", message)
        refs = [call.gate.ref(one.warrior) for one in tournaments.field(session, tournament)]
        fixtures = tournaments.fixtures(session, tournament)
        table = brackets.standings(tournament.format, len(refs), tournaments.games(fixtures))
        shown = enumerate(table if args.detail else table[:BRIEF_STANDINGS], start=1)
        places = [_place(tournament, n, row, refs[row.entrant], args.detail) for n, row in shown]
        view = TournamentView(**dict(_with_entrants(tournament, len(refs))), standings=places)
        if args.stage:
            staged = [one for one in fixtures if one.stage == args.stage]
            view.games = [_game(call, tournament, one, refs, args.detail) for one in staged]
        return view

    return await call.arena.read(load)


@operation("GET /api/tournaments/{tournament_id}/wait", ANYONE)
async def wait_for_tournament(call: Call, args: WaitForTournament) -> TournamentView:
    """Wait until a tournament is done or cancelled, for up to timeout seconds (default 30, at
    most 60). Returns what get_tournament does."""

    def has_ended(session: Session) -> bool:
        return by_id(session, Tournament, args.tournament_id).status.has_ended

    await call.arena.wait_until((Tournament, args.tournament_id), has_ended, args.timeout)
    return await get_tournament(call, GetTournament(tournament_id=args.tournament_id))


def _brief(session: Session, tournament: Tournament) -> TournamentBrief:
    return _with_entrants(tournament, tournaments.headcounts(session, [tournament])[tournament.id])


def _with_entrants(tournament: Tournament, entrants: int) -> TournamentBrief:
    view = TournamentBrief(
        id=tournament.id,
        name=tournament.name,
        format=tournament.format,
        ruleset=tournament.ruleset.name,
        rounds=rounds_or_all(tournament.rounds),
        status=tournament.status,
        entrants=entrants,
    )
    if tournament.stage:
        view.stage, view.stages = tournament.stage, brackets.stages(view.format, view.entrants)
    return view


def _place(
    tournament: Tournament, rank: int, row: brackets.Record, warrior: WarriorRef, detail: bool
) -> PlaceView:
    view = PlaceView(
        rank=rank,
        warrior_id=warrior.id,
        name=warrior.name if detail else clipped(warrior.name, BRIEF_NAME_LENGTH),
        player=warrior.player,
        points=row.points,
        record=[row.wins, row.draws, row.losses],
    )
    if detail:
        view.byes, view.score = row.byes, row.score
        view.buchholz, view.sonneborn_berger = row.buchholz, row.sonneborn_berger
        view.survived = row.survived if tournament.format is Format.ELIMINATION else None
        view.draw = row.entrant + 1 if tournament.stage else None
    return view


def _game(
    call: Call, tournament: Tournament, fixture: Drawn, refs: list[WarriorRef], detail: bool
) -> GameView:
    entrants = (fixture.first, fixture.second)
    view = GameView(warrior_ids=[refs[one].id for one in entrants if one is not None])
    if fixture.match:
        match = call.gate.brief(fixture.match)
        view.match_id, view.status, view.wins = match.id, match.status, match.wins
    for game in tournaments.games([fixture]) if detail else ():
        decided = game.scores is not None and game.scores[0] != game.scores[1]
        if decided or tournament.format is Format.ELIMINATION:
            view.winner_id = refs[game.survivor].id
    return view
