"""Warriors, and assembling them."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice
from types import MappingProxyType
from typing import Any

from . import _core
from ._errors import AssemblyError, Diagnostic, SettingsError, whole_number
from ._instruction import Instruction
from ._rules import Rules, as_rules
from ._source import as_text, read_source


@dataclass(frozen=True, init=False, repr=False, eq=False)
class Warrior:
    """Code for one set of rules. `assemble` and `load` make one from text.

    The constructor makes one from instructions, with no text in between. Fields may be negative.
    Raises SettingsError if the rules do not allow the code.
    """

    rules: Rules
    _program: _core.Program

    def __init__(
        self,
        instructions: Iterable[Instruction],
        rules: Rules | str = "94",
        *,
        start: int = 0,
        pin: int | None = None,
        name: str = "Unknown",
        author: str = "Anonymous",
    ) -> None:
        rules = as_rules(rules)
        if isinstance(instructions, str | bytes):
            raise TypeError("Warrior() takes instructions; assemble() takes text")
        code = list(islice(instructions, rules.max_length + 1))
        if not 0 < len(code) <= rules.max_length:
            raise SettingsError(f"a warrior has from 1 to {rules.max_length} instructions")
        start = whole_number("start", start, 0, len(code) - 1)
        if pin is not None:
            if rules.dialect != "icws94":
                raise SettingsError("only ICWS'94 has PIN")
            pin = whole_number("pin", pin, -(2**63), 2**63 - 1)
        # In `source`, the code follows name, author, ORG (which '88 lacks) and any PIN.
        first_line = 3 + (rules.dialect != "icws88") + (pin is not None)
        name, author = _comment("name", name), _comment("author", author)
        try:
            program = _core.build(code, rules.native, name, author, start, pin, first_line)
        except ValueError as error:
            raise SettingsError(str(error)) from None
        vars(self).update(rules=rules, _program=program)

    @cached_property
    def source(self) -> str:
        """The text that was assembled, or for a warrior made of instructions one that would be."""
        return f";name {self.name}\n;author {self.author}\n{self.listing}"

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

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Warrior):
            return NotImplemented
        return (self.source, self.rules) == (other.source, other.rules)

    def __hash__(self) -> int:
        return hash((self.source, self.rules))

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
    warrior = object.__new__(Warrior)
    vars(warrior).update(source=text, rules=rules, _program=_assemble(text, rules, 1, 2, origin))
    return warrior


def _comment(what: str, text: str) -> str:
    """The text, if it would read back the same from a `;name` or `;author` line."""
    text = str(text)
    if not (text.isprintable() and 0 < len(text.strip()) == len(text) <= 200) or text[-1] == "\\":
        raise SettingsError(f"{what} must be one trimmed line of up to 200 printable characters")
    return text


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
