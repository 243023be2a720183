"""Time what surrounds the engine: threads, calls, assembling, importing and memory.

python benchmarks/overheads.py FOLDER_OF_94NOP_WARRIORS FOLDER_OF_NANO_WARRIORS
"""

import argparse
import random
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from common import best, load

import corewars
from corewars import PRESETS, Warrior


def scaling(label: str, play: Callable[..., object]) -> None:
    one, two = best(partial(play, threads=1), partial(play, threads=2))
    print(f"two threads, {label}: {one / two:.2f}x one thread ({one:.2f} s)")


def threads(large: list[Warrior], nano: list[Warrior]) -> None:
    pair = random.Random(1).sample(large, 2)
    scaling("one long match", partial(corewars.battle, *pair, rounds=1900, seed=1))
    scaling("short 94nop matches", partial(corewars.round_robin, large[:40], rounds=4, seed=1))
    scaling("short nano matches", partial(corewars.round_robin, nano * 8, rounds=10, seed=1))


def calls(nano: list[Warrior]) -> None:
    pairs = [(a, b) for a in nano for b in nano]
    # The engine's own time is that of the same rounds, played in one call.
    engine, *separate = best(
        partial(corewars.gauntlet, nano, nano, rounds=1, seed=1, threads=1),
        lambda: [corewars.run_round(a, b, seed=1).winner for a, b in pairs],
        lambda: [corewars.battle(a, b, rounds=1, seed=1).wins for a, b in pairs],
        repeat=200,
    )
    for name, total in zip(("run_round", "battle"), separate, strict=True):
        extra, own = (total - engine) / len(pairs) * 1e6, engine / len(pairs) * 1e6
        print(f"one nano round by {name}: {extra:.1f} us over the engine's {own:.1f} us")


def assembling(large: list[Warrior]) -> None:
    for label, make in (
        ("assembling", lambda w: partial(corewars.assemble, w.source, w.rules)),
        ("building from instructions", lambda w: partial(Warrior, w.instructions, w.rules)),
    ):
        times = best(*map(make, large))
        print(f"{label}: median {median(times) * 1e6:.0f} us, worst {max(times) * 1e6:.0f} us")


def python(script: str) -> str:
    return subprocess.check_output([sys.executable, "-c", script], text=True).strip()


def importing() -> None:
    bare, imported = best(partial(python, "pass"), partial(python, "import corewars"), repeat=15)
    print(f"import corewars: {(imported - bare) * 1e3:.0f} ms")


def memory() -> None:
    # Unlike ru_maxrss, this peak is not inherited from the parent.
    peak = "int(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    for label, call in (
        ("a million nano rounds", "*corewars.house('nano')[:3], rounds=10**6"),
        ("a round of 10 million cycles", "w, w, rounds=1, rules=corewars.Rules(max_cycles=10**7)"),
    ):
        script = "import corewars; w = corewars.assemble('spl 0\\njmp -1'); corewars.house('nano')"
        grown = python(f"{script}; a = {peak}; corewars.battle({call}); print({peak} - a)")
        print(f"peak memory of {label}: {int(grown) / 1024:.1f} MB more")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("large", type=Path)
    parser.add_argument("nano", type=Path)
    parser.add_argument("--half", type=int, choices=(0, 1), help="use every other file")
    args = parser.parse_args()
    large = load(args.large, PRESETS["94nop"], args.half)
    nano = load(args.nano, PRESETS["nano"], args.half)
    threads(large, nano)
    calls(nano)
    assembling(large)
    importing()
    if sys.platform == "linux":
        memory()


if __name__ == "__main__":
    main()
