"""Time `corewars.battle` against exhaust-ma on the same rounds, and check that they agree.

python benchmarks/against_exhaust.py FOLDER --rules 94nop
"""

import argparse
import random
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from exhaust import Exhaust

import corewars


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a folder of .red files")
    parser.add_argument("--rules", default="94nop", choices=corewars.PRESETS)
    parser.add_argument("--warriors", type=int, default=2, help="in each match")
    parser.add_argument("--matches", type=int, default=250, help="between random warriors")
    parser.add_argument("--rounds", type=int, default=10, help="in each match")
    parser.add_argument("--half", type=int, choices=(0, 1), help="use every other file")
    parser.add_argument("--repeat", type=int, default=3, help="each match counts its best time")
    parser.add_argument("--seed", type=int, default=1)
    return parser.parse_args()


def load(folder: Path, rules: corewars.Rules, half: int | None) -> list[corewars.Warrior]:
    paths = sorted(folder.glob("*.red"))
    warriors = []
    for path in paths if half is None else paths[half::2]:
        try:
            warriors.append(corewars.load(path, rules))
        except corewars.AssemblyError:
            continue
    # exhaust-ma is given the listing as it stands, which for these depends on the match.
    return [warrior for warrior in warriors if not warrior.reads_match]


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def main() -> None:
    args = arguments()
    rules = corewars.PRESETS[args.rules]
    warriors = load(args.folder, rules, args.half)
    if len(warriors) < args.warriors:
        raise SystemExit(f"{args.folder} has only {len(warriors)} warriors for {rules.name}")
    chance, exhaust = random.Random(args.seed), Exhaust(rules, args.warriors)

    ours = theirs = watched = 0.0
    different = 0
    for _ in range(args.matches):
        field, seed = chance.sample(warriors, args.warriors), chance.getrandbits(53)
        battle = partial(corewars.battle, *field, rounds=args.rounds, seed=seed, threads=1)
        match = battle()
        # Taking turns within each match exposes both to the same noise.
        times = []
        for _ in range(args.repeat):
            elapsed, survivors = exhaust.play(match)
            times.append((elapsed, seconds(battle), seconds(partial(battle, forensics=True))))
        best = [min(column) for column in zip(*times, strict=True)]
        theirs, ours, watched = theirs + best[0], ours + best[1], watched + best[2]
        different += sum(r.survivors != s for r, s in zip(match.rounds, survivors, strict=True))

    rounds = args.matches * args.rounds
    print(f"{rules.name}: {len(warriors)} warriors, {args.warriors} a match, {rounds} rounds")
    print(f"  exhaust-ma      {theirs:7.3f} s")
    print(f"  corewars        {ours:7.3f} s  {theirs / ours:.2f}x exhaust-ma's speed")
    print(f"  with forensics  {watched:7.3f} s  {watched / ours:.2f}x the time without")
    print(f"  outcomes agree in {rounds - different} of {rounds}")
    if different:
        raise SystemExit(1)


if __name__ == "__main__":
    main()
