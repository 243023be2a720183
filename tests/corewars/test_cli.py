import json
import os
import pty
import re
import signal
import subprocess

import pytest
from commands import COREWARS, run

import corewars

FILES = {
    "imp.red": ";name Imp\nmov 0, 1",
    "bomber.red": ";name Bomber\nadd #3044, 3\nmov 2, @2\njmp -2\ndat #0, #0",
    "nano.red": ";redcode-nano\njmp -1",
    "tiny.red": ";redcode-tiny\njmp 0",
    "nop.red": ";redcode-94nop\njmp 0",
    "typo.red": "ptr dat 0\n\tmov ptr2, 1",
    "trap.red": "dat 10-2*3-1",
    "escape.red": ";name \x1b[2J\u202eboo\\ \n;author \x07\ndat 10-2*3-1 ; \x1b[0m",
}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    for name, source in FILES.items():
        (tmp_path / name).write_text(source, "utf-8")
    monkeypatch.chdir(tmp_path)


def as_json(*arguments):
    return json.loads(run(*arguments, "--format", "json").stdout)


@pytest.mark.parametrize("rules", ["94", "88", "cw88lite"])
def test_a_printed_listing_assembles_back(rules):
    printed = run("assemble", "bomber.red", "--rules", rules).stdout
    again = corewars.assemble(printed, rules)
    assert (again.hash, again.name) == (corewars.load("bomber.red", rules).hash, "Bomber")


def test_errors_point_at_the_mistake():
    result = run("battle", "typo.red", "imp.red")
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr.splitlines()[:3] == [
        'typo.red:2:6: error: unknown label "ptr2" (did you mean "ptr"?)',
        "     mov ptr2, 1",
        "         ^",
    ]


def test_warnings_stay_out_of_the_result():
    result = run("assemble", "trap.red", "--format", "json")
    assert "trap.red:1:" in result.stderr
    assert json.loads(result.stdout)["instructions"] == ["DAT.F #0, $5"]


def test_a_battle_is_the_librarys():
    shown = as_json("battle", "bomber.red", "imp.red", "--rounds", 50)
    pair = corewars.load("bomber.red"), corewars.load("imp.red")
    match = corewars.battle(*pair, rounds=50, seed=shown["seed"])
    assert (shown["wins"], shown["ties"]) == (list(match.wins), match.ties)
    assert re.search(r"100 rounds, rules 94, seed \d+", run("battle", "imp.red", "imp.red").stdout)


@pytest.mark.parametrize(
    ("arguments", "core_size", "name"),
    [
        (["nano.red", "imp.red"], 80, "nano"),
        (["nop.red", "nop.red"], 8000, "94nop"),
        (["nop.red", "imp.red"], 8000, "94"),
        (["nano.red", "tiny.red", "--rules", "lp"], 8000, "lp"),
        (["imp.red", "imp.red", "--set", "core_size=900"], 900, "custom"),
    ],
)
def test_choosing_the_rules(arguments, core_size, name):
    rules = as_json("battle", *arguments, "--rounds", 1)["rules"]
    assert (rules["core_size"], rules["name"]) == (core_size, name)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["imp.red"], "at least 2"),
        (["imp.red"] * 37, "at most 36"),
        (["imp.red", "gone.red"], "cannot read gone.red"),
        (["imp.red", "."], "cannot read ."),
        (["nano.red", "tiny.red"], "choose with --rules"),
        (["imp.red", "imp.red", "--rules", "95"], "the presets are"),
        (["imp.red", "imp.red", "--rounds", "lots"], "--rounds"),
        (["imp.red", "imp.red", "--seed", "-1"], "seed"),
        (["imp.red", "imp.red", "--set", "core_size=65537"], "65,536"),
        (["imp.red", "imp.red", "--set", "max_cycles=10000001"], "10,000,000"),
        (["imp.red", "imp.red", "--set", "core_size"], "FIELD=VALUE"),
    ],
)
def test_bad_input_gets_one_clear_line(arguments, cause):
    result = run("battle", *arguments)
    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    assert cause in line


@pytest.mark.parametrize("command", [["assemble"], ["battle", "imp.red"]])
def test_a_warriors_text_cannot_drive_the_terminal(command):
    result = run(*command, "escape.red")
    assert "boo" in result.stdout
    assert not set("\x1b\x07\u202e") & set(result.stdout + result.stderr)


def test_long_work_shows_a_bar_and_stops_on_ctrl_c():
    screen, terminal = pty.openpty()
    command = [COREWARS, "battle", "imp.red", "imp.red", "--rounds", "9999999", "--seed", "5"]
    command += ["--set", "max_cycles=9999999"]
    with subprocess.Popen(command, stderr=terminal, env=os.environ | {"TERM": "xterm"}) as child:
        try:
            os.close(terminal)
            shown = b""
            while b"%" not in shown:
                shown += os.read(screen, 4096)
            child.send_signal(signal.SIGINT)
            assert child.wait(60) == 130
        finally:
            child.kill()
    assert b"seed 5" in shown


def test_standard_input_and_errors_as_json():
    result = run("assemble", "-", "--format", "json", input=FILES["typo.red"])
    (error,) = json.loads(result.stdout)["errors"]
    assert (result.returncode, error["code"], error["line"]) == (1, "unknown_label", 2)
