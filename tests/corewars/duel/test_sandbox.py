"""Bots in the sandbox: the same games, and every limit."""

import asyncio
import os
import re
import signal
import socket
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import corewars
from corewars._duel.house import house_bots
from corewars._duel.referee import Referee
from corewars._duel.sandbox import CLOCK, Workers
from corewars._duel.script import Script
from corewars._duel.table import play

RULES = corewars.DuelRules(ticks=4)
DOCS = Path(__file__).parents[3] / "docs/hosted-bots.md"


def bot(tick="pass", top=""):
    body = textwrap.indent(tick, " " * 8)
    source = f"import corewars\n{top}\nclass B(corewars.Bot):\n    warrior = 'jmp 0'\n"
    return Script(f"{source}    def on_tick(self, game):\n{body}\n", "b.py")


class Room:
    """One loop and one pool for the module."""

    def __init__(self, run):
        self.run, self.workers = run, Workers()

    def play(self, script, games=1):
        """The bot's passes in the last game, its lines and its faults. Its rival never passes."""
        return self.run(self._play(script, games))

    async def _play(self, script, games):
        lines, rival_lines = [], []
        async with (
            self.workers.seat(script, lines.append) as seat,
            self.workers.seat(bot("game.write(0, 'jmp 0')"), rival_lines.append) as rival,
        ):
            for _ in range(games):
                referee = Referee([seat.join["warrior"], rival.join["warrior"]], RULES, 1, 0)
                await play(referee, [seat, rival], CLOCK)
        moves = referee.record["moves"]
        assert [len(theirs) for _, theirs in moves] == [1, 1, 1]
        assert not rival_lines
        return [mine if isinstance(mine, str) else None for mine, _ in moves], lines, seat.faults


@pytest.fixture(scope="module")
def room():
    loop = asyncio.new_event_loop()
    room = Room(loop.run_until_complete)
    room.run(room.workers.ready())
    yield room
    room.run(room.workers.close())
    loop.close()


@pytest.mark.parametrize("pair", [("sniper", "idle"), ("hybrid", "turtle")])
def test_the_examples_play_the_same_games(pair):
    assert set(pair) <= set(house_bots())
    inside = corewars.duel(*pair, games=4, seed=7, sandbox=True)
    patient = corewars.Clock.lockstep(60_000)
    assert inside.games == corewars.duel(*pair, games=4, seed=7, clock=patient).games
    assert not any(count for passes in inside.passes for count in passes.values())


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("while True: pass", "computation limit"),
        ("while True: time.time()", "computation limit"),
        ("time.sleep(1000)", "may not sleep"),
        ("sys.exit(3)", "SystemExit: 3"),
        ("os.write(1, b'{}')", "no files"),
    ],
)
def test_a_bot_that_cannot_go_on_passes_the_rest_of_the_game(room, code, words):
    passes, _, faults = room.play(bot(f"if game.tick == 2:\n    {code}", "import os, sys, time"))
    assert passes == [None, "missing", "missing"]
    assert len(faults) == 1
    assert faults[0].startswith("stopped in tick 2") and words in faults[0]


@pytest.mark.parametrize(
    ("code", "kind", "words"),
    [
        ("1 / 0", "missing", 'File "b.py", line 7'),
        ("self.on_tick(game)", "missing", "RecursionError"),
        ("bytearray(128 * 1024**2)", "missing", "memory limit"),
        ("game.write(0, 'x' * 70_000)", "malformed", "reply limit"),
    ],
)
def test_a_bot_that_can_go_on_passes_one_tick(room, code, kind, words):
    passes, _, faults = room.play(bot(f"if game.tick == 2:\n    {code}"))
    assert passes == [None, kind, None]
    assert words in faults[0]


@pytest.mark.parametrize("size", [2**20, 100])
def test_allocating_without_end(room, size):
    top = "corewars.Bot.kept = bytes(100 * 2**20)"
    passes, _, faults = room.play(bot(f"while True: self.kept = self.kept, bytes({size})", top))
    assert passes == ["missing"] * 3
    assert "memory limit" in faults[0]


def test_recursion_in_the_interpreter_itself(room):
    passes, _, faults = room.play(
        bot("repr(deep)", "deep = []\nfor _ in range(10**5): deep = [deep]")
    )
    assert passes == ["missing"] * 3
    assert re.search("stack limit|RecursionError", faults[0])


def test_printing_is_cut_off_in_each_game_and_hides_no_traceback(room):
    passes, lines, faults = room.play(bot("print('x' * 50_000)\nassert game.tick < 3"), games=2)
    assert passes == [None, None, "missing"]
    assert sum(len(line) for line in lines if line.startswith("xx")) == 2 * (64 * 1024 - 1)
    assert ["output limit" in fault for fault in faults] == [True, False] * 2
    assert "AssertionError" in faults[1]


def test_no_files(room, tmp_path):
    secret = tmp_path / "secret"
    secret.write_text("hidden")
    passes, lines, faults = room.play(bot(f"print(open({str(secret)!r}).read())"))
    assert passes == ["missing"] * 3
    assert "FileNotFoundError" in faults[0] and "hidden" not in lines


def test_no_network(room):
    with socket.create_server(("127.0.0.1", 0)) as server:
        code = f"socket.socket().connect({server.getsockname()})"
        passes, _, faults = room.play(bot(code, "import socket"))
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert passes == ["missing"] * 3
    assert "no network" in faults[0]


def test_nothing_carries_over_and_nothing_varies(room):
    code = "seen.append(1)\nprint(len(seen), random.random(), random.Random().random(),"
    code += " os.urandom(4), time.time(), time.monotonic(), 'HOME' in os.environ)"
    script = bot(code, "import os, random, time\nseen = []")
    _, lines, faults = room.play(script, games=2)
    assert not faults
    assert [(line[0], line[-5:]) for line in lines[:3]] == [(n, "False") for n in "123"]
    assert lines[:3] == lines[3:] == room.play(script)[1]


def test_the_documented_modules_load(room):
    modules = re.findall(r"`([\w.]+)`", DOCS.read_text().split("## Modules")[1].split("\n\n")[2])
    assert len(modules) > 30
    top = f"import {', '.join(modules)}\n@dataclasses.dataclass\nclass P:\n    x: int"
    assert room.play(bot("print(P(statistics.median([1, 2, 9])))", top))[1] == ["P(x=2)"] * 3


@pytest.mark.parametrize(
    ("top", "words"),
    [
        ("def broken(:", "line 2"),
        ("import numpy", "No module named 'numpy'"),
        ("import time; time.sleep(9)", "may not sleep"),
        ("import os\nwhile True: os.urandom(10**6)", "computation limit"),
        ("bytearray(2**28)", "memory limit"),
        ("#" * 256 * 1024, "source limit"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bot_that_does_not_load(room, top, words):
    with pytest.raises(corewars.BotError, match=words):
        room.play(bot(top=top))


def test_closing_ends_the_workers(room):
    async def seated():
        workers = Workers()
        async with workers.seat(bot(), print) as seat:
            pid = seat._worker.transport.get_pid()
        os.kill(pid, 0)
        await workers.close()
        return pid

    with pytest.raises(ProcessLookupError):
        os.kill(room.run(seated()), 0)


def test_a_worker_that_hangs_is_killed_and_replaced(room):
    async def hang():
        async with room.workers.seat(bot(), print) as seat:
            pid = seat._worker.transport.get_pid()
            os.kill(pid, signal.SIGSTOP)
            referee = Referee([seat.join["warrior"]] * 2, RULES, 1, 0)
            with pytest.raises(TimeoutError):
                await asyncio.wait_for(seat.ask(1, referee.observe(0)), 0.01)
            assert await seat.ask(2, "") == "missing"
        return pid

    with pytest.raises(ProcessLookupError):
        os.kill(room.run(hang()), 0)
    assert room.play(bot())[0] == [None] * 3


def test_a_busy_worker_ends_with_its_table(room):
    """The table's end of the pipe closes as it does when the table is killed."""
    command = [sys.executable, "-m", "corewars._duel.sandbox.worker"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
    ) as worker:
        worker.stdin.write(b'{"source": "print(1)\\nwhile 1: pass", "filename": "b.py"}\n')
        worker.stdin.flush()
        assert worker.stdout.readline() == b'>"1"\n'
        worker.stdin.close()
        assert worker.wait() == -9


def test_the_sandbox_takes_no_clock():
    with pytest.raises(corewars.SettingsError, match="fuel"):
        corewars.duel("idle", "idle", sandbox=True, clock=corewars.Clock.timed())
