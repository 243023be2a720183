"""Naming a warrior's instructions as its author knows them."""

from collections.abc import Iterable

from .. import _core
from .._source import source_lines
from .._warrior import Warrior

_LONGEST = 48


def line_of(warrior: Warrior, offset: int | None) -> int | None:
    """The source line of an instruction. Code that a match's settings add counts as the last."""
    return None if offset is None else warrior.lines[min(offset, len(warrior) - 1)]


def source_line(warrior: Warrior, number: int) -> str:
    """The code on a line, without its comment or its padding."""
    line = source_lines(warrior.source)[number - 1]
    code = " ".join(line.partition(";")[0].split())
    return code if len(code) <= _LONGEST else f"{code[: _LONGEST - 3]}..."


def label(program: _core.Program, offset: int) -> str | None:
    """The nearest label at or before an instruction, as in `loop` or `loop+2`."""
    before = [(at, name) for name, at in program.labels() if at <= offset]
    if not before:
        return None
    at, name = max(before, key=lambda pair: pair[0])
    return name[:_LONGEST] if at == offset else f"{name[:_LONGEST]}+{offset - at}"


def ranges(lines: Iterable[int], most: int = 6) -> str:
    """As in `3, 7-9`."""
    runs: list[list[int]] = []
    for line in sorted(set(lines)):
        if runs and runs[-1][1] == line - 1:
            runs[-1][1] = line
        else:
            runs.append([line, line])
    shown = [str(low) if low == high else f"{low}-{high}" for low, high in runs[:most]]
    return ", ".join(shown + ["..."] * (len(runs) > most))
