import json
import pickle
from dataclasses import asdict
from pathlib import Path
from statistics import fmean, pvariance

import pytest
from commands import run

import corewars
from corewars import SettingsError, assemble, battle, benchmark, compare

SEEDS = Path(__file__).parents[3] / "seeds"
NANO = corewars.house("nano")
TINY = corewars.house("tiny")
# A large core with short rounds, so that placements are cheap and never run out.
QUICK = corewars.PRESETS["94nop"].replace(core_size=4000, max_cycles=120)


def sweep(start, step=20):
    """Kills the target at 40 of its distances, from `start` on, and ties at the rest."""
    return assemble(f"mov 3, {start}\nadd #{step}, -1\njmp -2", QUICK)


def carpet(length, rules=QUICK):
    """Dies if any of its cells is hit."""
    return assemble("nop 0\n" * (length - 1) + f"jmp {1 - length}", rules)


def points(warrior, opponent):
    match = battle(warrior, opponent, rounds="all")
    return [{0: 300, None: 100, 1: 0}[one.winner] for one in match.rounds]


def test_equal_pairs_are_seldom_called_different():
    old, new, target = sweep(500), sweep(2000), carpet(3)
    before, after = points(old, target), points(new, target)
    assert sum(before) == sum(after) and before != after
    results = [compare(old, new, target, seed=seed) for seed in range(150)]
    assert sum(result.verdict != "unresolved" for result in results) <= 7
    assert max(result.rounds for result in results) < len(before)


def test_a_clear_difference_takes_under_half_a_fixed_test():
    old, new, target = sweep(500, step=5), sweep(2000, step=10), carpet(10)
    gains = [b - a for a, b in zip(points(old, target), points(new, target), strict=True)]
    truth, fixed = fmean(gains), ((1.96 + 0.84) / 5) ** 2 * pvariance(gains)
    assert truth == pytest.approx(10, abs=0.5)
    results = [compare(old, new, target, seed=seed) for seed in range(100)]
    assert {result.verdict for result in results} == {"better"}
    assert fmean(result.rounds for result in results) < fixed / 2
    assert sum(r.interval[0] <= truth <= r.interval[1] for r in results) >= 95
    assert compare(new, old, target, seed=0).verdict == "worse"


def test_nano_is_exact():
    result = compare(NANO[0], NANO[2])
    assert (result.verdict, result.exact, result.rounds) == ("better", True, 4 * 142)
    assert [result.old_score, result.new_score] == [benchmark(one).score for one in NANO[::2]]
    assert result.interval == (result.difference, result.difference)
    assert result.difference == pytest.approx(result.new_score - result.old_score)


def test_identical_code_plays_nothing():
    result = compare(TINY[0], TINY[0].listing)
    assert (result.verdict, result.rounds, result.difference) == ("unresolved", 0, 0)
    assert "same code" in str(result)


def test_versions_of_different_lengths_share_placements_in_cw88lite():
    rules = corewars.PRESETS["cw88lite"].replace(core_size=800, max_cycles=800)
    dwarf = "add #4, 3\nmov 2, @2\njmp -2\ndat #0, #0\n"
    result = compare(dwarf, dwarf + "dat #0, #0\n" * 50, assemble(dwarf, rules), rules=rules)
    assert (result.verdict, result.difference) == ("unresolved", 0)
    assert 0 < result.rounds < 400
    assert "under 5 points" in str(result)


def test_max_rounds_is_a_limit():
    result = compare(sweep(500), sweep(2000), [carpet(9)] * 3, max_rounds=200, seed=1)
    assert (result.verdict, result.rounds) == ("unresolved", 198)
    assert "ran out" in str(result)


def test_with_pspace_it_plays_whole_matches_and_is_never_exact():
    result = compare("ldp.ab #0, 1\njmp 0", NANO[2], NANO[0], seed=1)
    assert (result.verdict, result.exact, result.rounds % 100) == ("better", False, 0)
    assert result.rounds > 500


def test_the_result_is_plain_and_repeatable():
    result = compare(TINY[0], TINY[1], max_rounds=300)
    assert compare(TINY[0], TINY[1], max_rounds=300, seed=result.seed, threads=1) == result
    assert pickle.loads(pickle.dumps(result)) == result
    assert json.loads(json.dumps(asdict(result)))["seed"] == result.seed


def test_progress_can_stop_it():
    def stop(done, most):
        assert most == 40_000
        raise TimeoutError

    with pytest.raises(TimeoutError):
        compare(TINY[0], TINY[1], progress=stop)


def test_bad_settings():
    with pytest.raises(SettingsError, match="max_rounds must be from 20"):
        compare(NANO[0], NANO[1], max_rounds=3)
    with pytest.raises(SettingsError, match="different rules"):
        compare(NANO[0], TINY[0])


def test_the_command():
    files = SEEDS / "nano/purge.red", SEEDS / "nano/flint.red"
    printed = json.loads(run("compare", *files, "--seed", 4, "--format", "json").stdout)
    assert (printed["verdict"], printed["seed"]) == ("worse", 4)
