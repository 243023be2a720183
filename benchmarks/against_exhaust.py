"""Time `corewars.battle` against exhaust-ma on the same rounds, and check that they agree.

python benchmarks/against_exhaust.py FOLDER --rules 94nop
"""

import argparse
import random
from functools import partial
from itertools import compress
from pathlib import Path

from common import load, seconds
from exhaust import Exhaust

import corewars


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a folder of .red files")
    parser.add_argument("--rules", default="94nop", choices=corewars.PRESETS)
    parser.add_argument("--warriors", type=int, default=2, help="in each match")
    parser.add_argument("--matches", type=int, default=250, help="between random warriors")
    parser.add_argument("--rounds", default="10", help='in each match, or "all"')
    parser.add_argument("--half", type=int, choices=(0, 1), help="use every other file")
    parser.add_argument("--repeat", type=int, default=3, help="passes over the matches")
    parser.add_argument("--seed", type=int, default=1)
    return parser.parse_args()


def main() -> None:
    args = arguments()
    rules = corewars.PRESETS[args.rules]
    warriors = load(args.folder, rules, args.half)
    if len(warriors) < args.warriors:
        raise SystemExit(f"{args.folder} has only {len(warriors)} warriors for {rules.name}")
    chance, exhaust = random.Random(args.seed), Exhaust(rules, args.warriors)

    battles = [
        partial(
            corewars.battle,
            *chance.sample(warriors, args.warriors),
            rounds="all" if args.rounds == "all" else int(args.rounds),
            seed=chance.getrandbits(53),
            threads=1,
        )
        for _ in range(args.matches)
    ]
    matches = [battle() for battle in battles]
    # Whole passes, so that no branch predictor can learn a short match by heart; in turn, so that
    # all three meet the same noise. Each match counts its best time.
    passes: list[list[list[float]]] = [[], [], []]
    for _ in range(args.repeat):
        replays = [exhaust.play(match) for match in matches]
        passes[0].append([elapsed for elapsed, _ in replays])
        passes[1].append([seconds(battle) for battle in battles])
        passes[2].append([seconds(partial(battle, forensics=True)) for battle in battles])
    agreeing = [
        sum(played.survivors == alive for played, alive in zip(match.rounds, found, strict=True))
        for match, (_, found) in zip(matches, replays, strict=True)
    ]
    # A match with another outcome was other work, and is left out of the times.
    same = [n == len(match.rounds) for n, match in zip(agreeing, matches, strict=True)]
    theirs, ours, watched = (
        sum(compress(map(min, zip(*times, strict=True)), same)) for times in passes
    )

    rounds = sum(len(match.rounds) for match in matches)
    print(f"{rules.name}: {len(warriors)} warriors, {args.warriors} a match, {rounds} rounds")
    print(f"  outcomes agree in {sum(agreeing)} of {rounds}")
    if any(same):
        print(f"  exhaust-ma      {theirs:7.3f} s")
        print(f"  corewars        {ours:7.3f} s  {theirs / ours:.2f}x exhaust-ma's speed")
        print(f"  with forensics  {watched:7.3f} s  {watched / ours:.2f}x the time without")
    if not all(same):
        overflows = "; exhaust-ma's 16-bit sums overflow in a core this large"
        raise SystemExit(f"outcomes differ{overflows if rules.core_size > 2**15 else ''}")


if __name__ == "__main__":
    main()
