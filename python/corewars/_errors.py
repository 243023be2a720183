"""What can go wrong.

CorewarsError
├── AssemblyError    the source is not a warrior under these rules
├── ClusterError     the cluster cannot play
└── SettingsError    the rules or a match's arguments are impossible
"""

import operator
from collections.abc import Iterable
from dataclasses import dataclass
from typing import SupportsIndex


@dataclass(frozen=True, slots=True)
class Diagnostic:
    """An error or a warning, at a line and a column that both count from 1."""

    code: str
    message: str
    line: int
    column: int
    source_line: str
    fix: str | None

    def __str__(self) -> str:
        fix = f"; fix: {self.fix}" if self.fix else ""
        return f"line {self.line}, column {self.column}: {self.message}{fix}"


class CorewarsError(ValueError):
    """The base of every error that this package raises for bad input."""


class AssemblyError(CorewarsError):
    """Every mistake found in a source. `origin` names the file or the warrior, if known."""

    def __init__(self, errors: Iterable[Diagnostic], origin: str | None = None) -> None:
        self.errors = tuple(errors)
        self.origin = origin
        super().__init__(self.errors, origin)

    def __str__(self) -> str:
        prefix = f"{self.origin}: " if self.origin else ""
        return "\n".join(f"{prefix}{error}" for error in self.errors)


class ClusterError(CorewarsError):
    """A cluster that cannot be reached, or has no workers to play. `cause` names no machine."""

    def __init__(self, cause: str, detail: str) -> None:
        self.cause, self.detail = cause, detail
        super().__init__(cause, detail)

    def __str__(self) -> str:
        return f"{self.cause}: {self.detail}"


class SettingsError(CorewarsError):
    """Rules, rounds, a seed or positions with which no match can be played."""


def whole_number(name: str, value: SupportsIndex, low: int, high: int) -> int:
    """`value` as an int, if it is one in the range. NumPy's integers count; True does not."""
    if type(value) is int and low <= value <= high:
        return value
    try:
        number = operator.index(value)
    except TypeError:
        number = None
    if number is None or isinstance(value, bool):
        raise SettingsError(f"{name} must be a whole number, not {value!r:.40}")
    if not low <= number <= high:
        shown = f", not {number:,}" if number.bit_length() < 100 else ""
        raise SettingsError(f"{name} must be from {low:,} to {high:,}{shown}")
    return number
