"""Whether a change to a warrior helped."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil
from typing import Literal

from .._arguments import MAX_ROUNDS, Progress, match_rules, match_seed, thread_count
from .._errors import whole_number
from .._execution.executor import ClusterArgument, executor_for
from .._rules import Rules
from .._warrior import Warrior
from .opponents import Opponents, Subject, as_opponents, as_warrior
from .sampling import FEW_PLACEMENTS, Meter
from .statistics import Interval, describe, estimate_difference, estimate_score
from .trial import MIN_DEPTH, Trial

Verdict = Literal["better", "worse", "unresolved"]

DEFAULT_MAX_ROUNDS = 20_000
NEGLIGIBLE = 5
"""Points of 300. A difference shown to be smaller is not worth more rounds."""

# These three hold the error rate together. Once the interval reaches less than NEGLIGIBLE / 2 each
# way the test must stop, so it takes at most 29 looks. A normal walk strays 3.1 standard errors
# at one of them about 3% of the time; real warriors need fewer looks.
FIRST_LOOK = 100
GROWTH = 1.3
BOUNDARY = 3.1


@dataclass(frozen=True)
class Comparison:
    """How a new version fares beside the old one, in points out of 300."""

    verdict: Verdict
    difference: float
    """New less old."""
    interval: Interval
    """Holds the true difference at least 95% of the time, wherever the test stopped."""
    old_score: float | None
    new_score: float | None
    """The scores are None if the code is the same, since then nothing is played."""
    rounds: int
    """Played by each warrior, over all opponents."""
    exact: bool
    seed: int

    def __str__(self) -> str:
        if self.old_score is None:
            return f"unresolved: both assemble to the same code\n0 rounds, seed {self.seed}"
        lines = [
            f"{self.verdict}: {describe(self.difference, self.interval, '+')}",
            f"old {self.old_score:.1f}, new {self.new_score:.1f} of 300",
        ]
        if self.verdict == "unresolved" and not self.exact:
            lines.append(
                f"Any difference is under {NEGLIGIBLE} points."
                if _is_negligible(self.interval)
                else "The rounds ran out; allow more to narrow the interval."
            )
        return "\n".join([*lines, f"{self.rounds:,} rounds each, seed {self.seed}"])


def compare(
    old: Subject,
    new: Subject,
    opponents: Opponents = None,
    *,
    max_rounds: int = DEFAULT_MAX_ROUNDS,
    rules: Rules | str | None = None,
    seed: int | None = None,
    threads: int | None = None,
    cluster: ClusterArgument = None,
    progress: Progress | None = None,
) -> Comparison:
    """Play two versions on the same placements until it is clear which is better.

    Of pairs that are truly equal, under 5% are called different. The verdict is `unresolved` if
    the difference is shown to be under 5 points of 300 first, or the rounds run out.

    Args:
        opponents: Warriors, files or folders. By default the house.
        max_rounds: The most that each version plays, over all opponents.
        progress: Called with the rounds played by both versions, and the most there can be.
    """
    if rules is None:
        assembled = [one for one in (old, new) if isinstance(one, Warrior)]
        rules = match_rules([assembled[0], assembled[-1]], None, 2) if assembled else None
    old, new = as_warrior(old, rules), as_warrior(new, rules)
    field = as_opponents(opponents, old.rules)
    max_rounds = whole_number("max_rounds", max_rounds, MIN_DEPTH * len(field), MAX_ROUNDS)
    seed, threads = match_seed(seed), thread_count(threads)
    if old.hash == new.hash:
        return Comparison("unresolved", 0.0, (0.0, 0.0), None, None, 0, True, seed)

    most = max_rounds // len(field)
    meter = Meter(progress, 2 * max_rounds)
    with executor_for(threads, cluster) as executor:
        trial = Trial([old, new], field, most, seed, executor, meter)
        for depth in _looks(len(field), trial.placements, most):
            trial.play_to(depth)
            gain = estimate_difference(trial.gains[1], BOUNDARY)
            verdict = _verdict(gain.interval)
            if verdict != "unresolved" or _is_negligible(gain.interval):
                break
    old_score, new_score = (estimate_score(samples).mean for samples in trial.scores)
    return Comparison(
        verdict, gain.mean, gain.interval, old_score, new_score, meter.done // 2, gain.exact, seed
    )


def _looks(opponents: int, placements: int, most: int) -> Iterator[int]:
    """The rounds an opponent after which the test may stop."""
    depth = placements if placements <= min(most, FEW_PLACEMENTS) else FIRST_LOOK / opponents
    depth = max(depth, MIN_DEPTH)
    while depth < most:
        if depth < placements <= min(most, depth * GROWTH):
            depth = placements  # so near to the exact answer that a look would be wasted
        yield ceil(depth)
        depth *= GROWTH
    yield most


def _verdict(interval: Interval) -> Verdict:
    # The same points, shared differently among the opponents, can differ by a rounding error.
    low, high = (round(end, 9) for end in interval)
    return "better" if low > 0 else "worse" if high < 0 else "unresolved"


def _is_negligible(interval: Interval) -> bool:
    return max(map(abs, interval)) < NEGLIGIBLE
