from dataclasses import asdict
from pathlib import Path

import click

from .options import PATH, Format, describe, format_option, load_warriors, rules_option, set_option
from .output import printable, show_json


@click.command()
@click.argument("file", type=PATH)
@rules_option
@set_option
@format_option
def assemble(file: Path, rules: str | None, overrides: tuple[str, ...], output: Format) -> None:
    """Check a warrior and print its listing, which is itself valid Redcode."""
    (warrior,) = load_warriors([file], rules, overrides, output)
    if output == "json":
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
