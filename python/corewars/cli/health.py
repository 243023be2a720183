import click

from corewars import Client
from corewars.replies import Health

from .formats import Output
from .remote import with_client, with_output


@click.command()
@with_client
@with_output(Health)
def health(client: Client, output: Output) -> None:
    """Say whether an arena is well, and its version. If not, give the cause and fail."""
    output.record(client.health())
