import click

from corewars import Client
from corewars.replies import Queue

from .formats import Output, show_rows
from .remote import with_admin, with_output


@click.command()
@click.option(
    "--limit",
    type=click.IntRange(1, 200),
    default=20,
    metavar="N",
    help="Only the first N of each.",
)
@with_admin
@with_output(Queue)
def queue(client: Client, output: Output) -> None:
    """For the admin: show the matches and hill entries that have not ended."""
    assert output.limit is not None
    unfinished = client.queue(output.limit)
    output.record(unfinished, omit=["matches", "entries"])
    if output.is_report:
        for rows in (unfinished["matches"], unfinished["entries"]):
            if rows:
                print()
                show_rows(rows, list(rows[0]))
