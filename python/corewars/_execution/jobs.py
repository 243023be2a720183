"""Work for an executor. A job can be played whole, or cut into pieces that travel."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product
from math import isqrt
from typing import Any, Protocol, TypeVar

from .. import _core
from .._arguments import Progress, RoundsArgument, match_plan, match_programs, match_rules
from .._results import Match, Rounds, Stretches
from .._rules import Rules
from .._warrior import Warrior
from .pieces import Block, Piece, Stretch, Tables, Tally, round_steps, spans

T_co = TypeVar("T_co", covariant=True)


class Job(Protocol[T_co]):
    @property
    def rounds(self) -> int: ...

    @property
    def steps(self) -> int:
        """About the most work that it can be."""

    def play(self, threads: int | None, progress: Progress | None) -> T_co:
        """The whole of it, here."""

    def cut(self, steps: int) -> Sequence[Piece]:
        """Pieces of about that much work, or more where rounds depend on each other."""

    def join(self, results: Sequence[Any]) -> T_co:
        """What `play` gives, from the result of each piece of the last `cut`."""


class Fixture:
    """A match that is yet to be played. The arguments are those of `battle`."""

    __slots__ = ("forensics", "plan", "programs", "rules", "warriors")

    def __init__(
        self,
        warriors: tuple[Warrior, ...],
        rules: Rules | str | None,
        rounds: RoundsArgument,
        seed: int | None = None,
        forensics: bool = False,
    ) -> None:
        self.warriors, self.forensics = warriors, forensics
        self.rules = rules = match_rules(warriors, rules, len(warriors))
        self.plan = plan = match_plan(len(warriors), rules, rounds, seed)
        self.programs = match_programs(warriors, rules, plan, len(warriors))

    @property
    def rounds(self) -> int:
        return _count(self.rules, self.programs, self.plan)

    @property
    def steps(self) -> int:
        return self.rounds * round_steps(self.rules, len(self.warriors), self.forensics)

    def play(self, threads: int | None, progress: Progress | None) -> Match:
        results = _core.play(
            self.rules.native, self.programs, self.plan, None, self.forensics, threads, progress
        )
        return self._match(results)

    def cut(self, steps: int) -> list[Stretch]:
        return [
            Stretch.of(self.warriors, self.rules, self.plan, span, self.forensics)
            for span in spans(self.programs, self.rounds, self.steps, steps)
        ]

    def join(self, results: Sequence[Any]) -> Match:
        return self._match(Stretches(self.rules.core_size, results))

    def _match(self, results: _core.Results | Stretches) -> Match:
        plan = self.plan
        return Match(
            self.warriors,
            self.rules,
            plan[0] if type(plan) is tuple else None,
            plan is None and not any(program.uses_pspace for program in self.programs),
            results.survivals(),
            Rounds(results),
        )


class Grid:
    """Each of `rows` against each of `columns`, or with no columns each two rows once."""

    def __init__(
        self,
        rows: tuple[Warrior, ...],
        columns: tuple[Warrior, ...] | None,
        rules: Rules,
        plan: "_core._Plan",
    ) -> None:
        self.rows, self.columns, self.rules, self.plan = rows, columns, rules, plan
        self._rows = self._columns = match_programs(self.rows, self.rules, self.plan, 2)
        if self.columns is not None:
            self._columns = match_programs(self.columns, self.rules, self.plan, 2)
        self._pairs = _pairs(self.rows, self.columns)
        self._corners: list[tuple[int, int]] = []

    @property
    def rounds(self) -> int:
        return self._pairs * _count(self.rules, (self._rows[0], self._columns[-1]), self.plan)

    @property
    def steps(self) -> int:
        return self.rounds * round_steps(self.rules, 2, False)

    def play(self, threads: int | None, progress: Progress | None) -> Tables:
        columns = None if self.columns is None else self._columns
        return _core.play_batch(
            self.rules.native, self._rows, columns, self.plan, threads, progress
        )

    def cut(self, steps: int) -> list[Piece]:
        pairs = steps * self._pairs // self.steps
        placed = list(self._blocks(pairs) if pairs else self._tallies(steps))
        self._corners = [corner for corner, _ in placed]
        return [piece for _, piece in placed]

    def _blocks(self, pairs: int) -> Iterator[tuple[tuple[int, int], Piece]]:
        """As square as they can be, since a worker assembles the warriors along the edges."""
        rows, columns, mutual = self.rows, self.columns or self.rows, self.columns is None
        rounds = self.rounds // self._pairs
        height = width = isqrt(pairs)
        if not mutual:
            height = min(len(rows), pairs // min(len(columns), width))
            width = pairs // height
        for top in range(0, len(rows), height):
            for left in range(top if mutual else 0, len(columns), width):
                across = None if mutual and left == top else columns[left : left + width]
                down = rows[top : top + height]
                if count := _pairs(down, across):
                    yield (top, left), Block(down, across, self.rules, self.plan, count * rounds)

    def _tallies(self, steps: int) -> Iterator[tuple[tuple[int, int], Piece]]:
        """For matches that are each too long for one piece."""
        rows, columns = range(len(self._rows)), range(len(self._columns))
        cells = combinations(rows, 2) if self.columns is None else product(rows, columns)
        for row, column in cells:
            pair = self.rows[row], (self.columns or self.rows)[column]
            programs = self._rows[row], self._columns[column]
            rounds = _count(self.rules, programs, self.plan)
            for span in spans(programs, rounds, self.steps // self._pairs, steps):
                yield (row, column), Tally(Stretch.of(pair, self.rules, self.plan, span, False))

    def join(self, results: Sequence[Tables]) -> Tables:
        wins, losses, ties = whole = [
            [[0] * len(self._columns) for _ in self._rows] for _ in range(3)
        ]
        for (top, left), tables in zip(self._corners, results, strict=True):
            mirrored = self.columns is None and top != left
            for table, mirror, part in zip(whole, (losses, wins, ties), tables, strict=True):
                for row, counts in enumerate(part, top):
                    for column, count in enumerate(counts, left):
                        table[row][column] += count
                        if mirrored:
                            mirror[column][row] += count
        return whole


def _count(rules: Rules, programs: Sequence[_core.Program], plan: "_core._Plan") -> int:
    return len(plan) if isinstance(plan, list) else _core.count_rounds(rules.native, programs, plan)


def _pairs(rows: Sequence[Warrior], columns: Sequence[Warrior] | None) -> int:
    return len(rows) * (len(rows) - 1) // 2 if columns is None else len(rows) * len(columns)
