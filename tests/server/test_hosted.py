"""Bots that the server plays in its sandbox."""

import asyncio
import signal
from contextlib import suppress

import psutil
import pytest
from server.harness import SITTER, refusal
from server.test_docs import DOCS, blocks, run

from corewars._duel import sandbox
from corewars._duel.house import house_bots
from corewars_server import settings

EXAMPLES = house_bots()


@pytest.fixture(scope="module", autouse=True)
def runner():
    """Built first, so that no upload waits for it."""
    asyncio.run(sandbox.Workers().ready())


@pytest.fixture(scope="module")
def server(runner, start_module_server):
    return start_module_server()


@pytest.fixture
def alice(server):
    """Her bots are retired afterwards, so that the ladder rests."""
    alice = server.player()
    yield alice
    for bot in alice.list_my_bots(limit=200)["bots"]:
        alice.retire_bot(bot_id=bot["id"])


def bot(action="pass", name="Tester", tick=1):
    """`action` is on line 8."""
    return f"""import time, corewars

class {name}(corewars.Bot):
    warrior = "jmp 0"

    def on_tick(self, game):
        if game.tick == {tick}:
            {action}
"""


def children(server):
    return [child.pid for child in psutil.Process(server.process.pid).children()]


def games(user, **only):
    return user.list_duels(status="done", limit=200, **only)["duels"]


def test_the_manuals_example_runs(server, alice):
    (script,) = blocks((DOCS / "hosted-bots.md").read_text(), "sh")
    (server.data.parent / "examples").symlink_to(DOCS.parent / "examples")
    printed = run(
        ["sh", "-ec", script], server, COREWARS_URL=server.url, COREWARS_TOKEN=alice.token
    )
    assert printed.count("Sniper") == 2
    assert [bot["status"] for bot in alice.list_my_bots()["bots"]] == ["active"]


def test_the_ladder_plays_alone_across_a_crash_and_leaves_no_worker(start_server):
    # A forked process ends without the interpreter's own exit.
    server = start_server(forked=False)
    assert server.http.get("/api").json()["hosted_bots"]
    assert not children(server)
    alice, bob = server.player(), server.player()
    sniper = alice.upload_bot(source=EXAMPLES["sniper"])["id"]
    # The seeds are the server's, and the example idle bot can win half of twenty games.
    harmless = bot().replace("jmp 0", "djn 0, #300")
    idle = bob.upload_bot(source=harmless)["id"]
    server.until(lambda: len(games(alice, bot_id=idle)) >= 3)
    server.stop(signal.SIGKILL)
    # The house's bots would only make this longer.
    server.sql("UPDATE bot SET retired = TRUE WHERE version = 0")
    server.start()

    def between():
        return [one for one in games(alice, bot_id=idle) if one["sides"][0]["bot_id"] == sniper]

    server.until(lambda: len(between()) == 20)
    ranked = [row["bot_id"] for row in server.spectator.get_ladder(ruleset="duel")["bots"]]
    assert ranked == [sniper, idle]
    legs = [alice.get_duel(duel_id=one["id"]) for one in reversed(between())]
    assert [one["first_leg_id"] for one in legs[1::2]] == [one["id"] for one in legs[::2]]
    assert all(one["rated"] for one in legs)
    assert len({one["seed"] for one in legs}) == 20

    # A new version needs games of its own, but they no longer move its rival's player.
    again = bob.upload_bot(source=harmless + "# again\n")["id"]
    server.until(lambda: len(games(bob, bot_id=again)) >= 2)
    assert len(between()) == 20
    assert bob.get_bot(bot_id=again)["games"] >= 2
    players = {"ruleset": "duel", "board": "players", "subject": alice.name, "versus": bob.name}
    record = alice.get_rating(**players)["head_to_head"]
    assert record["wins"] + record["draws"] + record["losses"] == 20
    assert idle not in [row["bot_id"] for row in alice.get_ladder(ruleset="duel")["bots"]]

    looper = bob.upload_bot(source=bot("while True: pass", tick=8))["id"]
    server.until(lambda: bob.list_duels(bot_id=looper)["duels"])
    workers = children(server)
    assert workers
    server.stop()
    # One that was killed as it started may not have been reaped yet.
    for pid in workers:
        with suppress(psutil.NoSuchProcess):
            assert psutil.Process(pid).status() == psutil.STATUS_ZOMBIE


@pytest.mark.parametrize(
    ("source", "words", "line"),
    [
        (bot("1 / 0"), "ZeroDivisionError", 8),
        (bot("this is not Python at all"), "SyntaxError", 8),
        ("x = 1\nimport nothing_of_the_kind\n", "nothing_of_the_kind", 2),
        (bot("while True: pass"), "fuel", None),
    ],
    ids=["raises", "syntax", "import", "loops"],
)
def test_a_failing_upload_says_why_and_stores_nothing(alice, source, words, line):
    refused = refusal(alice.upload_bot, source=source)
    assert (refused.status, refused.code, refused.details["line"]) == (400, "bot_failed", line)
    assert words in refused.message
    assert alice.list_my_bots()["bots"] == []


def test_an_upload_needs_a_warrior_and_may_not_be_huge(alice):
    assert refusal(alice.upload_bot, source=bot().replace("jmp 0", "what 1")).details["errors"]
    assert refusal(alice.upload_bot, source=bot() + "#" * 256 * 1024).status == 413


def test_an_upload_touches_no_file(alice, tmp_path):
    target = tmp_path / "touched"
    source = f"open({str(target)!r}, 'w')\n{bot()}"
    assert refusal(alice.upload_bot, source=source).details["line"] == 1
    assert not target.exists()


def test_versions_retries_the_cap_and_the_rate(alice):
    first = alice.upload_bot(source=bot(), idempotency_key="up")
    assert alice.upload_bot(source=bot(), idempotency_key="up") == first
    second = alice.upload_bot(source=bot("print()"))
    assert (first["created"], first["version"], second["version"]) == (True, 1, 2)
    assert [one["status"] for one in alice.list_my_bots()["bots"]] == ["active", "retired"]
    back = alice.upload_bot(source=bot())
    assert (back["id"], back["created"]) == (first["id"], False)
    assert [one["status"] for one in alice.list_my_bots()["bots"]] == ["retired", "active"]

    for number in range(1, settings.MAX_ACTIVE_BOTS_PER_PLAYER):
        alice.upload_bot(source=bot(name=f"Bot{number}"))
    assert refusal(alice.upload_bot, source=bot(name="Extra")).code == "too_many_active_bots"
    assert "Extra" not in str(alice.list_my_bots())
    retired = alice.retire_bot(bot_id=first["id"], idempotency_key="down")
    assert alice.retire_bot(bot_id=first["id"], idempotency_key="down") == retired
    alice.upload_bot(source=bot(name="Extra"))

    replies = [alice.request("upload_bot", source=bot(name="Extra")) for _ in range(30)]
    assert (replies[0].status_code, replies[-1].status_code) == (200, 429)


def test_source_and_output_are_the_owners_alone(server, alice, bob):
    # An imp, since the house's bots can kill a sitter in every game before it has printed.
    source = bot(r"print('TOPSECRET\x1b\0'); 1 / 0", tick=9).replace("jmp 0", "mov 0, 1")
    id = alice.upload_bot(source=source)["id"]
    server.until(lambda: alice.get_bot_logs(bot_id=id)["logs"])
    log = alice.get_bot_logs(bot_id=id)["logs"][0]
    assert log["output"].startswith("TOPSECRET\ufffd\ufffd\n")
    assert "ZeroDivisionError" in log["output"]
    assert log["faults"] == 1
    assert alice.get_bot(bot_id=id)["source"] == source
    for other in (bob, server.admin, server.spectator):
        assert "source" not in other.get_bot(bot_id=id)
        assert refusal(other.get_bot_logs, bot_id=id).status in (401, 403)
        assert refusal(other.retire_bot, bot_id=id).status in (401, 403)
        assert "TOPSECRET" not in str(other.get_duel(duel_id=log["duel_id"]))
    assert bob.list_my_bots()["bots"] == []
    assert "TOPSECRET" not in str(server.admin.get_audit_log(limit=200)) + server.log.read_text()


def test_the_ladder_waits_for_a_challenge(server, alice):
    sitter = alice.submit(SITTER)
    pair = {"warrior_id": sitter, "opponent_id": sitter, "rounds": 1000, "timeout": 0}
    # A match is recorded before its player's next one ends.
    second = [alice.challenge(**pair)["id"] for _ in range(3)][1]
    id = alice.upload_bot(source=bot())["id"]
    server.until(lambda: alice.list_duels(bot_id=id)["duels"])
    assert alice.get_match(match_id=second)["status"] == "done"


@pytest.mark.parametrize(
    ("action", "words"), [("while True: pass", "fuel"), ("time.sleep(3600)", "sleep")]
)
def test_a_bot_is_stopped_in_mid_game_and_its_rival_plays_on(server, alice, action, words):
    id = alice.upload_bot(source=bot(action, tick=10).replace("jmp 0", "mov 0, 1"))["id"]
    server.until(lambda: alice.get_bot_logs(bot_id=id)["logs"])
    log = alice.get_bot_logs(bot_id=id)["logs"][0]
    assert words in log["output"]
    duel = alice.get_duel(duel_id=log["duel_id"])
    passes = {side["player"]: side["passes"] for side in duel["sides"]}
    assert (duel["status"], duel["rated"]) == ("done", True)
    assert passes == {alice.name: duel["ticks"] - 10, "HOUSE": 0}


def test_without_the_extra_an_upload_says_how_to_enable_it(start_server, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys\nsys.modules['wasmtime'] = None\n")
    server = start_server(forked=False, PYTHONPATH=str(tmp_path))
    assert not server.http.get("/api").json()["hosted_bots"]
    refused = refusal(server.player().upload_bot, source=bot())
    assert (refused.code, ".[hosted]" in refused.message) == ("hosting_disabled", True)
    assert not children(server)
