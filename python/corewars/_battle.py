"""Playing rounds and matches."""

from collections.abc import Sequence

from . import _core
from ._arguments import (
    MAX_ROUNDS,
    Progress,
    RoundsArgument,
    match_plan,
    match_programs,
    match_rules,
    positions_plan,
    thread_count,
)
from ._errors import SettingsError, whole_number
from ._execution.executor import ClusterArgument, executor_for
from ._execution.jobs import Fixture
from ._results import Match, Round, unpack
from ._rules import Rules
from ._warrior import Warrior


def battle(
    *warriors: Warrior,
    rules: Rules | str | None = None,
    rounds: RoundsArgument = 100,
    seed: int | None = None,
    threads: int | None = None,
    cluster: ClusterArgument = None,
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
        cluster: Play on Dask instead: a scheduler's address, or a `distributed.Client`. The
            result is the same.
        forensics: Also record how each round went for each warrior.
        progress: Called with the rounds done and their total, about every 50 ms, on the calling
            thread. An exception from it stops the match, as Ctrl-C does.
    """
    fixture = Fixture(warriors, rules, rounds, seed, bool(forensics))
    if cluster is None:  # A short match takes less time than setting up an executor.
        return fixture.play(thread_count(threads), progress)
    with executor_for(threads, cluster) as executor:
        return next(executor.play([fixture], progress))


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
    rules = match_rules(warriors, rules, len(warriors))
    if positions is None:
        plan = match_plan(len(warriors), rules, 1, seed)
    elif seed is None:
        plan = positions_plan(len(warriors), rules, positions)
    else:
        raise SettingsError("give positions or a seed, not both")
    return _one_round(warriors, rules, plan, 0, bool(forensics))


def replay(
    *warriors: Warrior,
    rules: Rules | str | None = None,
    rounds: RoundsArgument = 100,
    seed: int | None = None,
    index: int,
    progress: Progress | None = None,
) -> Round:
    """Play round `index` of a match again, with forensics. The arguments are those of `battle`.

    With p-space, the rounds before it are played too.
    """
    rules = match_rules(warriors, rules, len(warriors))
    plan = match_plan(len(warriors), rules, rounds, seed)
    if isinstance(plan, tuple) and seed is None:
        raise SettingsError("a replay needs the match's seed")
    try:
        index = whole_number("index", index, 0, MAX_ROUNDS)
        return _one_round(warriors, rules, plan, index, True, progress)
    except IndexError as error:
        raise SettingsError(str(error)) from None


def _one_round(
    warriors: Sequence[Warrior],
    rules: Rules,
    plan: "_core._Plan",
    index: int,
    forensics: bool,
    progress: Progress | None = None,
) -> Round:
    programs = match_programs(warriors, rules, plan, len(warriors))
    results = _core.play(rules.native, programs, plan, (index, index), forensics, 1, progress)
    return unpack(results, 0)
