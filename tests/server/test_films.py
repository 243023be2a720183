"""Films: true to the engine, and no more than a replay shows."""

import json
import struct
from types import SimpleNamespace

import pytest
from server.harness import BOMBER, SITTER, Refusal, refusal
from server.test_replay import COUNTER, SECRET, THIEF, fight, only, replay

import corewars


@pytest.fixture(scope="module")
def server(start_module_server):
    return start_module_server()


def decoded(response):
    if response.is_error:
        raise Refusal(response)
    body = response.content
    (read,) = struct.unpack_from("<I", body)
    reel = SimpleNamespace(**json.loads(body[4 : (read := read + 4)]))
    queued = sum(warrior["queued"] for warrior in reel.warriors)
    sizes = {"pcs": 2 * reel.steps, "offsets": 2 * reel.steps, "wrote": 2 * reel.writes}
    sizes |= {"queues": 2 * queued, "seats": reel.steps, "marks": reel.steps}
    for name, size in sizes.items():
        setattr(reel, name, body[read : (read := read + size)])
    assert read == len(body)
    return reel


def film(user, match, index=0, **query):
    path = f"/api/matches/{match}/rounds/{index}/film"
    return decoded(user.server.http.get(path, params=query, headers=user.headers))


def trial(user, **body):
    return decoded(user.server.http.post("/api/film", json=body, headers=user.headers))


def named_lines(reel):
    offsets = memoryview(reel.offsets).cast("H")
    return {seat for seat, offset in zip(reel.seats, offsets, strict=True) if offset}


def test_a_stored_round_and_the_same_on_the_workbench(alice):
    match = fight(alice, BOMBER, SECRET, "tiny", rounds=4, seed=5)
    reel, stored = film(alice, match, 3), alice.get_round(match_id=match, index=3)
    pair = [corewars.assemble(source, "tiny") for source in (BOMBER, SECRET)]
    truth = corewars.Simulation(*pair, rounds=4, seed=5, index=3).film()
    for name in ("pcs", "offsets", "seats", "marks"):
        assert getattr(reel, name) == getattr(truth, name)
    assert (reel.wrote, reel.warriors[1]["lines"]) == (truth.writes, [3, 4, 5, 6])
    assert [warrior["position"] for warrior in reel.warriors] == stored["positions"]
    assert (reel.end["winner"], reel.end["cycles"]) == (stored["winner"], stored["cycles"])
    round = {"ruleset": "tiny", "rounds": 4, "seed": 5, "index": 3}
    assert trial(alice, source=BOMBER, opponent_source=SECRET, **round).pcs == reel.pcs


def test_p_space_carries_over_from_earlier_rounds(alice):
    match = fight(alice, COUNTER, SITTER, "94", rounds=9)
    assert [film(alice, match, index).end["cycles"] for index in (0, 8)] == [5, 13]


def test_a_long_round_comes_in_reels(alice):
    ids = [alice.submit(f"jmp 0, {number}", "94x") for number in range(3)]
    match = alice.challenge(warrior_id=ids[0], opponent_ids=ids[1:], rounds=1)["id"]
    first = film(alice, match)
    second = film(alice, match, after_cycle=first.cycle)
    assert (first.end, first.steps) == (None, 3 * first.cycle)
    assert first.steps + second.steps == 3 * 500_000
    assert second.end == {"winner": None, "survivors": [0, 1, 2], "cycles": 500_000}
    assert film(alice, match, after_cycle=10**9).steps == 0


def test_gzip_is_for_those_who_accept_it(server):
    zipped, plain = (
        server.http.get("/api/matches/1/rounds/0/film", headers={"Accept-Encoding": accepted})
        for accepted in ("gzip", "identity")
    )
    assert [one.headers.get("content-encoding") for one in (zipped, plain)] == ["gzip", None]
    assert zipped.content == plain.content


@pytest.fixture(scope="module")
def world(server):
    owner, rival = server.player(), server.player()
    secret, thief = owner.submit(SECRET, "tiny"), rival.submit(THIEF, "tiny")
    match = rival.challenge(warrior_id=thief, opponent_id=secret, rounds=6)["id"]
    return SimpleNamespace(rival=rival, secret=secret, match=match)


@pytest.fixture
def set_level(server):
    yield lambda level: server.admin.set_visibility(ruleset="tiny", visibility=level)
    server.admin.set_visibility(ruleset="tiny", visibility="forensics")


def test_a_film_keeps_secrets(server, world, set_level):
    rival, round = world.rival, {"source": THIEF, "opponent_id": world.secret}
    for level, mine, anyones in (("open", {0, 1}, {0, 1}), ("forensics", {0}, set())):
        set_level(level)
        for reel, seats in (
            (film(rival, world.match), mine),
            (trial(rival, **round), mine),
            (film(server.spectator, world.match), anyones),
        ):
            assert named_lines(reel) == seats
            assert {seat for seat, one in enumerate(reel.warriors) if one["lines"]} == seats
    set_level("closed")
    for refused in (refusal(film, rival, world.match), refusal(trial, rival, **round)):
        assert (refused.status, refused.code) == (403, "replay_closed")


def test_a_step_names_its_line_only_where_a_replay_shows_its_text(world):
    for index in range(6):
        reel = film(world.rival, world.match, index)
        log = only("log", replay(world.rival, world.match, index))[-1]["lines"]
        offsets = memoryview(reel.offsets).cast("H")[-len(log) :]
        for line, offset in zip(log, offsets, strict=True):
            assert not (offset and "(hidden)" in line)


def test_a_hidden_opponent_cannot_be_placed(server, world):
    rival, round = world.rival, {"source": THIEF, "opponent_id": world.secret}
    for chosen in ({"seed": 1}, {"rounds": "all"}, {"ruleset": "nano"}):
        expected = refusal(rival.trace, **round, **chosen).code
        assert refusal(trial, rival, **round, **chosen).code == expected
    reel = trial(rival, **round)
    assert list(reel.again) == ["replay"]
    assert trial(rival, source=THIEF, **reel.again).pcs == reel.pcs
    assert refusal(trial, rival, source=SITTER, **reel.again).code == "invalid_replay"
    assert refusal(trial, server.spectator, **round).status == 401


def test_a_film_that_would_be_false_is_refused(server, alice):
    old, wrong = (fight(alice, SITTER, SITTER, "nano", rounds=1) for _ in range(2))
    server.sql("UPDATE match SET engine_version = 0 WHERE id = :id", id=old)
    server.sql("UPDATE outcomes SET survivors = '[1]' WHERE match_id = :id", id=wrong)
    for match, cause in ((old, "engine version 0"), (wrong, "did not end as")):
        refused = refusal(film, alice, match)
        assert (refused.status, cause in refused.message) == (409, True)
