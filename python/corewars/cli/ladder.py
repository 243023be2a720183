"""`corewars ladder` and `rating`."""

from typing import get_args

import click

from corewars import Client
from corewars._client.competing import usual_board
from corewars.replies import Board, RatedGame, Rating

from .formats import Output
from .remote import Exit, leave, with_client, with_output

_NAMED = {"warriors": ("warrior_id", "name", "player"), "bots": ("bot_id", "name", "player")}
_board_option = click.option(
    "--board", type=click.Choice(get_args(Board)), help="Default: warriors, or for duel, bots."
)


@click.command()
@click.argument("ruleset", default="cw88lite")
@_board_option
@with_client
@with_output(Rating, rows=True)
def ladder(client: Client, output: Output, ruleset: str, board: Board | None) -> None:
    """Show a ruleset's ratings, best first. The default ruleset is cw88lite."""
    board = board or usual_board(ruleset)
    who = _NAMED.get(board, ("name",))
    columns = ("rank", *who, "rating", "sigma", "games", "provisional")
    output.rows(client.ladder(ruleset, board, limit=output.limit), columns)


@click.command()
@click.argument("ruleset")
@click.argument("subject")
@_board_option
@click.option("--versus", metavar="SUBJECT", help="Only the games against this opponent.")
@with_client
@with_output(RatedGame, rows=True)
def rating(
    client: Client,
    output: Output,
    ruleset: str,
    subject: str,
    board: Board | None,
    versus: str | None,
) -> None:
    """Show a rating game by game, newest first. SUBJECT is a warrior's id, or with --board a
    player's or a model's name."""
    board = board or usual_board(ruleset)
    if board == "warriors" and not subject.isdigit():
        hint = "for a name, add --board players or --board models"
        leave(Exit.REFUSED, f"{subject!r:.70} is not a warrior's id: {hint}")
    rated = client.rating(ruleset, board, subject, versus=versus, limit=output.limit)
    if output.is_report:
        output.record(rated, omit=["history", "head_to_head"])
        if record := rated.get("head_to_head"):
            print()
            output.record({**record, "opponent": record["opponent"]["name"]})
        print()
    output.rows(rated["history"])
