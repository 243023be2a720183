"""`corewars bot`: a bot on this machine, playing duels on an arena."""

import sys
from typing import Any, TypedDict

import click

import corewars
from corewars import Client

from .formats import Output
from .output import fail_bot, show_bot_line
from .remote import COUNT, with_client, with_output


class GamePlayed(TypedDict):
    duel_id: int
    result: str
    reason: str
    tick: int
    kills: int
    enemy_kills: int
    rated: bool
    seed: int


@click.command()
@click.argument("file")
@click.option(
    "--opponent",
    metavar="NAME",
    help="A house bot, or self for another bot of yours. Unrated. By default, whoever waits.",
)
@click.option(
    "--games", type=COUNT, default=2, metavar="N", help="In all; rated ones are in pairs."
)
@click.option("--seed", type=int, metavar="N", help="With --opponent: as in `corewars duel`.")
@click.option(
    "--clock",
    type=click.Choice(["lockstep", "timed", "slow"]),
    default="lockstep",
    help="Bots meet only on the same clock. Agents play on slow.",
)
@click.option("--deadline-ms", type=COUNT, metavar="N", help="With --opponent: time for a reply.")
@click.option(
    "--house-after",
    type=click.FloatRange(min=0),
    metavar="SECONDS",
    help="How long to wait for a player before a house bot steps in.",
)
@with_output(GamePlayed, rows=True)
@with_client
def bot(client: Client, output: Output, file: str, games: int, **asked: Any) -> None:
    """Play duels on an arena with a bot: a Python file, or a house bot such as sniper."""
    import asyncio

    from corewars._client.duel_socket import play
    from corewars._duel.script import read_script

    terms = {name: value for name, value in asked.items() if value is not None}
    if "opponent" in terms:
        terms["games"], pairings = games, 1
    elif games % 2:
        raise click.UsageError("rated games come in pairs: give an even --games, or an --opponent")
    else:
        pairings = games // 2
    played: list[dict[str, Any]] = []

    def ended(end: dict[str, Any]) -> None:
        played.append({name: end[name] for name in output.known})
        if sys.stderr.isatty():
            show_bot_line(f"game {len(played)} of {games}: {end['result']}")

    try:
        asyncio.run(
            play(client._connection, read_script(file), terms, pairings, show_bot_line, ended)
        )
    except corewars.BotError as error:
        fail_bot(error)
    finally:
        # Games that were finished count on the server, however this run ends.
        if played:
            output.rows(played)
