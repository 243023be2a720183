"""What a match leaves behind. Everything per warrior is in the order of the call's arguments."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, overload

from . import _core
from ._instruction import Instruction
from ._rules import Rules
from ._warrior import Warrior


@dataclass(frozen=True, slots=True)
class Death:
    """The end of one process."""

    cycle: int
    pc: int
    instruction: Instruction
    cell_written_by: Literal["self", "opponent", "initial"]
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


class Rounds(Sequence[Round]):
    """A match's rounds. They stay packed in the extension until they are looked at."""

    __slots__ = ("_core_size", "_programs", "_results")

    def __init__(
        self, results: _core.Results, programs: Sequence[_core.Program], core_size: int
    ) -> None:
        self._results = results
        self._programs = programs
        self._core_size = core_size

    def __len__(self) -> int:
        return len(self._results)

    @overload
    def __getitem__(self, index: int) -> Round: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Round, ...]: ...
    def __getitem__(self, index: int | slice) -> Round | tuple[Round, ...]:
        rows = range(len(self))[index]
        return tuple(map(self.unpack, rows)) if isinstance(rows, range) else self.unpack(rows)

    def __iter__(self) -> Iterator[Round]:
        return map(self.unpack, range(len(self)))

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

    def unpack(self, row: int) -> Round:
        index, positions, first, alive, cycles = self._results.round(row)
        survivors = tuple([w for w in range(len(positions)) if alive >> w & 1])
        winner = survivors[0] if len(survivors) == 1 else None
        reports = self._results.forensics(row)
        forensics = None
        if reports is not None:
            forensics = tuple(
                self._forensics(warrior, positions[warrior], warrior not in survivors, report)
                for warrior, report in enumerate(reports)
            )
        return Round(index, tuple(positions), first, winner, survivors, cycles, forensics)

    def _forensics(
        self, warrior: int, position: int, died: bool, report: "_core._Forensics"
    ) -> Forensics:
        lines = self._programs[warrior].lines()
        deaths = []
        for cycle, pc, instruction, written, foreign in report[5]:
            writer, written_at = written or (None, None)
            offset = (pc - position) % self._core_size
            deaths.append(
                Death(
                    cycle,
                    pc,
                    Instruction._make(instruction),
                    "initial" if writer is None else "self" if writer == warrior else "opponent",
                    written_at,
                    foreign,
                    lines[offset] if offset < len(lines) else None,
                )
            )
        return Forensics(*report[:5], died, tuple(deaths))


@dataclass(frozen=True, slots=True, repr=False)
class Match:
    warriors: tuple[Warrior, ...]
    rules: Rules
    seed: int | None
    """None if the placements were all played, or given."""
    exact: bool
    """Whether every placement was played and no round depended on another."""
    wins: tuple[int, ...]
    ties: int
    """Rounds with more than one survivor."""
    losses: tuple[int, ...]
    """Rounds that each warrior did not survive."""
    scores: tuple[int, ...]
    """With W warriors and S survivors, each survivor of a round gets `(W*W - 1) // S`."""
    rounds: Sequence[Round]

    def __repr__(self) -> str:
        names = " vs ".join(repr(warrior.name) for warrior in self.warriors)
        return (
            f"<Match {names}: wins={self.wins}, ties={self.ties}, scores={self.scores}, "
            f"rules={self.rules.name}, seed={self.seed}>"
        )


def scores(survivals: Sequence[Sequence[int]]) -> tuple[int, ...]:
    """Each warrior's score, from the rounds that it survived with 1, 2, ... warriors alive."""
    prize = len(survivals) ** 2 - 1
    return tuple(
        sum(count * (prize // alive) for alive, count in enumerate(row, 1)) for row in survivals
    )
