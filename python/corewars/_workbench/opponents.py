"""Who a warrior is tried against."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, TypeAlias

from .._errors import SettingsError
from .._house import house
from .._rules import PRESETS, Rules, as_rules
from .._warrior import Warrior, assemble, load

if TYPE_CHECKING:
    from pathlib import Path

Subject: TypeAlias = Warrior | str | bytes
"""A warrior, or its source."""
Opponents: TypeAlias = (
    Warrior | str | os.PathLike[str] | Iterable[Warrior | str | os.PathLike[str]] | None
)
"""Warriors, files, folders of .red files or "house", alone or in a list. None is the house."""


def as_warrior(subject: Subject, rules: Rules | str | None) -> Warrior:
    """The subject under the rules, which by default are its own, or `94` for a source."""
    if not isinstance(subject, Warrior):
        return assemble(subject, rules or "94")
    if rules is None or as_rules(rules) == subject.rules:
        return subject
    return assemble(subject.source, rules)


def as_opponents(opponents: Opponents, rules: Rules) -> tuple[Warrior, ...]:
    if opponents is None or isinstance(opponents, Warrior | str | os.PathLike):
        opponents = ["house" if opponents is None else opponents]
    field = tuple(warrior for item in opponents for warrior in _expand(item, rules))
    if not field:
        raise SettingsError("there are no opponents")
    return field


def _expand(item: Warrior | str | os.PathLike[str], rules: Rules) -> Iterable[Warrior]:
    if isinstance(item, Warrior):
        return [item]
    if item == "house":
        for name, preset in PRESETS.items():
            if preset == rules:
                return house(name)
        raise SettingsError("only the presets have house warriors; name some opponents")
    from pathlib import Path  # slow to import, and seldom needed

    try:
        if not Path(item).is_dir():
            return [load(item, rules)]
        return [load(file, rules) for file in red_files(Path(item))]
    except OSError as error:
        raise SettingsError(f"cannot read {error.filename!s:.200}: {error.strerror}") from None


def red_files(folder: "Path") -> list["Path"]:
    """The warriors directly in a folder, by name. There must be some."""
    files = sorted(
        path
        for path in folder.iterdir()
        # macOS leaves a ._NAME.red beside each file that it copies to a foreign disk.
        if path.suffix.lower() == ".red" and not path.name.startswith(".")
    )
    if not files:
        raise SettingsError(f"the folder {folder} has no .red files")
    return files


def names(field: Sequence[Warrior]) -> tuple[str, ...]:
    """Their names. Those that share one, as unnamed warriors do, also get their place, from 1."""
    counts = Counter(warrior.name for warrior in field)
    return tuple(
        f"#{place} {warrior.name}" if counts[warrior.name] > 1 else warrior.name
        for place, warrior in enumerate(field, 1)
    )
