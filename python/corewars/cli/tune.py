import re
from pathlib import Path

import click

import corewars
from corewars import SettingsError
from corewars._workbench.constants import Values
from corewars._workbench.tune import DEFAULT_BUDGET

from . import options
from .options import Format, load_warriors
from .output import fail, progress_bar
from .workbench_options import opponents_argument, show


@click.command()
@click.argument("file", type=options.PATH)
@opponents_argument
@click.option(
    "--vary",
    multiple=True,
    metavar="NAME=VALUES",
    help="An EQU and what to try: LOW..HIGH, LOW..HIGH:STEP or A,B,C. May be repeated.",
)
@click.option("--budget", default=DEFAULT_BUDGET, help="The most rounds to play, in all.")
@click.option("--save", type=options.PATH, help="Write the winner's source to this file.")
@options.rules_option
@options.set_option
@options.seed_option
@options.threads_option
@options.cluster_option
@options.format_option
def tune(
    file: Path,
    opponents: tuple[str, ...],
    vary: tuple[str, ...],
    budget: int,
    save: Path | None,
    rules: str | None,
    overrides: tuple[str, ...],
    seed: int | None,
    threads: int | None,
    cluster: str | None,
    output: Format,
) -> None:
    """Find better EQU constants against files, folders or (by default) the house."""
    ranges = dict(map(_range, vary))
    if len(ranges) < len(vary):
        raise SettingsError("--vary names a constant twice")
    (warrior,) = load_warriors([file], rules, overrides, output)
    seed = corewars.random_seed() if seed is None else seed
    with progress_bar(f"seed {seed}") as progress:
        result = corewars.tune(
            warrior,
            ranges,
            opponents or None,
            budget=budget,
            seed=seed,
            threads=threads,
            cluster=cluster,
            progress=progress,
        )
    show(result, output)
    if save is not None:
        try:
            save.write_text(result.source, "utf-8")
        except OSError as error:
            fail(f"cannot write {save}: {error.strerror}")


def _range(text: str) -> tuple[str, Values]:
    name, _, values = (part.strip() for part in text.partition("="))
    try:
        if span := re.fullmatch(r"(.+)\.\.([^:]+)(?::([1-9]\d*))?", values):
            return name, range(int(span[1]), int(span[2]) + 1, int(span[3] or 1))
        return name, [int(value) for value in values.split(",")]
    except ValueError:
        raise SettingsError(
            f"--vary takes NAME=LOW..HIGH, NAME=LOW..HIGH:STEP or NAME=A,B,C, not {text!r:.40}"
        ) from None
