from pathlib import Path
from typing import Annotated

import typer

import corewars

from .options import (
    Format,
    FormatOption,
    RulesOption,
    SeedOption,
    SetOption,
    ThreadsOption,
    describe,
    load_warriors,
    parse_rounds,
)
from .output import progress_bar, show_json, show_table


def battle(
    files: Annotated[list[Path], typer.Argument(help="2 to 36 Redcode files.")],
    rules: RulesOption = None,
    overrides: SetOption = None,
    rounds: Annotated[
        str, typer.Option(metavar="N|all", help='How many, or "all" for every placement.')
    ] = "100",
    seed: SeedOption = None,
    threads: ThreadsOption = None,
    output: FormatOption = Format.TABLE,
) -> None:
    """Play a match, or with three or more warriors a melee."""
    count = parse_rounds(rounds)
    warriors = load_warriors(files, rules, overrides, output)
    seed = corewars.random_seed() if seed is None else seed
    with progress_bar(f"seed {seed}") as progress:
        match = corewars.battle(
            *warriors, rounds=count, seed=seed, threads=threads, progress=progress
        )
    if output is Format.JSON:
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
