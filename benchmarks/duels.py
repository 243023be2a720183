"""Time local lockstep duels, through `corewars.duel`.

python benchmarks/duels.py
"""

import argparse
import time
from itertools import pairwise
from statistics import median, quantiles

import corewars


def measure(first: str, second: str, games: int) -> None:
    ends: list[float] = []
    began = time.perf_counter()
    series = corewars.duel(
        first, second, games=games, seed=1, progress=lambda *_: ends.append(time.perf_counter())
    )
    # The first game includes the start-up.
    times = [1000 * (end - start) for start, end in pairwise(ends)]
    ticks = median(len(game["moves"]) for game in series.games)
    print(
        f"{first} against {second}: median {median(times):.1f} ms a game of {ticks:.0f} exchanges,"
        f" 95% within {quantiles(times, n=20)[-1]:.1f} ms;"
        f" start-up and first game {1000 * (ends[0] - began):.0f} ms"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100)
    games = parser.parse_args().games
    for pair in [("idle", "idle"), ("sniper", "idle"), ("hybrid", "turtle")]:
        measure(*pair, games)
