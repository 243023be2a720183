from pathlib import Path

import click

import corewars

from . import options
from .options import Format, describe, load_warriors, parse_rounds
from .output import fail, progress_bar, show_json, show_table


@click.command()
@click.argument("files", type=options.PATH, nargs=-1, required=True)
@options.rules_option
@options.set_option
@click.option("--rounds", default="100", metavar="N|all", help='"all" plays every placement.')
@options.seed_option
@options.threads_option
@options.cluster_option
@options.format_option
@click.option("--plot", type=options.PATH, metavar="FILE", help="Draw a round, as in round.png.")
@click.option("--plot-round", default=0, metavar="N", help="Which round to draw, from 0.")
def battle(
    files: tuple[Path, ...],
    rules: str | None,
    overrides: tuple[str, ...],
    rounds: str,
    seed: int | None,
    threads: int | None,
    cluster: str | None,
    output: Format,
    plot: Path | None,
    plot_round: int,
) -> None:
    """Play a match, or with three or more warriors a melee."""
    count = parse_rounds(rounds)
    warriors = load_warriors(files, rules, overrides, output)
    seed = corewars.random_seed() if seed is None else seed
    if plot:
        picture = corewars.plot(*warriors, rounds=count, seed=seed, index=plot_round)
        try:
            picture.save(plot)
        except (OSError, ValueError) as error:
            fail(f"cannot write {plot}: {error}; it takes a name such as round.png")
    with progress_bar(f"seed {seed}") as progress:
        match = corewars.battle(
            *warriors, rounds=count, seed=seed, threads=threads, cluster=cluster, progress=progress
        )
    if output == "json":
        show_json(
            {
                "warriors": [
                    {"file": str(file), "name": warrior.name, "author": warrior.author}
                    for file, warrior in zip(files, warriors, strict=True)
                ],
                "rules": match.rules.to_dict(),
                "rounds": len(match.rounds),
                "seed": seed,
                "exact": match.exact,
                "wins": match.wins,
                "ties": match.ties,
                "losses": match.losses,
                "scores": match.scores,
            }
        )
    else:
        _show_match(match, seed)


def _show_match(match: corewars.Match, seed: int) -> None:
    played = len(match.rounds)
    results = zip(match.warriors, match.wins, match.losses, match.scores, strict=True)
    show_table(
        ("Warrior", "Author", "Wins", "Losses", "Ties", "Score"),
        (
            (warrior.name, warrior.author, wins, losses, played - wins - losses, score)
            for warrior, wins, losses, score in results
        ),
    )
    rounds = f"{played} round{'s' * (played > 1)}"
    if match.seed is None:
        rounds += " (every placement: exact)" if match.exact else " (every placement)"
    print(f"\n{rounds}, rules {describe(match.rules)}, seed {seed}")
