"""Checks what `benchmark`, `compare` and `tune` claim against exact scores.

    python benchmarks/calibration.py FOLDER     # public warriors, in FOLDER/{nano,tiny,94nop}

Each pair plays every placement once. The trials then look rounds up instead of playing them.
"""

import random
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import combinations
from math import sqrt
from pathlib import Path
from statistics import fmean, median, pvariance, stdev
from unittest.mock import patch

from common import best, load

import corewars
from corewars import PRESETS, Warrior
from corewars._arguments import Placement
from corewars._workbench import sampling, trial
from corewars._workbench.constants import with_constants
from corewars._workbench.seeds import opponent_seed
from corewars._workbench.statistics import Interval, Sample, estimate_score

Case = tuple[Warrior, Warrior, Sequence[Warrior]]
"""Old, new and opponents."""

TINY = PRESETS["tiny"]
SPAN = TINY.core_size - 2 * TINY.min_separation + 1
DETECT_FIVE = ((1.96 + 0.8416) / 5) ** 2
"""Times the variance of a paired round: the size of a fixed test with 5% error and 80% power."""


@cache
def table(warrior: Warrior, opponent: Warrior) -> list[float]:
    """The points at every placement, by distance and then by first mover."""
    match = corewars.battle(warrior, opponent, rounds="all")
    return [trial.POINTS[one.winner] for one in match.rounds]


@cache
def total(warrior: Warrior, opponent: Warrior) -> float:
    return sum(table(warrior, opponent))


def exact(warrior: Warrior, opponents: Sequence[Warrior]) -> float:
    return fmean(total(warrior, one) / len(table(warrior, one)) for one in opponents)


def gain(old: Warrior, new: Warrior, opponents: Sequence[Warrior]) -> float:
    return sum(total(new, one) - total(old, one) for one in opponents) / len(opponents) / SPAN / 2


def variance(old: Warrior, new: Warrior, opponents: Sequence[Warrior]) -> float:
    return fmean(
        pvariance([b - a for a, b in zip(table(old, one), table(new, one), strict=True)])
        for one in opponents
    )


def covers(interval: Interval | None, truth: float) -> bool:
    assert interval is not None
    return interval[0] - 1e-9 <= truth <= interval[1] + 1e-9


@contextmanager
def from_tables(copies: int) -> Iterator[None]:
    """With many `copies` of each placement, they do not run out, as on a large core."""

    def rounds(
        self: trial.Trial, version: Warrior, opponent: Warrior, placements: list[Placement]
    ) -> list[float]:
        points = table(version, opponent)
        self._meter.advance(len(placements))
        return [
            points[2 * ((sum(positions) - TINY.min_separation) % SPAN) + first]
            for positions, first in placements
        ]

    with (
        patch.object(trial.Trial, "_rounds", rounds),
        patch.object(sampling, "_span", lambda *_: copies * SPAN),
    ):
        yield


def benchmark_coverage(warriors: Sequence[Warrior]) -> None:
    for size, rounds in (1, 5), (1, 20), (1, 250), (5, 20), (5, 250), (20, 4), (20, 20):
        hits = []
        for _ in range(3000):
            warrior, *opponents = random.sample(warriors, size + 1)
            samples = [Sample() for _ in opponents]
            for sample, opponent in zip(samples, opponents, strict=True):
                # As in a match, the first mover alternates.
                points = table(warrior, opponent)
                drawn = random.choices(points[::2], k=(rounds + 1) // 2)
                drawn += random.choices(points[1::2], k=rounds // 2)
                for value, times in Counter(drawn).items():
                    sample.add(value, times)
            hits.append(covers(estimate_score(samples).interval, exact(warrior, opponents)))
        print(f"benchmark, {size} x {rounds} rounds: covers {fmean(hits):.1%} of {len(hits)}")


def run_compare(label: str, cases: Sequence[Case], runs: int) -> None:
    sizes = [DETECT_FIVE * variance(*case) for case in cases]
    for core, copies in ("tiny", 1), ("large", 70):
        called, right, covered, shares, rounds = [], [], [], [], []
        with from_tables(copies):
            for seed in range(runs):
                case, size = cases[seed % len(cases)], sizes[seed % len(cases)]
                result, truth = corewars.compare(*case, seed=seed), gain(*case)
                called.append(result.verdict != "unresolved")
                right.append(called[-1] and result.difference * truth > 0)
                covered.append(covers(result.interval, truth))
                rounds.append(result.rounds)
                shares.append(result.rounds / size)
        print(
            f"compare, {label} ({len(cases)} pairs, {runs} runs), {core} core: "
            f"called different {fmean(called):.1%}, rightly {fmean(right):.1%}; "
            f"covers {fmean(covered):.1%}; {fmean(rounds):.0f} rounds, "
            f"{fmean(shares):.2f} of the fixed test (median {median(shares):.2f})"
        )


def compare_rates(warriors: Sequence[Warrior], opponents: Sequence[Warrior]) -> None:
    fields = [field for size in range(1, 7) for field in combinations(opponents, size)]
    cases: list[Case] = [(*pair, field) for pair in combinations(warriors, 2) for field in fields]
    random.shuffle(cases)
    gains = [abs(gain(*case)) for case in cases]

    def near(low: float, high: float) -> list[Case]:
        found = [case for case, size in zip(cases, gains, strict=True) if low <= size <= high]
        return [case for case in found[:150] if variance(*case)]

    run_compare("equal", near(0, 0), 1000)
    run_compare("5 apart", near(4.9, 5.1), 150)
    run_compare("10 apart", near(9.8, 10.2), 450)


def variants(count: int) -> list[Warrior]:
    """Small edits of one warrior, which play many rounds alike, as an author's versions do."""
    source = corewars.house("tiny")[0].source
    edits = [{"PAIRS": 4 + n % 10, "BITE": 267 + 50 * (n // 10)} for n in range(count)]
    return [corewars.assemble(with_constants(source, edit), TINY) for edit in edits]


def tune_gains(rules: str, names: Sequence[str], budget: int, runs: int) -> None:
    """From the house bomber with those constants spoilt, so that there is something to gain."""
    house = corewars.house(rules)
    ranges = dict.fromkeys(names, (1, PRESETS[rules].core_size - 1))
    start = corewars.assemble(with_constants(house[0].source, dict.fromkeys(names, 1)), rules)
    reported, errors, covered = [], [], []
    for seed in range(runs):
        result = corewars.tune(start, ranges, budget=budget, seed=seed)
        truth = exact(corewars.assemble(result.source, rules), house) - exact(start, house)
        reported.append(result.best[0].gain)
        errors.append(reported[-1] - truth)
        covered.append(covers(result.best[0].gain_interval, truth))
    print(
        f"tune, {rules}, budget {budget} ({runs} runs): reported gain {fmean(reported):.1f}, "
        f"less the true gain {fmean(errors):+.2f} (standard error "
        f"{stdev(errors) / sqrt(runs):.2f}); covers {fmean(covered):.1%}"
    )


def benchmark_cost(warriors: Sequence[Warrior]) -> None:
    opponents = warriors[:20]

    def bare() -> None:
        for warrior in warriors[20:28]:
            for k, opponent in enumerate(opponents):
                corewars.battle(warrior, opponent, rounds=250, seed=opponent_seed(1, k))

    def whole() -> None:
        for warrior in warriors[20:28]:
            corewars.benchmark(warrior, opponents, seed=1)

    ours, engine = best(whole, bare, repeat=2)
    print(f"benchmark, 20 x 250 rounds of 94nop: {ours / engine:.2f} times the bare matches")


def main(folder: Path) -> None:
    random.seed(0)
    nano, tiny = (
        [one for one in load(folder / name, PRESETS[name], None) if not one.uses_pspace]
        for name in ("nano", "tiny")
    )
    benchmark_coverage(nano)
    random.shuffle(tiny)
    print("Different warriors")
    compare_rates(tiny[9:], tiny[:9])
    print("Versions of one warrior")
    compare_rates(variants(20), tiny[:9])
    tune_gains("nano", ["STEP2", "FIRST"], 3000, 1000)
    tune_gains("tiny", ["STEP", "GAP"], 6000, 300)
    benchmark_cost(load(folder / "94nop", PRESETS["94nop"], None))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
