"""A retry with the same key takes effect once."""

import json
import signal
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

import httpx
import pytest
from server.databases import ago
from server.harness import BOMBER, SITTER, User, refusal, variant

from corewars_server.operations import REGISTRY
from corewars_server.store.tables import SEAT_ROLES


@pytest.fixture(scope="module")
def server(start_module_server):
    return start_module_server()


def duel(user):
    warrior = user.submit(BOMBER)
    return {"warrior_id": warrior, "opponent_id": warrior, "rounds": 2}


def test_the_header_the_body_and_the_tool_share_a_key(server, alice, bob):
    arguments = duel(alice)
    keyed = User(server, alice.token, headers={"Idempotency-Key": "k"})
    first = keyed.challenge(**arguments, timeout=0)
    again = alice.challenge(**arguments, idempotency_key="k")
    over_mcp = alice.tool("challenge", **arguments, idempotency_key="k").structured_content
    assert (again["id"], again["status"]) == (first["id"], "done")
    assert over_mcp == again
    assert len(alice.list_my_matches()["matches"]) == 1
    assert bob.challenge(**duel(bob), idempotency_key="k")["id"] != first["id"]
    assert refusal(keyed.challenge, **arguments, idempotency_key="other").status == 400


def test_a_key_stands_for_one_request_that_succeeded(alice):
    arguments = duel(alice) | {"idempotency_key": "k"}
    absent = arguments | {"opponent_id": 2**30}
    assert refusal(alice.challenge, **absent).status == 404
    alice.challenge(**arguments)
    for refused in (
        refusal(alice.challenge, **absent),
        refusal(alice.declare_model, idempotency_key="k"),
    ):
        assert (refused.status, refused.code) == (409, "idempotency_key_reused")


@pytest.mark.parametrize("key", ["", "x" * 256, "a\n", "é", 7, []])
def test_bad_keys(alice, key):
    assert "idempotency_key" in refusal(alice.declare_model, idempotency_key=key).message


def test_simultaneous_retries_enter_once(alice):
    arguments = {"warrior_id": alice.submit(variant(BOMBER)), "hill": "cw88lite", "timeout": 60}
    with ThreadPoolExecutor(8) as pool:
        tries = [pool.submit(alice.enter_hill, **arguments, idempotency_key="k") for _ in range(8)]
    assert len({(one.result()["entry_id"], one.result()["verdict"]) for one in tries}) == 1


def test_a_retry_after_a_hang_up_and_a_crash_and_then_a_day(start_server):
    server = start_server()
    alice = server.player()
    warrior = alice.submit(SITTER)
    body = {"warrior_id": warrior, "opponent_id": warrior, "rounds": 2500, "idempotency_key": "k"}
    url = httpx.URL(server.url)
    with closing(HTTPConnection(url.host, url.port)) as connection:
        connection.request("POST", "/api/matches", json.dumps(body), alice.headers)
        server.until(lambda: alice.list_my_matches()["matches"])
    (match,) = alice.list_my_matches()["matches"]
    assert alice.challenge(**body, timeout=0)["id"] == match["id"]
    server.stop(signal.SIGKILL)
    server.start()
    assert alice.challenge(**body, timeout=0)["id"] == match["id"]
    server.sql("UPDATE receipt SET created_at = :then", then=ago(hours=25))
    assert alice.challenge(**body, timeout=0)["id"] > match["id"]


def test_a_token_is_neither_kept_nor_issued_twice(server):
    token = server.admin.create_player(name="dora", idempotency_key="dora")["token"]
    server.admin.issue_token(name="dora", idempotency_key="spare")
    for call, key in ((server.admin.create_player, "dora"), (server.admin.issue_token, "spare")):
        assert refusal(call, name="dora", idempotency_key=key).code == "token_already_shown"
    with closing(sqlite3.connect(server.data / "arena.db")) as database:
        assert token not in "".join(database.iterdump())
    assert server.admin.revoke_tokens(name="dora")["revoked"] == 2


def test_every_other_change_gives_its_retry_the_same_reply(server, alice, bob):
    # The retries of a season's seats are tested with seasons.
    untried = {
        name for name, one in REGISTRY.items() if not one.read_only and one.roles - SEAT_ROLES
    }

    def twice(user, operation, **arguments):
        untried.discard(operation)
        call = getattr(user, operation)
        first, second = (call(**arguments, idempotency_key=operation) for _ in range(2))
        assert first == second
        return first

    admin = server.admin
    twice(alice, "declare_model", model="m")
    twice(admin, "create_ruleset", name="club", preset="cw88lite")
    twice(admin, "create_hill", name="club", ruleset="club")
    twice(admin, "configure_hill", hill="club", size=5)
    twice(admin, "set_visibility", ruleset="club", visibility="open")
    warrior = twice(alice, "submit_warrior", source=BOMBER, ruleset="club")["id"]
    twice(alice, "challenge", warrior_id=warrior, opponent_id=warrior)
    twice(alice, "enter_hill", warrior_id=warrior, hill="club")
    twice(admin, "remove_resident", warrior_id=warrior, hill="club")
    cup = twice(admin, "create_tournament", name="Cup", format="swiss")["id"]
    twice(alice, "enter_tournament", tournament_id=cup, warrior_id=warrior)
    bob.enter_tournament(tournament_id=cup, warrior_id=bob.submit(SITTER))
    twice(alice, "withdraw_from_tournament", tournament_id=cup)
    alice.enter_tournament(tournament_id=cup, warrior_id=warrior)
    twice(admin, "start_tournament", tournament_id=cup)
    unwanted = admin.create_tournament(name="Plate", format="swiss")["id"]
    twice(admin, "cancel_tournament", tournament_id=unwanted)
    files = [{"name": "good.red", "source": SITTER}, {"name": "bad.red", "source": "what 1"}]
    twice(admin, "import_warriors", hill="club", files=files)
    twice(admin, "revoke_tokens", name=bob.name)
    admin.create_season(name="Spring", idempotency_key="season")
    assert (
        refusal(admin.create_season, name="Spring", idempotency_key="season").code
        == "token_already_shown"
    )
    untried.remove("create_season")
    # These need the sandbox, so test_hosted.py retries them.
    untried -= {"upload_bot", "retire_bot"}
    # A duel's replies count down the seconds, so test_duelling.py retries those.
    assert untried == {"create_player", "issue_token", "register", "join_duel", "give_orders"}
