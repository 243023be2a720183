from pathlib import Path

import click

import corewars

from . import options
from .options import Format, describe, load_warriors, parse_rounds
from .output import progress_bar, show_json, show_table


@click.command()
@click.argument("files", type=options.PATH, nargs=-1, required=True)
@options.rules_option
@options.set_option
@click.option("--rounds", default="100", metavar="N|all", help='"all" plays every placement.')
@options.seed_option
@options.threads_option
@options.format_option
def battle(
    files: tuple[Path, ...],
    rules: str | None,
    overrides: tuple[str, ...],
    rounds: str,
    seed: int | None,
    threads: int | None,
    output: Format,
) -> None:
    """Play a match, or with three or more warriors a melee."""
    count = parse_rounds(rounds)
    warriors = load_warriors(files, rules, overrides, output)
    seed = corewars.random_seed() if seed is None else seed
    with progress_bar(f"seed {seed}") as progress:
        match = corewars.battle(
            *warriors, rounds=count, seed=seed, threads=threads, progress=progress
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
