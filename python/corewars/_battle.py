"""Playing rounds and matches."""

import os
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import Literal

from . import _core
from ._errors import SettingsError, whole_number
from ._results import Match, Round, Rounds, scores
from ._rules import Rules, as_rules
from ._warrior import Warrior, program_for

MAX_SEED = 2**53 - 1
"""Larger integers do not survive JSON."""
MAX_ROUNDS = 10_000_000
MAX_THREADS = 1024

Progress = Callable[[int, int], object]
Placement = tuple[Sequence[int], int]


def random_seed() -> int:
    """A seed from the system's random source."""
    return int.from_bytes(os.urandom(7)) & MAX_SEED


def battle(
    *warriors: Warrior,
    rules: Rules | str | None = None,
    rounds: int | Literal["all"] | Iterable[Placement] = 100,
    seed: int | None = None,
    threads: int | None = None,
    forensics: bool = False,
    progress: Progress | None = None,
) -> Match:
    """Play a match between 2 to 36 warriors.

    Args:
        rules: A preset's name or a Rules; by default those that the warriors were assembled under.
        rounds: How many; or "all", for two warriors at every distance with each moving first; or
            a `(positions, first)` pair for each round.
        seed: Decides the placements. By default a random one, which the result reports.
        threads: All cores by default. The result never depends on it.
        forensics: Also record how each round went for each warrior.
        progress: Called with the rounds done and their total, about every 50 ms, on the calling
            thread. An exception from it stops the match, as Ctrl-C does.
    """
    rules = _match_rules(warriors, rules)
    plan = _plan(len(warriors), rules, rounds, seed)
    programs = _programs(warriors, rules, plan)
    if threads is not None:
        threads = whole_number("threads", threads, 1, MAX_THREADS)
    results = _core.play(rules.native, programs, plan, None, bool(forensics), threads, progress)
    survivals = results.survivals()
    wins = tuple([row[0] for row in survivals])
    return Match(
        warriors,
        rules,
        plan[0] if isinstance(plan, tuple) else None,
        plan is None and not any(program.uses_pspace for program in programs),
        wins,
        len(results) - sum(wins),
        tuple([len(results) - sum(row) for row in survivals]),
        scores(survivals),
        Rounds(results, programs, rules.core_size),
    )


def run_round(
    *warriors: Warrior,
    rules: Rules | str | None = None,
    positions: Sequence[int] | None = None,
    seed: int | None = None,
    forensics: bool = False,
) -> Round:
    """Play one round, in which the first argument moves first.

    The warriors load at `positions`, or else as in round 0 of a match with that `seed`.
    """
    if positions is not None and seed is not None:
        raise SettingsError("give positions or a seed, not both")
    if not isinstance(positions, Iterable | None):
        raise SettingsError("positions takes an address for each warrior, as in (0, 4000)")
    rules = _match_rules(warriors, rules)
    plan = _plan(len(warriors), rules, 1 if positions is None else [(positions, 0)], seed)
    return _one_round(warriors, rules, plan, 0, bool(forensics))


def replay(
    *warriors: Warrior,
    rules: Rules | str | None = None,
    rounds: int | Literal["all"] | Iterable[Placement] = 100,
    seed: int | None = None,
    index: int,
) -> Round:
    """Play round `index` of a match again, with forensics. The arguments are those of `battle`.

    With p-space, the rounds before it are played too.
    """
    rules = _match_rules(warriors, rules)
    plan = _plan(len(warriors), rules, rounds, seed)
    if isinstance(plan, tuple) and seed is None:
        raise SettingsError("a replay needs the match's seed")
    try:
        return _one_round(warriors, rules, plan, whole_number("index", index, 0, MAX_ROUNDS), True)
    except IndexError as error:
        raise SettingsError(str(error)) from None


def _one_round(
    warriors: Sequence[Warrior], rules: Rules, plan: "_core._Plan", index: int, forensics: bool
) -> Round:
    programs = _programs(warriors, rules, plan)
    results = _core.play(rules.native, programs, plan, index, forensics, 1, None)
    return Rounds(results, programs, rules.core_size).unpack(0)


def _match_rules(warriors: Sequence[Warrior], rules: Rules | str | None) -> Rules:
    for warrior in warriors:
        if not isinstance(warrior, Warrior):
            raise TypeError(
                f"expected a Warrior, from assemble() or load(), not {type(warrior).__name__}"
            )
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
    rules = as_rules(rules)
    rules.check_fit(len(warriors))
    return rules


def _plan(
    warriors: int, rules: Rules, rounds: int | str | Iterable[Placement], seed: int | None
) -> "_core._Plan":
    if seed is not None:
        seed = whole_number("seed", seed, 0, MAX_SEED)
    if isinstance(rounds, str):
        if rounds != "all":
            raise SettingsError(f'rounds must be a whole number or "all", not {rounds!r:.40}')
        if warriors > 2:
            raise SettingsError('rounds="all" is for two warriors; give a melee a number of rounds')
        return None
    if isinstance(rounds, Iterable):
        placements = [_placement(warriors, rules, placement) for placement in rounds]
        whole_number("the number of placements", len(placements), 1, MAX_ROUNDS)
        return placements
    return random_seed() if seed is None else seed, whole_number("rounds", rounds, 1, MAX_ROUNDS)


def _placement(warriors: int, rules: Rules, placement: Placement) -> tuple[tuple[int, ...], int]:
    try:
        (*positions,), first = placement
    except (TypeError, ValueError):
        raise SettingsError(
            f"a placement is (positions, first), as in ((0, 4000), 0), not {placement!r:.40}"
        ) from None
    if len(positions) != warriors:
        raise SettingsError(f"{warriors} warriors need {warriors} positions, not {len(positions)}")
    positions = [whole_number("a position", p, 0, rules.core_size - 1) for p in positions]
    ring = sorted(positions)
    for before, after in pairwise([*ring, ring[0] + rules.core_size]):
        if after - before < rules.min_separation:
            raise SettingsError(
                f"positions {before} and {after % rules.core_size} are closer than "
                f"min_separation ({rules.min_separation})"
            )
    return tuple(positions), whole_number("the first mover", first, 0, warriors - 1)


def _programs(
    warriors: Sequence[Warrior], rules: Rules, plan: "_core._Plan"
) -> list[_core.Program]:
    if plan is None:
        rounds = 2 * (rules.core_size - 2 * rules.min_separation + 1)
    else:
        rounds = plan[1] if isinstance(plan, tuple) else len(plan)
    return [program_for(warrior, rules, rounds, len(warriors)) for warrior in warriors]
