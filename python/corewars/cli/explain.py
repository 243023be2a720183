from pathlib import Path

import click

import corewars

from . import options
from .options import Format, load_warriors
from .output import progress_bar
from .workbench_options import opponents_argument, show


@click.command()
@click.argument("file", type=options.PATH)
@opponents_argument
@options.rules_option
@options.set_option
@click.option("--rounds", type=int, help="For each opponent. By default 100 in all, or 20 each.")
@options.seed_option
@options.threads_option
@options.format_option
def explain(
    file: Path,
    opponents: tuple[str, ...],
    rules: str | None,
    overrides: tuple[str, ...],
    rounds: int | None,
    seed: int | None,
    threads: int | None,
    output: Format,
) -> None:
    """Say why a warrior loses and ties against files, folders or (by default) the house."""
    (warrior,) = load_warriors([file], rules, overrides, output)
    seed = corewars.random_seed() if seed is None else seed
    with progress_bar(f"seed {seed}") as progress:
        result = corewars.explain(
            warrior, opponents or None, rounds=rounds, seed=seed, threads=threads, progress=progress
        )
    show(result, output)
