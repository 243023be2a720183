"""Warriors, and assembling them."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from types import MappingProxyType
from typing import Any

from . import _core
from ._errors import AssemblyError, Diagnostic
from ._instruction import Instruction
from ._rules import Rules, as_rules
from ._source import as_text, read_source


@dataclass(frozen=True, repr=False)
class Warrior:
    """A source, assembled under some rules. Made by `assemble` and `load`."""

    source: str
    rules: Rules
    _program: _core.Program = field(compare=False)

    @property
    def name(self) -> str:
        return self._program.name

    @property
    def author(self) -> str:
        return self._program.author

    @property
    def strategy(self) -> str:
        """The `;strategy` lines."""
        return self._program.strategy

    @property
    def start(self) -> int:
        """The offset of the first instruction to run."""
        return self._program.start

    @property
    def pin(self) -> int | None:
        """Warriors with the same PIN share their p-space."""
        return self._program.pin

    @property
    def uses_pspace(self) -> bool:
        """Whether the code has LDP or STP, so that a round can depend on earlier ones."""
        return self._program.uses_pspace

    @property
    def reads_match(self) -> bool:
        """Whether the source reads ROUNDS or WARRIORS, which are 1 and 2 outside a match."""
        return self._program.reads_match

    @cached_property
    def instructions(self) -> tuple[Instruction, ...]:
        return tuple(map(Instruction._make, self._program.instructions()))

    @cached_property
    def lines(self) -> tuple[int, ...]:
        """The source line of each instruction, from 1."""
        return tuple(self._program.lines())

    @cached_property
    def labels(self) -> Mapping[str, int]:
        """The offset that each label names."""
        return MappingProxyType(dict(self._program.labels()))

    @cached_property
    def warnings(self) -> tuple[Diagnostic, ...]:
        return tuple(Diagnostic(*row) for row in self._program.warnings())

    @property
    def listing(self) -> str:
        """The code as text in the warrior's dialect. It assembles back to the same code."""
        return self._program.listing()

    @cached_property
    def hash(self) -> str:
        """SHA-256 of code, start and PIN, and of the source too if `reads_match`."""
        import hashlib  # slow to import, and seldom needed

        lines = [*map(str, self.instructions), f"start {self.start}", f"pin {self.pin}"]
        if self.reads_match:
            lines.append(self.source)
        return hashlib.sha256("\n".join(lines).encode()).hexdigest()

    def __len__(self) -> int:
        return self._program.length

    def __repr__(self) -> str:
        size = f"{len(self)} instruction{'s' * (len(self) > 1)}"
        return f"<Warrior {self.name!r} by {self.author!r}, {size}, {self.rules.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return assemble, (self.source, self.rules)


def assemble(source: str | bytes, rules: Rules | str = "94") -> Warrior:
    """Assemble Redcode. Raises AssemblyError with every mistake found."""
    return _warrior(source, as_rules(rules), None)


def load(path: str | os.PathLike[str], rules: Rules | str = "94") -> Warrior:
    """Assemble a file."""
    return _warrior(read_source(path), as_rules(rules), os.fspath(path))


def _warrior(source: str | bytes, rules: Rules, origin: str | None) -> Warrior:
    text = as_text(source)
    return Warrior(text, rules, _assemble(text, rules, 1, 2, origin))


def _assemble(
    source: str, rules: Rules, rounds: int, warriors: int, origin: str | None
) -> _core.Program:
    program = _core.assemble(source, rules.native, rounds, warriors)
    if isinstance(program, list):
        raise AssemblyError((Diagnostic(*row) for row in program), origin)
    return program


_assemble_again = lru_cache(maxsize=128)(_assemble)


def program_for(warrior: Warrior, rules: Rules, rounds: int, warriors: int) -> _core.Program:
    """The warrior's code in a match, assembled again if the match's settings could change it."""
    program = warrior._program
    if (warrior.rules is rules or warrior.rules == rules) and not program.reads_match:
        return program
    return _assemble_again(warrior.source, rules, rounds, warriors, program.name)
