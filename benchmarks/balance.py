"""Plays every example bot and every attempt at an exploit against the others.

    python benchmarks/balance.py
    python benchmarks/balance.py --no-kill-limit farmer sniper

Each cell has the row's wins and the draws, in percent.
"""

import argparse
from itertools import combinations_with_replacement
from pathlib import Path

import corewars

HERE = Path(__file__).parent
BOTS = {
    path.stem: path
    for folder in (HERE.parent / "examples/bots", HERE / "bots")
    for path in sorted(folder.glob("*.py"))
}


def cross_table(names: list[str], games: int, seed: int, rules: corewars.DuelRules) -> str:
    wins, draws = {}, {}
    for first, second in combinations_with_replacement(names, 2):
        series = corewars.duel(BOTS[first], BOTS[second], games=games, seed=seed, rules=rules)
        wins[second, first], wins[first, second] = reversed(series.wins)
        draws[second, first] = draws[first, second] = series.draws
    lines = [["", *names, "Score"], ["---"] * (len(names) + 2)]
    for row in names:
        cells = [f"{wins[row, n] / games:.0%} ({draws[row, n] / games:.0%})" for n in names]
        score = sum(wins[row, n] + draws[row, n] / 2 for n in names) / games / len(names)
        lines.append([row, *cells, f"{score:.0%}"])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("bots", nargs="*", default=list(BOTS), help=", ".join(BOTS))
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--no-kill-limit", action="store_true")
    options = parser.parse_args()
    if unknown := set(options.bots) - set(BOTS):
        parser.error(f"no such bot: {', '.join(sorted(unknown))}")
    rules = corewars.DuelRules(max_kills=None) if options.no_kill_limit else corewars.DuelRules()
    print(cross_table(options.bots, options.games, options.seed, rules))
