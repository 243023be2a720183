"""What the workbench's commands share."""

from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from .options import Format
from .output import printable, show_json

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

opponents_argument = click.argument("opponents", nargs=-1)


def show(result: "DataclassInstance", output: Format) -> None:
    """A workbench result holds only plain values, and its `str` is its report."""
    if output == "json":
        show_json(asdict(result))
    else:
        print(*map(printable, str(result).split("\n")), sep="\n")
