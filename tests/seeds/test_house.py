"""The house warriors: that they work, and that they beat whom they are meant to."""

import json
from itertools import combinations
from pathlib import Path

import pytest

import corewars

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "battles.md").read_text()
MATRIX = json.loads((Path(__file__).parent / "cw88lite_matrix.json").read_text())
"""MATRIX[a][b] is a's [wins, losses, ties] against b, over all placements."""
BOMBERS = ["RAZOR.EXE", "GHOST.WRK"]


def named(preset):
    return {warrior.name: warrior for warrior in corewars.house(preset)}


def shares(a, b):
    return [count / sum(MATRIX[a][b]) for count in MATRIX[a][b]]


@pytest.mark.parametrize("preset", corewars.PRESETS)
def test_every_preset_has_distinct_warriors_without_warnings(preset):
    warriors = corewars.house(preset)
    assert len(warriors) >= 3
    assert len(named(preset)) == len(warriors)
    assert len({tuple(map(str, w.instructions)) for w in warriors}) == len(warriors)
    for warrior in warriors:
        assert warrior.author == "HOUSE"
        assert not warrior.warnings, warrior.name


@pytest.mark.parametrize("preset", corewars.PRESETS)
def test_no_warrior_kills_itself(preset):
    idler = corewars.assemble("jmp 0", rules=preset)
    for warrior in corewars.house(preset):
        assert corewars.battle(warrior, idler, rounds=40, seed=1).wins[1] <= 4, warrior.name


@pytest.mark.parametrize(("a", "b"), list(combinations(sorted(named("cw88lite")), 2)))
def test_the_matrix_is_what_the_engine_gives(a, b):
    warriors = named("cw88lite")
    match = corewars.battle(warriors[a], warriors[b], rounds="all")
    assert MATRIX[a][b] == [*match.wins, match.ties]
    assert MATRIX[b][a] == [*reversed(match.wins), match.ties]


def test_the_bombers_are_about_even():
    wins, losses, _ = shares(*BOMBERS)
    assert abs(wins - losses) < 0.08


def test_razor_beats_sentry_about_three_to_one():
    wins, losses, _ = shares("RAZOR.EXE", "SENTRY.SYS")
    assert 2.5 < wins / losses < 3.5


def test_only_sentry_kills_imps_reliably():
    imp = corewars.assemble("mov 0, 1", rules="cw88lite")
    for name, warrior in named("cw88lite").items():
        kills = [corewars.battle(warrior, imp, rounds=400, seed=1).wins[0] / 400]
        if name != "IMP.NET":
            kills.append(shares(name, "IMP.NET")[0])
        assert min(kills) > 0.95 if name == "SENTRY.SYS" else max(kills) < 0.3, name


@pytest.mark.parametrize("bomber", BOMBERS)
def test_hydra_beats_the_bombers(bomber):
    assert shares("HYDRA.BIN", bomber)[0] > 0.7


def test_hydra_ties_with_the_imp_pack():
    assert shares("HYDRA.BIN", "IMP.NET")[2] > 0.95


@pytest.mark.parametrize(
    ("winner", "loser"),
    [("SPORE.ZIP", "FLINT.COM"), ("FLINT.COM", "RADAR.DLL"), ("RADAR.DLL", "SPORE.ZIP")],
)
def test_paper_beats_stone_beats_scanner_beats_paper(winner, loser):
    warriors = named("94nop")
    wins, losses = corewars.battle(warriors[winner], warriors[loser], rounds=2000, seed=1).wins
    assert wins > 1.1 * losses


def test_the_page_shows_the_matrix():
    assert f"| | {' | '.join(MATRIX)} |" in PAGE
    for a, row in MATRIX.items():
        cells = ["-" if a == b else " / ".join(map(str, row[b])) for b in MATRIX]
        assert f"| {a} | {' | '.join(cells)} |" in PAGE


def test_the_page_lists_every_file():
    for path in (ROOT / "seeds").rglob("*.red"):
        assert f"`{path.relative_to(ROOT / 'seeds').as_posix()}`" in PAGE
