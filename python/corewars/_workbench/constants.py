"""Giving a source's EQU constants other values."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle
from math import prod
from typing import TypeAlias

from .._errors import SettingsError, whole_number
from .sampling import shuffled

Values: TypeAlias = tuple[int, int] | range | Sequence[int]
"""`(low, high)` with both ends included, a `range`, or a list."""

MAX_VALUE = 10**9
_EQU = r"(?i)(?<![^\r\n])[ \t]*(?P<name>[a-z_]\w*)(?::[ \t]*|[ \t]+)equ\b(?P<value>[^;\r\n]*)"


def as_choices(source: str, ranges: Mapping[str, Values]) -> dict[str, Sequence[int]]:
    """The values to try for each constant, checked."""
    names = dict.fromkeys(found["name"] for found in re.finditer(_EQU, source))
    known = f"the EQUs are {', '.join(names):.400}" if names else "the source has no EQU"
    if not isinstance(ranges, Mapping) or not ranges:
        raise SettingsError(f"give a range for at least one constant; {known}")
    for name in ranges:
        if name not in names:
            raise SettingsError(f"unknown constant {name!r:.40}; {known}")
    return {name: _values(name, values) for name, values in ranges.items()}


def _values(name: str, values: Values) -> Sequence[int]:
    def checked(value: int) -> int:
        return whole_number(f"a value of {name}", value, -MAX_VALUE, MAX_VALUE)

    if isinstance(values, tuple) and len(values) == 2:
        values = range(checked(values[0]), checked(values[1]) + 1)
    if not isinstance(values, range | list):
        raise SettingsError(f"{name} takes (low, high), a range or a list, not {values!r:.40}")
    if not values:
        raise SettingsError(f"the range of {name} is empty")
    if isinstance(values, list):
        return list(dict.fromkeys(map(checked, values)))
    checked(values[0])
    checked(values[-1])
    return values


def combinations(
    source: str, choices: Mapping[str, Sequence[int]], seed: int
) -> Iterator[dict[str, int]]:
    """Every combination in a random order, each followed by the source with one of its values.

    With several constants, nearly every random combination is far worse than a working design.
    """
    written = {found["name"]: found["value"].strip() for found in re.finditer(_EQU, source)}
    present = {
        name: int(written[name])
        for name, values in choices.items()
        if re.fullmatch(r"-?[0-9]{1,10}", written[name]) and int(written[name]) in values
    }
    for index, changed in zip(shuffled(prod(map(len, choices.values())), seed), cycle(choices)):
        constants = {}
        for name, values in choices.items():
            index, digit = divmod(index, len(values))
            constants[name] = values[digit]
        yield constants
        yield constants | present | {changed: constants[changed]}


def with_constants(source: str, constants: Mapping[str, int]) -> str:
    """The source with other values, and its comments in their columns where they fit."""

    def replace(found: re.Match[str]) -> str:
        if found["name"] not in constants:
            return found[0]
        old = found["value"]
        new = (old[: len(old) - len(old.lstrip())] or " ") + str(constants[found["name"]])
        if old != old.rstrip():
            new = f"{new} ".ljust(len(old))
        return found[0].removesuffix(old) + new

    return re.sub(_EQU, replace, source)
