from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from .options import Format, FormatOption, RulesOption, SetOption, describe, load_warriors
from .output import printable, show_json


def assemble(
    file: Annotated[Path, typer.Argument(help="A Redcode file.")],
    rules: RulesOption = None,
    overrides: SetOption = None,
    output: FormatOption = Format.TABLE,
) -> None:
    """Check a warrior and print its listing, which is itself valid Redcode."""
    (warrior,) = load_warriors([file], rules, overrides, output)
    if output is Format.JSON:
        show_json(
            {
                "name": warrior.name,
                "author": warrior.author,
                "strategy": warrior.strategy,
                "rules": warrior.rules.to_dict(),
                "start": warrior.start,
                "pin": warrior.pin,
                "instructions": [str(instruction) for instruction in warrior.instructions],
                "lines": warrior.lines,
                "hash": warrior.hash,
                "warnings": [asdict(warning) for warning in warrior.warnings],
            }
        )
        return
    header = [f";redcode-{describe(warrior.rules)}", f";name {warrior.name}"]
    for line in (*header, f";author {warrior.author}"):
        # A backslash at the end of a line would swallow the next one.
        print(printable(line).rstrip("\\"))
    print(warrior.listing.rstrip())
