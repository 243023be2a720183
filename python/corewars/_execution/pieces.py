"""Parts of a job that can be pickled, and played anywhere on one core."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, Protocol

from .. import _core
from .._arguments import Progress, match_programs, planned_rounds
from .._results import Packed, pack
from .._rules import Rules
from .._warrior import Warrior, program_for

Tables = list[list[list[int]]]
"""Wins, losses and ties, each with a row for each challenger."""

OBSERVED_COST = 3
"""A round with forensics takes about as long as this many without."""
MAX_STRETCH = 20_000
"""Rounds. A stretch is unpacked all at once."""


class Piece(Protocol):
    @property
    def rounds(self) -> int: ...

    @property
    def steps(self) -> int: ...

    def play(self, progress: Progress) -> object: ...


def round_steps(rules: Rules, seats: int, forensics: bool) -> int:
    """The work in a round that nobody wins, with clearing the core."""
    return (seats * rules.max_cycles + rules.core_size // 8) * (OBSERVED_COST if forensics else 1)


def spans(programs: Sequence[_core.Program], rounds: int, work: int, steps: int) -> list[range]:
    """A match's rounds, which are `work` in all, in even runs of up to `steps`."""
    if any(program.uses_pspace for program in programs):
        return [range(rounds)]
    count = min(rounds, max(-(-work // steps), -(-rounds // MAX_STRETCH)))
    return [range(*ends) for ends in pairwise(rounds * n // count for n in range(count + 1))]


class Stretch(NamedTuple):
    """Consecutive rounds of a match."""

    warriors: tuple[Warrior, ...]
    rules: Rules
    plan: "_core._Plan"
    span: range
    """Of `plan`."""
    planned: int
    """What the warriors read as ROUNDS."""
    forensics: bool

    @classmethod
    def of(
        cls,
        warriors: tuple[Warrior, ...],
        rules: Rules,
        plan: "_core._Plan",
        span: range,
        forensics: bool,
    ) -> "Stretch":
        planned = planned_rounds(rules, plan)
        if isinstance(plan, list):  # Only its own placements need travel.
            plan, span = plan[span.start : span.stop], range(len(span))
        return cls(warriors, rules, plan, span, planned, forensics)

    @property
    def rounds(self) -> int:
        return len(self.span)

    @property
    def steps(self) -> int:
        return self.rounds * round_steps(self.rules, len(self.warriors), self.forensics)

    def results(self, progress: Progress) -> _core.Results:
        rules, seats, only = self.rules, len(self.warriors), (self.span[0], self.span[-1])
        programs = [program_for(one, rules, self.planned, seats) for one in self.warriors]
        return _core.play(rules.native, programs, self.plan, only, self.forensics, 1, progress)

    def play(self, progress: Progress) -> Packed:
        return pack(self.results(progress))


class Tally(NamedTuple):
    """A stretch of a duel, of which only the totals are wanted."""

    stretch: Stretch

    @property
    def rounds(self) -> int:
        return self.stretch.rounds

    @property
    def steps(self) -> int:
        return self.stretch.steps

    def play(self, progress: Progress) -> Tables:
        (wins, ties), (losses, _) = self.stretch.results(progress).survivals()
        return [[[wins]], [[losses]], [[ties]]]


class Block(NamedTuple):
    """Whole duels: each row against each column, or with no columns each two rows once."""

    rows: tuple[Warrior, ...]
    columns: tuple[Warrior, ...] | None
    rules: Rules
    plan: "_core._Plan"
    rounds: int

    @property
    def steps(self) -> int:
        return self.rounds * round_steps(self.rules, 2, False)

    def play(self, progress: Progress) -> Tables:
        rules, plan = self.rules, self.plan
        rows = match_programs(self.rows, rules, plan, 2)
        columns = None if self.columns is None else match_programs(self.columns, rules, plan, 2)
        return _core.play_batch(rules.native, rows, columns, plan, 1, progress)
