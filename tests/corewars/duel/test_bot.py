"""The bot's side, driven by a real referee."""

import ast
import json
import random
import sys
from pathlib import Path

import jsonschema
import pytest

import corewars
from corewars._duel import bot, messages
from corewars._duel.bot import Driver, LoadError, load
from corewars._duel.house import house_bots
from corewars._duel.referee import Referee

SITTER = "jmp 0\ndat 1, 2"


def seated(on_tick, report=None, **members):
    members |= {"warrior": SITTER, "on_tick": on_tick}
    driver = Driver(type("Probe", (corewars.Bot,), members), report)
    referee = Referee([SITTER, SITTER], seed=1)
    assert driver.handle(referee.start(0)) is None
    return driver, referee


def tick(driver, referee):
    reply = driver.handle(referee.observe(0))
    referee.resolve([reply, "missing"])
    return json.loads(reply)


def test_the_module_needs_only_the_standard_library():
    nodes = list(ast.walk(ast.parse(Path(bot.__file__).read_text("utf-8"))))
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += ["." * n.level + (n.module or "") for n in nodes if isinstance(n, ast.ImportFrom)]
    assert {name.split(".")[0] for name in names} <= sys.stdlib_module_names


def test_what_a_bot_sees():
    driver, referee = seated(lambda self, game: None)
    tick(driver, referee)
    game = driver.game
    assert (game.tick, game.radius, game.rules.ticks, game.orders_left) == (1, 16, 32, 32)
    assert [process.address for process in game.processes] == [0]
    assert [cell.address for cell in game.cells] == [*range(17), *range(7984, 8000)]
    assert [cell.address for cell in game.my_cells] == [0, 1]
    assert game.cell(8001).instruction == ("DAT", "F", "$", 1, "$", 2)
    assert game.cell(-16) == (7984, None, "DAT.F $0, $0")
    assert (game.cell(17), game.cell(-17), game.enemy_cells) == (None, None, [])
    assert [game.owns(address) for address in (1, 2, 4000)] == [True, False, False]
    assert (game.offset(10, 7990), game.distance(10, 7990)) == (-20, 20)


def test_orders_land_and_refusals_come_back():
    def on_tick(self, game):
        if game.tick == 1:
            game.write(1, game.cell(0).instruction)
            game.spawn(8001)
            game.spawn(4000)
            assert game.orders_left == 29
        elif game.tick == 2:
            game.end(game.processes[0])
            game.redirect(game.processes[1].id, 0)

    driver, referee = seated(on_tick)
    tick(driver, referee)
    tick(driver, referee)
    game = driver.game
    assert game.refused == [({"op": "spawn", "address": 4000}, "not_visible")]
    assert (game.cell(1).opcode, [p.address for p in game.processes]) == ("JMP", [0, 1])
    spawned = game.processes[1].id
    tick(driver, referee)
    assert game.processes == [(spawned, 0)]


def test_a_flood_of_orders_is_cut_off_and_not_malformed():
    driver, referee = seated(lambda self, game: [game.write(1, "dat 7") for _ in range(9999)])
    tick(driver, referee)
    tick(driver, referee)
    assert (driver.game.cell(1).instruction.b, driver.game.refused[-1].reason) == (7, "cut_off")


def test_a_tick_asked_again_gets_the_same_answer_from_one_call():
    calls = []

    def on_tick(self, game):
        calls.append(game.tick)
        game.write(1, f"dat {random.randrange(8000)}")

    driver, referee = seated(on_tick)
    first = driver.handle(referee.observe(0))
    driver.handle(referee.start(0))
    assert (driver.handle(referee.observe(0, full=True)), calls) == (first, [1])


def test_an_exception_is_reported_once_in_a_game():
    reports = []
    driver, referee = seated(lambda self, game: 1 / 0, reports.append)
    assert [tick(driver, referee)["type"] for _ in range(2)] == ["error", "error"]
    (report,) = reports
    assert report.startswith("Probe raised in tick 1:")
    assert "1 / 0" in report
    assert bot.__file__ not in report


def test_a_whole_game_meets_the_schema_and_the_changes_add_up():
    validator = jsonschema.Draft202012Validator(messages.schema())
    drivers = [Driver(load(house_bots()[name])) for name in ("sniper", "turtle")]
    said = [driver.join() for driver in drivers]
    rules = corewars.DuelRules(core_size=800, tick_cycles=20, ticks=10)
    referee = Referee([json.loads(join)["warrior"] for join in said], rules, seed=3)

    def tell(message):
        texts = [message(seat) for seat in (0, 1)]
        replies = [driver.handle(text) for driver, text in zip(drivers, texts, strict=True)]
        said.extend(filter(None, texts + replies))
        return replies

    tell(referee.start)
    while not referee.over:
        replies = tell(referee.observe)
        for seat, driver in enumerate(drivers):
            cells = [cell for cell in driver.game.cells if cell[1:] != (None, "DAT.F $0, $0")]
            assert cells == referee.observation(seat, full=True)["cells"]
        referee.resolve(replies)
    tell(referee.end)
    assert drivers[0].game.result.seed == 3
    assert {json.loads(text)["type"] for text in said} == {"join", "start", "obs", "act", "end"}
    for text in said:
        validator.validate(json.loads(text))
    assert not validator.is_valid({"v": 2, "type": "act", "tick": 1, "actions": []})


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("x = 1\ndef (", r'(?s)"a.py", line 2.*SyntaxError'),
        ("x = 1\nimport no_such_module", r"(?s)line 2.*import no_such_module"),
        ("raise SystemExit", "does not load"),
        ("from corewars import Bot", "defines no bot"),
        ("from corewars import Bot\nclass A(Bot): pass", r"A\.warrior must be a string"),
        ("from corewars import Bot\nclass A(Bot): pass\nclass B(Bot): pass", r"several.*A, B"),
    ],
)
def test_sources_that_are_not_bots(source, message):
    with pytest.raises(LoadError, match=message):
        load(source, "a.py")


def test_a_base_class_is_not_the_bot():
    source = "\ufeffimport corewars\r\nclass A(corewars.Bot): warrior = ''\r\nclass B(A): pass"
    assert load(source).__name__ == "B"
