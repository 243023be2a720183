"""Trying a warrior out. The library does the work, and nothing is stored."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field

import corewars
from corewars.internal.workbench import (
    BENCHMARK_ROUNDS,
    DEFAULT_BUDGET,
    DEFAULT_MAX_ROUNDS,
    MIN_MATCHES,
)

from ..gate import reports
from ..settings import MAX_ROUNDS
from ..store.tables import Visibility
from ..views.workbench import BenchmarkView, CheckView, ComparisonView, ExplanationView, TuningView
from .arguments import Arguments, Id, Name, Number, Rounds, Seed, Text
from .registry import PLAYERS, Call, operation
from .trials import OBSERVED_COST, Against, Bench, Ruled, Subject, against, subject, with_listed

EXPLAIN_ROUNDS = 100
EXPLAIN_ROUNDS_IN_ALL = 500

Count = Annotated[int, Field(ge=1, lt=2**31), Number]
Value = Annotated[int, Number]


class Seeded(Against):
    seed: Seed | None = Field(
        default=None, description="Repeats placements. Refused if an opponent is hidden."
    )


# pydantic lists the last base's fields first.
class Check(Ruled, Subject):
    detail: bool = Field(default=False, description="List everything found.")


class Benchmark(Seeded, Subject):
    rounds: Rounds | None = Field(
        default=None,
        description='For each opponent. Default: 250. "all" (the default in nano) is exact.',
    )
    detail: bool = Field(default=False, description="An object per opponent, with loss messages.")


class Versions(Arguments):
    old_source: Text | None = Field(default=None, description="Give this or old_warrior_id.")
    old_warrior_id: Id | None = None
    new_source: Text | None = Field(default=None, description="Give this or new_warrior_id.")
    new_warrior_id: Id | None = None


class Compare(Seeded, Versions):
    max_rounds: Count | None = Field(
        default=None, description="For each version, over all opponents. Default: up to 20,000."
    )


class Explain(Seeded, Subject):
    rounds: Annotated[int, Field(ge=1, le=MAX_ROUNDS), Number] | None = Field(
        default=None, description="For each opponent. Default: 100, but at most 500 in all."
    )
    detail: bool = Field(default=False, description="Every group, with every field.")


class Tune(Seeded, Subject):
    ranges: dict[Name, Annotated[list[Value], Field(min_length=1, max_length=1000)]] = Field(
        max_length=32,
        description="For each EQU name, [low, high] with both ends included, or a list of three "
        'or more values: {"step": [1, 3999]}.',
    )
    budget: Count | None = Field(
        default=None, description="Rounds in all. Default: 50,000 in a core of 8000."
    )
    detail: bool = Field(default=False, description="Add the source with the best constants.")


@operation("POST /api/check", PLAYERS, read_only=True)
async def check(call: Call, args: Check) -> CheckView:
    """Call this on each new source. Lists assembly errors and warnings, then runs the warrior
    alone and reports flaws by line (it kills or bombs itself, its copies are incomplete), lines
    that never run, its style, its processes and the share of the core that it reaches."""
    warrior = await subject(call, args.source, args.warrior_id)
    trial = await with_listed(call, args.ruleset, warrior, [])
    source = warrior if isinstance(warrior, str) else warrior.source
    result = await Bench(call, trial, [], []).run(
        lambda _: corewars.check(source, rules=trial.ruleset.rules)
    )
    return reports.check(call.gate, trial.ruleset, result, detail=args.detail)


@operation("POST /api/benchmark", PLAYERS, read_only=True)
async def benchmark(call: Call, args: Benchmark) -> BenchmarkView:
    """Score a warrior against a hill's residents, a list or (by default) the house: points out of
    300 (3 a win, 1 a tie, per 100 rounds) with a 95% interval, and for each opponent its style,
    the results and your main way of losing. To judge an edit, use compare instead."""
    warrior = await subject(call, args.source, args.warrior_id)
    bench = await Bench.of(call, await against(call, args, warrior), warrior)
    trial, (code,) = bench.trial, bench.subjects
    seed = trial.seed(args.seed)
    matches = sum(MIN_MATCHES if code.uses_pspace or o.uses_pspace else 1 for o in bench.opponents)
    rounds = bench.rounds(args.rounds, trial.ruleset.rounds and BENCHMARK_ROUNDS, cost=matches)
    result = await bench.run(
        lambda leash: corewars.benchmark(
            code, bench.opponents, rounds=rounds, seed=seed, cluster=bench.cluster, progress=leash
        )
    )
    return reports.benchmark(trial, result, detail=args.detail)


@operation("POST /api/compare", PLAYERS, read_only=True)
async def compare(call: Call, args: Compare) -> ComparisonView:
    """Call this after an edit. Plays the old and new versions on the same placements against a
    hill, a list or (by default) the house, and stops as soon as the verdict is clear: better,
    worse, or unresolved if the difference (new less old, in points of 300) is too small to tell."""
    old = await subject(call, args.old_source, args.old_warrior_id, "old_")
    new = await subject(call, args.new_source, args.new_warrior_id, "new_")
    bench = await Bench.of(call, await against(call, args, old), old, new)
    seed = bench.trial.seed(args.seed)
    most = bench.afford("max_rounds", args.max_rounds, DEFAULT_MAX_ROUNDS, cost=2)
    before, after = bench.subjects
    result = await bench.run(
        lambda leash: corewars.compare(
            before,
            after,
            bench.opponents,
            max_rounds=most,
            seed=seed,
            cluster=bench.cluster,
            progress=leash,
        )
    )
    return reports.comparison(bench.trial, result)


@operation("POST /api/explain", PLAYERS, read_only=True)
async def explain(call: Call, args: Explain) -> ExplanationView:
    """Learn why a warrior loses to a hill, a list or (by default) the house. Groups losses by the
    source line whose damage mattered, by whom and when (in cycles), and says why ties tie. To
    watch a group's round, call trace with the same warrior and the fields of its example."""
    warrior = await subject(call, args.source, args.warrior_id)
    trial = await against(call, args, warrior)
    seed = trial.seed(args.seed)
    # One closed opponent would leave nothing to show of the others.
    visible = [one for one in trial.opponents if trial.level(one) is not Visibility.CLOSED]
    left_out = len(trial.opponents) - len(visible) if visible else 0
    bench = await Bench.of(call, replace(trial, opponents=visible or trial.opponents), warrior)
    count, (code,) = len(bench.opponents), bench.subjects
    usual = max(1, min(EXPLAIN_ROUNDS, EXPLAIN_ROUNDS_IN_ALL // count))
    rounds = bench.afford("rounds", args.rounds, usual, cost=OBSERVED_COST * count)
    result = await bench.run(
        lambda leash: corewars.explain(
            code, bench.opponents, rounds=rounds, seed=seed, progress=leash
        )
    )
    view = reports.explanation(bench.trial, result, code, detail=args.detail)
    if left_out:
        view.note = f"closed opponents were not played: {left_out}"
    return view


@operation("POST /api/tune", PLAYERS, read_only=True)
async def tune(call: Call, args: Tune) -> TuningView:
    """Call this once the design is settled. Searches ranges of the source's EQU constants against
    a hill, a list or (by default) the house. Gives the best three, each with its gain in points of
    300, measured again on fresh placements: it is real if gain_interval is above 0."""
    warrior = await subject(call, args.source, args.warrior_id)
    bench = await Bench.of(call, await against(call, args, warrior), warrior)
    seed = bench.trial.seed(args.seed)
    budget = bench.afford("budget", args.budget, DEFAULT_BUDGET, cost=1)
    ranges = {name: (v[0], v[1]) if len(v) == 2 else v for name, v in args.ranges.items()}
    result = await bench.run(
        lambda leash: corewars.tune(
            bench.subjects[0],
            ranges,
            bench.opponents,
            budget=budget,
            seed=seed,
            cluster=bench.cluster,
            progress=leash,
        )
    )
    return reports.tuning(bench.trial, result, detail=args.detail)
