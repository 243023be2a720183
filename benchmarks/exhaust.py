"""Plays given rounds on exhaust-ma, through its C interface.

Its Python wrapper ignores ORG and cannot read most real sources, so it is given our listings, in
the encoding that its `insn.h` describes.
"""

import time
from collections.abc import Sequence
from typing import Any

from _exhaust_ma import ffi, lib  # type: ignore[import-not-found]

import corewars

OPCODES = "DAT SPL MOV DJN ADD JMZ SUB SEQ SNE SLT JMN JMP NOP MUL MOD DIV LDP STP".split()  # noqa: SIM905
MODIFIERS = ["F", "A", "B", "AB", "BA", "X", "I"]
MODES = "$#@<>*{}"


def encode(instructions: Sequence[corewars.Instruction]) -> Any:
    def kind(i: corewars.Instruction) -> int:
        operation = OPCODES.index(i.opcode.replace("CMP", "SEQ")) << 3 | MODIFIERS.index(i.modifier)
        return operation << 6 | MODES.index(i.b_mode) << 3 | MODES.index(i.a_mode)

    return ffi.new("insn_t[]", [(i.a, i.b, kind(i)) for i in instructions])


class Exhaust:
    """exhaust-ma keeps its state in globals: use one of these at a time."""

    def __init__(self, rules: corewars.Rules, warriors: int) -> None:
        self.rules = rules
        self.core = lib.sim_alloc_bufs2(
            warriors, rules.core_size, rules.max_processes, rules.max_cycles, rules.pspace_size
        )
        self.pspaces = [lib.sim_get_pspace(seat) for seat in range(warriors)]
        mode = "#" if rules.dialect == "cw88lite" else "$"
        self.empty = encode([corewars.Instruction("DAT", "F", mode, 0, mode, 0)] * rules.core_size)

    def play(self, match: corewars.Match) -> tuple[float, list[tuple[int, ...]]]:
        """The seconds that the match's rounds take, and the survivors of each."""
        warriors, count = match.warriors, len(match.warriors)
        code = [encode(warrior.instructions) for warrior in warriors]
        self._fresh_pspaces(warriors)
        seats, deaths = lib.sim_get_pspaces(), ffi.new("unsigned int[]", count)
        clock, seconds, survivors = time.perf_counter, 0.0, []
        for played in match.rounds:
            order = [(played.first + seat) % count for seat in range(count)]
            starts = [(played.positions[w] + warriors[w].start) % len(self.empty) for w in order]
            table = ffi.new("field_t[]", starts)
            started = clock()
            lib.sim_clear_core()
            seconds += clock() - started
            # Setting up from Python is not exhaust-ma's own time, so it is left out.
            if self.rules.dialect == "cw88lite":
                ffi.memmove(self.core, self.empty, ffi.sizeof(self.empty))
            for seat, w in enumerate(order):
                seats[seat] = self.pspaces[w]
                lib.sim_load_warrior(played.positions[w], code[w], len(code[w]))
            started = clock()
            alive = lib.sim_mw(count, table, deaths)
            seconds += clock() - started
            dead = {order[seat] for seat in deaths[0 : count - alive]}
            survivors.append(tuple(w for w in range(count) if w not in dead))
        return seconds, survivors

    def _fresh_pspaces(self, warriors: Sequence[corewars.Warrior]) -> None:
        by_pin: dict[int, Any] = {}
        for warrior, pspace in zip(warriors, self.pspaces, strict=True):
            lib.pspace_privatise(pspace)
            lib.pspace_clear(pspace)
            lib.pspace_set(pspace, 0, self.rules.core_size - 1)
            if warrior.pin is not None:
                lib.pspace_share(by_pin.setdefault(warrior.pin, pspace), pspace)
