"""Rounds watched closely by the engine. `rust/mars/src/inquest/conduct.rs` defines each count."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from .. import _core
from .._arguments import Progress, match_programs
from .._rules import Rules
from .._warrior import Warrior


class Activity(NamedTuple):
    steps: int
    as_imp: int
    scans: int
    throws: int
    sweeps: int
    fangs: int
    astray: int
    stunned: int
    bitten: int
    overrun: int


class Harm(NamedTuple):
    offset: int
    cycle: int
    whole: bool
    culprit: int | None
    mattered: int


class LineRecord(NamedTuple):
    ran: int
    used: int
    copies_run: int
    jumped: int
    scanned: int
    met: Sequence[int]
    original_ran: bool
    followed: bool
    present: int
    missing: Sequence[int]


class Conduct:
    """One warrior in one round."""

    def __init__(self, row: "_core._Conduct") -> None:
        activity, endgame, self._lines, self.reach, self.max_processes = row[:5]
        harm, self_harm, self.last_line = row[5:]
        self.activity, self.endgame = Activity(*activity), Activity(*endgame)
        self.harm = Harm(*harm) if harm else None
        self.self_harm = [Harm(*one) for one in self_harm or ()]

    @cached_property
    def lines(self) -> list[LineRecord]:
        return list(map(LineRecord._make, self._lines))


class Inquiry(NamedTuple):
    index: int  # type: ignore[assignment]
    died: tuple[bool, ...]
    cycles: int
    conduct: list[Conduct]


def inquire(
    warriors: Sequence[Warrior],
    rules: Rules,
    plan: "_core._Plan",
    indexes: Sequence[int] = (0,),
    *,
    cycles: int | None = None,
    lines: bool = False,
    threads: int | None = 1,
    progress: Progress | None = None,
) -> list[Inquiry]:
    """Watch some rounds, in rising order, of a duel or of one warrior alone."""
    programs, cycles = match_programs(warriors, rules, plan, 2), cycles or rules.max_cycles
    rows = _core.inquire(rules.native, programs, plan, indexes, cycles, lines, threads, progress)
    inquiries = []
    for index, (outcome, conduct) in zip(indexes, rows, strict=True):
        survivors, length = outcome or (-1, cycles)
        died = tuple(not survivors >> seat & 1 for seat in range(len(warriors)))
        inquiries.append(Inquiry(index, died, length, [Conduct(row) for row in conduct]))
    return inquiries


def alone(warrior: Warrior, cycles: int | None = None) -> Inquiry:
    return inquire([warrior], warrior.rules, [([0], 0)], cycles=cycles, lines=True)[0]
