"""Time local lockstep duels, through `corewars.duel`.

python benchmarks/duels.py [--sandbox]
"""

import argparse
import time
from itertools import pairwise
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import corewars

# Bots that give no orders and whose games go the distance: one quiet, one that paints the core.
LASTING = {"sitter": "jmp 0", "imp": "mov 0, 1"}


def measure(first: str | Path, second: str | Path, games: int, sandbox: bool = False) -> None:
    ends: list[float] = []
    began = time.perf_counter()
    series = corewars.duel(
        first,
        second,
        games=games,
        seed=1,
        sandbox=sandbox,
        progress=lambda *_: ends.append(time.perf_counter()),
    )
    # The first game includes the start-up.
    times = [1000 * (end - start) for start, end in pairwise(ends)]
    ticks = median(len(game["moves"]) for game in series.games)
    print(
        f"{' against '.join(series.names)}{', sandboxed' * sandbox}:"
        f" median {median(times):.1f} ms a game of {ticks:.0f} exchanges,"
        f" 95% within {quantiles(times, n=20)[-1]:.1f} ms;"
        f" start-up and first game {1000 * (ends[0] - began):.0f} ms"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--sandbox", action="store_true", help="needs the extra `hosted`")
    arguments = parser.parse_args()
    games, sandbox = arguments.games, arguments.sandbox
    for pair in [("idle", "idle"), ("sniper", "idle"), ("hybrid", "turtle")]:
        measure(*pair, games, sandbox)
    with TemporaryDirectory() as folder:
        for name, warrior in LASTING.items():
            path = Path(folder, f"{name}.py")
            path.write_text(f"import corewars\nclass {name}(corewars.Bot): warrior = {warrior!r}")
            measure(path, path, games, sandbox)
