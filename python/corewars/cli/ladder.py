from typing import get_args

import click

from corewars import Client
from corewars._client.results import Board, Rating

from .formats import Output
from .remote import with_client, with_output


@click.command()
@click.argument("ruleset", default="cw88lite")
@click.option("--board", type=click.Choice(get_args(Board)), default="warriors")
@with_client
@with_output(Rating, rows=True)
def ladder(client: Client, output: Output, ruleset: str, board: Board) -> None:
    """Show a ruleset's ratings, best first. The default ruleset is cw88lite."""
    who = ("warrior_id", "name", "player") if board == "warriors" else ("name",)
    columns = ("rank", *who, "rating", "sigma", "games", "provisional")
    output.rows(client.ladder(ruleset, board, limit=output.limit), columns)
