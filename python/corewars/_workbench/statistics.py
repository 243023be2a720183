"""Estimates and intervals for a mean over opponents, in points out of 300."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import expm1, inf, sqrt
from typing import TypeAlias

from .._results import score

Interval: TypeAlias = tuple[float, float]

WIN, TIE = 100 * score((1, 0)), 100 * score((0, 1))
Z_95 = 1.96
MIN_MATCHES = 5
"""With p-space, the fewest whole matches from which a spread is estimated."""


@dataclass
class Sample:
    """Independent observations against one opponent: rounds, or the means of whole matches."""

    unit: int = 1
    """Rounds in an observation."""
    population: float = inf
    """How many observations there are to draw, if none is drawn twice."""
    count: int = 0
    total: float = 0
    squares: float = 0

    def add(self, value: float, times: int = 1) -> None:
        self.count += times
        self.total += times * value
        self.squares += times * value * value

    def extend(self, values: Iterable[float]) -> None:
        for value in values:
            self.add(value)

    @property
    def variance(self) -> float:
        return max(0, self.squares - self.total**2 / self.count) / (self.count - 1)


@dataclass(frozen=True)
class Estimate:
    mean: float
    interval: Interval
    exact: bool


def mean_points(wins: int, ties: int, rounds: int) -> float:
    return (WIN * wins + TIE * ties) / rounds


def estimate_score(samples: Sequence[Sample]) -> Estimate:
    """With a 95% interval. For one opponent and no ties it is nearly Agresti and Coull's."""
    return _estimate(samples, (0, WIN), Z_95, imagined=2)


def estimate_difference(samples: Sequence[Sample], z: float = Z_95) -> Estimate:
    """From differences between two warriors on the same placements, to `z` standard errors."""
    return _estimate(samples, (-WIN, WIN), z, imagined=1)


def _estimate(samples: Sequence[Sample], limits: Interval, z: float, imagined: int) -> Estimate:
    """Every opponent weighs the same, and only the spread within an opponent is noise.

    A short run can miss a rare result and so show no spread at all. The interval therefore also
    counts `imagined` rounds at each of the two limits, shared among the opponents.
    """
    low, high = limits
    extra = imagined / len(samples)
    mean = sum(sample.total / sample.count for sample in samples) / len(samples)
    shift = variance = doubt = 0.0
    for sample in samples:
        own, rounds = sample.total / sample.count, sample.count * sample.unit
        unseen = 1 - sample.count / sample.population
        weight = rounds + 2 * extra
        centre = (rounds * own + extra * (low + high)) / weight
        seen = ((high - low) / 2) ** 2  # the most it can be, for want of a second observation
        if sample.count > 1:
            seen = sample.variance / sample.count * (rounds / weight) ** 2
        guard = rounds * (own - centre) ** 2 + extra * ((low - centre) ** 2 + (high - centre) ** 2)
        if sample.unit > 1 and low < 0:
            # P-space can lock a whole match in, so a few may all lean one way by chance.
            seen += 2 * extra * (own / sample.count) ** 2
        shift += unseen * (centre - own)
        variance += unseen * (seen + guard / weight**2)
        if sample.unit > 1:
            doubt += seen**2 / (sample.count - 1)
    if doubt:
        # A few matches give only a rough spread (Welch and Satterthwaite).
        z = student(z, variance**2 / doubt)
    centre, reach = mean + shift / len(samples), z * sqrt(variance) / len(samples)
    interval = max(low, min(mean, centre - reach)), min(high, max(mean, centre + reach))
    return Estimate(mean, (float(interval[0]), float(interval[1])), exact=not variance)


def student(z: float, freedom: float) -> float:
    """The t with the same tail as the normal `z`, within about 1% from 4 degrees of freedom."""
    return sqrt(freedom * expm1(z * z * (freedom - 1.5) / (freedom - 1) ** 2))


def describe(mean: float, interval: Interval | None, sign: str = "") -> str:
    """As in `141.2 (136.0 to 146.3)`. A `sign` of "+" suits a difference."""
    if interval is None or interval[0] == interval[1]:
        return f"{mean:{sign}.1f} (exact)"
    return f"{mean:{sign}.1f} ({interval[0]:{sign}.1f} to {interval[1]:{sign}.1f})"
