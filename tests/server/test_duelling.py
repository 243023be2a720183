"""Three ways to play duels on a server: by calls, with `corewars bot`, and from JavaScript."""

import asyncio
import json
import re
import socket
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import pytest
from server.harness import PATIENCE, SITTER, cli, environment, refusal, tokens
from server.test_docs import blocks
from server.test_docs import run as run_example

import corewars
from corewars._duel.bot import Game
from corewars._duel.referee import Referee
from corewars_server.views.briefing import sight

ROOT = Path(__file__).parents[2]
BOTS = ROOT / "examples" / "bots"
ROOMY = "jmp 0\nfor 20\ndat 0, 0\nrof\n"
# The idle bot sweeps the core, and only an imp is sure to outlast that.
IMP = "mov 0, 1"


def turn(briefing):
    return {"duel_id": briefing["duel_id"], "tick": briefing["tick"]}


def finish(user):
    briefing = user.observe_duel()
    while briefing["status"] != "over":
        briefing = user.give_orders(**turn(briefing), skip_ticks=99)
    return briefing


def test_an_agent_reads_the_rules_sleeps_until_contact_and_shoots(alice):
    async def play():
        async with alice.mcp() as client:

            async def call(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                assert not result.is_error, result
                assert tokens(result.content[0].text) < 1000
                return result.structured_content

            rules = (await client.read_resource("corewars://duels")).contents[0].text
            assert (await call("observe_duel"))["rules"] == rules
            now, calls = await call("join_duel", source=IMP, opponent="idle", seed=1), 0
            while now["status"] != "over":
                seen, calls = now["sight"], calls + 1
                if "enemy_processes" not in seen:
                    now = await call("give_orders", **turn(now), sleep_until_contact=True)
                    assert "results" in now or now["note"].startswith("Woken")
                    continue
                gun = int(seen["processes"].removeprefix("0@")) - 3
                aim = int(seen["enemy_processes"]) - gun
                orders = [f"write {gun} mov 2, {aim}", f"write {gun + 1} jmp -1"]
                orders += [f"write {gun + 2} dat 0, 0", f"redirect 0 {gun}"]
                now = await call("give_orders", **turn(now), orders=orders)
            return now["results"], calls

    results, calls = asyncio.run(play())
    assert [": win by elimination" in result for result in results] == [True, True]
    assert calls < 12


def test_a_refused_join_keeps_the_seat_that_waits(server, alice):
    def waiting():
        return alice.observe_duel(timeout=0)["status"] == "waiting"

    with ThreadPoolExecutor() as pool:
        pool.submit(alice.join_duel, source=IMP, opponent="self")
        server.until(waiting)
        assert "start of its Redcode" in refusal(alice.join_duel, source="what 1").message
        assert waiting()
        alice.join_duel(source=IMP, opponent="idle")
    assert refusal(alice.join_duel, source=IMP).code == "already_playing"
    assert len(finish(alice)["results"]) == 2


def test_orders_refusals_retries_and_looking_closer(server, alice, bob):
    assert refusal(alice.give_orders, duel_id=1, tick=1).code == "not_playing"
    assert refusal(alice.join_duel, source="what 1").status == 400
    assert "sniper" in refusal(alice.join_duel, source=IMP, opponent="nobody").message
    join = {"source": ROOMY, "opponent": "idle", "seed": 1, "idempotency_key": "k"}
    first = turn(alice.join_duel(**join))
    assert turn(alice.join_duel(**join)) == first
    assert refusal(alice.join_duel, source=IMP).code == "already_playing"
    assert refusal(bob.give_orders, **first).code == "not_playing"
    assert "sight" not in bob.observe_duel()
    for bad in ("", "write 3", "spawn", "end 0 1", "redirect x 1", "jump 2"):
        assert refusal(alice.give_orders, **first, orders=["spawn 0", bad]).code == "invalid_order"

    orders = ["write 3 jmp 0, <-1", "SPAWN 3", "write 4000 dat 0", "write -1 dat 0"]
    for _retry in range(2):
        second = alice.give_orders(**first, orders=orders, skip_ticks=5)
        assert second["tick"] == 2
        assert second["refused"] == ["write 4000 dat 0: not_visible", "write -1 dat 0: not_owned"]
        assert second["sight"]["processes"] == "0@0 1@3"
    assert refusal(alice.give_orders, **first).details == turn(second)
    cells = alice.observe_duel(address=-18, count=19)["sight"]["cells"]
    assert cells == ["7982 fog: ? x2", "7984 nobody: DAT.F 0,0 x16", "0 me: JMP.B 0,0"]

    third = alice.give_orders(**turn(second), orders=["write 3 dat 0"], sleep_until_contact=True)
    assert (third["tick"], third["note"]) == (3, "Woken: you lost 1 of your processes.")
    results = finish(alice)["results"]
    assert len(results) == 2
    assert alice.join_duel(**join)["results"] == results


def test_two_agents_meet_and_each_waits_for_the_other(alice, bob):
    async def meet():
        joins = (asyncio.to_thread(u.join_duel, source=SITTER, house_after=600) for u in both)
        first, second = await asyncio.gather(*joins)
        assert turn(first) == turn(second)
        assert first["seconds_left"] > 60
        return await asyncio.gather(*(asyncio.to_thread(finish, user) for user in both))

    both = alice, bob
    one, other = asyncio.run(meet())
    assert one["results"] == other["results"]
    assert [": draw" in result for result in one["results"]] == [True, True]


def test_an_agent_that_walks_away_is_waited_for_twice(server, alice):
    alice.join_duel(source=IMP, opponent="idle", seed=1, deadline_ms=20)
    server.until(lambda: alice.observe_duel(timeout=0)["status"] == "over")
    over = alice.observe_duel()
    assert "missed two deadlines" in over["note"]
    exports = (
        alice.server.http.get(f"/api/duels/{r.split()[1][:-1]}/export") for r in over["results"]
    )
    text = "".join(export.text for export in exports)
    assert '"missing"' in text
    assert len(re.findall(r'"passed": ?"late"', text)) == 2


def test_a_core_full_of_different_cells_is_told_briefly_and_nearest_first():
    litter = "spl 0\nloop add.f step, bomb\nmov bomb, @bomb\njmp loop\nstep dat 7, 4\nbomb dat 0, 4"
    rules = corewars.DuelRules(radius=4000)
    referee = Referee([litter, litter], rules, seed=3)
    game = Game(rules.to_dict())
    referee.play([[], []])
    game._observe(json.loads(referee.observe(0, full=True)))
    seen = sight(game)
    assert min(len(game.enemy_cells), len(game.my_cells)) > 200
    assert tokens(seen.model_dump_json()) < 600
    assert "SPL.B 0,0; ADD.F 3,4; MOV.I 3,@3; JMP.B 7998,0" in seen.enemy_cells[0]
    assert re.fullmatch(r"and (\d+) more, \1 of them DAT", seen.enemy_cells[-1])


@contextmanager
def flaky_relay(server, cut_after):
    """Gives a URL for the server, whose first connection breaks after so many reads from it."""
    target = httpx.URL(server.url)

    def pump(source, sink, reads):
        with suppress(OSError):
            while reads and (data := source.recv(1 << 16)):
                sink.sendall(data)
                reads -= 1
        for end in (source, sink):
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def relay():
        with suppress(OSError):
            for reads in (cut_after, -1):
                near, _ = listener.accept()
                with near, socket.create_connection((target.host, target.port)) as far:
                    up = threading.Thread(target=pump, args=(near, far, -1))
                    up.start()
                    pump(far, near, reads)
                    up.join()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=relay, daemon=True).start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"


def test_a_bot_plays_the_same_games_as_locally_across_a_lost_connection(server, alice, tmp_path):
    file = tmp_path / "chatty.py"
    file.write_text((BOTS / "sniper.py").read_text() + "\nprint('ready')\n")
    terms = "--opponent", "turtle", "--games", 3, "--seed", 5, "--deadline-ms", 60_000
    with flaky_relay(server, cut_after=4) as url:
        run = cli("bot", file, *terms, "--url", url, "--token", alice.token, "--format", "json")
    assert run.returncode == 0, run.stderr
    assert sorted(run.stderr.splitlines()) == ["lost the connection; trying again", "ready"]
    local = corewars.duel(file, "turtle", games=3, seed=5, clock=corewars.Clock.lockstep(60_000))
    results = {0: "win", 1: "loss", None: "draw"}
    assert [
        (game["seed"], game["result"], game["tick"], [game["kills"], game["enemy_kills"]])
        for game in json.loads(run.stdout)
    ] == [
        (game["seed"], results[end["winner"]], end["tick"], end["kills"])
        for game in local.games
        for end in [game["outcome"]]
    ]


@pytest.mark.parametrize(("token", "code", "words"), [("cw_x", 4, "token"), (None, 5, "sniper")])
def test_a_bots_refusals(server, alice, token, code, words):
    access = "--url", server.url, "--token", token or alice.token
    run = cli("bot", "idle", "--opponent", "nobody", *access)
    assert (run.returncode, run.stdout) == (code, "")
    assert words in run.stderr


def test_the_javascript_bot_plays_across_a_lost_connection(server, alice):
    with flaky_relay(server, cut_after=3) as url:
        run = subprocess.run(
            ["node", "--experimental-websocket", BOTS / "bot.mjs", "idle"],
            env=environment(COREWARS_URL=url, COREWARS_TOKEN=alice.token),
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )
    assert run.returncode == 0, run.stderr
    assert len(re.findall(r"^duel \d+: (win|draw|loss) by \w+$", run.stdout, re.MULTILINE)) == 2


def test_the_manuals_examples_run(server, alice):
    script = "".join(blocks((ROOT / "docs" / "arena-duels.md").read_text(), "sh"))
    access = {"COREWARS_URL": server.url, "COREWARS_TOKEN": alice.token}
    printed = run_example(["sh", "-ec", f'cd "$ROOT"\n{script}'], server, ROOT=str(ROOT), **access)
    assert len(re.findall(r"\b(win|draw|loss)\b", printed)) == 4
    assert printed.count("yes") == 2
