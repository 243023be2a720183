"""Rule changes: data with hard bounds, the terms that they give, and when they are in force."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, StrictFloat, StrictInt

from corewars import PRESETS, Rules, SettingsError

from ..errors import Invalid

ChangeKind = Literal[
    "core_size",
    "cycles",
    "processes",
    "length",
    "separation",
    "read_limit",
    "write_limit",
    "ban_opcode",
    "ban_mode",
    "tie_value",
    "melee_weight",
    "bounty",
]
Value = StrictInt | StrictFloat | str

CORE_SIZES = (800, 4000, 8000, 8192)
BANNABLE_OPCODES = (
    *("ADD", "SUB", "MUL", "DIV", "MOD", "JMZ", "JMN", "DJN"),
    *("CMP", "SEQ", "SNE", "SLT", "SPL", "NOP"),
)
BANNABLE_MODES = ("<", ">", "{", "}")
MIN_LENGTH, MAX_LENGTH = 10, 100
MAX_TIE_VALUE = 1.4
MAX_TURNS = 4
MAX_AT_ONCE = 2
NOTICE = 1

BOUNDS: Mapping[ChangeKind, str] = {
    "core_size": "800, 4000, 8000 or 8192",
    "cycles": "a whole multiple of the core, 2 to 20",
    "processes": "8 to 8000",
    "length": f"{MIN_LENGTH} to {MAX_LENGTH}",
    "separation": "cells, from the length to core/8",
    "read_limit": "cells, a divisor of the core from core/8 up",
    "write_limit": "cells, a divisor of the core from core/8 up",
    "ban_opcode": f"one of {' '.join(BANNABLE_OPCODES)}",
    "ban_mode": f"one of {' '.join(BANNABLE_MODES)}",
    "tie_value": f"0 to {MAX_TIE_VALUE}",
    "melee_weight": "a whole percentage, 0 to 50",
    "bounty": "a whole percentage, 0 to 20",
}
# What holds under any core. `_check_playable` has the bounds that depend on other rules.
_WHOLE_NUMBERS: Mapping[ChangeKind, Sequence[int]] = {
    "core_size": CORE_SIZES,
    "cycles": range(2, 21),
    "processes": range(8, 8001),
    "length": range(MIN_LENGTH, MAX_LENGTH + 1),
    "separation": range(MIN_LENGTH, max(CORE_SIZES) // 8 + 1),
    "read_limit": range(min(CORE_SIZES) // 8, max(CORE_SIZES) + 1),
    "write_limit": range(min(CORE_SIZES) // 8, max(CORE_SIZES) + 1),
    "melee_weight": range(51),
    "bounty": range(21),
}
_BANS: Mapping[ChangeKind, tuple[str, Sequence[str]]] = {
    "ban_opcode": ("banned_opcodes", BANNABLE_OPCODES),
    "ban_mode": ("banned_modes", BANNABLE_MODES),
}
# Two spellings of one instruction: a ban on either alone would ban nothing.
_SYNONYMS = frozenset({"CMP", "SEQ"})
_START = PRESETS["94nop"]


class Change(BaseModel):
    """`turns` is None for a permanent change. `checked` is what holds it to its bounds."""

    model_config = ConfigDict(frozen=True)

    kind: ChangeKind
    value: Value
    turns: int | None = None

    def checked(self) -> Self:
        """This change with its value in the usual spelling, or Invalid if it is out of bounds."""
        if self.turns is not None and not 1 <= self.turns <= MAX_TURNS:
            message = f"a change lasts 1 to {MAX_TURNS} turns, not {self.turns}"
            raise Invalid("change_out_of_bounds", message)
        value = _within_bounds(self.kind, self.value)
        if value is None:
            message = f"{self.kind} takes {BOUNDS[self.kind]}; not {self.value!r:.40}"
            raise Invalid("change_out_of_bounds", message)
        return self.model_copy(update={"value": value})

    def __str__(self) -> str:
        unit = {"cycles": " times the core", "melee_weight": "%", "bounty": "%"}.get(self.kind, "")
        return f"{self.kind} {self.value}{unit}"


class Terms(BaseModel):
    """Everything that decides a turn. A field has the name and the unit of its kind of change."""

    model_config = ConfigDict(frozen=True)

    core_size: int = _START.core_size
    cycles: int = _START.max_cycles // _START.core_size
    """A multiple of the core, so that it follows a change of core size."""
    processes: int = _START.max_processes
    length: int = _START.max_length
    separation: int = _START.min_separation
    read_limit: int | None = None
    write_limit: int | None = None
    banned_opcodes: tuple[str, ...] = tuple(sorted(_START.banned_opcodes))
    banned_modes: tuple[str, ...] = ()
    tie_value: float = 1.0
    melee_weight: int = 25
    bounty: int = 0
    rounds: int = 100

    @property
    def rules(self) -> Rules:
        """The engine's share of the terms."""
        return self.rules_with_room(self.length)

    def rules_with_room(self, longest: int) -> Rules:
        """The engine's rules for a turn whose largest length allowance is `longest`."""
        return Rules(
            core_size=self.core_size,
            max_cycles=self.cycles * self.core_size,
            max_processes=self.processes,
            max_length=max(self.length, longest),
            min_separation=max(self.separation, longest),
            read_limit=self.read_limit,
            write_limit=self.write_limit,
            banned_opcodes=frozenset(self.banned_opcodes),
            banned_modes=frozenset(self.banned_modes),
        )

    def allowance(self, traded: int, players: int) -> int:
        """A seat's length with `traded` lines gained or lost, as far as the melee has room."""
        return max(1, min(self.length + traded, self.core_size // players))


class Scheduled(BaseModel):
    """An approved change, and the turns in which it is in force."""

    model_config = ConfigDict(frozen=True)

    change: Change
    first_turn: int
    last_turn: int


def terms_with(base: Terms, changes: Iterable[Change], players: int) -> Terms:
    """The terms with all the changes made, in whatever order. Raises Invalid with the reason."""
    updates: dict[str, Any] = {}
    for change in map(Change.checked, changes):
        if change.kind in _BANS:
            field, _ = _BANS[change.kind]
            banned = _SYNONYMS if change.value in _SYNONYMS else {change.value}
            updates[field] = tuple(sorted({*updates.get(field, getattr(base, field)), *banned}))
        elif change.kind in updates:
            raise Invalid("unplayable_change", f"two changes of {change.kind} cannot hold at once")
        else:
            updates[change.kind] = change.value
    terms = base.model_copy(update=updates)
    _check_playable(terms, players)
    # A limit of the whole core is no limit.
    lifted = (k for k in ("read_limit", "write_limit") if getattr(terms, k) == terms.core_size)
    return terms.model_copy(update=dict.fromkeys(lifted))


def in_force(scheduled: Iterable[Scheduled], turn: int) -> list[Scheduled]:
    return [one for one in scheduled if one.first_turn <= turn <= one.last_turn]


def announced(scheduled: Iterable[Scheduled], turn: int) -> list[Scheduled]:
    """The changes that are approved, and not yet in force in that turn."""
    return [one for one in scheduled if one.first_turn > turn]


def terms_at(base: Terms, scheduled: Iterable[Scheduled], turn: int, players: int) -> Terms:
    return terms_with(base, [one.change for one in in_force(scheduled, turn)], players)


def schedule(
    base: Terms,
    scheduled: Sequence[Scheduled],
    change: Change,
    *,
    after_turn: int,
    turns: int,
    players: int,
) -> Scheduled:
    """Where a change approved after `after_turn` falls in a season of `turns` turns.

    Raises Invalid unless each turn that it touches is playable, also once other changes lapse.
    """
    change = change.checked()
    if change.turns is None:
        raise Invalid("change_out_of_bounds", f"a change in a season lasts 1 to {MAX_TURNS} turns")
    first = after_turn + NOTICE + 1
    if first > turns:
        message = f"with a turn's notice it would start in turn {first}, and the last is {turns}"
        raise Invalid("change_too_late", message)
    new = Scheduled(change=change, first_turn=first, last_turn=min(first + change.turns - 1, turns))
    for turn in range(first, new.last_turn + 1):
        others = in_force(scheduled, turn)
        if len(others) >= MAX_AT_ONCE:
            held = " and ".join(str(one.change) for one in others)
            message = f"at most {MAX_AT_ONCE} changes hold at a time, and turn {turn} has {held}"
            raise Invalid("too_many_changes", message)
        try:
            changed = terms_at(base, [*others, new], turn, players)
        except Invalid as refusal:
            raise Invalid(refusal.code, f"in turn {turn}, {refusal.message}") from None
        if changed == terms_at(base, others, turn, players):
            raise Invalid("change_without_effect", f"turn {turn} already has {change}")
    return new


def inherit(base: Terms, change: Change, players: int) -> Terms:
    """The next generation's terms after a permanent change. Raises Invalid with the reason."""
    terms = terms_with(base, [change], players)
    if terms == base:
        raise Invalid("change_without_effect", f"the rules already have {change.checked()}")
    return terms


def _within_bounds(kind: ChangeKind, value: Value) -> Value | None:
    if kind in _BANS:
        spelling = str(value).strip().upper()
        return spelling if spelling in _BANS[kind][1] else None
    try:
        # Models often quote their numbers.
        number = float(value)
    except (ValueError, OverflowError):
        return None
    if kind == "tie_value":
        return abs(round(number, 2)) if 0 <= number <= MAX_TIE_VALUE else None
    return int(number) if number.is_integer() and int(number) in _WHOLE_NUMBERS[kind] else None


def _check_playable(terms: Terms, players: int) -> None:
    core, eighth = terms.core_size, terms.core_size // 8
    if not terms.length <= terms.separation <= eighth:
        raise Invalid(
            "unplayable_change",
            f"separation {terms.separation} must lie between the length ({terms.length}) "
            f"and an eighth of the core ({eighth})",
        )
    limits = [core // parts for parts in range(8, 0, -1) if core % parts == 0]
    for kind in ("read_limit", "write_limit"):
        if (limit := getattr(terms, kind)) not in (None, *limits):
            raise Invalid(
                "unplayable_change",
                f"{kind} {limit} does not suit a core of {core}, "
                f"which takes {', '.join(map(str, limits))}",
            )
    try:
        terms.rules.check_fit(players)
    except SettingsError as error:
        raise Invalid("unplayable_change", str(error)) from None
