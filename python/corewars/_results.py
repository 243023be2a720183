"""What a match leaves behind. Everything per warrior is in the order of the call's arguments."""

import marshal
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from operator import mul
from typing import Any, Literal, NamedTuple, overload

from . import _core
from ._instruction import Instruction
from ._rules import Rules
from ._warrior import Warrior

Writer = Literal["self", "opponent", "initial"]


@dataclass(frozen=True, slots=True)
class Death:
    """The end of one process."""

    cycle: int
    pc: int
    instruction: Instruction
    cell_written_by: Writer
    written_at: int | None
    """The cycle of the cell's last write: 0 for loading, None if there was none."""
    foreign: bool
    """Whether any of the cell's text came from another warrior, even through our own copies."""
    line: int | None
    """Our source line that was loaded at `pc`, if one was."""


@dataclass(frozen=True, slots=True)
class Forensics:
    """How a round went for one warrior. Loading, increments and decrements count as writes."""

    max_processes: int
    cells_written: int
    """Distinct cells."""
    cells_lost_to_opponent: int
    """Those of `cells_written` that an opponent was the last to write."""
    processes_spawned: int
    death_count: int
    died: bool
    deaths: tuple[Death, ...]
    """The first three and the last three. If the warrior died, the last was fatal."""
    survival_time: int
    """The cycle of its death, or else the round's last."""
    coverage: float
    """`cells_written` as a share of the core."""


@dataclass(frozen=True, slots=True)
class Round:
    index: int
    positions: tuple[int, ...]
    first: int
    """Who moved first."""
    winner: int | None
    """The only survivor, or None for a tie."""
    survivors: tuple[int, ...]
    cycles: int
    """The cycle of the deciding death, from 1, or the cycle limit."""
    forensics: tuple[Forensics, ...] | None


class Packed(NamedTuple):
    """Results in a form that can leave the process."""

    rounds: int
    survivals: tuple[tuple[int, ...], ...]
    rows: bytes


def pack(results: _core.Results) -> Packed:
    rows = [results.round(row) for row in range(len(results))]
    return Packed(len(rows), results.survivals(), marshal.dumps(rows))


class Stretches:
    """The results of a match that was played in consecutive parts, read as the extension's are."""

    def __init__(self, core_size: int, parts: Sequence[Packed]) -> None:
        self.core_size, self._parts = core_size, parts
        self._starts = [0, *accumulate(part.rounds for part in parts)]
        self._open: tuple[int, list[_core._Round]] = -1, []

    def __len__(self) -> int:
        return self._starts[-1]

    def survivals(self) -> tuple[tuple[int, ...], ...]:
        by_warrior = zip(*(part.survivals for part in self._parts), strict=True)
        return tuple(tuple(map(sum, zip(*rows, strict=True))) for rows in by_warrior)

    def round(self, row: int) -> "_core._Round":
        part = bisect_right(self._starts, row) - 1
        opened, rows = self._open
        if opened != part:
            self._open = _, rows = part, marshal.loads(self._parts[part].rows)
        return row, *rows[row - self._starts[part]][1:]


class Rounds(Sequence[Round]):
    """A match's rounds. They stay packed until they are looked at."""

    __slots__ = ("_results",)

    def __init__(self, results: _core.Results | Stretches) -> None:
        self._results = results

    def __len__(self) -> int:
        return len(self._results)

    @overload
    def __getitem__(self, index: int) -> Round: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Round, ...]: ...
    def __getitem__(self, index: int | slice) -> Round | tuple[Round, ...]:
        rows = range(len(self))[index]
        if isinstance(rows, range):
            return tuple(unpack(self._results, row) for row in rows)
        return unpack(self._results, rows)

    def __iter__(self) -> Iterator[Round]:
        return (unpack(self._results, row) for row in range(len(self)))

    def tersely(self) -> tuple[Round, ...]:
        """All of them, with each warrior's last death alone, which is much quicker."""
        return tuple(unpack(self._results, row, deaths=-1) for row in range(len(self)))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Rounds | tuple):
            return NotImplemented
        return len(self) == len(other) and all(a == b for a, b in zip(self, other, strict=True))

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, (tuple(self),)

    def __repr__(self) -> str:
        return f"<{len(self)} rounds>"


def unpack(results: _core.Results | Stretches, row: int, deaths: int = 0) -> Round:
    """`deaths` is the index of the first death to keep."""
    index, positions, first, winner, survivors, cycles, reports = results.round(row)
    forensics = None
    if reports is not None:
        forensics = tuple(
            _forensics(warrior, warrior not in survivors, cycles, results.core_size, report, deaths)
            for warrior, report in enumerate(reports)
        )
    return Round(index, positions, first, winner, survivors, cycles, forensics)


def _forensics(
    warrior: int, died: bool, cycles: int, core_size: int, report: "_core._Forensics", first: int
) -> Forensics:
    deaths = []
    for cycle, pc, instruction, written, foreign, line in report[5][first:]:
        writer, written_at = written or (None, None)
        by: Writer = "initial" if writer is None else "self" if writer == warrior else "opponent"
        deaths.append(Death(cycle, pc, Instruction(*instruction), by, written_at, foreign, line))
    return Forensics(
        *report[:5],
        died,
        tuple(deaths),
        deaths[-1].cycle if died else cycles,
        report[1] / core_size,
    )


@dataclass(frozen=True, repr=False)
class Match:
    warriors: tuple[Warrior, ...]
    rules: Rules
    seed: int | None
    """None if the placements were all played, or given."""
    exact: bool
    """Whether every placement was played and no round depended on another."""
    survivals: tuple[tuple[int, ...], ...]
    """For each warrior, the rounds that it survived with 1, 2, ... warriors alive."""
    rounds: Sequence[Round]

    @property
    def wins(self) -> tuple[int, ...]:
        return tuple([row[0] for row in self.survivals])

    @property
    def ties(self) -> int:
        """Rounds with more than one survivor."""
        return len(self.rounds) - sum(self.wins)

    @property
    def losses(self) -> tuple[int, ...]:
        """Rounds that each warrior did not survive."""
        return tuple([len(self.rounds) - sum(row) for row in self.survivals])

    @property
    def scores(self) -> tuple[int, ...]:
        """With W warriors and S survivors, each survivor of a round gets `(W*W - 1) // S`."""
        return tuple([score(row) for row in self.survivals])

    def __repr__(self) -> str:
        names = " vs ".join(repr(warrior.name) for warrior in self.warriors)
        return (
            f"<Match {names}: wins={self.wins}, ties={self.ties}, scores={self.scores}, "
            f"rules={self.rules.name}, seed={self.seed}>"
        )


def score(survivals: Sequence[int]) -> int:
    """A warrior's points for the rounds that it survived with 1, 2, ... W warriors alive."""
    return sum(map(mul, survivals, _prizes(len(survivals))))


@cache
def _prizes(warriors: int) -> list[int]:
    return [(warriors * warriors - 1) // alive for alive in range(1, warriors + 1)]
