"""Requests that must be refused, each in the one error shape."""

import json

import pytest
from jsonschema import Draft202012Validator
from server.harness import BOMBER, Refusal, refusal

from corewars_server.operations import REGISTRY

PATHS = ["/", "/api/health", "/api/hills/nano", "/api/warriors", "/mcp", "/nowhere"]
AWKWARD = [None, True, -1, 1.5, 2**63, 10**400, "", "\0", "\ud800", "x" * 5000, "../", [], {"a": 1}]


@pytest.fixture(scope="module")
def server(start_module_server):
    """Odd arguments that happen to be valid leave rulesets and hills behind."""
    return start_module_server()


@pytest.mark.parametrize("path", PATHS)
def test_foreign_hosts_and_origins_are_refused_everywhere(server, alice, path):
    def sent(**headers):
        return server.http.post(path, headers=alice.headers | headers)

    for host in ("evil.test", "localhost.evil.test", "evil.test@localhost", "192.0.2.1", "[", ""):
        assert Refusal(sent(Host=host)).code == "host_not_allowed"
    for origin in ("http://evil.test", "null", "http://127.0.0.1:1", f"{server.url}.evil.test"):
        assert Refusal(sent(Origin=origin)).code == "origin_not_allowed"
    assert sent(Origin=server.url).status_code != 403
    assert sent(Host="localhost:9").status_code != 403


@pytest.mark.parametrize("path", ["/api/warriors", "/mcp"])
def test_bad_bodies(server, alice, path):
    def sent(content):
        return Refusal(server.http.post(path, content=content, headers=alice.headers))

    for body in (b"{", b"[]", b"\xff", b"[" * 100_000, b'{"source": "\\ud800"}', b'{"a": NaN}'):
        assert sent(body).code == "invalid_json"
    assert sent(b" " * 3_000_000).status == 413
    assert sent(b" " * 100_000 for _ in range(30)).status == 413


def test_no_argument_of_any_operation_causes_a_500(server, alice):
    warrior = alice.submit(BOMBER)
    sound = {"warrior_id": warrior, "opponent_id": warrior, "source": BOMBER, "name": "nobody!"}
    sound |= {"hill": "nohill", "ruleset": "norules", "visibility": "open"}
    sound |= {"match_id": 1, "entry_id": 1, "index": 0, "tournament_id": 2**30, "format": "swiss"}
    headers = {"Accept": "application/json", "Content-Type": "application/json"}
    for name, operation in REGISTRY.items():
        fields = operation.arguments.model_fields
        user = alice if "warrior_id" in fields else server.admin
        base = {key: value for key, value in sound.items() if key in fields}
        for field in fields:
            for value in AWKWARD:
                params = {"name": name, "arguments": base | {field: value}}
                message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
                reply = server.http.post(
                    "/mcp", content=json.dumps(message), headers=user.headers | headers
                )
                assert reply.status_code in (200, 400), (params, reply.text)
                assert "result" in reply.json() or "invalid_json" in reply.text, (
                    params,
                    reply.text,
                )
                assert "internal_error" not in reply.text, params


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("/api/warriors/999999", 404, "no warrior"),
        ("/api/warriors/" + "9" * 5000, 400, "warrior_id"),
        ("/api/warriors/x", 400, "warrior_id"),
        ("/api/hills/%00", 400, "NUL"),
        ("/api/hills/%ff%1b", 404, "cw88lite"),
        ("/api/hills/x'%20OR%201=1--", 404, "no hill"),
        ("/api/hills/nano?colour=red", 400, "colour"),
        ("/api/hills/nano?hill=tiny", 400, "two different"),
        ("/api/matches/1/wait?timeout=61", 400, "60"),
        ("/api/matches/1/wait?timeout=nan", 400, "timeout"),
        ("/api/matches/999999/wait", 404, "no match"),
        ("/api/register", 405, "Method"),
        ("/api/nowhere", 404, "openapi"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_bad_urls_name_their_cause(server, path, status, cause):
    refused = Refusal(server.http.get(path))
    assert refused.status == status
    assert cause in refused.message
    assert refused.message.isprintable()


@pytest.mark.parametrize(
    ("source", "status", "cause"),
    [
        ("jmp 0\0", 400, "NUL"),
        (";" * 262_145, 413, "256 KB"),
        ("jmp " + "0+" * 3000 + "0", 400, "assemble"),
        ("for 1000\nfor 1000\nfor 1000\nrof\nrof\nrof\njmp 0", 400, "assemble"),
        ("for 1\n" * 40 + "jmp 0\n" + "rof\n" * 40, 400, "32"),
        ("jmp " + "(" * 200 + "0" + ")" * 200, 400, "128"),
        ("jmp 0\n" * 101, 400, "100"),
    ],
    ids=["nul", "size", "line", "steps", "depth", "brackets", "length"],
)
def test_sources_past_a_limit(alice, source, status, cause):
    refused = refusal(alice.submit, source, "94")
    assert refused.status == status
    assert cause in refused.message


@pytest.mark.parametrize("rounds", [0, True, 2501, 10**9, "all", "many"])
def test_the_work_in_one_challenge_is_bounded(alice, rounds):
    warrior = alice.submit(BOMBER)
    refused = refusal(alice.challenge, warrior_id=warrior, opponent_id=warrior, rounds=rounds)
    assert refused.status == 400
    assert "rounds" in refused.message


def test_replies_match_the_openapi_document(server, alice):
    document = server.http.get("/api/openapi.json").json()
    described = {o["operationId"]: o for path in document["paths"].values() for o in path.values()}
    downloads = "replay_round", "film_round", "film_trial", "export_matches", "export_season"
    downloads += "get_duel_scenes", "export_duel"
    assert set(described) == {*REGISTRY, *downloads, "health", "index"}
    warrior = alice.submit(BOMBER)
    match = alice.challenge(warrior_id=warrior, opponent_id=alice.residents("cw88lite")[0])
    for name, arguments in {
        "get_match": {"match_id": match["id"], "detail": True},
        "get_round": {"match_id": match["id"], "index": 0},
        "get_warrior": {"warrior_id": warrior, "detail": True},
        "get_hill_standings": {"hill": "nano"},
        "wait_for_entry": {"entry_id": 1},
        "get_rules": {"ruleset": "unknown"},
    }.items():
        reply = alice.request(name, **arguments)
        response = described[name]["responses"]["default" if reply.is_error else "200"]
        schema = response["content"]["application/json"]["schema"]
        Draft202012Validator(schema | {"components": document["components"]}).validate(reply.json())
