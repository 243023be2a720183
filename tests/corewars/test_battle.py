import os
import pickle
import signal
import subprocess
import sys
from collections import Counter
from dataclasses import FrozenInstanceError
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import corewars
from corewars import PRESETS, SettingsError, assemble, battle, replay, run_round

IMP = assemble(";name Imp\nmov 0, 1")
BOMBER = assemble(";name Bomber\nadd #3044, 3\nmov 2, @2\njmp -2\ndat #0, #0")
SITTER = assemble("jmp 0")
CORPSE = assemble("dat 0")
# Dies in the round after it has won one.
MODEST = assemble("ldp #0, 3\nsne #1, 2\ndat 0\njmp 0")


def dies_in(cycle):
    return assemble(f"djn 0, #{cycle - 1}\ndat 0")


def splitmix64(x):
    z = (x + 0x9E3779B97F4A7C15) % 2**64
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
    return z ^ z >> 31


@pytest.mark.parametrize("preset", PRESETS)
@given(seed=st.integers(0, corewars.MAX_SEED))
def test_two_warriors_are_placed_by_the_documented_formula(preset, seed):
    rules = PRESETS[preset].replace(max_cycles=1)
    pair = [assemble("jmp 0\n" * length, rules) for length in (1, 4)]
    for i, played in enumerate(battle(*pair, rounds=4, seed=seed).rounds):
        first, second = i % 2, 1 - i % 2
        span = rules.core_size - 2 * rules.min_separation
        span += -len(pair[second]) if preset == "cw88lite" else 1
        draw = splitmix64(splitmix64((splitmix64(seed) + i) % 2**64))
        assert (played.index, played.first, played.positions[first]) == (i, first, 0)
        assert played.positions[second] == rules.min_separation + draw % span


def test_results_are_in_the_callers_order_whoever_moves_first():
    assert [r.winner for r in battle(SITTER, CORPSE, rounds=4).rounds] == [0, 0, 0, 0]
    match = battle(CORPSE, SITTER, rounds=4)
    assert (match.wins, match.losses, match.ties, match.scores) == ((0, 4), (4, 0), 0, (0, 12))


def test_the_first_mover_dies_first():
    assert [r.winner for r in battle(CORPSE, CORPSE, rounds=4).rounds] == [1, 0, 1, 0]


def test_a_death_in_the_last_cycle_counts():
    rules = PRESETS["94"].replace(max_cycles=10)
    last, late = (run_round(SITTER, dies_in(n), rules=rules) for n in (10, 11))
    assert (last.winner, last.cycles, late.winner, late.cycles) == (0, 10, None, 10)


# Recorded from pMARS 0.9.2 with -c 10. A death takes one more step off the clock.
@pytest.mark.parametrize(
    ("deaths", "survivors"),
    [
        ((3, 99, 10), (1, 2)),
        ((99, 10, 3), (0, 1)),
        ((3, 99, 9), (1,)),
        ((3, 5, 10, 99), (2, 3)),
        ((10, 99, 10), (1, 2)),
        ((99, 10, 10), (0, 2)),
    ],
)
def test_a_melee_ends_when_it_does_in_pmars(deaths, survivors):
    rules = PRESETS["94"].replace(max_cycles=10)
    assert run_round(*map(dies_in, deaths), rules=rules).survivors == survivors


@given(count=st.integers(3, 36), seed=st.integers(0, 1000), spare=st.sampled_from([0, 1, 4400]))
def test_a_melee_keeps_its_distance_and_rotates_the_first_mover(count, seed, spare):
    rules = PRESETS["94"].replace(max_cycles=1, core_size=100 * count + spare)
    for played in battle(*[SITTER] * count, rules=rules, rounds=5, seed=seed).rounds:
        assert (played.first, played.positions[played.first]) == (played.index % count, 0)
        ring = [*sorted(played.positions), rules.core_size]
        assert min(after - before for before, after in pairwise(ring)) >= 100


def test_a_melee_uses_every_seating():
    rules = PRESETS["94"].replace(max_cycles=1)
    rounds = battle(*[SITTER] * 4, rules=rules, rounds=2400, seed=1).rounds
    seatings = Counter(tuple(sorted(range(4), key=r.positions.__getitem__)) for r in rounds)
    assert len(seatings) == 24
    assert min(seatings.values()) > 60


def test_melee_survivors_share_the_points():
    match = battle(SITTER, CORPSE, SITTER, CORPSE, rounds=3)
    assert (match.scores, match.wins, match.ties) == ((21, 0, 21, 0), (0, 0, 0, 0), 3)


@pytest.mark.parametrize(("preset", "counts"), [("nano", [71, 71]), ("cw88lite", [7796, 7799])])
def test_all_plays_each_placement_once(preset, counts):
    rules = PRESETS[preset].replace(max_cycles=1)
    match = battle(assemble("jmp 0", rules), assemble("jmp 0\n" * 4, rules), rounds="all")
    assert match.exact
    assert len(match.rounds) == sum(counts)
    assert {(r.first, r.positions[1 - r.first]) for r in match.rounds} == {
        (first, rules.min_separation + n) for first in (0, 1) for n in range(counts[first])
    }


def test_pspace_carries_over_on_any_number_of_threads():
    match = battle(MODEST, dies_in(50), rounds=40, threads=4)
    assert [r.winner for r in match.rounds] == [0, 1] * 20
    assert not battle(MODEST, CORPSE, rules="nano", rounds="all").exact


@pytest.mark.parametrize("forensics", [False, True])
@pytest.mark.parametrize("rules", ["94", "nano"])
def test_threads_change_nothing(rules, forensics):
    one, *more = (
        battle(BOMBER, IMP, rules=rules, rounds=300, seed=3, threads=n, forensics=forensics)
        for n in (1, 2, 7, None)
    )
    assert more == [one] * 3
    assert len({r.cycles for r in one.rounds}) > 5


def test_a_random_seed_is_reported():
    match = battle(BOMBER, IMP, rounds=5)
    assert battle(BOMBER, IMP, rounds=5, seed=match.seed) == match
    assert battle(BOMBER, IMP, rounds=5).seed != match.seed


@pytest.mark.parametrize("pair", [(BOMBER, IMP), (MODEST, dies_in(50))])
def test_any_round_can_be_replayed(pair):
    match = battle(*pair, rounds=6, seed=9, forensics=True)
    assert tuple(replay(*pair, rounds=6, seed=9, index=i) for i in range(6)) == match.rounds
    assert run_round(*pair, seed=9, forensics=True) == match.rounds[0]
    with pytest.raises(SettingsError, match="rounds 0 to 5"):
        replay(*pair, rounds=6, seed=9, index=6)


def test_a_warrior_is_assembled_again_for_the_match():
    curious = assemble("djn 0, #CORESIZE/40 + ROUNDS + WARRIORS\ndat 0")
    assert battle(curious, SITTER, rounds=7).rounds[0].cycles == 200 + 7 + 2 + 1
    assert battle(curious, SITTER, CORPSE, rules="tiny", rounds=1).rounds[0].cycles == 25
    with pytest.raises(corewars.AssemblyError, match="Unknown: line 1"):
        battle(MODEST, SITTER, rules="94nop")


@pytest.mark.parametrize(
    ("limits", "winner"), [({}, 0), ({"write_limit": 1000}, None), ({"read_limit": 1000}, 0)]
)
def test_a_write_limit_shortens_a_bombers_reach(limits, winner):
    sniper = assemble("mov 2, 4002\njmp 0")
    rules = PRESETS["94"].replace(**limits)
    assert run_round(sniper, SITTER, rules=rules, positions=(0, 4002)).winner == winner


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"rounds": 0}, "rounds must be from 1"),
        ({"rounds": 10**7 + 1}, "10,000,000"),
        ({"rounds": 2.5}, "whole number"),
        ({"rounds": "many"}, '"all"'),
        ({"rounds": []}, "placements"),
        ({"rounds": [((0, 50), 0)]}, "min_separation"),
        ({"rounds": [((0, 7950), 0)]}, "min_separation"),
        ({"rounds": [((0, 8000), 0)]}, "position"),
        ({"rounds": [((0,), 0)]}, "2 positions"),
        ({"rounds": [((0, 500), 2)]}, "first mover"),
        ({"rounds": [4000]}, "positions, first"),
        ({"seed": -1}, "seed"),
        ({"seed": 2**53}, "seed"),
        ({"seed": 10**5000}, "seed"),
        ({"threads": 0}, "threads"),
        ({"rules": "95"}, "cw88lite, 94, 94nop"),
    ],
)
def test_impossible_arguments_are_named(arguments, cause):
    with pytest.raises(SettingsError, match=cause):
        battle(IMP, IMP, **arguments)


def test_impossible_fields_are_named():
    for field, arguments, cause in [
        ([IMP], {}, "at least 2"),
        ([IMP] * 37, {}, "at most 36"),
        ([IMP] * 17, {"rules": "nano"}, "do not fit"),
        ([IMP] * 3, {"rounds": "all"}, "two warriors"),
        ([IMP, assemble("jmp 0", "nano")], {}, "different rules"),
    ]:
        with pytest.raises(SettingsError, match=cause):
            battle(*field, **arguments)
    with pytest.raises(TypeError, match="load"):
        battle("imp.red", IMP)


def test_results_are_immutable_and_picklable():
    match = battle(BOMBER, IMP, rounds=5, seed=1, forensics=True)
    for value in (match, match.rounds[-1], match.rules, BOMBER):
        copy = pickle.loads(pickle.dumps(value))
        assert (copy, hash(copy)) == (value, hash(value))
    with pytest.raises(FrozenInstanceError):
        match.ties = 0
    assert "'Bomber' vs 'Imp'" in repr(match)
    assert match.rounds[1:3] == tuple(match.rounds)[1:3]


def test_progress_ends_at_the_total_and_can_stop_a_match():
    seen = []
    battle(BOMBER, IMP, rounds=9, progress=lambda *counts: seen.append(counts))
    assert seen[-1] == (9, 9)
    with pytest.raises(ZeroDivisionError):
        battle(IMP, IMP, rounds=corewars.MAX_ROUNDS, progress=lambda done, total: 1 / 0)


def test_ctrl_c_stops_a_long_match():
    script = """
import corewars
imp = corewars.assemble("mov 0, 1", corewars.Rules(max_cycles=10_000_000))
corewars.battle(*[imp] * 36, rounds=10**6, progress=lambda *_: print(flush=True))
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as child:
        try:
            child.stdout.readline()
            child.send_signal(signal.SIGINT)
            assert "KeyboardInterrupt" in child.communicate(timeout=60)[1]
        finally:
            child.kill()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_can_use_threads():
    expected = battle(BOMBER, IMP, rounds=20, seed=1, threads=2)
    if not (child := os.fork()):
        signal.alarm(60)
        os._exit(battle(BOMBER, IMP, rounds=20, seed=1, threads=2) != expected)
    assert os.waitpid(child, 0)[1] == 0
