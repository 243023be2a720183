from pathlib import Path

import click

import corewars

from . import options
from .options import Format, load_warriors, parse_rounds
from .output import progress_bar
from .workbench_options import opponents_argument, show


@click.command()
@click.argument("file", type=options.PATH)
@opponents_argument
@options.rules_option
@options.set_option
@click.option(
    "--rounds",
    metavar="N|all",
    help="For each opponent. By default 250, or every placement if there are no more than that.",
)
@options.seed_option
@options.threads_option
@options.cluster_option
@options.format_option
def benchmark(
    file: Path,
    opponents: tuple[str, ...],
    rules: str | None,
    overrides: tuple[str, ...],
    rounds: str | None,
    seed: int | None,
    threads: int | None,
    cluster: str | None,
    output: Format,
) -> None:
    """Score a warrior against files, folders or (by default) the house."""
    count = None if rounds is None else parse_rounds(rounds)
    (warrior,) = load_warriors([file], rules, overrides, output)
    seed = corewars.random_seed() if seed is None else seed
    with progress_bar(f"seed {seed}") as progress:
        result = corewars.benchmark(
            warrior,
            opponents or None,
            rounds=count,
            seed=seed,
            threads=threads,
            cluster=cluster,
            progress=progress,
        )
    show(result, output)
