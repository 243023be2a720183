"""The settings of a duel."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from .. import _core
from .._errors import SettingsError, whole_number
from .._rules import Rules

# The engine's own settings are checked by Rules.
_RANGES = {
    "max_processes": (1, 1024),
    "ticks": (1, 1000),
    "tick_cycles": (1, _core.MAX_CYCLES),
    "quiet_ticks": (0, 1000),
    "eyes": (1, 1024),
    "radius": (0, _core.MAX_CORE_SIZE),
    "radius_doubles_every": (0, 1000),
    "max_actions": (0, 256),
    "action_budget": (0, 256_000),
    "max_kills": (1, _core.MAX_CYCLES),
}
_OPTIONAL = ("action_budget", "max_kills")


@dataclass(frozen=True, kw_only=True)
class DuelRules:
    """Everything but the bots and the seed that decides a duel. Code is ICWS'94 without p-space.

    Attributes:
        ticks: How long a game lasts, in ticks of `tick_cycles` cycles.
        quiet_ticks: How many ticks run before the first orders.
        eyes: A side sees around this many of its oldest processes,
        radius: at first this far each way.
        radius_doubles_every: In ticks, or 0 for never.
        max_actions: For each tick. The rest are cut off.
        action_budget: How many actions a side may have carried out in a game, if there is a limit.
        max_kills: How many kills count for a side in a tick, if there is a limit. Without one, a
            captured process can be made to breed and die for hundreds.
        kills_break_ties: Whether more kills wins at the time limit.
    """

    core_size: int = 8000
    max_processes: int = 64
    max_length: int = 100
    min_separation: int = 100
    ticks: int = 32
    tick_cycles: int = 1000
    quiet_ticks: int = 1
    eyes: int = 8
    radius: int = 16
    radius_doubles_every: int = 3
    max_actions: int = 32
    action_budget: int | None = None
    max_kills: int | None = 4
    kills_break_ties: bool = True

    def __post_init__(self) -> None:
        for name, (low, high) in _RANGES.items():
            value = getattr(self, name)
            if value is not None or name not in _OPTIONAL:
                object.__setattr__(self, name, whole_number(name, value, low, high))
        if not isinstance(self.kills_break_ties, bool):
            raise SettingsError(
                f"kills_break_ties must be true or false, not {self.kills_break_ties!r:.40}"
            )
        engine = Rules(
            name="duel",
            core_size=self.core_size,
            max_cycles=whole_number(
                "ticks times tick_cycles", self.ticks * self.tick_cycles, 1, _core.MAX_CYCLES
            ),
            max_processes=self.max_processes,
            max_length=self.max_length,
            min_separation=self.min_separation,
            banned_opcodes={"LDP", "STP"},
        )
        for name in ("core_size", "max_length", "min_separation"):
            object.__setattr__(self, name, getattr(engine, name))
        object.__setattr__(self, "_engine", engine)

    @property
    def engine(self) -> Rules:
        """The rules that the warriors are assembled and run under."""
        return self._engine  # type: ignore[attr-defined,no-any-return]

    def radius_at(self, tick: int) -> int:
        """How far a process sees once `tick` ticks have run. Half the core is all of it."""
        doublings = tick // self.radius_doubles_every if self.radius_doubles_every else 0
        return min(self.radius << doublings, self.core_size // 2)

    def replace(self, **changes: Any) -> Self:
        """A copy with some fields changed."""
        return self.from_dict(self.to_dict() | changes)

    def to_dict(self) -> dict[str, Any]:
        """The fields, ready for JSON."""
        return {name: getattr(self, name) for name in _FIELDS}

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> Self:
        """The reverse of `to_dict`. Missing fields take their defaults."""
        if unknown := [name for name in values if name not in _FIELDS]:
            raise SettingsError(
                f"unknown setting {unknown[0]!r:.40}; there are {', '.join(_FIELDS)}"
            )
        return cls(**values)


_FIELDS = tuple(item.name for item in dataclasses.fields(DuelRules))
