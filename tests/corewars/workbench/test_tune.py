import json
import pickle
from dataclasses import asdict
from pathlib import Path
from statistics import fmean

import pytest
from commands import run

import corewars
from corewars import SettingsError, assemble, gauntlet, tune
from corewars._workbench.constants import with_constants

FLINT = Path(__file__).parents[3] / "seeds/nano/flint.red"
NANO = corewars.house("nano")
SPOILT = assemble(with_constants(NANO[0].source, {"STEP2": 1, "FIRST": 1}), "nano")


def exact(source):
    return 100 * gauntlet([assemble(source, "nano")], NANO, rounds="all").totals[0] / (4 * 142)


def test_with_budget_enough_it_finds_the_exact_best_three():
    result = tune(SPOILT, {"STEP2": (1, 30)}, seed=1)
    scores = [exact(with_constants(SPOILT.source, {"STEP2": step})) for step in range(1, 31)]
    assert (result.exact, result.candidates) == (True, 30)
    assert [one.score for one in result.best] == pytest.approx(sorted(scores, reverse=True)[:3])
    assert exact(result.source) == pytest.approx(result.baseline + result.best[0].gain)


def test_the_reported_gain_holds_up():
    ranges, baseline = {"STEP2": (1, 79), "FIRST": (1, 79)}, exact(SPOILT.source)
    results = [tune(SPOILT, ranges, budget=1500, seed=seed) for seed in range(150)]
    pairs = [(result.best[0], exact(result.source) - baseline) for result in results]
    assert not any(result.exact or result.rounds > 1500 for result in results)
    assert fmean(truth for _, truth in pairs) > 10
    assert fmean(one.gain - truth for one, truth in pairs) == pytest.approx(0, abs=2.5)
    assert sum(one.gain_interval[0] <= truth <= one.gain_interval[1] for one, truth in pairs) > 135


def test_racing_beats_a_random_choice():
    scores = sorted(exact(with_constants(SPOILT.source, {"FIRST": n})) for n in range(80))
    result = tune(SPOILT, {"FIRST": range(80)}, budget=25_000, seed=2)
    assert result.candidates == 80
    assert exact(result.source) >= scores[-4]


def test_values_that_do_not_assemble_or_repeat_code_are_skipped():
    source = "N equ 1\nmov 0, 80 / N\n;assert N != 3"
    result = tune(source, {"N": [0, 3, 2, 41, 80, 2]}, rules="nano", seed=1)
    assert result.candidates == len(result.best) == 2
    with pytest.raises(SettingsError, match="none of the values"):
        tune(source, {"N": [0, 3]}, rules="nano")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("step  equ  100   ; why\nmov 0, step", "step  equ  -5    ; why\nmov 0, step"),
        ("step: EQU(1+2)\r\nsteps equ 3\r\n", "step: EQU -5\r\nsteps equ 3\r\n"),
        ("Step equ 1\rstep equ 1\r; step equ 1", "Step equ 1\rstep equ -5\r; step equ 1"),
    ],
)
def test_only_the_value_is_rewritten(before, after):
    assert with_constants(before, {"step": -5}) == after


@pytest.mark.parametrize("rules", ["94", "88", "cw88lite"])
def test_a_negative_value_means_what_it_says(rules):
    source = with_constants("N equ 1\njmp 2-N, <3*N\njmp -N, <N*N", {"N": -5})
    fields = [(one.a, one.b) for one in assemble(source, rules).instructions]
    assert fields == [(7, 8000 - 15), (5, 25)]


def test_with_pspace_it_keeps_to_the_budget_and_is_not_exact():
    source = "N equ 1\nldp.ab #0, 3\nmov 2, <N\njmp -1"
    result = tune(source, {"N": (-40, 40)}, rules="nano", budget=5000, seed=1)
    assert not result.exact
    assert 4000 < result.rounds <= 5000


def test_the_result_is_plain_and_repeatable():
    calls = []
    huge = dict.fromkeys(["STEP1", "STEP2", "FROM"], (-(10**9), 10**9))
    result = tune(SPOILT, huge, budget=2000, progress=lambda *call: calls.append(call))
    assert tune(SPOILT, huge, budget=2000, seed=result.seed, threads=1) == result
    assert pickle.loads(pickle.dumps(result)) == result
    assert json.loads(json.dumps(asdict(result)))["best"][0]["constants"].keys() == huge.keys()
    assert calls == sorted(calls)
    assert calls[-1] == (result.rounds, 2000)


@pytest.mark.parametrize(
    ("ranges", "message"),
    [
        ({"STEP": (1, 2)}, "unknown constant 'STEP'; the EQUs are STEP1, STEP2, FROM"),
        ({}, "at least one constant"),
        ({"AIM": (2, 1)}, "empty"),
        ({"AIM": []}, "empty"),
        ({"AIM": 5}, "a range or a list"),
        ({"AIM": (1, 2, 3)}, "a range or a list"),
        ({"AIM": ["1\ndat 0"]}, "whole number"),
        ({"AIM": range(10**30)}, "must be from"),
    ],
)
def test_bad_ranges(ranges, message):
    with pytest.raises(SettingsError, match=message):
        tune(SPOILT, ranges)


def test_too_small_a_budget():
    with pytest.raises(SettingsError, match="budget must be from 240"):
        tune(SPOILT, {"AIM": (1, 9)}, budget=100)


def test_the_command(tmp_path):
    saved = tmp_path / "best.red"
    varied = "--vary", "AIM=-30..-20:5", "--vary", "FROM=33,34"
    printed = run("tune", FLINT, *varied, "--seed", 3, "--save", saved)
    result = tune(NANO[0], {"AIM": [-30, -25, -20], "FROM": (33, 34)}, seed=3)
    assert (printed.stdout, saved.read_text()) == (f"{result}\n", result.source)
    refused = run("tune", FLINT, "--vary", "AIM=1-9")
    assert (refused.returncode, "LOW..HIGH" in refused.stderr) == (1, True)
