from pathlib import Path

import click

import corewars
from corewars._workbench.compare import DEFAULT_MAX_ROUNDS

from . import options
from .options import Format, load_warriors
from .output import progress_bar
from .workbench_options import opponents_argument, show


@click.command()
@click.argument("old", type=options.PATH)
@click.argument("new", type=options.PATH)
@opponents_argument
@options.rules_option
@options.set_option
@click.option(
    "--max-rounds", default=DEFAULT_MAX_ROUNDS, help="For each version, over all opponents."
)
@options.seed_option
@options.threads_option
@options.cluster_option
@options.format_option
def compare(
    old: Path,
    new: Path,
    opponents: tuple[str, ...],
    rules: str | None,
    overrides: tuple[str, ...],
    max_rounds: int,
    seed: int | None,
    threads: int | None,
    cluster: str | None,
    output: Format,
) -> None:
    """Say whether NEW beats OLD against files, folders or (by default) the house."""
    before, after = load_warriors([old, new], rules, overrides, output)
    seed = corewars.random_seed() if seed is None else seed
    with progress_bar(f"seed {seed}") as progress:
        result = corewars.compare(
            before,
            after,
            opponents or None,
            max_rounds=max_rounds,
            seed=seed,
            threads=threads,
            cluster=cluster,
            progress=progress,
        )
    show(result, output)
