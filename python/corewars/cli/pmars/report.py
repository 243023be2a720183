"""Listings and scores, laid out as pMARS does."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from corewars import Rules, _core
from corewars._instruction import signed

from ..output import printable


@dataclass(frozen=True)
class Entrant:
    program: _core.Program
    source: str

    @property
    def name(self) -> str:
        return self._as_written("name", self.program.name)

    @property
    def author(self) -> str:
        return self._as_written("author", self.program.author)

    def _as_written(self, directive: str, text: str) -> str:
        """pMARS keeps the trailing blanks that the assembler trims."""
        line = rf"^[ \t]*;[ \t]*(?i:{directive})[ \t]*{re.escape(text)}([ \t]*)\r*$"
        blanks = re.findall(line, self.source, re.MULTILINE) or [""]
        return "\t".join(map(printable, (text + blanks[-1]).split("\t")))


@dataclass(frozen=True)
class Standing:
    entrant: Entrant
    score: int
    survivals: Sequence[int]
    """The rounds that it survived with 1, 2, ... warriors alive."""
    deaths: int

    @property
    def counts(self) -> str:
        return " ".join(map(str, (*self.survivals, self.deaths)))


def listing(entrant: Entrant, rules: Rules) -> Iterator[str]:
    program, modern = entrant.program, rules.dialect == "icws94"

    def operand(mode: str, value: int) -> str:
        return f"{mode}{signed(value, rules.core_size):6}"

    yield f'Program "{entrant.name}" (length {program.length}) by "{entrant.author}"'
    yield ""
    if modern:
        yield "       ORG      START"
    for offset, (opcode, modifier, a_mode, a, b_mode, b) in enumerate(program.instructions()):
        label = "START" if offset == program.start else ""
        operation = f"{opcode}.{modifier}" if modern else opcode
        yield f"{label:7}{operation:7}{operand(a_mode, a)}, {operand(b_mode, b)}     "
    if not modern:
        yield "       END      START"
    yield ""


def koth_scores(standings: Sequence[Standing]) -> Iterator[str]:
    for one in standings:
        if len(standings) == 2:
            yield f"{one.survivals[0]} {one.survivals[1]}"
        else:
            yield f"{one.score} {one.counts}"


def scores(standings: Sequence[Standing]) -> Iterator[str]:
    for one in standings:
        yield f"{one.entrant.name} by {one.entrant.author} scores {one.score}"
        if len(standings) > 2:
            yield f"  Results: {one.counts}"
    if len(standings) == 2:
        first, second = (one.survivals for one in standings)
        yield f"Results: {first[0]} {second[0]} {first[1]}"
