"""The export of matches, and what it shows to whom."""

import json

import pytest
from server.harness import BOMBER, Refusal, refusal, variant

from corewars_server.transports.export import PAGE


@pytest.fixture(scope="module")
def server(start_module_server):
    return start_module_server()


def export(user, **params):
    response = user.server.http.get("/api/export/matches", params=params, headers=user.headers)
    if response.is_error:
        raise Refusal(response)
    assert response.headers["content-type"] == "application/x-ndjson"
    return [json.loads(line) for line in response.text.splitlines()]


def test_every_match_comes_once_and_filters_narrow_them(server, alice):
    entry = alice.enter(BOMBER, "cw88lite")
    warrior = alice.submit(";name one\N{LINE SEPARATOR}line é\n" + BOMBER)
    for _ in range(PAGE + 1):
        last = alice.challenge(warrior_id=warrior, opponent_id=warrior, rounds=1)["id"]
    assert [match["id"] for match in export(alice)] == list(range(1, last + 1))
    assert [match["id"] for match in export(alice, after_id=last - 1)] == [last]
    assert export(alice, after_id=last) == []
    assert {match["ruleset"] for match in export(alice, ruleset="nano")} == {"nano"}
    on_hill = {match["id"] for match in export(alice, hill="cw88lite")}
    assert set(entry["match_ids"]) <= on_hill
    ruled = export(alice, ruleset="cw88lite")
    assert on_hill == {match["id"] for match in ruled if match["kind"] != "challenge"}
    assert refusal(export, alice, hill="nowhere").code == "unknown_hill"


@pytest.mark.parametrize("level", ["open", "forensics", "closed"])
def test_seeds_and_sources_go_only_to_those_who_may_read_them(server, alice, bob, level):
    server.admin.set_visibility(ruleset="cw88lite", visibility=level)
    hers, his = variant(BOMBER), variant(BOMBER)
    id = alice.challenge(warrior_id=alice.submit(hers), opponent_id=bob.submit(his))["id"]
    for user, readable in (
        (alice, [hers, None]),
        (bob, [None, his]),
        (server.admin, [None, None]),
        (server.spectator, [None, None]),
    ):
        (line,) = export(user, after_id=id - 1, sources=True, detail=True)
        assert line.pop("sources") == ([hers, his] if level == "open" else readable)
        assert ("seed" in line) == (level == "open")
        shown = user.get_match(match_id=id, detail=True)
        assert line == {key: shown[key] for key in shown.keys() - {"forensics", "note"}}
        assert "sources" not in export(user, after_id=id - 1)[0]
