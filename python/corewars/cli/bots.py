"""`corewars bots`: those that an arena hosts."""

import sys
from itertools import takewhile

import click

from corewars import Client, RefusedError
from corewars._duel.script import read_script
from corewars.replies import BotBrief, BotLog, StoredBot, UploadedBot

from .formats import Output
from .output import printable, show_bot_line
from .remote import ID, Exit, with_client, with_output


@click.group()
def bots() -> None:
    """Upload bots, for an arena to play while you are away."""


@bots.command()
@click.argument("file")
@with_client
@with_output(UploadedBot)
def upload(client: Client, output: Output, file: str) -> None:
    """Host a bot's Python file, if it gets through a short game."""
    source = read_script(file).source
    if sys.stderr.isatty():
        show_bot_line("playing a short game; an arena's first upload also builds the sandbox")
    try:
        output.record(client.upload_bot(source))
    except RefusedError as error:
        if error.code != "bot_failed":
            raise
        failure = f"error: {error}".splitlines()
        # Its prints as far as the failure, which the later ticks mostly repeat.
        printed = error.details["output"].splitlines()
        for line in (*takewhile(lambda line: not line or line not in failure, printed), *failure):
            show_bot_line(line)
        raise SystemExit(int(Exit.REFUSED)) from None


@bots.command("list")
@with_client
@with_output(BotBrief, rows=True)
def list_(client: Client, output: Output) -> None:
    """List your bots, newest first."""
    output.rows(client.bots(output.limit), ("id", "name", "version", "status", "games", "rating"))


@bots.command()
@click.argument("bot_id", type=ID)
@with_client
@with_output(StoredBot)
def show(client: Client, output: Output, bot_id: int) -> None:
    """Show a bot, with its source if it is yours."""
    bot = client.bot(bot_id)
    output.record(bot, omit=["source"])
    if output.is_report and "source" in bot:
        print()
        _show_text(bot["source"])


@bots.command()
@click.argument("bot_id", type=ID)
@with_client
@with_output(BotLog, rows=True, default_limit=5)
def logs(client: Client, output: Output, bot_id: int) -> None:
    """Show your bot's prints, tracebacks and limits, newest game first."""
    found = client.bot_logs(bot_id, output.limit)
    if not output.is_report:
        output.rows(found)
        return
    for log in found:
        game = f"duel {log['duel_id']}" if "duel_id" in log else "upload"
        print(printable(f"{game}, {log['created_at']}, faults: {log['faults']}"))
        # Indented, so that no print passes for a heading.
        _show_text(log["output"], indent="    ")
    if not found:
        print("no output")


@bots.command()
@click.argument("bot_id", type=ID)
@with_client
@with_output(BotBrief)
def retire(client: Client, output: Output, bot_id: int) -> None:
    """Stop the arena playing your bot. Its duels and rating stay."""
    output.record(client.retire_bot(bot_id))


def _show_text(text: str, indent: str = "") -> None:
    for line in text.expandtabs().splitlines():
        print(indent + printable(line))
