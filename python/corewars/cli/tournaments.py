"""`corewars tournaments`."""

from typing import get_args

import click

from corewars import Client
from corewars.replies import Game, Place, TournamentBrief, TournamentFormat

from .formats import Output, Record
from .options import complete_preset
from .remote import ID, Exit, leave, with_admin, with_client, with_output


class NamedGame(Game):
    names: list[str]


@click.group()
def tournaments() -> None:
    """Enter, follow and run tournaments."""


@tournaments.command("list")
@with_client
@with_output(TournamentBrief, rows=True)
def list_tournaments(client: Client, output: Output) -> None:
    """List the tournaments, newest first."""
    output.rows(client.tournaments(output.limit))


@tournaments.command()
@click.argument("tournament_id", type=ID)
@click.argument("warrior_id", type=ID)
@with_client
@with_output(TournamentBrief)
def enter(client: Client, output: Output, tournament_id: int, warrior_id: int) -> None:
    """Register a warrior, in place of any that you entered before."""
    output.record(client.enter_tournament(tournament_id, warrior_id))


@tournaments.command()
@click.argument("tournament_id", type=ID)
@with_client
@with_output(TournamentBrief)
def withdraw(client: Client, output: Output, tournament_id: int) -> None:
    """Give up your place, before the start."""
    output.record(client.withdraw_from_tournament(tournament_id))


@tournaments.command()
@click.argument("tournament_id", type=ID)
@click.option("--wait", is_flag=True, help="Until it has ended.")
@with_client
@with_output(Place, rows=True)
def standings(client: Client, output: Output, tournament_id: int, wait: bool) -> None:
    """Show the entrants, best first. A record is matches won, drawn and lost. The columns after
    points break ties, from left to right; the last is the place in the draw."""
    tournament = client.tournament(tournament_id, wait=wait)
    who = ("rank", "warrior_id", "name", "player", "record", "byes")
    survived = ["survived"] * (tournament["format"] == "elimination")
    order = (*survived, "points", "buchholz", "sonneborn_berger", "score", "draw")
    output.rows(tournament["standings"], (*who, *order))
    if wait and tournament["status"] == "cancelled":
        leave(Exit.REFUSED, "the tournament was cancelled")


@tournaments.command()
@click.argument("tournament_id", type=ID)
@click.argument("stage", type=click.IntRange(min=1))
@with_client
@with_output(NamedGame, rows=True)
def games(client: Client, output: Output, tournament_id: int, stage: int) -> None:
    """Show the games of a stage, from 1, and who won each."""
    tournament = client.tournament(tournament_id, stage)
    names = {place["warrior_id"]: place["name"] for place in tournament["standings"]}
    played = tournament["games"]
    if output.is_report:
        columns = ("warrior", "opponent", "match_id", "wins", "result")
        output.rows((_reported(game, names) for game in played), columns)
    else:
        output.rows({**game, "names": [names[id] for id in game["warrior_ids"]]} for game in played)


def _reported(game: Game, names: dict[int, str]) -> Record:
    sides = {id: f"{names[id]} (#{id})" for id in game["warrior_ids"]}
    warrior, *others = sides.values()
    if not others:
        return {"warrior": warrior, "opponent": "-", "match_id": "-", "wins": "-", "result": "bye"}
    drawn = len(set(game.get("wins", ()))) == 1
    result: str = "draw" if drawn else game["status"]
    if "winner_id" in game:
        winner = sides[game["winner_id"]]
        result = f"{winner} wins" if result == "done" else f"{result}: {winner} goes on"
    # As text, to line up with a bye's dash.
    match_id = str(game["match_id"])
    return {
        **game,
        "warrior": warrior,
        "opponent": others[0],
        "match_id": match_id,
        "result": result,
    }


@tournaments.command()
@click.argument("name")
@click.argument("pairing", type=click.Choice(get_args(TournamentFormat)))
@click.option(
    "--rules",
    metavar="NAME",
    shell_complete=complete_preset,
    help="A ruleset; by default the arena's.",
)
@click.option("--rounds", type=click.IntRange(min=1), metavar="N", help="In each match.")
@with_admin
@with_output(TournamentBrief)
def create(
    client: Client,
    output: Output,
    name: str,
    pairing: TournamentFormat,
    rules: str | None,
    rounds: int | None,
) -> None:
    """For the admin: open a tournament for entries."""
    output.record(client.create_tournament(name, pairing, rules, rounds=rounds))


@tournaments.command()
@click.argument("tournament_id", type=ID)
@with_admin
@with_output(TournamentBrief)
def start(client: Client, output: Output, tournament_id: int) -> None:
    """For the admin: close registration and begin play."""
    output.record(client.start_tournament(tournament_id))


@tournaments.command()
@click.argument("tournament_id", type=ID)
@with_admin
@with_output(TournamentBrief)
def cancel(client: Client, output: Output, tournament_id: int) -> None:
    """For the admin: end a tournament with no winner."""
    output.record(client.cancel_tournament(tournament_id))
