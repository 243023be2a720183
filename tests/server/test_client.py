"""`corewars.Client`, against the real server."""

import inspect
import pickle
import re
import socket
import subprocess
import sys
import threading
import types
import typing
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from server.harness import BOMBER, DUD, SITTER, variant

from corewars import Client, RefusedError, SettingsError, UnreachableError, replies
from corewars._client import calls
from corewars_server.operations import REGISTRY
from corewars_server.store.tables import SEAT_ROLES
from corewars_server.transports.film import FILMS
from corewars_server.transports.openapi import ROUTES

WORKBENCH = {
    "check": replies.CheckReport,
    "benchmark": replies.BenchmarkReport,
    "compare": replies.ComparisonReport,
    "explain": replies.ExplanationReport,
    "tune": replies.TuningReport,
    "trace": replies.TraceReport,
}
REPLIES = {
    "list_hills": replies.Hills,
    "get_hill_standings": replies.Standings,
    "submit_warrior": replies.Submitted,
    "list_my_warriors": replies.Warriors,
    "get_warrior": replies.StoredWarrior,
    "enter_hill": replies.Entry,
    "wait_for_entry": replies.Entry,
    "challenge": replies.StoredMatch,
    "get_match": replies.StoredMatch,
    "wait_for_match": replies.StoredMatch,
    "get_ladder": replies.Ladder,
    "list_duels": replies.Duels,
    "upload_bot": replies.UploadedBot,
    "list_my_bots": replies.Bots,
    "get_bot": replies.StoredBot,
    "get_bot_logs": replies.BotLogs,
    "retire_bot": replies.BotBrief,
    "list_tournaments": replies.Tournaments,
    "get_tournament": replies.Tournament,
    "enter_tournament": replies.TournamentBrief,
    "create_tournament": replies.TournamentBrief,
    "start_tournament": replies.TournamentBrief,
    "create_player": replies.Invitation,
    "issue_token": replies.Invitation,
    "register": replies.Invitation,
    "revoke_tokens": replies.Revoked,
    "whoami": replies.Identity,
    "declare_model": replies.Identity,
    "get_player": replies.Profile,
    "list_rulesets": replies.Rulesets,
    "get_rules": replies.Ruleset,
    "create_ruleset": replies.RulesetBrief,
    "set_visibility": replies.RulesetBrief,
    "create_hill": replies.Hill,
    "configure_hill": replies.Hill,
    "remove_resident": replies.Hill,
    "import_warriors": replies.Imports,
    "get_hill_history": replies.HillHistory,
    "list_matches": replies.Matches,
    "list_my_matches": replies.Matches,
    "get_round": replies.StoredRound,
    "get_rating": replies.RatingHistory,
    "wait_for_tournament": replies.Tournament,
    "withdraw_from_tournament": replies.TournamentBrief,
    "cancel_tournament": replies.TournamentBrief,
    "list_players": replies.Players,
    "create_season": replies.NewSeason,
    "list_seasons": replies.Seasons,
    "get_season": replies.Season,
    "get_season_events": replies.SeasonEvents,
    "get_constitution": replies.Constitution,
    "get_queue": replies.Queue,
    "get_audit_log": replies.AuditLog,
} | WORKBENCH
JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean", type(None): "null"}


@pytest.fixture
def arena(server, alice):
    with Client(server.url, alice.token) as client:
        yield client


def assert_describes(kind, schema, schemas, where, nullable=True):
    """Each field of the type is in the schema, as required as there and with the same values."""
    if kind is typing.Any:
        return
    if "$ref" in schema:
        schema = schemas[schema["$ref"].rpartition("/")[2]]
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if "anyOf" in schema:
        options = [one for one in schema["anyOf"] if nullable or one != {"type": "null"}]
        kinds = arguments if origin in (typing.Union, types.UnionType) else [kind]
        assert len(kinds) == len(options), where
        for one, option in zip(kinds, options, strict=True):
            assert_describes(one, option, schemas, where)
    elif typing.is_typeddict(kind):
        hints, fields = typing.get_type_hints(kind), schema["properties"]
        assert hints.keys() <= fields.keys(), where
        assert kind.__required_keys__ == set(schema.get("required", ())) & hints.keys(), where
        for name, hint in hints.items():
            # The server leaves an optional field out rather than send null.
            required = name in kind.__required_keys__
            assert_describes(hint, fields[name], schemas, f"{where}.{name}", required)
    elif origin is typing.Literal:
        assert set(arguments) == set(schema.get("enum") or [schema["const"]]), where
    elif "prefixItems" in schema:
        for item in schema["prefixItems"]:
            assert_describes(arguments[0], item, schemas, where)
    elif origin in (list, dict):
        inner = schema["items" if origin is list else "additionalProperties"]
        assert_describes(arguments[-1], inner, schemas, where)
    else:
        assert JSON_TYPES[kind] == schema["type"], where


@pytest.mark.parametrize("operation", REPLIES)
def test_result_types_are_those_of_the_openapi_document(server, operation):
    document = server.http.get("/api/openapi.json").json()
    routes = {r["operationId"]: r for path in document["paths"].values() for r in path.values()}
    schema = routes[operation]["responses"]["200"]["content"]["application/json"]["schema"]
    assert_describes(REPLIES[operation], schema, document["components"]["schemas"], operation)


def test_every_operation_has_a_method():
    def shape(route):
        return re.sub(r"{\w+}", "{}", route)

    methods = inspect.getmembers(Client, inspect.isfunction)
    source = "".join(inspect.getsource(method) for _, method in methods)
    called = set(map(shape, re.findall(r'"([A-Z]+ /api/[^"]*)"', source)))
    # Films are for the dashboard, and a season's seats are agents.
    routes = [one for one in ROUTES if one not in FILMS and one.roles - SEAT_ROLES]
    served = {shape(f"{one.method} {one.path}") for one in routes}
    # Playing a duel by calls is for agents. A program is a `Bot`.
    served = {route for route in served if "/api/me/duel" not in route}
    assert called == served | {"GET /api/health"}


def test_the_client_loads_on_first_use():
    code = """import sys, corewars
assert "corewars.replies" not in sys.modules and "Client" in dir(corewars)
from corewars import *
assert Client is corewars.Client and "httpx" not in sys.modules"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_workbench_takes_sources_as_bytes(arena):
    against = {"ruleset": "nano", "opponent_sources": [DUD.encode()], "seed": 1}
    assert arena.benchmark(source=SITTER.encode(), **against)["score"] > 90
    assert arena.check(source=BOMBER)["style"] == "bomber"


@pytest.mark.parametrize("name", WORKBENCH)
def test_a_workbench_method_has_its_operations_arguments(name):
    _, *parameters = inspect.signature(getattr(Client, name)).parameters
    assert set(parameters) == REGISTRY[name].arguments.model_fields.keys()


def test_the_workbench_from_a_loss_to_a_better_warrior(arena):
    against = {"ruleset": "nano", "opponent_sources": [SITTER], "seed": 1}
    (group,) = arena.explain(DUD, rounds=4, **against)["loss_groups"]
    traced = arena.trace(DUD, ruleset="nano", opponent_source=SITTER, **group["example"])
    assert traced["result"] == "loss"
    assert arena.compare(DUD, SITTER, **against)["verdict"] == "better"
    tuned = arena.tune("hop equ 1\njmp hop", ranges={"hop": (0, 2)}, **against)
    assert tuned["best"][0]["constants"] == {"hop": 0}


def test_a_melee_and_its_rounds(arena):
    field = [arena.submit(variant(code))["id"] for code in (DUD, SITTER, SITTER)]
    match = arena.challenge(*field, rounds=3)
    assert (match["scores"], match["ties"]) == ([0, 12, 12], 3)
    assert arena.round(match["id"], 2)["survivors"] == [1, 2]
    assert arena.my_matches() == arena.matches(warrior_id=field[0])


@contextmanager
def losing_replies(server, count):
    """A relay to the server that hangs up in place of its first `count` replies."""
    keys = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            keys.append(self.headers["Idempotency-Key"])
            body = self.rfile.read(int(self.headers["Content-Length"]))
            headers = {name: self.headers[name] for name in ("Authorization", "Idempotency-Key")}
            reply = server.http.post(self.path, content=body, headers=headers)
            if len(keys) > count:
                self.send_response(reply.status_code)
                self.end_headers()
                self.wfile.write(reply.content)

    with serving(Handler) as url:
        yield url, keys


def test_a_change_whose_reply_is_lost_is_made_once(server, alice, arena):
    dud = arena.submit(variant(DUD))["id"]
    with losing_replies(server, 1) as (url, keys), Client(url, alice.token) as client:
        first, second = (client.challenge(dud, dud, rounds=1)["id"] for _ in range(2))
    assert keys[0] == keys[1] != keys[2]
    assert [match["id"] for match in arena.my_matches()] == [second, first]


def test_retries_come_to_an_end(server, alice, monkeypatch):
    monkeypatch.setattr("corewars._client.connection._PAUSES", (0, 0))
    with (
        losing_replies(server, 99) as (url, keys),
        Client(url, alice.token) as client,
        pytest.raises(UnreachableError),
    ):
        client.submit(DUD)
    assert len(keys) == 3


def test_an_export_that_fails_on_the_way_says_so():
    match = b'{"id": 1, "error": "the engine failed"}\n'
    failure = b'{"error": {"code": "x", "message": "no", "details": {}}}\n'
    headers = {"Content-Type": "application/x-ndjson"}
    with impostor(200, match + failure, **headers) as (url, _), Client(url) as client:
        matches = client.export_matches()
        assert next(matches)["id"] == 1
        with pytest.raises(RefusedError):
            next(matches)


def test_health_is_as_typed(arena):
    types_sent = {name: type(value) for name, value in arena.health().items()}
    assert types_sent == replies.Health.__annotations__


def test_a_challenge_is_waited_for_however_many_calls_it_takes(arena, monkeypatch):
    monkeypatch.setattr(calls, "WAIT_SECONDS", 0)
    sitter = arena.submit(variant(SITTER), "94nop")["id"]
    match = arena.challenge(sitter, sitter, rounds=200, seed=5)
    assert (match["status"], match["ties"], match["seed"]) == ("done", 200, 5)
    assert arena.match(match["id"], wait=True, detail=True)["winners"] == [None] * 200


def test_an_entry_goes_to_the_warriors_own_hill(arena, monkeypatch):
    monkeypatch.setattr(calls, "WAIT_SECONDS", 0)
    entry = arena.enter(arena.submit(variant(DUD), "nano")["id"])
    assert (entry["hill"], entry["status"]) == ("nano", "done")
    assert arena.entry(entry["entry_id"]) == entry


def test_a_list_goes_through_every_page(arena, monkeypatch):
    monkeypatch.setattr(calls, "PAGE", 2)
    newest_first = [arena.submit(variant(DUD))["id"] for _ in range(5)][::-1]
    for limit in (None, 0, 2, 3, 9):
        assert [row["id"] for row in arena.warriors(limit)] == newest_first[:limit]


def test_a_source_may_be_bytes_that_are_not_utf8(arena):
    assert arena.submit(b";name Old\n; caf\xe9\nmov 0, 1")["name"] == "Old"


def test_a_replay_is_as_typed_and_ends_as_the_round_did(arena):
    warriors = [arena.submit(variant(code))["id"] for code in (DUD, SITTER)]
    match = arena.match(arena.challenge(*warriors, rounds=2)["id"], detail=True)
    events = list(arena.replay(match["id"], 1))
    kinds = {
        "meta": replies.ReplayMeta,
        "frame": replies.ReplayFrame,
        "log": replies.ReplayLog,
        "end": replies.ReplayEnd,
    }
    assert {event["event"] for event in events} == kinds.keys()
    for event in events:
        kind = kinds[event["event"]]
        assert kind.__annotations__.keys() - {"survivors"} <= event.keys()
    assert (events[-1]["winner"], events[-1]["cycles"]) == (1, match["cycles"][1])


def test_a_stream_that_fails_or_stops_short_says_so():
    meta = 'event: meta\ndata: {"names": ["a\u2028b"]}\n\n'.encode()
    error = b'event: error\ndata: {"error": {"code": "x", "message": "no", "details": {}}}\n\n'
    for body, failure in ((meta, UnreachableError), (meta + error, RefusedError)):
        with impostor(200, body) as (url, _), Client(url) as client:
            events = client.replay(1)
            assert next(events) == {"event": "meta", "names": ["a\u2028b"]}
            with pytest.raises(failure):
                next(events)


def test_the_ladder_goes_through_every_page(arena, alice, monkeypatch):
    monkeypatch.setattr(calls, "PAGE", 2)
    alice.enter(SITTER, "nano")
    whole = alice.get_ladder(ruleset="nano", limit=200)
    assert len(whole["warriors"]) > 2
    assert arena.ladder("nano") == whole["warriors"]
    assert arena.ladder("nano", "players", limit=1) == whole["players"][:1]


def test_a_refusal_carries_the_servers_error(arena):
    with pytest.raises(RefusedError) as raised:
        arena.submit("mov 0, nowhere")
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.status, error.code) == (400, "assembly_failed")
    assert error.details["errors"][0]["line"] == 1


@pytest.mark.parametrize("hill", ["", ".", "..", "../me", "nano?x=1", "nano#", "{id}", "\udcff"])
def test_a_name_cannot_lead_to_another_route(arena, hill):
    with pytest.raises(RefusedError) as raised:
        arena.standings(hill)
    assert raised.value.status == 404


def test_a_token_is_in_no_message(server, alice, arena):
    assert alice.token not in repr(arena)
    for mistake in (
        lambda: arena.standings(alice.token),
        lambda: Client(alice.token, server.url),
        lambda: Client(server.url, f"{alice.token}\nx"),
        lambda: Client(server.url.replace("//", f"//me:{alice.token}@")),
    ):
        with pytest.raises((RefusedError, SettingsError)) as raised:
            mistake()
        assert alice.token[:20] not in repr(raised.value)


@contextmanager
def impostor(status, body, **headers):
    """Something that is not an arena, and the requests that it gets."""
    seen = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            seen.append(self.path)
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body)

    with serving(Handler) as url:
        yield url, seen


@contextmanager
def serving(handler):
    with HTTPServer(("127.0.0.1", 0), handler) as http:
        threading.Thread(target=http.serve_forever, args=[0.01]).start()
        try:
            yield f"http://127.0.0.1:{http.server_port}"
        finally:
            http.shutdown()


def test_plain_http_goes_round_a_proxy(server, alice, monkeypatch):
    with impostor(502, b"") as (proxy, seen):
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", proxy)
        with Client(server.url, alice.token) as client:
            assert client.warriors() == []
    assert seen == []


@pytest.mark.parametrize(
    ("status", "body"),
    [(200, b"<html>"), (200, b"{}"), (200, b"[]"), (404, b'{"error": "no"}'), (302, b"")],
)
def test_another_kind_of_server_is_named_as_such(status, body):
    with (
        impostor(status, body, Location="/elsewhere") as (url, seen),
        Client(url) as client,
        pytest.raises(UnreachableError, match=f"did not answer as a corewars.*{status}"),
    ):
        client.hills()
    assert seen == ["/api/hills"]


def test_a_silent_server_is_unreachable():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        with Client(url, timeout=0.05) as client, pytest.raises(UnreachableError, match="timed"):
            client.health()
