"""Replays over SSE: true to the engine, and no more than the caller may see."""

import json
import signal
import socket
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import httpx
import pytest
from server.harness import BOMBER, PATIENCE, SITTER, Refusal, refusal
from server.test_docs import DOCS, run
from server.test_docs import blocks as examples

import corewars
from corewars_server.settings import MAX_STREAMS_PER_PLAYER

SECRET = """;name Keeper
      org  hush
aim   dat  #0, #0
hush  mov  bomb, <aim ; TOPSECRETNOTE
      jmp  hush
bomb  dat  #313, #271
"""
# Copies a cell ahead of it once that is bombed, and dies on its own copy of the bomb.
THIEF = ";name Thief\nlook jmz look, 15\n mov 14, 1\n jmp 0\n"
# Counts the rounds in p-space, and lives that many cycles longer.
COUNTER = "ldp.ab #1, n\n add #1, n\n stp.b n, #1\nn djn 0, #0\n dat 0, 0\n"


@pytest.fixture(scope="module")
def server(start_module_server):
    return start_module_server()


def events(response):
    for block in blocks(response):
        fields = dict(line.split(": ", 1) for line in block.split("\n"))
        data = json.loads(fields["data"])
        assert fields.get("id") == (str(data["cycle"]) if fields["event"] == "frame" else None)
        yield fields["event"], data


def blocks(response):
    unread = ""
    for text in response.iter_text():
        *whole, unread = (unread + text).split("\n\n")
        yield from whole


@contextmanager
def watching(user, match, index=0, headers=(), **query):
    path, headers = f"/api/matches/{match}/rounds/{index}/replay", user.headers | dict(headers)
    with user.server.http.stream("GET", path, params=query, headers=headers) as response:
        if response.is_error:
            response.read()
            raise Refusal(response)
        assert response.headers["content-type"].startswith("text/event-stream")
        yield events(response)


def replay(user, match, index=0, cps=0, **options):
    with watching(user, match, index, cps=cps, **options) as stream:
        return list(stream)


def only(kind, stream):
    return [data for event, data in stream if event == kind]


def fight(user, first, second, ruleset, **options):
    mine, other = (user.submit(source, ruleset) for source in (first, second))
    return user.challenge(warrior_id=mine, opponent_id=other, **options)["id"]


@pytest.mark.parametrize("index", range(4))
def test_frames_add_up_to_the_stored_round(alice, index):
    match = fight(alice, BOMBER, SECRET, "tiny", rounds=4, seed=5)
    stream, stored = replay(alice, match, index), alice.get_round(match_id=match, index=index)
    (first, meta), *_, last = stream
    assert (first, meta["core_size"], meta["rules"]["max_cycles"]) == ("meta", 800, 8000)
    assert (meta["names"][1], meta["positions"]) == ("Keeper", stored["positions"])
    assert last == ("end", {key: stored[key] for key in ("winner", "cycles", "forensics")})
    pair = [corewars.assemble(source, "tiny") for source in (BOMBER, SECRET)]
    truth, painted = corewars.Simulation(*pair, rounds=4, seed=5, index=index), bytearray(800)
    frames = only("frame", stream)
    assert frames[0]["heads"] == [[stored["positions"][0]], [stored["positions"][1] + 1]]
    assert (frames[0]["cycle"], frames[-1]["cycle"]) == (0, stored["cycles"])
    for frame in frames:
        truth.run(frame["cycle"])
        for address, warrior in frame["writes"]:
            painted[address] = warrior + 1
        assert painted == truth.writers()
        assert frame["heads"] == [list(queue) for queue in truth.queues]
    assert len(only("log", stream)[0]["lines"]) == 6


def test_heads_are_capped_but_counts_are_not(alice):
    match = fight(alice, "spl 0\njmp -1\n", SITTER, "nano", rounds=1)
    frame = only("frame", replay(alice, match, from_cycle=800))[-1]
    assert ([len(heads) for heads in frame["heads"]], frame["processes"]) == ([32, 1], [80, 1])


def test_seeking_and_pace(alice):
    match = fight(alice, BOMBER, SITTER + "dat 1, 1\n", "tiny", rounds=20, seed=1)
    cycles = alice.get_match(match_id=match, detail=True)["cycles"]
    index = cycles.index(8000)
    whole = only("frame", replay(alice, match, index))
    before = {a: w for frame in whole if frame["cycle"] <= 7900 for a, w in frame["writes"]}
    sought = replay(alice, match, index, from_cycle=7900, cps=1000)
    frames = only("frame", sought)
    assert dict(frames[0]["writes"]) == before
    assert len(frames[1]["writes"]) < 20
    assert [frame["cycle"] for frame in frames] == [7900, 7925, 7950, 7975, 8000]
    resumed = replay(alice, match, index, from_cycle=3, cps=1000, headers={"Last-Event-ID": "7900"})
    assert resumed == sought
    late = replay(alice, match, index, from_cycle=10**9)
    assert [event for event, _ in late] == ["meta", "frame", "log", "end"]


def test_p_space_carries_over_from_earlier_rounds(alice):
    match = fight(alice, COUNTER, SITTER, "94", rounds=9)
    ends = [replay(alice, match, index)[-1][1]["cycles"] for index in (0, 8)]
    assert ends == [5, 13] == alice.get_match(match_id=match, detail=True)["cycles"][::8]


@pytest.fixture(scope="module")
def world(server):
    owner, rival = server.player(), server.player()
    secret, thief = owner.submit(SECRET, "tiny"), rival.submit(THIEF, "tiny")
    match = rival.challenge(warrior_id=thief, opponent_id=secret, rounds=6)["id"]
    server.admin.set_visibility(ruleset="tiny", visibility="open")
    seed = rival.get_match(match_id=match)["seed"]
    return SimpleNamespace(rival=rival, spectator=server.spectator, match=match, seed=seed)


@pytest.mark.parametrize("who", ["rival", "spectator"])
@pytest.mark.parametrize("level", ["open", "forensics", "closed"])
def test_a_replay_keeps_secrets(server, world, who, level):
    server.admin.set_visibility(ruleset="tiny", visibility=level)
    user = getattr(world, who)
    if level == "closed":
        refused = refusal(replay, user, world.match)
        assert (refused.status, refused.code) == (403, "replay_closed")
        return
    stream = [event for index in range(6) for event in replay(user, world.match, index)]
    text, log = json.dumps(stream), json.dumps(only("log", stream))
    for never in (str(world.seed), "seed", "TOPSECRETNOTE", "hush"):
        assert never not in text
    for secret in ("#313", "<-1"):
        assert (secret in text) == (secret in log) == (level == "open")
    assert ("JMZ" in log) == (level == "open" or who == "rival")
    assert all(frame["heads"] and frame["processes"] for frame in only("frame", stream))
    assert (only("end", stream)[0]["forensics"][1] == "(hidden)") == (level == "forensics")


def test_closing_a_ruleset_ends_a_replay_in_progress(server, alice):
    match = fight(alice, SITTER, SITTER, "lp", rounds=1)
    with watching(server.spectator, match, cps=40) as stream:
        assert next(stream)[0] == "meta"
        server.admin.set_visibility(ruleset="lp", visibility="closed")
        assert next(d for e, d in stream if e == "error")["error"]["code"] == "replay_closed"


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        ({"cps": -1}, 400, "cps"),
        ({"cps": "nan"}, 400, "cps"),
        ({"speed": 1}, 400, "speed"),
        ({"headers": {"Last-Event-ID": "soon"}}, 400, "from_cycle"),
        ({"headers": {"Authorization": "Bearer wrong"}}, 401, "token"),
        ({"index": 99999}, 404, "has rounds 0 to"),
        ({"match": 99999}, 404, "no match"),
    ],
)
def test_refusals_name_their_cause(server, options, status, cause):
    refused = refusal(replay, server.spectator, **{"match": 1} | options)
    assert (refused.status, cause in refused.message) == (status, True)


def test_open_streams_are_bounded_and_hanging_up_frees_one(server, alice, bob):
    match = fight(alice, SITTER, SITTER, "94nop", rounds=1)
    path = f"/api/matches/{match}/rounds/0/replay?from_cycle=80000"
    with ExitStack() as held:
        for _ in range(MAX_STREAMS_PER_PLAYER):
            held.enter_context(watching(alice, match, cps=1))
        refused = refusal(replay, alice, match)
        assert (refused.status, refused.code) == (429, "too_many_streams")
        assert server.http.get(path, headers=bob.headers).is_success
    server.until(lambda: server.http.get(path, headers=alice.headers).is_success)


def test_the_route_is_in_the_openapi_document(server):
    document = server.http.get("/api/openapi.json").json()
    route = document["paths"]["/api/matches/{match_id}/rounds/{index}/replay"]["get"]
    assert {"cps", "from_cycle"} < {parameter["name"] for parameter in route["parameters"]}
    assert list(route["responses"]["200"]["content"]) == ["text/event-stream"]
    described = document["components"]["schemas"]["ReplayFrame"]["properties"]
    assert set(only("frame", replay(server.spectator, 1))[0]) == set(described)


def test_the_manuals_example_runs(server):
    (command,) = examples((DOCS / "streams.md").read_text(), "sh")
    assert "\n\nevent: end\n" in run(["sh", "-ec", command], server, URL=server.url)


def test_a_replay_that_would_be_false_says_so(server, alice):
    old, wrong = (fight(alice, SITTER, SITTER, "nano", rounds=1) for _ in range(2))
    server.sql("UPDATE match SET engine_version = 0 WHERE id = :id", id=old)
    server.sql("UPDATE outcomes SET survivors = '[1]' WHERE match_id = :id", id=wrong)
    refused = refusal(replay, alice, old)
    assert (refused.status, "engine version 0" in refused.message) == (409, True)
    event, data = replay(alice, wrong, from_cycle=790)[-1]
    assert (event, data["error"]["code"]) == ("error", "cannot_replay")


def test_shutdown_ends_a_replay(start_server):
    server = start_server()
    alice = server.player()
    with watching(alice, fight(alice, SITTER, SITTER, "94nop", rounds=1), cps=40) as stream:
        next(stream)
        server.process.send_signal(signal.SIGTERM)
        assert list(stream)[-1][1]["error"]["code"] == "shutting_down"
    assert server.process.wait(PATIENCE) == 0


def test_a_client_that_never_reads_does_not_block_shutdown(start_server):
    server = start_server()
    paper = next(warrior for warrior in corewars.house("94x") if warrior.name == "SPORE.ZIP")
    match = fight(server.player(), paper.source, paper.source, "94x", rounds=1, seed=1)
    url, path = httpx.URL(server.url), f"/api/matches/{match}/rounds/0/replay?cps=0"
    with socket.socket() as stalled:
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        stalled.connect((url.host, url.port))
        stalled.sendall(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        # By the end of the same replay for someone else, the first has filled every buffer.
        assert "event: end" in server.http.get(path).text
        assert server.stop() == 0
