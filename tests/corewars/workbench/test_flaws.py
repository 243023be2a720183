"""Sound warriors, each with one planted flaw, which has to be named at its line."""

import pytest

from corewars import Rules, assemble, check, explain, house

BOMBER = """
loop  add #3044, bomb
      mov bomb, @bomb
      jmp loop
bomb  dat #0, #0
"""
# Copies itself backwards, cell by cell.
WALKER = """
top   mov.ab #8, count
      mov.ab #9, from
copy  mov.i <from, <to
      djn copy, count
      spl @to
      sub #611, to
      jmp top
to    dat #0, #3001
from  equ (top-1)
count equ (top-2)
"""
SILK = """
      spl 1
      mov -1, 0
      spl 1
silk  spl @0, 2341
      mov.i }silk, >silk
      mov.i bomb, >1777
      add #57, silk
      jmp silk
bomb  dat <2667, <5334
"""
BOOTER = """
boot  mov <src, <dst
      djn boot, #4
      jmp @dst
src   dat #0, #last+1
dst   dat #0, #2000
loop  add #3044, last
      mov last, @last
      jmp loop
last  dat #0, #4
"""
SCANNER = """
scan  add #10, look
look  jmz.f scan, 15
      mov.b look, aim
wipe  mov bomb, >aim
      djn wipe, #120
      jmp scan
aim   dat 0, 0
bomb  dat 0, 0
"""
COMPARER = """
scan  add.f step, look
look  seq.i 20, 30
      jmp hit
      jmp scan
hit   mov step, @look
      jmp scan
step  dat 24, 24
"""


def findings(source, rules="94nop"):
    return {finding.code: finding for finding in check(source, rules=rules).findings}


FLAWS = {
    "bombs itself": (BOMBER, "#3044", "#3043", "bombs_itself", "loop  add"),
    "forgets to loop": (BOMBER, "jmp loop", "nop loop", "kills_itself", "nop loop"),
    "a step that revisits few cells": (BOMBER, "#3044", "#2000", "short_reach", None),
    "jumps over a line": (
        SCANNER,
        "      mov.b",
        "      jmp 2\n      mov.b",
        "never_runs",
        "mov.b",
    ),
    "a copy lacks its first line": (WALKER, "#8, count", "#7, count", "incomplete_copy", "top  "),
    "a copy lacks its data": (
        WALKER,
        "#8, count\n      mov.ab #9",
        "#7, count\n      mov.ab #8",
        "incomplete_copy",
        "to    dat",
    ),
    "a silk lacks its last line": (SILK, "      mov -1, 0\n", "", "incomplete_copy", "jmp silk"),
    "boots one line too few": (BOOTER, "boot, #4", "boot, #3", "incomplete_copy", "loop  add"),
    "a scan that stands still": (SCANNER, "#10, look", "#10, aim", "scan_never_fires", "jmz.f"),
    "a scan of one cell with itself": (COMPARER, "20, 30", "20, 20", "scan_never_fires", "seq.i"),
}


@pytest.mark.parametrize("name", FLAWS)
def test_a_planted_flaw_is_named_at_its_line(name):
    sound, right, wrong, code, culprit = FLAWS[name]
    flawed = sound.replace(right, wrong)
    assert flawed != sound
    assert code not in findings(sound)
    line = findings(flawed)[code].line
    assert (line is None) if culprit is None else (culprit in flawed.splitlines()[line - 1])


def test_self_bombing_names_both_lines_and_the_time():
    found = check("add #1, 3\nmov 2, @2\njmp -2\ndat #0, #-6")
    assert found.died_at == 10
    assert found.findings[0].message.startswith("kills itself: line 2 overwrote line 1 at cycle 8")


@pytest.mark.parametrize(
    ("source", "code", "line", "words"),
    [
        ("spl 1\nmov -1, 0\nspl 1\nadd #4, 9\nnop 0", "kills_itself", 5, "ran from line 5"),
        ("mov 2, 1\njmp -1\ndat 0", "bombs_itself", 2, "line 1 overwrote line 2"),
        ("nop 0\ndiv #0, 5\njmp -2", "kills_itself", 2, "divided by zero"),
        (
            "go mov <src, <dst\ndjn go, #3\njmp @dst\nsrc dat 0, last+1\ndst dat 0, 3000\n"
            "spl #0\nmov last, >last\njmp -1\nlast dat 0, 10",
            "incomplete_copy",
            6,
            "lack line 6",
        ),
    ],
)
def test_causes_that_look_alike_are_told_apart(source, code, line, words):
    found = findings(source)[code]
    assert found.line == line
    assert words in found.message


def test_a_scan_that_keeps_finding_its_own_bombs_has_fired():
    source = (
        "add 6, 1\nsne.i 127, 111\njmp -2\nmov 4, *-2\nmov 3, @-3\njmp -5\ndat 16, 16\ndat 1, 1"
    )
    assert "scan_never_fires" not in findings(source)


def test_no_defence_against_imps():
    gated = "jmp 0, <-10"
    assert "no_imp_defence" in findings(BOMBER)
    assert "no_imp_defence" not in findings(gated)
    (group, *_) = explain(BOMBER, assemble("mov 0, 1"), rounds=20, seed=1).tie_groups
    assert (group.reason, group.line) == ("overrun_by_imp", 2)
    assert "no defence against imps" in group.message


def test_a_check_reports_the_solo_run():
    found = check(BOMBER)
    assert (found.style, found.died_at, found.max_processes) == ("bomber", None, 1)
    assert (found.reach, found.copies, found.never_run) == (round(2003 / 8000, 4), "none", ())
    assert [check(source).copies for source in (WALKER, SILK, BOOTER)] == ["complete"] * 3


def test_errors_and_warnings_come_first():
    assert [error.code for error in check("jmp nowhere").errors] == ["unknown_label"]
    assert str(check("jmp 0, 10-2*3-1")).startswith("warning: line 1")


def test_bans_do_not_bind_the_sparring_partners():
    assert check("jmp 0", rules=Rules(banned_opcodes={"MOV", "DAT"})).style == "idle"


def test_styles():
    assert {w.name: check(w).style for w in house("94nop")} == {
        "FLINT.COM": "bomber",
        "HELIX.TSR": "imp",
        "PURGE.BAT": "clear",
        "RADAR.DLL": "scanner",
        "SPORE.ZIP": "replicator",
    }
