"""`corewars hills`, `standings` and `enter`."""

import click

from corewars import Client
from corewars._client.results import Entry, Hill, Standing

from .formats import Output, show_rows
from .remote import ID, Exit, leave, with_client, with_output


@click.group()
def hills() -> None:
    """See an arena's hills."""


@hills.command("list")
@with_client
@with_output(Hill, rows=True)
def list_hills(client: Client, output: Output) -> None:
    """List the hills, with their sizes and limits on entering."""
    output.rows(client.hills())


@click.command()
@click.argument("hill", default="cw88lite")
@with_client
@with_output(Standing, rows=True)
def standings(client: Client, output: Output, hill: str) -> None:
    """Show a hill's residents, best first. The default hill is cw88lite."""
    columns = ("rank", "warrior_id", "name", "player", "score", "wins", "ties", "losses")
    output.rows(client.standings(hill), columns)


@click.command()
@click.argument("warrior_id", type=ID)
@click.argument("hill", required=False)
@click.option("--wait/--no-wait", default=True, help="For the verdict.")
@with_client
@with_output(Entry)
def enter(client: Client, output: Output, warrior_id: int, hill: str | None, wait: bool) -> None:
    """Enter a warrior on a hill, by default the one named after its ruleset."""
    entry = client.enter(warrior_id, hill, wait=wait)
    output.record(entry, omit=["match_ids", "standing_match_ids", "worst_results"])
    if output.is_report and (results := entry.get("worst_results")):
        print()
        show_rows(results, ("match_id", "opponent", "wins", "ties", "losses"))
    if entry["status"] == "error":
        leave(Exit.REFUSED, f"the entry failed: {entry.get('reason')}")
    if entry.get("verdict") == "rejected":
        raise SystemExit(int(Exit.REJECTED))
