"""`corewars hills`, `standings`, `enter` and `entry`."""

import sys
from typing import Any

import click

from corewars import Client
from corewars.replies import Entry, Hill, PastEntry, Standing

from .formats import Output, show_rows
from .imports import import_warriors
from .remote import COUNT, ID, Exit, leave, with_admin, with_client, with_output


@click.group(commands=[import_warriors])
def hills() -> None:
    """See and run an arena's hills."""


@hills.command("list")
@with_client
@with_output(Hill, rows=True)
def list_hills(client: Client, output: Output) -> None:
    """List the hills, with their sizes and limits on entering."""
    output.rows(client.hills())


@hills.command()
@click.argument("hill")
@with_client
@with_output(PastEntry, rows=True)
def history(client: Client, output: Output, hill: str) -> None:
    """List a hill's verdicts, newest first, with whom each entry evicted."""
    output.rows(client.hill_history(hill, output.limit))


@hills.command()
@click.argument("name")
@click.argument("ruleset")
@click.option("--rounds", type=COUNT, metavar="N", help="In each match.")
@click.option("--size", type=COUNT, metavar="N", help="How many residents it holds.")
@click.option("--melee", is_flag=True, help="A challenger fights all residents at once.")
@with_admin
@with_output(Hill)
def create(client: Client, output: Output, name: str, ruleset: str, **settings: Any) -> None:
    """For the admin: add an empty hill."""
    output.record(client.create_hill(name, ruleset, **settings))


@hills.command()
@click.argument("hill")
@click.option("--size", type=COUNT, metavar="N", help="How many residents it holds.")
@click.option(
    "--cooldown-seconds",
    type=click.IntRange(min=0),
    metavar="N",
    help="Between a player's entries.",
)
@click.option("--player-cap", type=COUNT, metavar="N", help="The most residents of one player.")
@with_admin
@with_output(Hill)
def configure(client: Client, output: Output, hill: str, **limits: int) -> None:
    """For the admin: change a hill's limits."""
    output.record(client.configure_hill(hill, **limits))


@hills.command()
@click.argument("hill")
@click.argument("warrior_id", type=ID)
@with_admin
@with_output(Hill)
def remove(client: Client, output: Output, hill: str, warrior_id: int) -> None:
    """For the admin: take a warrior off a hill."""
    output.record(client.remove_resident(hill, warrior_id))


@click.command()
@click.argument("hill", default="cw88lite")
@click.option("--cross-table", is_flag=True, help="Wins, ties and losses against each rank.")
@with_client
@with_output(Standing, rows=True)
def standings(client: Client, output: Output, hill: str, cross_table: bool) -> None:
    """Show a hill's residents, best first. The default hill is cw88lite."""
    rows = client.standings(hill, cross_table=cross_table or "against" in output.fields)
    if cross_table and output.is_report:
        ranks = [str(row["rank"]) for row in rows]
        crossed = [{**row, **dict(zip(ranks, _records(row), strict=True))} for row in rows]
        output.rows(crossed, ("rank", "name", *ranks))
        if not any(any(row["against"]) for row in rows):
            print("note: no duels count here, as on a melee hill", file=sys.stderr)
    else:
        columns = ("rank", "warrior_id", "name", "player", "score", "wins", "ties", "losses")
        output.rows(rows, columns)


def _records(row: Standing) -> list[str]:
    return ["/".join(map(str, record)) if record else "-" for record in row["against"]]


@click.command()
@click.argument("warrior_id", type=ID)
@click.argument("hill", required=False)
@click.option("--wait/--no-wait", default=True, help="For the verdict.")
@with_client
@with_output(Entry)
def enter(client: Client, output: Output, warrior_id: int, hill: str | None, wait: bool) -> None:
    """Enter a warrior on a hill, by default the one named after its ruleset."""
    _show(client.enter(warrior_id, hill, wait=wait), output)


@click.command()
@click.argument("entry_id", type=ID)
@click.option("--wait", is_flag=True, help="For the verdict.")
@with_client
@with_output(Entry)
def entry(client: Client, output: Output, entry_id: int, wait: bool) -> None:
    """Show how an entry to a hill stands."""
    _show(client.entry(entry_id, wait=wait), output)


def _show(entry: Entry, output: Output) -> None:
    output.record(entry, omit=["match_ids", "standing_match_ids", "worst_results"])
    if output.is_report and (results := entry.get("worst_results")):
        print()
        show_rows(results, ("match_id", "opponent", "wins", "ties", "losses"))
    if entry["status"] == "error":
        leave(Exit.REFUSED, f"the entry failed: {entry.get('reason')}")
    if entry.get("verdict") == "rejected":
        raise SystemExit(int(Exit.REJECTED))
