"""The audit log: what it holds, what it never holds, and for how long."""

import asyncio
import sqlite3
from contextlib import closing

import pytest
from server.databases import ago
from server.harness import BOMBER, User, refusal
from server.test_live import connect

from corewars_server.transports import app, live
from corewars_server.transports.openapi import ROUTES


@pytest.fixture(scope="module")
def server(start_module_server):
    return start_module_server()


def logged(server, **filters):
    calls = server.admin.get_audit_log(limit=200, **filters)["calls"]
    return [(call["operation"], call["outcome"], call.get("code")) for call in reversed(calls)]


def test_every_kind_of_call_is_there_as_soon_as_it_has_returned(server, alice):
    async def over_mcp():
        async with alice.mcp() as client:
            await client.call_tool("whoami", {})
            await client.call_tool(alice.token, {})

    alice.submit(BOMBER)
    assert refusal(alice.get_audit_log).message == "get_audit_log is for the admin"
    asyncio.run(over_mcp())
    server.http.post("/api/warriors", content="{", headers=alice.headers)
    server.http.get(f"/api/{alice.token}", headers=alice.headers)
    server.http.get("/api/matches/1/rounds/0/replay?cps=0", headers=alice.headers)
    connect(alice)
    assert logged(server, player=alice.name) == [
        ("submit_warrior", "accepted", None),
        ("get_audit_log", "refused", "forbidden"),
        ("whoami", "accepted", None),
        ("(unknown)", "refused", "unknown_tool"),
        ("submit_warrior", "refused", "invalid_json"),
        ("(unknown)", "refused", "not_found"),
        ("replay_round", "accepted", None),
        ("live_feed", "accepted", None),
    ]
    assert logged(server, player=alice.name, operation="submit_warrior", outcome="refused") == [
        ("submit_warrior", "refused", "invalid_json")
    ]
    with closing(sqlite3.connect(server.data / "arena.db")) as database:
        assert alice.token not in "".join(database.iterdump())


def test_a_filter_must_name_something_that_is_logged(server):
    refused = refusal(server.admin.get_audit_log, operation="chalenge")
    assert (refused.status, refused.code) == (400, "invalid_arguments")
    assert "did you mean challenge?" in refused.message
    others = (live.OPERATION, app._MCP, "oauth_consent", "(unknown)")
    for name in (*(route.name for route in ROUTES), *others):
        assert {operation for operation, *_ in logged(server, operation=name)} <= {name}


def test_a_bad_token_is_logged_without_a_name(server):
    stranger = User(server, "cw_wrong")
    refusal(stranger.list_hills)
    server.http.post("/mcp", json={}, headers=stranger.headers)
    over_mcp, over_rest = server.admin.get_audit_log(limit=2)["calls"]
    assert over_rest["operation"] == "list_hills"
    for call in (over_mcp, over_rest):
        assert (call["player"], call["role"], call["code"]) == (None, "spectator", "invalid_token")
        assert call["latency_ms"] > 0


def test_pages_follow_one_another(server, alice):
    for _ in range(3):
        alice.whoami()
    whole = server.admin.get_audit_log(player=alice.name)["calls"]
    first = server.admin.get_audit_log(player=alice.name, limit=2)
    second = server.admin.get_audit_log(player=alice.name, before_id=first["next_before_id"])
    assert (len(whole), second["next_before_id"]) == (3, None)
    assert first["calls"] + second["calls"] == whole


def test_retention_and_a_restart(start_server):
    server = start_server("--audit-rows", "5", "--audit-days", "2", "--trusted")
    carol = User(server, headers={"X-Player": "carol"})
    carol.declare_model(model="old")
    carol.submit(BOMBER)
    for _ in range(20):
        server.spectator.list_hills()
        carol.list_rulesets()
    carol.whoami()
    server.stop()
    server.sql(
        "UPDATE loggedcall SET created_at = :then WHERE operation = 'declare_model'",
        then=ago(days=3),
    )
    server.start()
    server.spectator.list_hills()
    kept = [operation for operation, *_ in logged(server, player="carol")]
    assert kept == ["submit_warrior", *["list_rulesets"] * 4, "whoami"]
    assert len(logged(server, operation="list_hills")) == 5
