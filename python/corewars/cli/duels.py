"""`corewars duels`."""

import json
from typing import Any, get_args

import click

from corewars import Client
from corewars.replies import DuelBrief, Status, StoredDuel

from .formats import Output, show_rows
from .remote import ID, with_client, with_output


@click.group()
def duels() -> None:
    """Read the duels that bots have played on an arena."""


@duels.command("list")
@click.option("--of", "owner", metavar="PLAYER", help="Only this player's.")
@click.option("--bot", "bot_id", type=ID, help="Only this bot's.")
@click.option("--status", type=click.Choice(get_args(Status)))
@with_client
@with_output(DuelBrief, rows=True, default_limit=20)
def list_(client: Client, output: Output, **only: Any) -> None:
    """List duels, newest first."""
    found = client.duels(output.limit, **only)
    if not output.is_report:
        output.rows(found)
        return
    columns = ("id", "status", "bots", "winner", "end_reason", "ticks", "rated")
    output.rows([{**duel, **_named(duel)} for duel in found], columns)


@duels.command()
@click.argument("duel_id", type=ID)
@with_client
@with_output(StoredDuel)
def show(client: Client, output: Output, duel_id: int) -> None:
    """Show a duel's bots and result."""
    duel = client.duel(duel_id)
    if not output.is_report:
        output.record(duel)
        return
    output.record({**duel, **_named(duel)}, omit=["bots", "sides", "rules", "engine_version"])
    print()
    show_rows(duel["sides"], ("bot_id", "name", "player", "kills", "passes"))


@duels.command()
@click.argument("duel_ids", type=ID, nargs=-1, required=True)
@with_client
def export(client: Client, duel_ids: tuple[int, ...]) -> None:
    """Print finished duels' observations, actions and outcomes, as JSON Lines."""
    for duel_id in duel_ids:
        for line in client.export_duel(duel_id):
            print(json.dumps(line, separators=(",", ":")))


def _named(duel: DuelBrief) -> dict[str, str]:
    names = [f"{side['name']} ({side['player']})" for side in duel["sides"]]
    winner = {"winner": names[duel["winner"]]} if "winner" in duel else {}
    return {"bots": " v ".join(names), **winner}
