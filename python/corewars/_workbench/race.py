"""Successive halving: many warriors play a little, and the better half plays on."""

from collections.abc import Sequence
from math import ceil

from .._arguments import match_plan
from .._execution.executor import Executor
from .._execution.jobs import Grid
from .._results import score
from .._warrior import Warrior
from .sampling import Meter, decks

FINALISTS = 3
MAX_ENTRANTS = 3072
FIRST_HEAT = 40
"""Rounds over all opponents before anyone is dropped."""


def capacity(budget: int, opponents: int) -> int:
    """How many entrants the budget can give a fair first heat."""
    first_heat = opponents * ceil(FIRST_HEAT / opponents)
    heats = range(1, len(_heats(MAX_ENTRANTS)) + 1)
    return max(FINALISTS, *(min(FINALISTS << n, budget // (n * first_heat)) for n in heats))


def race(
    entrants: Sequence[Warrior],
    opponents: Sequence[Warrior],
    budget: int,
    seed: int,
    executor: Executor,
    meter: Meter,
) -> list[int]:
    """The indices of the finalists, best first. Their scores are flattered, so none are given."""
    field = decks(entrants, opponents, seed)
    unplayed = min(deck.size for deck in field)
    affords_all = len(entrants) * len(field) * unplayed <= budget
    heats = [len(entrants)] if affords_all else _heats(len(entrants))
    points = [0] * len(entrants)
    running = list(range(len(entrants)))
    for heat, size in enumerate(heats):
        running = running[:size]
        depth = min(unplayed, budget // ((len(heats) - heat) * size * len(field)))
        if not depth:
            break
        runners, rules = tuple(entrants[index] for index in running), entrants[0].rules
        grids = [
            Grid(runners, (deck.opponent,), rules, match_plan(2, rules, deck.deal(depth), None))
            for deck in field
        ]
        for wins, _, ties in meter.play(executor, grids):
            for index, (won,), (tied,) in zip(running, wins, ties, strict=True):
                points[index] += score((won, tied))
        budget -= size * depth * len(field)
        unplayed -= depth
        running.sort(key=lambda index: -points[index])
    return running[:FINALISTS]


def _heats(entrants: int) -> list[int]:
    """How many run in each heat."""
    sizes = [entrants]
    while sizes[-1] > 2 * FINALISTS:
        sizes.append(ceil(sizes[-1] / 2))
    return sizes
