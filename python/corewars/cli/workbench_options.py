"""What the workbench's commands share."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import compress
from pathlib import Path
from typing import TYPE_CHECKING

import click

import corewars
from corewars import PRESETS, Warrior

from .options import Format, load_warriors
from .output import fail, printable, show_json

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

opponents_argument = click.argument("opponents", nargs=-1)
round_option = click.option("--round", "index", default=0, help="Which of the match's, from 0.")
match_rounds_option = click.option(
    "--rounds", metavar="N|all", help="The match's, if it was all, or a warrior reads ROUNDS."
)


def load_field(
    files: Sequence[Path], ruleset: str | None, overrides: Sequence[str], output: Format
) -> list[Warrior]:
    """As `load_warriors`, but an opponent may also be a house warrior's name."""
    is_file = [seat == 0 or file.exists() for seat, file in enumerate(files)]
    loaded = load_warriors([*compress(files, is_file)], ruleset, overrides, output)
    rules, warriors = loaded[0].rules, iter(loaded)
    house = {w.name: w for w in corewars.house(rules.name)} if rules.name in PRESETS else {}
    for file, known in zip(files, is_file, strict=True):
        if not known and str(file).upper() not in house:
            fail(f"cannot read {file}: there is no such file, or house warrior")
    return [
        next(warriors) if known else house[str(file).upper()]
        for file, known in zip(files, is_file, strict=True)
    ]


def show(result: "DataclassInstance", output: Format) -> None:
    """A workbench result holds only plain values, and its `str` is its report."""
    if output == "json":
        show_json(asdict(result))
    else:
        print(*map(printable, str(result).split("\n")), sep="\n")
