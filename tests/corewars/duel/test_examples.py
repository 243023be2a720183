"""The example bots, and the balance that docs/example-bots.md claims, on fewer games."""

import ast
import sys
from pathlib import Path

import pytest

import corewars
from corewars._duel.bot import Driver, load
from corewars._duel.house import house_bots
from corewars._duel.referee import Referee

HOUSE = house_bots()
EXPLOITS = sorted((Path(__file__).parents[3] / "benchmarks/bots").glob("*.py"))


def play(first, second, games, rules=None):
    """The outcomes of games on separate seeds, with no clock. A bot that raises fails the test."""
    bots = load(first), load(second)
    outcomes = []
    for seed in range(games):
        referee = Referee([bot.warrior for bot in bots], rules, seed, side=seed % 2)
        drivers = [Driver(bot, pytest.fail) for bot in bots]
        for seat, driver in enumerate(drivers):
            driver.handle(referee.start(seat))
        while not referee.over:
            referee.resolve([d.handle(referee.observe(seat)) for seat, d in enumerate(drivers)])
        outcomes.append(referee.outcome)
    return outcomes


def test_the_house_bots_are_the_examples():
    assert list(HOUSE) == ["hybrid", "idle", "sniper", "turtle"]


@pytest.mark.parametrize("name", HOUSE)
def test_an_example_needs_only_corewars_and_the_standard_library(name):
    nodes = list(ast.walk(ast.parse(HOUSE[name])))
    imported = {alias.name for n in nodes if isinstance(n, ast.Import) for alias in n.names}
    imported |= {n.module for n in nodes if isinstance(n, ast.ImportFrom)}
    assert imported - sys.stdlib_module_names == {"corewars"}


def test_idle_is_the_sniper_without_orders():
    idle, sniper = load(HOUSE["idle"]), load(HOUSE["sniper"])
    assert idle.warrior == sniper.warrior
    assert idle.on_tick is corewars.Bot.on_tick


def test_the_sniper_beats_the_idle_bot_two_to_one():
    winners = [outcome.winner for outcome in play(HOUSE["sniper"], HOUSE["idle"], 60)]
    assert winners.count(0) >= max(30, 2 * winners.count(1))


@pytest.mark.parametrize("name", HOUSE)
def test_equal_bots_seldom_draw(name):
    winners = [outcome.winner for outcome in play(HOUSE[name], HOUSE[name], 20)]
    assert winners.count(None) < 0.15 * 20


@pytest.mark.parametrize("path", EXPLOITS, ids=lambda path: path.stem)
def test_an_exploit_can_be_beaten(path):
    outcomes = play(HOUSE["turtle"], path.read_text("utf-8"), 6)
    assert 0 in [outcome.winner for outcome in outcomes]
