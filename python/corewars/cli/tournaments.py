"""`corewars tournaments`."""

from typing import get_args

import click

from corewars import Client, Game, Place, TournamentBrief, TournamentFormat

from .formats import Output
from .remote import ID, Exit, leave, with_admin, with_client, with_output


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
    """Show the entrants, best first. A record is matches won, drawn and lost."""
    columns = ("rank", "warrior_id", "name", "player", "points", "record", "byes")
    tournament = client.tournament(tournament_id, wait=wait)
    output.rows(tournament["standings"], columns)
    if wait and tournament["status"] == "cancelled":
        leave(Exit.REFUSED, "the tournament was cancelled")


@tournaments.command()
@click.argument("tournament_id", type=ID)
@click.argument("stage", type=click.IntRange(min=1))
@with_client
@with_output(Game, rows=True)
def games(client: Client, output: Output, tournament_id: int, stage: int) -> None:
    """Show the games of a stage, from 1. A warrior alone has a bye."""
    output.rows(client.tournament(tournament_id, stage)["games"])


@tournaments.command()
@click.argument("name")
@click.argument("pairing", type=click.Choice(get_args(TournamentFormat)))
@click.option("--rules", metavar="NAME", help="A ruleset; by default the arena's.")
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
