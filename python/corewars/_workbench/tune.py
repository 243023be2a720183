"""Searching for better values of a warrior's constants."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

from .._arguments import MAX_ROUNDS, Progress, match_seed, thread_count
from .._errors import AssemblyError, SettingsError, whole_number
from .._execution.executor import ClusterArgument, executor_for
from .._rules import Rules
from .._warrior import Warrior, assemble
from .constants import Values, as_choices, combinations, with_constants
from .opponents import Opponents, Subject, as_opponents, as_warrior
from .race import FINALISTS, capacity, race
from .sampling import Meter, branch, decks
from .statistics import Interval, describe, estimate_difference, estimate_score
from .trial import MIN_DEPTH, Trial

DEFAULT_BUDGET = 100_000
FINAL_SHARE = 3
"""One round in this many is kept for scoring the finalists and the original."""
TRIES = 10
"""Combinations tried for each place in the race, when some do not assemble or repeat code."""


@dataclass(frozen=True)
class Candidate:
    """One choice of constants, scored on placements that played no part in choosing it."""

    constants: dict[str, int] = field(hash=False)
    score: float
    interval: Interval
    gain: float
    """Over the original, on the same placements."""
    gain_interval: Interval


@dataclass(frozen=True)
class Tuning:
    """The best constants found. Scores are out of 300, and intervals are 95%."""

    best: tuple[Candidate, ...]
    """In the race's order, unless `exact`: sorting by the fresh scores would flatter the first."""
    baseline: float
    """The original's score."""
    exact: bool
    rounds: int
    candidates: int
    """How many different warriors raced."""
    seed: int
    source: str = field(repr=False)
    """With the constants of `best[0]`."""

    def __str__(self) -> str:
        lines = []
        for one in self.best:
            constants = " ".join(f"{name}={value}" for name, value in one.constants.items())
            gain = describe(one.gain, one.gain_interval, "+")
            lines.append(f"{constants}: score {one.score:.1f}, gain {gain}")
        if self.best[0].gain_interval[0] <= 0:
            lines.append("The winner is not shown to beat the original.")
        lines.append(
            f"original {self.baseline:.1f} of 300; {self.candidates:,} tried in "
            f"{self.rounds:,} rounds, seed {self.seed}"
        )
        return "\n".join(lines)


def tune(
    warrior: Subject,
    ranges: Mapping[str, Values],
    opponents: Opponents = None,
    *,
    budget: int = DEFAULT_BUDGET,
    rules: Rules | str | None = None,
    seed: int | None = None,
    threads: int | None = None,
    cluster: ClusterArgument = None,
    progress: Progress | None = None,
) -> Tuning:
    """Race other values of EQU constants, then score the best three on fresh placements.

    Args:
        ranges: For each constant, `(low, high)` with both ends included, a `range`, or a list.
            If the budget cannot race every combination, it races a random choice of them.
        opponents: Warriors, files or folders. By default the house.
        budget: The most rounds to play, in all.
    """
    original = as_warrior(warrior, rules)
    choices = as_choices(original.source, ranges)
    rivals = as_opponents(opponents, original.rules)
    final_matches = (FINALISTS + 1) * len(rivals)
    budget = whole_number("budget", budget, FINAL_SHARE * MIN_DEPTH * final_matches, MAX_ROUNDS)
    seed, threads = match_seed(seed), thread_count(threads)
    choice_seed, race_seed, final_seed = (branch(seed, stage) for stage in range(3))
    meter = Meter(progress, budget)

    depth = budget // (FINAL_SHARE * final_matches)
    field = decks([original], rivals, seed)
    if not any(deck.uses_pspace for deck in field):
        depth = min(depth, max(MIN_DEPTH, *(deck.size for deck in field)))
    race_budget = budget - depth * final_matches
    places = capacity(race_budget, len(rivals))
    constants, entrants = _entrants(original, choices, places, choice_seed, meter)
    with executor_for(threads, cluster) as executor:
        finalists = race(entrants, rivals, race_budget, race_seed, executor, meter)
        versions = [original, *(entrants[index] for index in finalists)]
        trial = Trial(versions, rivals, depth, final_seed, executor, meter)
        trial.play_to(depth)
    baseline, *scores = map(estimate_score, trial.scores)
    gains = map(estimate_difference, trial.gains[1:])
    best = [
        Candidate(constants[index], score.mean, score.interval, gain.mean, gain.interval)
        for index, score, gain in zip(finalists, scores, gains, strict=True)
    ]
    if baseline.exact:
        best.sort(key=lambda one: -one.score)
    source = with_constants(original.source, best[0].constants)
    return Tuning(
        tuple(best), baseline.mean, baseline.exact, meter.done, len(entrants), seed, source
    )


def _entrants(
    original: Warrior, choices: Mapping[str, Sequence[int]], places: int, seed: int, meter: Meter
) -> tuple[list[dict[str, int]], list[Warrior]]:
    """Up to `places` choices of constants that give different code, and that code."""
    found: dict[str, tuple[dict[str, int], Warrior]] = {}
    refusal = ""
    for constants in islice(combinations(original.source, choices, seed), TRIES * places):
        meter.advance(0)  # assembling takes time too, and the caller may want to stop
        try:
            entrant = assemble(with_constants(original.source, constants), original.rules)
        except AssemblyError as error:
            refusal = f"with {constants}, {error.errors[0]}"
            continue
        found.setdefault(entrant.hash, (constants, entrant))
        if len(found) == places:
            break
    if not found:
        raise SettingsError(f"none of the values that were tried assembles: {refusal}")
    return [pair[0] for pair in found.values()], [pair[1] for pair in found.values()]
