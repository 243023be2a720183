"""Checks the arguments that matches share, and puts them in the form that the extension takes."""

import os
from collections.abc import Callable, Iterable, Sequence
from typing import Literal

from . import _core
from ._errors import SettingsError, whole_number
from ._rules import Rules, as_rules
from ._warrior import Warrior, program_for

MAX_SEED = 2**53 - 1
"""Larger integers do not survive JSON."""
MAX_ROUNDS = 10_000_000
MAX_THREADS = 1024

Progress = Callable[[int, int], object]
Placement = tuple[Sequence[int], int]
RoundsArgument = int | Literal["all"] | Iterable[Placement]


def random_seed() -> int:
    """A seed from the system's random source."""
    return int.from_bytes(os.urandom(7)) & MAX_SEED


def match_seed(seed: int | None) -> int:
    return random_seed() if seed is None else whole_number("seed", seed, 0, MAX_SEED)


def thread_count(threads: int | None) -> int | None:
    return None if threads is None else whole_number("threads", threads, 1, MAX_THREADS)


def match_rules(warriors: Sequence[Warrior], rules: Rules | str | None, seats: int) -> Rules:
    """The rules for matches of `seats` warriors, drawn from `warriors`."""
    for warrior in warriors:
        if not isinstance(warrior, Warrior):
            hint = "; unpack it with *" if isinstance(warrior, list | tuple) else ""
            kind = type(warrior).__name__
            raise TypeError(f"expected a Warrior, from assemble() or load(), not {kind}{hint}")
    if len(warriors) < 2:
        raise SettingsError(f"a match needs at least 2 warriors, not {len(warriors)}")
    if rules is None:
        rules = warriors[0].rules
        for warrior in warriors:
            if warrior.rules is not rules and warrior.rules != rules:
                raise SettingsError(
                    f"the warriors were assembled under different rules ({rules.name} and "
                    f"{warrior.rules.name}); say which to play under with rules="
                )
    else:
        rules = as_rules(rules)
    if seats > 2:
        rules.check_fit(seats)
    return rules


def match_plan(seats: int, rules: Rules, rounds: RoundsArgument, seed: int | None) -> "_core._Plan":
    seed = match_seed(seed)
    if type(rounds) is int or not isinstance(rounds, Iterable):
        return seed, whole_number("rounds", rounds, 1, MAX_ROUNDS)
    if isinstance(rounds, str):
        if rounds != "all":
            raise SettingsError(f'rounds must be a whole number or "all", not {rounds!r:.40}')
        if seats > 2:
            raise SettingsError('rounds="all" is for two warriors; give a melee a number of rounds')
        return None
    placements = [_placement(seats, rules, placement) for placement in rounds]
    whole_number("the number of placements", len(placements), 1, MAX_ROUNDS)
    return placements


def positions_plan(seats: int, rules: Rules, positions: Sequence[int]) -> "_core._Plan":
    """One round, in which the first warrior moves first."""
    return [(_positions(seats, rules, positions), 0)]


def _placement(seats: int, rules: Rules, placement: Placement) -> tuple[list[int], int]:
    try:
        positions, first = placement
    except (TypeError, ValueError):
        raise SettingsError(
            f"a placement is (positions, first), as in ((0, 4000), 0), not {placement!r:.40}"
        ) from None
    return _positions(seats, rules, positions), whole_number("the first mover", first, 0, seats - 1)


def _positions(seats: int, rules: Rules, positions: Sequence[int]) -> list[int]:
    size = rules.core_size
    try:
        addresses = [whole_number("a position", address, 0, size - 1) for address in positions]
    except TypeError:
        raise SettingsError("positions has an address for each warrior, as in (0, 4000)") from None
    if len(addresses) != seats:
        raise SettingsError(f"{seats} warriors need {seats} positions, not {len(addresses)}")
    ring = sorted(addresses)
    before = ring[-1] - size
    for after in ring:
        if after - before < rules.min_separation:
            raise SettingsError(
                f"positions {before % size} and {after} are closer than "
                f"min_separation ({rules.min_separation})"
            )
        before = after
    return addresses


def planned_rounds(rules: Rules, plan: "_core._Plan") -> int:
    """What a warrior reads as ROUNDS."""
    if plan is None:
        return 2 * rules.distances
    return plan[1] if isinstance(plan, tuple) else len(plan)


def match_programs(
    warriors: Sequence[Warrior], rules: Rules, plan: "_core._Plan", seats: int
) -> list[_core.Program]:
    rounds = planned_rounds(rules, plan)
    return [program_for(warrior, rules, rounds, seats) for warrior in warriors]
