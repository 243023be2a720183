import json
import pickle
from dataclasses import asdict
from pathlib import Path

import pytest
from commands import run

import corewars
from corewars import SettingsError, battle, benchmark
from corewars._workbench.seeds import opponent_seed

SEEDS = Path(__file__).parents[3] / "seeds"
NANO = corewars.house("nano")
TINY = corewars.house("tiny")
# Loses every round or ties every round, as its first placement decides.
LOCKS_IN = """
        ldp.ab  #1, mood
mood    jmn.b   act, #0
next    add.ab  #1, look
look    jmz.f   next, 10
        mov.b   look, mood
        mod.ab  #2, mood
        add.ab  #1, mood
        stp.b   mood, #1
act     djn.b   stay, mood
        dat     0, 0
stay    jmp     stay
"""


def test_nano_is_exact_by_default():
    result = benchmark(NANO[0])
    totals = corewars.gauntlet(NANO[:1], NANO, rounds="all").totals
    assert (result.exact, result.interval, result.rounds) == (True, None, 4 * 142)
    assert result.score == pytest.approx(100 * totals[0] / result.rounds)


def test_each_opponents_match_can_be_replayed():
    opponents = [TINY[3], TINY[1], TINY[3]]
    result = benchmark(TINY[0], opponents, seed=5)
    for k, (row, opponent) in enumerate(zip(result.opponents, opponents, strict=True)):
        match = battle(TINY[0], opponent, rounds=250, seed=opponent_seed(5, k))
        assert (row.name.split()[-1], (row.wins, row.losses), row.ties) == (
            opponent.name,
            match.wins,
            match.ties,
        )
        assert row.score == pytest.approx(match.scores[0] / 2.5)
    assert result.opponents[0] != result.opponents[2]
    assert result.interval[0] < result.score < result.interval[1]


def test_intervals_cover_the_exact_score():
    truth = benchmark(NANO[3]).score
    intervals = [benchmark(NANO[3], rounds=20, seed=seed).interval for seed in range(200)]
    assert 0.91 <= sum(low <= truth <= high for low, high in intervals) / 200 <= 0.99


def test_with_pspace_whole_matches_are_the_unit():
    duck = corewars.assemble("jmp 0, 1", "tiny")
    results = [benchmark(LOCKS_IN, duck, rules="tiny", rounds=50, seed=s) for s in range(40)]
    assert {result.rounds for result in results} == {250}
    assert len({result.score for result in results}) > 3
    assert sum(r.interval[0] <= 50 <= r.interval[1] for r in results) >= 35


def test_with_pspace_every_placement_is_not_exact():
    result = benchmark("ldp.ab #0, 1\njmp 0", rules="nano", rounds="all", seed=1)
    assert not result.exact
    assert result.interval[0] < result.interval[1]


def test_the_result_is_plain_and_repeatable():
    result = benchmark(TINY[0], rounds=20)
    assert benchmark(TINY[0].source, rules="tiny", rounds=20, seed=result.seed, threads=1) == result
    assert pickle.loads(pickle.dumps(result)) == result
    assert json.loads(json.dumps(asdict(result)))["opponents"][0]["name"] == TINY[0].name


@pytest.mark.parametrize("rules", ["nano", "cw88lite"])
def test_progress_counts_every_round(rules):
    calls = []
    warrior, opponent = (corewars.assemble("mov 1, 2\n" * length, rules) for length in (2, 5))
    result = benchmark(warrior, [opponent] * 2, rounds="all", progress=lambda *c: calls.append(c))
    played = 2 * len(battle(warrior, opponent, rounds="all").rounds)
    assert calls == sorted(calls)
    assert calls[-1] == (played, played) == (result.rounds, result.rounds)


@pytest.mark.parametrize(
    "bad",
    [{"rounds": 0}, {"rounds": "many"}, {"rounds": [((0, 40), 0)]}, {"seed": -1}, {"threads": 0}],
)
def test_bad_settings(bad):
    with pytest.raises(SettingsError, match=next(iter(bad))):
        benchmark(NANO[0], **bad)


def test_the_command():
    arguments = SEEDS / "nano/flint.red", SEEDS / "nano", "--rounds", 30, "--seed", 4
    printed = run("benchmark", *arguments)
    assert printed.stdout == f"{benchmark(NANO[0], rounds=30, seed=4)}\n"
    assert "seed 4" in printed.stdout
