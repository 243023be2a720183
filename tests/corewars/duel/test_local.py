"""Bots in their own processes, through `corewars.duel` and `corewars duel`."""

import asyncio
import json
import os
import re
import select
import signal
import subprocess
from pathlib import Path

import pytest
from commands import COREWARS, run

import corewars
from corewars import Clock, DuelRules
from corewars._duel.record import replay

SHORT = DuelRules(ticks=4)


@pytest.fixture
def bot(tmp_path):
    def write(on_tick="pass", warrior="jmp 0", name="a.py"):
        (tmp_path / name).write_text(
            "import corewars, os, random, subprocess, sys, time\n"
            "class Probe(corewars.Bot):\n"
            f"    warrior = {warrior!r}\n"
            "    def on_tick(self, game):\n"
            f"        {on_tick}\n"
        )
        return tmp_path / name

    return write


def duel(first, second="sniper", **options):
    shown = []
    options = {"games": 2, "seed": 1, "rules": SHORT} | options
    return corewars.duel(first, second, show=shown.append, **options), shown


def moves(series, seat):
    return [[pair[seat] for pair in game["moves"]] for game in series.games]


def test_the_command_reports_records_and_exports(tmp_path):
    record, export = tmp_path / "games.jsonl", tmp_path / "ticks.jsonl"
    record.write_text("old\n")
    options = ("--games", 5, "--seed", 1, "--set", "action_budget=none", "--format", "json")
    result = run("duel", "idle", "sniper", *options, "--record", record, "--export", export)
    report = json.loads(result.stdout)
    games = [json.loads(line) for line in record.read_text().splitlines()]
    winners = [replay(game).outcome.winner for game in games]
    assert report["wins"] == [winners.count(0), winners.count(1)]
    assert (report["games"], report["draws"], report["seed"]) == (5, winners.count(None), 1)
    assert report["passes"] == [{"late": 0, "missing": 0, "malformed": 0}] * 2
    kinds = [json.loads(line)["type"] for line in export.read_text().splitlines()]
    assert kinds.count("tick") == sum(len(game["moves"]) for game in games)

    async def in_a_notebook():
        return corewars.duel("idle", "sniper", games=5, seed=1)

    assert json.loads(json.dumps(asyncio.run(in_a_notebook()).games)) == games


def test_prints_are_shown_and_break_nothing(bot):
    series, shown = duel(bot("print('{hello'); os.write(1, b'raw\\n'); sys.stdin.read()"))
    assert moves(series, 0) == [[[]] * 3] * 2
    assert shown == ["[a.py] {hello", "[a.py] raw"] * 6


@pytest.fixture(scope="module")
def against_a_quiet_bot(tmp_path_factory):
    quiet = tmp_path_factory.mktemp("quiet") / "quiet.py"
    quiet.write_text("import corewars\nclass Quiet(corewars.Bot): warrior = 'jmp 0'")
    return duel(quiet)[0]


@pytest.mark.parametrize(
    ("on_tick", "move", "said"),
    [
        ("game.spawn(0); 1 / 0", "missing", 'a.py", line 5, in on_tick'),
        ("sys.exit(3)", "missing", "exited with status 3"),
        ("os.kill(os.getpid(), 9)", "missing", "exited with status -9"),
        ("game.write(0, 'x' * 10_000_000)", "malformed", ""),
        ("print('x' * 1_000_000)", [], "output cut off"),
    ],
)
def test_a_bad_bot_changes_nothing_for_its_rival(bot, against_a_quiet_bot, on_tick, move, said):
    series, shown = duel(bot(on_tick), clock=Clock.lockstep(60_000))
    assert moves(series, 0) == [[move] * 3] * 2
    assert moves(series, 1) == moves(against_a_quiet_bot, 1)
    assert said in "\n".join(shown)
    assert sum(map(len, shown)) < 140_000


def test_a_hung_bot_is_late_and_is_replaced(bot):
    hanging = bot("print(os.getpid()); time.sleep(600)")
    series, shown = duel(hanging, rules=DuelRules(ticks=6), clock=Clock.lockstep(100))
    assert moves(series, 0) == [["late"] * 5] * 2
    pids = {int(line.split()[1]) for line in shown if line.split()[1].isdigit()}
    assert len(pids) == 2
    for pid in pids:
        with pytest.raises(ProcessLookupError):
            os.kill(pid, 0)


def test_a_late_reply_does_not_count_for_the_next_tick(bot, tmp_path):
    # The first bot answers tick 1 only once its rival has seen tick 2.
    flag = f"{str(tmp_path / 'flag')!r}"
    slow = bot(
        f"while not os.path.exists({flag}): game.tick == 1 and game.spawn(0); time.sleep(.01)"
    )
    rival = bot(f"game.tick == 2 and open({flag}, 'w').close()", name="b.py")
    series, _ = duel(slow, rival, games=1, clock=Clock.lockstep(700))
    assert moves(series, 0) == [["late", [], []]]


@pytest.mark.parametrize(("sign", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_no_process_outlives_the_command(bot, tmp_path, sign, status):
    # The bot and a child of its own hold a pipe, which ends when both are gone.
    os.mkfifo(pipe := tmp_path / "pipe")
    holder = bot(
        f"pipe = open({str(pipe)!r}, 'w'); subprocess.Popen(['sleep', '60'], stdout=pipe); "
        "print('ready', file=pipe, flush=True); time.sleep(60); print('alive', file=pipe)"
    )
    command = [COREWARS, "duel", holder, "idle", "--deadline-ms", "60000"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process, pipe.open() as held:
        assert held.readline() == "ready\n"
        process.send_signal(sign)
        assert (process.wait(30), process.stderr.read().strip()) == (status, b"")
        assert select.select([held], [], [], 30)[0]
        assert held.read() == ""


def test_files_that_are_not_bots(bot, tmp_path):
    result = run("duel", bot("def ("), "idle")
    assert (result.returncode, result.stdout) == (1, "")
    assert 'a.py", line 5\n' in result.stderr
    with pytest.raises(corewars.AssemblyError, match=r"a\.py's warrior: line 2"):
        duel(bot(warrior="jmp 0\nldp 0, 1"))
    with pytest.raises(corewars.AssemblyError, match=r"a\.py: line 3"):
        duel(bot(warrior="jmp nowhere"))
    with pytest.raises(corewars.BotError, match=r"cannot read snipr.*house bots are.*sniper"):
        duel("snipr")
    (tmp_path / "b.py").write_bytes(b"\n\n\xff")
    with pytest.raises(corewars.BotError, match="as Python"):
        duel(tmp_path / "b.py")


def test_a_record_never_replaces_a_bot(bot):
    source = (path := bot()).read_text()
    assert run("duel", path, "idle", "--record", path).returncode == 2
    assert path.read_text() == source


def test_the_bot_in_the_manual_gives_orders_that_land(tmp_path):
    page = (Path(__file__).parents[3] / "docs/duels.md").read_text("utf-8")
    (tmp_path / "guard.py").write_text(re.findall(r"```python\n(.*?)```", page, re.S)[0])
    series, shown = duel(tmp_path / "guard.py", "idle", games=20, rules=DuelRules())
    assert (shown, series.passes[0]["missing"]) == ([], 0)
    assert series.wins[0] > 0
