import json

import pytest

from corewars import PRESETS, AssemblyError, Rules, SettingsError, assemble


def test_presets():
    assert {
        name: (r.core_size, r.max_cycles, r.max_processes, r.max_length, r.has_pspace)
        for name, r in PRESETS.items()
    } == {
        "cw88lite": (8000, 80000, 64, 100, False),
        "94": (8000, 80000, 8000, 100, True),
        "94nop": (8000, 80000, 8000, 100, False),
        "88": (8000, 80000, 8000, 100, False),
        "tiny": (800, 8000, 800, 20, True),
        "nano": (80, 800, 80, 5, True),
        "lp": (8000, 80000, 8, 200, True),
        "94x": (55440, 500000, 10000, 200, True),
    }
    assert Rules() == PRESETS["94"] != PRESETS["94nop"]


def test_pspace_follows_the_core_unless_it_was_chosen():
    assert PRESETS["94"].replace(core_size=1000).pspace_size == 100
    assert Rules(pspace_size=7).replace(core_size=1000).pspace_size == 7


def test_rules_survive_json():
    rules = Rules(name="odd", read_limit=500, banned_modes={">"}, banned_opcodes=["div"])
    again = Rules.from_dict(json.loads(json.dumps(rules.to_dict())))
    assert (again, again.name, again.banned_opcodes) == (rules, "odd", {"DIV"})


def test_bans_reach_the_assembler():
    with pytest.raises(AssemblyError) as caught:
        assemble("div #1, 2\nmov 0, >1", Rules(banned_modes={">"}, banned_opcodes={"DIV"}))
    assert [error.line for error in caught.value.errors] == [1, 2]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"core_size": 65_537}, "core_size must be from 2 to 65,536"),
        ({"max_cycles": 10_000_001}, "max_cycles must be from 1 to 10,000,000"),
        ({"max_length": 1001, "min_separation": 1001}, "max_length must be from 1 to 1,000"),
        ({"max_processes": 0}, "max_processes"),
        ({"max_processes": True}, "whole number"),
        ({"core_size": "8000"}, "whole number"),
        ({"min_separation": 99}, "overlap"),
        ({"min_separation": 4001}, "do not fit"),
        ({"pspace_size": 8001}, "pspace_size"),
        ({"read_limit": 510}, "nearest that does is 500"),
        ({"write_limit": 0}, "write_limit"),
        ({"dialect": "icws86"}, "unknown dialect 'icws86'"),
        ({"banned_opcodes": ["MVO"]}, "unknown opcode 'MVO'"),
        ({"banned_opcodes": "MOV"}, "a set or a list"),
        ({"banned_modes": ["!"]}, "unknown mode"),
        ({"coresize": 800}, "unknown setting 'coresize'"),
    ],
)
def test_impossible_rules_are_named(changes, cause):
    with pytest.raises(SettingsError, match=cause):
        PRESETS["94"].replace(**changes)
