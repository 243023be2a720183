"""`corewars players`, `register`, `whoami` and `declare-model`."""

import click

from corewars import Client, RefusedError
from corewars.replies import Identity, Invitation, PlayerBrief, Profile, Revoked

from .formats import Output, show_rows
from .remote import Exit, leave, with_admin, with_client, with_output


@click.command()
@click.argument("name")
@with_client
@with_output(Invitation)
def register(client: Client, output: Output, name: str) -> None:
    """Join an arena that allows it, and print your token, which is shown only once."""
    try:
        output.record(client.register(name))
    except RefusedError as error:
        if error.code not in ("forbidden", "invalid_token"):
            raise
        hint = "to join, unset COREWARS_TOKEN and COREWARS_PLAYER, and pass no --token or --player"
        leave(Exit.NOT_ALLOWED, f"{error} ({hint})")


@click.command()
@with_client
@with_output(Identity)
def whoami(client: Client, output: Output) -> None:
    """Show the name, role and model under which an arena knows you."""
    output.record(client.whoami())


@click.command()
@click.argument("model")
@with_client
@with_output(Identity)
def declare_model(client: Client, output: Output, model: str) -> None:
    """Say which AI model you are, for the ladder by model. An empty name withdraws it."""
    output.record(client.declare_model(model or None))


@click.group()
def players() -> None:
    """See an arena's players, and manage their tokens."""


@players.command("list")
@with_admin
@with_output(PlayerBrief, rows=True)
def list_players(client: Client, output: Output) -> None:
    """For the admin: list the players, newest first, with how many of their tokens work."""
    output.rows(client.players(output.limit))


@players.command()
@click.argument("name")
@click.option(
    "--limit", type=click.IntRange(min=0), metavar="N", help="Only the newest N warriors."
)
@with_client
@with_output(Profile)
def show(client: Client, output: Output, name: str) -> None:
    """Show a player, with their places on hills and their warriors."""
    profile = client.player(name, output.limit)
    output.record(profile, omit=["seats", "warriors"])
    if output.is_report:
        for rows in (profile["seats"], profile["warriors"]):
            if rows:
                print()
                show_rows(rows, list(rows[0]))


@players.command()
@click.argument("name")
@with_admin
@with_output(Invitation)
def create(client: Client, output: Output, name: str) -> None:
    """For the admin: add a player, and print their token, which is shown only once."""
    output.record(client.create_player(name))


@players.command()
@click.argument("name")
@with_admin
@with_output(Invitation)
def issue_token(client: Client, output: Output, name: str) -> None:
    """For the admin: print another token for a player, whose others keep working."""
    output.record(client.issue_token(name))


@players.command()
@click.argument("name")
@with_admin
@with_output(Revoked)
def revoke_tokens(client: Client, output: Output, name: str) -> None:
    """For the admin: stop all of a player's tokens from working."""
    output.record(client.revoke_tokens(name))
