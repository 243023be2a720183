"""Time each feature through each interface that offers it, at its usual size and ten times that.

python benchmarks/features.py FOLDER [FEATURE...] [--seed N]
"""

import argparse
import gc
import os
import shutil
import time
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from tempfile import TemporaryFile

from common import seconds
from timed import contests, playing, records, replays, workbench
from timed.stage import FEATURES, Feature, Stage, Way

# Importing them registers their features.
__all__ = ["contests", "playing", "records", "replays", "workbench"]

INTERFACES = ("library", "CLI", "REST", "MCP", "browser")
LEAST_PASSES, MOST_PASSES = 2, 15
SECONDS_A_ROW = 1.2

Times = dict[str, float]


def best(ways: Mapping[str, Way], most_passes: int) -> Times:
    """The best time of each, taken in turn so that all meet the same noise."""
    # Or the library would be charged for searching all that this script has loaded.
    gc.freeze()
    passes: list[Times] = []
    until = time.perf_counter() + SECONDS_A_ROW
    while len(passes) < LEAST_PASSES or (len(passes) < most_passes and time.perf_counter() < until):
        passes.append({name: way() for name, way in ways.items()})
    return {name: min(times[name] for times in passes) for name in ways}


def disk_sync() -> float:
    """Each of the server's writes waits for one, and it varies tenfold with the machine's load."""
    with TemporaryFile(dir=".", buffering=0) as file:

        def sync() -> None:
            file.write(bytes(4096))
            os.fsync(file.fileno())

        return median(seconds(sync) for _ in range(50))


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 10 else f"{value:.1f}" if value >= 1 else f"{value:.2f}"


def cell(interface: str, times: Times, usual: Times) -> str:
    if interface not in times:
        return ""
    text = figure(times[interface] * 1e3)
    if interface != "library" and "library" in times:
        over = (times[interface] - times["library"]) * 1e3
        text += f" ({'+' if over >= 0 else '-'}{figure(abs(over))})"
    return f"{text} x{times[interface] / usual[interface]:.1f}" if interface in usual else text


def measure(stage: Stage, name: str, feature: Feature) -> None:
    usual: Times = {}
    for size in feature.sizes:
        times = best(feature.ways(stage, size), feature.most_passes or MOST_PASSES)
        cells = [cell(interface, times, usual) for interface in INTERFACES]
        row("" if usual else name, f"{size:,} {feature.unit}", *cells)
        usual = times


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="of warriors, at any depth")
    parser.add_argument("features", nargs="*", help=f"by default all: {', '.join(FEATURES)}")
    parser.add_argument("--seed", type=int, default=1, help="draws the warriors")
    parser.add_argument("--chromium", default=shutil.which("chromium"))
    args = parser.parse_intermixed_args()
    if unknown := set(args.features) - set(FEATURES):
        parser.error(f"no such feature: {', '.join(sorted(unknown))}")
    print("Milliseconds (over the library's), and x the time at the usual size.")
    print(f"A disk sync takes {figure(disk_sync() * 1e3)}.\n")
    row("Feature", "Size", *INTERFACES)
    print("|---" * (2 + len(INTERFACES)) + "|")
    with ExitStack() as stack:
        stage = Stage(stack, args.folder, args.seed, args.chromium)
        for name in args.features or FEATURES:
            measure(stage, name, FEATURES[name])


if __name__ == "__main__":
    main()
