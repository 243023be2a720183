"""The settings of a match, and the presets."""

import dataclasses
from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from functools import partial
from types import MappingProxyType
from typing import Any, Literal, Self

from . import _core
from ._errors import SettingsError, whole_number

Dialect = Literal["cw88lite", "icws88", "icws94"]


@dataclass(frozen=True, kw_only=True, repr=False)
class Rules:
    """Everything but the warriors and the seed that decides a match. The defaults are `94`.

    `pspace_size` 0 stands for pMARS's choice: the core divided by its largest divisor up to 16.
    `read_limit` and `write_limit` are the '94 draft's, and must divide the core size.
    The name is a label, and plays no part in equality.
    """

    name: str = field(default="custom", compare=False)
    dialect: Dialect = "icws94"
    core_size: int = 8000
    max_cycles: int = 80_000
    max_processes: int = 8000
    max_length: int = 100
    min_separation: int = 100
    pspace_size: int = 0
    read_limit: int | None = None
    write_limit: int | None = None
    banned_opcodes: Set[str] = frozenset()
    banned_modes: Set[str] = frozenset()

    def __post_init__(self) -> None:
        settle = partial(object.__setattr__, self)

        def check(name: str, low: int, high: int) -> None:
            settle(name, whole_number(name, getattr(self, name), low, high))

        check("core_size", 2, _core.MAX_CORE_SIZE)
        check("max_cycles", 1, _core.MAX_CYCLES)
        check("max_processes", 1, _core.MAX_PROCESSES)
        check("max_length", 1, _core.MAX_LENGTH)
        check("min_separation", 1, _core.MAX_CORE_SIZE)
        check("pspace_size", 0, self.core_size)
        settle("pspace_size", self.pspace_size or _usual_pspace_size(self.core_size))
        for name in ("read_limit", "write_limit"):
            if getattr(self, name) is not None:
                check(name, 1, self.core_size)
                _check_divides(name, getattr(self, name), self.core_size)
        for name in ("banned_opcodes", "banned_modes"):
            settle(name, _spellings(name, getattr(self, name)))
        if self.min_separation < self.max_length:
            raise SettingsError(
                f"min_separation ({self.min_separation}) is below max_length "
                f"({self.max_length}), so warriors could overlap"
            )
        self.check_fit(2)
        try:
            settle("_native", _core.Rules(self))
        except ValueError as error:
            raise SettingsError(str(error)) from None

    @property
    def native(self) -> _core.Rules:
        """These rules as the extension holds them."""
        return self._native  # type: ignore[attr-defined,no-any-return]

    @property
    def has_pspace(self) -> bool:
        """Whether a warrior may use LDP or STP."""
        return self.dialect == "icws94" and not {"LDP", "STP"} <= self.banned_opcodes

    @property
    def distances(self) -> int:
        """How many distances apart two warriors can load. `cw88lite` draws from a few less."""
        return self.core_size - 2 * self.min_separation + 1

    def check_fit(self, warriors: int) -> None:
        """Raise SettingsError unless this many warriors can be loaded."""
        if warriors > _core.MAX_WARRIORS:
            raise SettingsError(
                f"a melee takes at most {_core.MAX_WARRIORS} warriors, not {warriors}"
            )
        if warriors * self.min_separation > self.core_size:
            raise SettingsError(
                f"{warriors} warriors with min_separation {self.min_separation} "
                f"do not fit in core_size {self.core_size}"
            )

    def replace(self, **changes: Any) -> Self:
        """A copy with some fields changed. A p-space of the usual size follows the core."""
        kept = {**self.to_dict(), "name": "custom"}
        if self.pspace_size == _usual_pspace_size(self.core_size):
            del kept["pspace_size"]
        return self.from_dict(kept | changes)

    def to_dict(self) -> dict[str, Any]:
        """The fields, ready for JSON."""
        values = {name: getattr(self, name) for name in _FIELDS}
        return {name: sorted(v) if isinstance(v, Set) else v for name, v in values.items()}

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> Self:
        """The reverse of `to_dict`. Missing fields take their defaults."""
        if unknown := [name for name in values if name not in _FIELDS]:
            raise SettingsError(f"unknown setting {unknown[0]!r}; there are {', '.join(_FIELDS)}")
        return cls(**values)

    def __reduce__(self) -> tuple[Any, ...]:
        return self.from_dict, (self.to_dict(),)

    def __repr__(self) -> str:
        shown = (f"{name}={value!r}" for name, value in self.to_dict().items() if value)
        return f"Rules({', '.join(shown)})"


_FIELDS = tuple(item.name for item in dataclasses.fields(Rules))


def _usual_pspace_size(core_size: int) -> int:
    return core_size // next(n for n in range(16, 0, -1) if core_size % n == 0)


def _check_divides(name: str, limit: int, core_size: int) -> None:
    # The draft folds addresses modulo the limit; with any other, -1 would not stay -1.
    if core_size % limit:
        divisors = (n for n in range(1, core_size + 1) if core_size % n == 0)
        nearest = min(divisors, key=lambda n: abs(n - limit))
        raise SettingsError(
            f"{name} ({limit}) must divide core_size ({core_size}); the nearest that does is "
            f"{nearest}"
        )


def _spellings(name: str, items: object) -> frozenset[str]:
    if not isinstance(items, Set | list | tuple):
        raise SettingsError(f"{name} must be a set or a list of strings, not {items!r:.40}")
    return frozenset(str(item).upper() for item in items)


def _scaled(name: str, core: int, cycles: int, processes: int, length: int) -> Rules:
    return Rules(
        name=name,
        core_size=core,
        max_cycles=cycles,
        max_processes=processes,
        max_length=length,
        min_separation=length,
    )


PRESETS: Mapping[str, Rules] = MappingProxyType(
    {
        rules.name: rules
        for rules in (
            Rules(name="cw88lite", dialect="cw88lite", max_processes=64),
            Rules(name="94"),
            Rules(name="94nop", banned_opcodes={"LDP", "STP"}),
            Rules(name="88", dialect="icws88"),
            _scaled("tiny", core=800, cycles=8000, processes=800, length=20),
            _scaled("nano", core=80, cycles=800, processes=80, length=5),
            _scaled("lp", core=8000, cycles=80_000, processes=8, length=200),
            _scaled("94x", core=55_440, cycles=500_000, processes=10_000, length=200),
        )
    }
)


def as_rules(rules: Rules | str) -> Rules:
    if isinstance(rules, Rules):
        return rules
    try:
        return PRESETS[str(rules).lower()]
    except KeyError:
        raise SettingsError(
            f"unknown ruleset {rules!r:.40}; the presets are {', '.join(PRESETS)}"
        ) from None
