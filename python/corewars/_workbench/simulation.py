"""One round, to be stepped through and inspected."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, overload

from .. import _core
from .._arguments import (
    MAX_ROUNDS,
    Progress,
    RoundsArgument,
    match_plan,
    match_programs,
    match_rules,
    positions_plan,
)
from .._errors import SettingsError, whole_number
from .._instruction import Instruction, signed
from .._rules import Rules
from .._warrior import Warrior
from .film import Reel, reel
from .lines import label, source_line
from .opponents import as_warrior

# Ctrl-C is seen between stretches.
_STRETCH = 20_000
_LONGEST_REEL = 1 << 24


@dataclass(frozen=True)
class Located:
    """An instruction in the core, and the source line that it is, or was copied from."""

    pc: int
    instruction: str
    code_of: int | None
    """Whose line it is. None for empty core."""
    line: int | None
    label: str | None
    source_line: str | None


@dataclass(frozen=True)
class Cell(Located):
    written_by: int | None
    written_at: int | None


@dataclass(frozen=True)
class Step(Located):
    """One instruction that has run, as it was before it did."""

    cycle: int
    warrior: int
    foreign: bool
    """Whether any of its text came from another warrior."""
    used_foreign: bool
    """Whether it took an address or a value from a cell with such text."""
    wrote: tuple[int, ...]
    effect: Literal["next", "jump", "split", "die"]
    next: int | None


class Simulation:
    """One round of one or more warriors, paused before its first step.

    The round is number `index` of the match that `battle` would play with the same arguments, or
    else has the given `positions`. A lone warrior loads at 0, and runs until it dies.
    """

    def __init__(
        self,
        *warriors: Warrior,
        rules: Rules | str | None = None,
        positions: Sequence[int] | None = None,
        seed: int | None = None,
        rounds: RoundsArgument | None = None,
        index: int = 0,
    ) -> None:
        seats, index = len(warriors), whole_number("index", index, 0, MAX_ROUNDS - 1)
        self.rules = match_rules(warriors * 2 if seats == 1 else warriors, rules, seats)
        self.warriors = tuple(as_warrior(warrior, self.rules) for warrior in warriors)
        if positions is not None or seats == 1:
            plan = positions_plan(seats, self.rules, (0,) if positions is None else positions)
        else:
            plan = match_plan(seats, self.rules, index + 1 if rounds is None else rounds, seed)
        self.seed = plan[0] if isinstance(plan, tuple) else None
        self._programs = match_programs(warriors, self.rules, plan, max(seats, 2))
        self._plan, self._index = plan, index
        self._addresses: set[int] = set()
        self._lines: set[tuple[int, int]] = set()
        self._watched: set[int] = set()
        self.restart()
        self.positions = tuple(self._round.positions)
        self._sources: dict[tuple[int, int], tuple[int, int, str | None, str]] = {}

    def restart(self) -> None:
        """Go back to the start of the round. Breakpoints stay."""
        self._load(0, None)
        self.behind = self._index > 0 and any(one.uses_pspace for one in self._programs)

    def catch_up(self, progress: Progress | None = None) -> None:
        """Play the earlier rounds that p-space needs, if still `behind`. The first step would."""
        if self.behind:
            self._load(self._index, progress)
            self.behind = False

    @property
    def core(self) -> Sequence[Instruction]:
        """A live view. It is not kept, since a cycle would hold the whole core until collected."""
        return _Core(self)

    @property
    def over(self) -> bool:
        return self._round.outcome() is not None

    @property
    def cycle(self) -> int:
        """The cycle of the next step, from 1, or the one in which the round ended."""
        outcome, upcoming = self._round.outcome(), self._round.upcoming()
        return upcoming[0] if upcoming else outcome[1] if outcome else 0

    @property
    def upcoming(self) -> tuple[int, int] | None:
        """The warrior and the address of the next step, unless the round is over."""
        upcoming = self._round.upcoming()
        return upcoming[1:] if upcoming else None

    @property
    def queues(self) -> tuple[tuple[int, ...], ...]:
        """The addresses of each warrior's processes, the next to run first."""
        return self.heads(_core.MAX_PROCESSES)

    def heads(self, limit: int) -> tuple[tuple[int, ...], ...]:
        """The first `limit` of each queue."""
        limit = whole_number("limit", limit, 0, _core.MAX_PROCESSES)
        return tuple(tuple(self._round.heads(seat, limit)[1]) for seat in range(len(self.warriors)))

    @property
    def process_counts(self) -> tuple[int, ...]:
        return tuple(self._round.heads(seat, 0)[0] for seat in range(len(self.warriors)))

    @property
    def winner(self) -> int | None:
        """None for a tie, for a lone warrior, and until the round is over."""
        alive = [seat for seat, count in enumerate(self.process_counts) if count]
        return alive[0] if len(alive) == 1 < len(self.warriors) else None

    @property
    def lines(self) -> tuple[tuple[int, ...], ...]:
        """For each warrior, the source line of each instruction that it loaded."""
        return tuple(tuple(program.lines()) for program in self._programs)

    def pspace(self, warrior: int = 0) -> tuple[int, ...]:
        """Empty unless some warrior has LDP or STP."""
        self.catch_up()
        return tuple(self._round.pspace(self._seat(warrior)))

    def cell(self, address: int) -> Cell:
        address = self._address(address)
        instruction, origin, written = self._round.cell(address)
        return Cell(*self._locate(address, instruction, origin), *(written or (None, None)))

    def writers(self) -> bytes:
        """For each cell, 1 more than the index of the last warrior to write it, or 0."""
        return self._round.writers()

    def written_since(self, cycle: int) -> list[tuple[int, int]]:
        """Each cell whose last write was in `cycle` or later, with its writer. 0 is loading."""
        return self._round.written_since(whole_number("the cycle", cycle, 0, _core.MAX_CYCLES + 1))

    def step(self) -> Step | None:
        """Run one warrior's instruction. None once the round is over."""
        self.catch_up()
        if (row := self._round.step()) is None:
            return None
        cycle, warrior, pc, instruction, origin, foreign, wrote, after, spawned = row
        straight = after == (pc + 1) % self.rules.core_size
        return Step(
            *self._locate(pc, instruction, origin),
            cycle,
            warrior,
            foreign[0],
            foreign[1],
            tuple(wrote),
            "die" if after is None else "split" if spawned else "next" if straight else "jump",
            after,
        )

    def run(self, through: int | None = None) -> bool:
        """Run to the end of cycle `through`, or of the round. True if a breakpoint came first."""
        last = self.rules.max_cycles
        if through is not None:
            last = min(last, whole_number("the cycle", through, 0, _core.MAX_CYCLES))
        stops = [*self._addresses], [*self._lines], [*self._watched]
        while not self.over and self.cycle <= last:
            self.catch_up()
            if self._round.run_through(min(last, self.cycle + _STRETCH), *stops):
                return True
        return False

    def film(self, steps: int = 1 << 20, readable: Iterable[int] | None = None) -> Reel:
        """Run and record `steps` steps and the rest of the last one's cycle, past any breakpoint.

        If only some warriors are `readable`, a step names its line only if it is one of theirs and
        no other warrior has had a hand in it.
        """
        seats = range(len(self.warriors)) if readable is None else map(self._seat, readable)
        steps = whole_number("steps", steps, 1, _LONGEST_REEL)
        self.catch_up()
        return reel(self._round.film(steps, list(seats)))

    def break_at(self, where: int | str, warrior: int = 0) -> None:
        """Stop before a source line or a label runs, in the original or in any copy."""
        seat = self._seat(warrior)
        program = self._programs[seat]
        if isinstance(where, str):
            offsets = [offset for name, offset in program.labels() if name == where]
        else:
            offsets = [offset for offset, line in enumerate(program.lines()) if line == where]
        if not offsets:
            what = "label" if isinstance(where, str) else "instruction on line"
            raise SettingsError(f"{program.name} has no {what} {where!r:.40}")
        self._lines.update((seat, offset) for offset in offsets)

    def break_at_address(self, address: int) -> None:
        """Stop before any process runs this cell."""
        self._addresses.add(self._address(address))

    def watch(self, address: int) -> None:
        """Stop after anything writes this cell."""
        self._watched.add(self._address(address))

    def clear_breakpoints(self) -> None:
        self._addresses, self._lines, self._watched = set(), set(), set()

    def __repr__(self) -> str:
        names = " vs ".join(repr(warrior.name) for warrior in self.warriors)
        return f"<Simulation {names}, {'ended in' if self.over else 'at'} cycle {self.cycle}>"

    def _load(self, earlier: int, progress: Progress | None) -> None:
        try:
            self._round = _core.Stepper(
                self.rules.native, self._programs, self._plan, self._index, earlier, progress
            )
        except IndexError as error:
            raise SettingsError(str(error)) from None

    def _seat(self, warrior: int) -> int:
        return whole_number("warrior", warrior, 0, len(self.warriors) - 1)

    def _address(self, address: int) -> int:
        return whole_number("an address", address, -(2**31), 2**31) % self.rules.core_size

    def _locate(
        self, pc: int, instruction: "_core._Instruction", origin: tuple[int, int] | None
    ) -> tuple[int, str, int | None, int | None, str | None, str | None]:
        text = _readable(instruction, self.rules.core_size)
        if origin is None:
            return pc, text, None, None, None, None
        if origin not in self._sources:
            seat, offset = origin
            program = self._programs[seat]
            line = program.lines()[offset]
            code = source_line(self.warriors[seat], line)
            self._sources[origin] = seat, line, label(program, offset), code
        return pc, text, *self._sources[origin]


class _Core(Sequence[Instruction]):
    """A live view of the core."""

    def __init__(self, simulation: Simulation) -> None:
        self._simulation = simulation

    def __len__(self) -> int:
        return self._simulation.rules.core_size

    @overload
    def __getitem__(self, index: int) -> Instruction: ...
    @overload
    def __getitem__(self, index: slice) -> list[Instruction]: ...
    def __getitem__(self, index: int | slice) -> Instruction | list[Instruction]:
        where = range(len(self))[index]
        if isinstance(where, range):
            return [self[address] for address in where]
        return Instruction(*self._simulation._round.cell(where)[0])


@lru_cache(maxsize=4096)
def _readable(row: "_core._Instruction", core_size: int) -> str:
    instruction = Instruction(*row)
    a, b = signed(instruction.a, core_size), signed(instruction.b, core_size)
    return str(instruction._replace(a=a, b=b))
