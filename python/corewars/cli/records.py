"""`corewars audit` and `export`."""

from typing import Any, get_args

import click

from corewars import Client
from corewars.replies import AuditedCall, CallOutcome, ExportedMatch

from .formats import Output
from .options import complete_preset
from .remote import with_admin, with_client, with_output


@click.command()
@click.option("--player", metavar="NAME", help="Only this player's calls.")
@click.option("--operation", metavar="NAME", help="Only calls of this, such as enter_hill.")
@click.option("--outcome", type=click.Choice(get_args(CallOutcome)))
@with_admin
@with_output(AuditedCall, rows=True, default_limit=100)
def audit(client: Client, output: Output, **filters: Any) -> None:
    """For the admin: list the calls made to an arena, newest first."""
    output.rows(client.audit_log(output.limit, **filters))


@click.command()
@click.option("--hill", metavar="NAME", help="Only the matches of this hill's entries.")
@click.option(
    "--rules",
    "ruleset",
    metavar="NAME",
    shell_complete=complete_preset,
    help="Only the matches under this ruleset.",
)
@click.option("--after-id", type=click.IntRange(min=0), metavar="ID", help="Only later matches.")
@click.option("--detail", is_flag=True, help="Add each round's winner and length.")
@click.option("--sources", is_flag=True, help="Add the sources that you may read.")
@with_client
@with_output(ExportedMatch, rows=True, default_format="jsonl")
def export(client: Client, output: Output, **choices: Any) -> None:
    """Print an arena's matches, oldest first, as JSON Lines."""
    columns = ("id", "status", "kind", "ruleset", "warriors", "wins", "ties")
    output.rows(client.export_matches(**choices), columns)
