"""The admin's lists of players and of unfinished work."""

import json

import pytest
from server.harness import SITTER, cli, refusal, tokens, variant

IDLE = {"matches": [], "entries": [], "total_matches": 0, "total_entries": 0}


def run(server, *arguments):
    done = cli(*arguments, COREWARS_URL=server.url, COREWARS_TOKEN=server.admin.token)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("operation", ["list_players", "get_queue"])
def test_only_the_admin_may_ask(server, alice, operation):
    assert refusal(getattr(alice, operation)).status == 403
    assert refusal(getattr(server.spectator, operation)).status == 401


def test_players_are_listed_newest_first_with_their_working_tokens(server, alice, bob):
    server.admin.revoke_tokens(name=alice.name)
    server.admin.issue_token(name=bob.name)
    first = server.admin.list_players(limit=1)
    second = server.admin.list_players(limit=1, before_id=first["next_before_id"])
    rows = first["players"] + second["players"]
    assert [(row["name"], row["tokens"]) for row in rows] == [(bob.name, 2), (alice.name, 0)]
    assert json.loads(run(server, "players", "list", "--limit", 2, "--format", "json")) == rows


def test_the_queue_shows_the_head_of_what_is_unfinished(start_server):
    server = start_server()
    admin = server.admin
    assert admin.get_queue() == IDLE

    # Long enough to outlast the test.
    admin.create_ruleset(name="slow", preset="94x", rounds=250)
    admin.create_hill(name="slow", ruleset="slow")
    files = [{"name": f"{n}.red", "source": variant(SITTER)} for n in range(20)]
    last = admin.import_warriors(hill="slow", files=files)["files"][-1]
    server.until(lambda: admin.get_queue()["matches"])

    queue = admin.get_queue(limit=200)
    ids = [entry["id"] for entry in queue["entries"]]
    assert ids == sorted(ids) and len(ids) == queue["total_entries"] > 5
    assert queue["entries"][0]["status"] == "running"
    assert queue["entries"][-1]["warrior"]["id"] == last["warrior_id"]
    assert len(queue["matches"]) == queue["total_matches"]
    brief = admin.get_queue()
    assert len(brief["entries"]) == 5 < brief["total_entries"]
    assert tokens(json.dumps(brief)) < 1000
    assert f"(#{last['warrior_id']})" in run(server, "queue")
