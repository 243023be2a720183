"""A season's turns, as its seats, its host and its spectators meet them."""

import asyncio
import json
import re
import signal
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from server.harness import User, refusal, tokens
from server.test_docs import DOCS, blocks

from corewars import Client
from corewars_server.gate import seasons as gate
from corewars_server.operations import REGISTRY
from corewars_server.seasons.events import parse
from corewars_server.seasons.state import fold
from corewars_server.store.tables import SEAT_ROLES, Role

SITTER = "jmp 0\n"
DUD = "dat 0, 0\n"
SECRET = """;name TOPSECRETNAME
;author TOPSECRETAUTHOR
hush  jmp  hush ; TOPSECRETNOTE
      dat  #3131, #2717
"""
MARKS = ("TOPSECRET", "hush", "#3131", "#2717")
ONLY_SEATS = {name for name, one in REGISTRY.items() if one.roles <= SEAT_ROLES}


@pytest.fixture(scope="module")
def server(start_module_server):
    return start_module_server()


def host(server, *names, start=True, **options):
    options = {"rounds": 2, "turns": 2, "window_seconds": 3600} | options
    players = [{"name": name} for name in names]
    made = server.admin.create_season(name="Spring", players=players, **options)
    seats = {seat["name"]: User(server, seat["token"], seat["player"]) for seat in made["seats"]}
    if start:
        seats["director"].start_season()
    id = made["season_id"]
    return SimpleNamespace(
        **seats, id=id, seats=seats, view=lambda: server.spectator.get_season(season_id=id)
    )


def submit(seat, source=SITTER, turn=1, reason="why not"):
    return seat.submit_turn(turn=turn, source=source, reason=reason)


def scored(season):
    assert season.observer.wait_for_turn(timeout=60)["phase"] == "council"
    return season.view()["history"][-1]


def events(server, season, type):
    with Client(server.url) as client:
        return [one["data"] for one in client.export_season(season.id) if one["type"] == type]


def test_a_season_from_its_creation_to_the_next_generation(server):
    season = host(server, "ann", "bo", "cy", start=False)
    director = season.director
    assert director.get_state()["wanted"] == "start_season"
    assert refusal(submit, season.ann).code == "turn_not_open"
    assert director.start_season()["turn"] == director.start_season()["turn"] == 1
    for turn in (1, 2):
        assert [seat["name"] for seat in director.get_wake_list()["seats"]] == ["ann", "bo", "cy"]
        assert submit(season.ann, SITTER, turn)["waiting_for"] == ["bo", "cy"]
        submit(season.bo, DUD, turn)
        submit(season.cy, DUD, turn)
        result = scored(season)
        assert sorted(len(battle["seats"]) for battle in result["battles"]) == [2, 2, 2, 3]
        assert result["scores"]["ann"]["points"] == 100
        waking = [seat["name"] for seat in director.get_wake_list()["seats"]]
        assert waking == ["observer", "difficulty", "provocateur"]
        assert season.difficulty.get_state()["wanted"] is None
        assert refusal(director.open_evolution).code == "wrong_phase"
        after = director.close_phase(turn=turn, phase="council")
        assert director.close_phase(turn=turn, phase="council")["phase"] == after["phase"]
    assert (after["phase"], after["winners"]) == ("finished", ["ann"])
    assert after["standings"][0] == {
        "name": "ann",
        "scripted": False,
        "score": 200,
        "submitted": True,
    }
    report = season.bo.get_turn_report(turn=1)["seats"][0]
    assert (report["name"], report["you"], report["reason"]) == (
        "ann",
        "won 0, tied 0, lost 2",
        "why not",
    )
    assert report["behaviour"]["survives_alone"]

    assert "standings" not in season.evolution.get_state()
    early = refusal(server.admin.create_season, name="Summer", after_season_id=season.id)
    assert early.code == "season_not_closed"
    director.open_evolution()
    season.evolution.propose_permanent_change(kind="processes", value=64, reason="fewer")
    verdict = dict.fromkeys(("approve", "legal", "fair", "playable"), True)
    season.judge.judge_proposal(proposal_id=1, reason="sound", **verdict)
    director.close_phase(turn=2, phase="evolution")
    assert season.ann.wait_for_turn(timeout=60)["phase"] == "closed"
    heir = host(server, "ann", "bo", after_season_id=season.id)
    assert heir.view()["generation"] == 2
    assert heir.ann.get_rules(ruleset="season")["settings"]["max_processes"] == 64

    with Client(server.url) as client:
        assert [one["season_id"] for one in client.seasons(2)] == [heir.id, season.id]
        log = list(client.export_season(season.id))
        assert client.season_events(season.id) == log[::-1]
        replayed = gate.whole(fold(parse(line["data"]) for line in log))
        assert replayed.model_dump(mode="json") == client.season(season.id)


def test_the_first_accepted_submission_is_final_and_retries_are_harmless(server):
    season = host(server, "ann", "bo")
    assert refusal(submit, season.ann, "ldp 1, 2\n").code == "assembly_failed"
    assert not season.ann.check_entry(source="ldp 1, 2\n")["ok"]
    assert refusal(submit, season.ann, reason="x" * 141).code == "invalid_arguments"
    assert refusal(submit, season.ann, turn=2).code == "turn_not_open"
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda _: submit(season.ann), range(4)))
    assert sorted(reply["repeat"] for reply in replies) == [False, True, True, True]
    assert refusal(submit, season.ann, DUD).code == "already_submitted"
    for _ in range(2):
        season.bo.submit_turn(turn=1, source=DUD, reason="", idempotency_key="once")
    scored(season)
    season.director.close_phase(turn=1, phase="council")
    assert submit(season.ann)["repeat"]
    assert season.view()["history"][1]["submitted"] == []
    assert len(events(server, season, "submitted")) == 2


def test_an_empty_window_is_extended_and_the_silent_time_out(server):
    season = host(server, "ann", "bo", "cy", window_seconds=0.1)
    server.until(lambda: events(server, season, "window_extended"))
    assert (
        refusal(season.director.close_phase, turn=1, phase="submitting").code == "nobody_submitted"
    )
    # In the end the clock stops, and the first submission starts it again.
    server.until(lambda: season.view()["deadline"] is None)
    submit(season.ann, DUD)
    result = scored(season)
    assert (result["timeouts"], result["battles"]) == (["bo", "cy"], [])
    assert [score["points"] for score in result["scores"].values()] == [100, 0, 0]
    assert events(server, season, "turn_locked")[0]["by"] == "deadline"
    assert refusal(submit, season.bo).code == "turn_not_open"


def test_no_silent_seat_stalls_a_sitting(server):
    season = host(server, "ann", "bo", turns=1, council_seconds=0.1)
    submit(season.ann, DUD)
    submit(season.bo, DUD)
    server.until(lambda: season.view()["phase"] == "finished")
    assert season.view()["deadline"] is None
    season.director.open_evolution()
    server.until(lambda: season.view()["phase"] == "closed")
    silent = ["observer", "difficulty", "provocateur", "director", "evolution", "director"]
    assert [one["seat"] for one in events(server, season, "floor_lost")] == silent


def test_a_sitting_gives_each_seat_its_own_time(server):
    season = host(server, "ann", "bo")
    submit(season.ann, DUD)
    submit(season.bo, DUD)
    scored(season)
    first = season.view()["deadline"]
    season.difficulty.rate_difficulty(rating=1, reason="out of turn")
    assert season.view()["deadline"] == first
    season.observer.name_patterns(patterns=["duds"])
    assert season.view()["deadline"] > first
    given = events(server, season, "floor_given")
    assert [one["seat"] for one in given] == ["observer", "provocateur"]


def test_a_contender_is_not_sent_to_another_ruleset(server):
    ann = host(server, "ann", "bo").ann
    (checked,) = ann.check_entry(source="ldp 0, 1")["errors"]
    refused = refusal(submit, ann, "ldp 0, 1")
    assert refused.details["errors"] == [checked]
    assert checked["message"] == "LDP is banned by these rules"
    assert checked["fix"].startswith("use one of") and "ruleset" not in checked["fix"]


def test_the_same_seed_gives_the_same_turn(server):
    bomber = "add #{}, 3\nmov 2, @2\njmp -2\ndat 0, 0\n"

    def play(seed):
        season = host(server, "ann", "bo", "cy", seed=seed, rounds=6)
        for seat, step in ((season.ann, 4), (season.bo, 3044), (season.cy, 2364)):
            submit(seat, bomber.format(step))
        result = scored(season)
        return [battle["seats"] for battle in result["battles"]], result["scores"]

    assert play(1) == play(1) != play(2)


def test_no_read_shows_a_reason_before_the_lock_or_a_source_ever(server, alice):
    season = host(server, "ann", "bo", "cy")
    readers = [user for name, user in season.seats.items() if name not in ("ann", "bo")]
    readers += [server.admin, server.spectator, alice]

    def heard(**known):
        known |= {"season_id": season.id, "timeout": 0, "rival": "ann", "name": season.ann.name}
        known |= {"detail": True, "index": 0, "source": SITTER, "limit": 200, "ruleset": "94nop"}
        texts = []
        for user in readers:
            role = Role(user.whoami()["role"])
            for name, operation in REGISTRY.items():
                fields = operation.arguments.model_fields
                needed = {key for key, field in fields.items() if field.is_required()}
                needed |= set(re.findall(r"{(\w+)}", operation.path))
                if operation.method == "GET" and role in operation.roles and needed <= known.keys():
                    texts.append(
                        user.request(name, **{k: known[k] for k in known if k in fields}).text
                    )
        for path in (f"/api/seasons/{season.id}/export", "/api/export/matches?sources=true"):
            texts.append(server.http.get(path, headers=server.admin.headers).text)
        return "\n".join([*texts, server.log.read_text()])

    submit(season.ann, SECRET, reason="SEALEDREASON")
    submit(season.bo)
    before = heard()
    assert '"submitted":["ann","bo"]' in before
    assert not [mark for mark in (*MARKS, "SEALEDREASON") if mark in before]
    season.director.close_phase(turn=1, phase="submitting")
    (battle,) = scored(season)["battles"]
    match = server.admin.get_match(match_id=battle["match_id"])
    warrior = next(one["id"] for one in match["warriors"] if one["name"] == "ann")
    after = heard(match_id=match["id"], warrior_id=warrior)
    replay = server.http.get(f"/api/matches/{match['id']}/rounds/0/replay?cps=0")
    after += replay.raise_for_status().text
    assert "SEALEDREASON" in after
    assert not [mark for mark in MARKS if mark in after]

    opening = refusal(server.admin.set_visibility, ruleset=match["ruleset"], visibility="open")
    assert (opening.code, match["ruleset"] in opening.details["known"]) == (
        "unknown_ruleset",
        False,
    )
    assert refusal(alice.benchmark, source=SITTER, opponent_ids=[warrior]).code == "season_warrior"
    assert server.spectator.get_player(name=season.ann.name)["rated_in"] == []


def test_each_role_has_only_its_own_tools_and_refusals_are_audited(server, alice):
    season = host(server, "ann", "bo")

    def rpc(user, method, **params):
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        headers = user.headers | {"Accept": "application/json"}
        return server.http.post("/mcp", json=message, headers=headers).json()["result"]

    def tools(user):
        return {tool["name"] for tool in rpc(user, "tools/list")["tools"]}

    assert not [name for name in tools(alice) if name in ONLY_SEATS or "season" in name]
    assert not tools(server.admin) & ONLY_SEATS
    assert tools(season.director) - {"whoami", "get_rules", "get_charter", "get_constitution"} == {
        *("get_state", "wait_for_turn", "get_wake_list"),
        *("start_season", "close_phase", "open_evolution"),
    }
    refused = {}
    for user in (user for name, user in season.seats.items() if name != "bo"):
        own = tools(user)
        assert own - ONLY_SEATS == {"whoami", "get_rules", "get_constitution"}
        refused[user.name] = REGISTRY.keys() - own
        for name in refused[user.name]:
            reply = rpc(user, "tools/call", name=name, arguments={})
            assert reply["structuredContent"]["error"]["code"] == "forbidden", name
    for name in ONLY_SEATS:
        for user in (alice, server.admin):
            assert (
                rpc(user, "tools/call", name=name)["structuredContent"]["error"]["code"]
                == "forbidden"
            )
    for player, names in refused.items():
        log = server.admin.get_audit_log(player=player, limit=200)["calls"]
        assert {one["operation"] for one in log if one.get("code") == "forbidden"} == names


def test_a_waiting_seat_is_woken_and_its_replies_are_short(server):
    names = "ann", "bo", "cy", "di", "ed", "flo", "gus", "hal"
    season = host(server, *names, start=False, rounds=1)
    assert season.ann.wait_for_turn(timeout=0)["wanted"] is None

    async def wake():
        async with season.ann.mcp() as client:
            await client.list_resources()
            waiting = asyncio.create_task(client.call_tool("wait_for_turn", {"timeout": 60}))
            await asyncio.to_thread(season.director.start_season)
            return (await waiting).structured_content

    assert asyncio.run(wake())["wanted"] == "submit_turn for turn 1"
    for name in names:
        submit(season.seats[name], DUD)
    assert len(scored(season)["battles"]) == 29
    for operation in ("get_state", "get_turn_report"):
        assert tokens(season.ann.request(operation).text) < 1000


@pytest.mark.parametrize("names", [["solo"], list("abcdefghi"), ["ann", "ANN"], ["ann", "Judge"]])
def test_a_season_needs_two_to_eight_distinct_players(server, names):
    assert refusal(host, server, *names).code == "invalid_arguments"


def test_a_crash_loses_no_submission_and_a_broken_match_wedges_nothing(server):
    season = host(server, "ann", "bo", "cy")
    submit(season.ann)
    submit(season.bo, DUD)
    server.stop(signal.SIGKILL)
    query = "SELECT id, CAST(data AS text) FROM season_event WHERE season_id = :id ORDER BY number"
    _, opened, _, last = server.sql(query, id=season.id)
    # The deadline passes while the server is down, and bo's warrior is damaged.
    for (id, data), damage in (
        (opened, {"deadline": "2000-01-01T00:00:00Z"}),
        (last, {"code": "what 1"}),
    ):
        changed = json.dumps(json.loads(data) | damage)
        server.sql("UPDATE season_event SET data = :data WHERE id = :id", data=changed, id=id)
    server.start()
    assert [one["why"] for one in events(server, season, "window_extended")] == ["restart"]
    assert submit(season.ann) == {
        "turn": 1,
        "accepted": True,
        "repeat": True,
        "waiting_for": ["cy"],
    }
    submit(season.cy, DUD)
    result = scored(season)
    assert result["failed"] == [
        one["match_id"] for one in result["battles"] if "bo" in one["seats"]
    ]
    against = result["scores"]["ann"]["against"]
    assert (against["bo"]["ties"], against["cy"]["wins"]) == (2, 2)


def test_the_manuals_example(server, monkeypatch, capsys):
    monkeypatch.setenv("COREWARS_URL", server.url)
    monkeypatch.setenv("COREWARS_TOKEN", server.admin.token)
    (example,) = blocks((DOCS / "seasons.md").read_text(), "python")
    exec(example, {})
    assert capsys.readouterr().out.splitlines()[-1] == "created ['season_created']"
