"""Drawing placements without repeats, and counting the rounds played on them."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TypeVar

from .._arguments import MAX_SEED, Placement, Progress
from .._execution.executor import Executor
from .._execution.jobs import Job
from .._rules import Rules
from .._warrior import Warrior
from .seeds import opponent_seed

T = TypeVar("T")

FEW_PLACEMENTS = 250
"""Up to this many, playing them all is no dearer than an ordinary match."""


def branch(seed: int, index: int) -> int:
    """An unrelated seed. Unlike `opponent_seed`, it can be nested without two paths meeting."""
    from random import Random  # slow to import

    return Random(f"{seed}/{index}").getrandbits(MAX_SEED.bit_length())


def shuffled(size: int, seed: int) -> Iterator[int]:
    """`range(size)` in a random order, at a cost only for what is taken (Fisher and Yates)."""
    from random import Random  # slow to import

    draw = Random(seed).randrange
    moved: dict[int, int] = {}
    for last in range(size - 1, -1, -1):
        chosen = draw(last + 1)
        yield moved.get(chosen, chosen)
        moved[chosen] = moved.pop(last, last)


class Deck:
    """The placements that each of `warriors` can have against an opponent, shuffled."""

    def __init__(self, warriors: Sequence[Warrior], opponent: Warrior, seed: int) -> None:
        rules = warriors[0].rules
        self.opponent, self.seed = opponent, seed
        self.uses_pspace = any(warrior.uses_pspace for warrior in (opponent, *warriors))
        self._nearest = rules.min_separation
        self._leading = _span(rules, len(opponent))
        self.size = self._leading + _span(rules, max(map(len, warriors)))
        self._order = shuffled(self.size, seed)

    def deal(self, count: int) -> list[Placement]:
        return [self._placement(index) for index in islice(self._order, count)]

    def _placement(self, index: int) -> Placement:
        if index < self._leading:
            return (0, self._nearest + index), 0
        return (self._nearest + index - self._leading, 0), 1


def decks(warriors: Sequence[Warrior], opponents: Sequence[Warrior], seed: int) -> list[Deck]:
    return [Deck(warriors, one, opponent_seed(seed, k)) for k, one in enumerate(opponents)]


def _span(rules: Rules, second_length: int) -> int:
    """How many addresses the second mover can load at."""
    if rules.dialect == "cw88lite":
        return max(1, rules.distances - 1 - second_length)
    return rules.distances


class Meter:
    """Reports many matches to one `progress` callback, as if they were one."""

    def __init__(self, progress: Progress | None, most: int) -> None:
        self.done = 0
        self._progress = progress
        self._most = most

    def within(self, done: int, _total: int) -> None:
        """The `progress` of the match being played."""
        if self._progress is not None:
            self._progress(self.done + done, self._most)

    def advance(self, rounds: int) -> None:
        self.done += rounds
        self.within(0, 0)

    def play(self, executor: Executor, jobs: Sequence[Job[T]]) -> Iterator[T]:
        """The jobs' results. Give it many at once, for a cluster plays them side by side."""
        before, progress, most = self.done, self._progress, self._most
        self.done += sum(job.rounds for job in jobs)
        return executor.play(jobs, progress and (lambda done, _: progress(before + done, most)))
