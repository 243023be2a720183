from pathlib import Path
from typing import Any

import click

import corewars

from . import options
from .options import Format, parse_rounds
from .workbench_options import load_field, match_rounds_option, round_option, show


@click.command()
@click.argument("file", type=options.PATH)
@click.argument("opponent", type=options.PATH, required=False)
@options.rules_option
@options.set_option
@options.seed_option
@match_rounds_option
@round_option
@click.option("--at", default="damage", metavar="CYCLE|start|damage|end")
@click.option("--steps", default=24, help="How many to show.")
@click.option("--own", "own_only", is_flag=True, help="Leave out the opponent's steps.")
@options.format_option
def trace(
    file: Path,
    opponent: Path | None,
    rules: str | None,
    overrides: tuple[str, ...],
    rounds: str | None,
    at: Any,
    output: Format,
    **choices: Any,
) -> None:
    """Show the steps around a cycle or an event. OPPONENT is a file or a house warrior's name."""
    field = load_field([file, opponent] if opponent else [file], rules, overrides, output)
    count = None if rounds is None else parse_rounds(rounds)
    moment = int(at) if at.isdecimal() and len(at) < 20 else at
    show(corewars.trace(*field, rounds=count, at=moment, **choices), output)
