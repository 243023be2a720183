from pathlib import Path

import click

import corewars

from . import options
from .options import Format, load_warriors
from .workbench_options import show


@click.command()
@click.argument("file", type=options.PATH)
@options.rules_option
@options.set_option
@options.format_option
def check(file: Path, rules: str | None, overrides: tuple[str, ...], output: Format) -> None:
    """Find a warrior's flaws: errors, self-bombing, dead code, broken copies and scans."""
    (warrior,) = load_warriors([file], rules, overrides, output, warn=False)
    show(corewars.check(warrior), output)
