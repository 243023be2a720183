"""The workbench's operations give the library's answers, briefly and within the limits."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from server.harness import BOMBER, DUD, SITTER, refusal, variant

import corewars

STEPPER = "step equ 40\nloop add #step, bomb\n mov bomb, @bomb\n jmp loop\nbomb dat #0, #0\n"
TOKENS = {"check": 200, "benchmark": 400, "compare": 150, "explain": 500, "trace": 800, "tune": 250}
# 50,000 rounds that all run in full.
ENDLESS = {
    "source": SITTER,
    "opponent_sources": [SITTER] * 5,
    "ruleset": "94nop",
    "rounds": 10_000,
}


def test_an_agent_improves_a_warrior_in_few_tokens_and_nothing_is_stored(alice):
    async def improve(client):
        async def call(tool, **arguments):
            result = await client.call_tool(tool, arguments)
            assert not result.is_error, result
            assert len(result.content[0].text) / 3.5 < TOKENS[tool]
            return result.structured_content

        assert (await call("check", source=DUD, ruleset=None))["died_at"] == 1
        source = ";redcode-tiny\n" + STEPPER
        assert (await call("check", source=source))["style"] == "bomber"
        scored = await call("benchmark", source=source, hill="tiny", rounds=40)
        assert len(scored["table"]) == 1 + len(alice.residents("tiny"))
        group = (await call("explain", source=source, hill="tiny", rounds=10))["loss_groups"][0]
        assert (await call("trace", source=source, **group["example"]))["result"] == "loss"
        tuned = await call("tune", source=source, ranges={"step": [1, 399]}, budget=6000, seed=1)
        better = source.replace("equ 40", f"equ {tuned['best'][0]['constants']['step']}")
        verdict = await call("compare", old_source=source, new_source=better, seed=1)
        assert verdict["verdict"] == "better"

    async def connect():
        async with alice.mcp() as client:
            tools = {tool.name: tool for tool in (await client.list_tools()).tools}
            assert all(tools[name].annotations.read_only_hint for name in TOKENS)
            await improve(client)

    asyncio.run(connect())
    assert alice.list_my_warriors()["warriors"] == alice.list_my_matches()["matches"] == []


def test_results_are_the_librarys(alice):
    same = {"rounds": 30, "seed": 5}
    ours = alice.benchmark(warrior_id=alice.submit(BOMBER, "tiny"), detail=True, **same)
    theirs = corewars.benchmark(BOMBER, rules="tiny", **same)
    assert [(o["name"], o["wins"], o["ties"], o["style"]) for o in ours["opponents"]] == [
        (o.name, o.wins, o.ties, o.style) for o in theirs.opponents
    ]
    assert (ours["score"], ours["seed"]) == (round(theirs.score, 1), 5)
    explained = alice.explain(source=BOMBER, ruleset="tiny", detail=True, **same)
    assert [group["message"] for group in explained["loss_groups"]] == [
        group.message for group in corewars.explain(BOMBER, rules="tiny", **same).loss_groups
    ]
    exact = alice.benchmark(source=BOMBER, ruleset="nano")
    assert exact["exact"]
    assert "interval" not in exact


def test_twenty_opponents_fit_a_benchmarks_size(alice):
    field = [f";name A rather long name, {n}\n{BOMBER}" for n in range(20)]
    reply = alice.request("benchmark", source=SITTER, opponent_sources=field, ruleset="tiny")
    assert len(reply.json()["table"]) == 21
    assert len(reply.text) / 3.5 < TOKENS["benchmark"]


def test_check_reports_errors_and_flaws_by_line(alice):
    broken = alice.check(source="loop jmp lop\n")
    assert (broken["ok"], broken["errors"][0]["line"]) == (False, 1)
    flawed = alice.check(source=STEPPER.replace("40", "1"))
    assert flawed["findings"][0]["code"] == "bombs_itself"
    assert flawed["died_at"] > 0


def test_a_stored_round_is_traced_from_the_callers_side(alice, bob):
    hers, his = alice.submit(BOMBER, "tiny"), bob.submit(STEPPER.replace("40", "28"), "tiny")
    match = alice.challenge(warrior_id=hers, opponent_id=his, rounds=6)
    for index in range(6):
        round = alice.get_round(match_id=match["id"], index=index)
        for seat, user in enumerate((alice, bob)):
            seen = user.trace(match_id=match["id"], index=index)
            result = {seat: "win", 1 - seat: "loss", None: "tie"}[round["winner"]]
            assert (seen["result"], seen["cycles"]) == (result, round["cycles"])
            assert seen["positions"][0] == round["positions"][seat]
    assert refusal(alice.server.player().trace, match_id=match["id"]).code == "warrior_hidden"


def test_a_lone_warrior_is_traced_with_its_labels_and_lines(alice):
    seen = alice.trace(source=BOMBER, at="start", steps=3)
    assert seen["steps"][1].startswith("1 A 0 ADD")
    assert "(loop+1)" in seen["steps"][2]
    assert seen["lines"]["3"] == "jmp loop"


MINE = {"source": STEPPER}


@pytest.mark.parametrize(
    ("operation", "arguments", "status", "words"),
    [
        ("check", {}, 400, "either source or warrior_id"),
        ("check", {"source": ";" * 300_000}, 413, "256 KB"),
        ("check", {**MINE, "ruleset": "koth"}, 400, "94nop"),
        ("benchmark", {**MINE, "warrior_id": 1}, 400, "either source or warrior_id"),
        ("benchmark", {"source": "dat #7"}, 400, "A-field"),
        ("benchmark", {"source": "jmp nowhere"}, 400, "nowhere"),
        ("benchmark", {**MINE, "opponent_sources": ["jmp nowhere"]}, 400, "nowhere"),
        ("benchmark", {**MINE, "opponent_ids": [10**9]}, 404, "no warrior"),
        ("benchmark", {**MINE, "opponent_ids": []}, 400, "opponent_ids"),
        ("benchmark", {**MINE, "hill": "nano", "opponent_ids": [1]}, 400, "not both"),
        ("benchmark", {**MINE, "hill": "nano", "ruleset": "tiny"}, 400, "omit ruleset"),
        ("benchmark", {**MINE, "ruleset": "94x", "rounds": "all"}, 400, "at most"),
        ("benchmark", {"source": ";assert ROUNDS == 1\njmp 0", "hill": "nano"}, 400, "assemble"),
        ("compare", {"old_source": DUD}, 400, "new_source or new_warrior_id"),
        ("compare", {"old_source": DUD, "new_source": SITTER, "max_rounds": 1}, 400, "max_rounds"),
        ("compare", {"old_source": DUD, "new_source": DUD, "max_rounds": 10**6}, 400, "50000"),
        ("explain", {**MINE, "rounds": 10_000}, 400, "at most"),
        ("tune", {**MINE, "ranges": {"stop": [1, 9]}}, 400, "the EQUs are step"),
        ("tune", {**MINE, "ranges": {"step": [9, 1]}}, 400, "empty"),
        ("tune", {**MINE, "ranges": {"step": [1, 10**30]}}, 400, "step"),
        ("tune", {**MINE, "ranges": {"step": [1, 9]}, "budget": 10**6}, 400, "100000"),
        ("trace", {**MINE, "at": "middle"}, 400, "damage"),
        ("trace", {**MINE, "at": 10**9}, 400, "cycle"),
        ("trace", {**MINE, "seed": 1}, 400, "omit seed"),
        ("trace", {**MINE, "opponent_source": DUD, "rounds": 2, "index": 2}, 400, "round"),
        ("trace", {**MINE, "opponent_source": DUD, "index": 10**6}, 400, "at most"),
        ("trace", {**MINE, "replay": "yesterday"}, 400, "as explain"),
        ("trace", {**MINE, "replay": "1.1.5.0." + "A" * 20}, 400, "other code"),
        ("trace", {**MINE, "match_id": 1}, 400, "omit source"),
        ("trace", {"match_id": 1, "index": 10**6}, 404, "rounds 0 to"),
    ],
)
def test_bad_input_is_refused_in_words(alice, operation, arguments, status, words):
    refused = refusal(getattr(alice, operation), **arguments)
    assert refused.status == status
    assert words in refused.message


def test_a_default_shrinks_to_fit_the_limit(alice):
    field = {"opponent_sources": [DUD] * 100, "ruleset": "94x"}
    limit = refusal(alice.benchmark, source=SITTER, rounds=250, **field).details["limit"]
    assert 0 < alice.benchmark(source=SITTER, **field)["rounds"] <= 100 * limit


def test_long_calls_starve_nobody_and_end_with_their_caller_or_the_server(start_server):
    server = start_server()
    hogs, other = [server.player() for _ in range(5)], server.player()

    def abandon(path, body):
        headers = other.headers | {"Accept": "application/json"}
        with pytest.raises(httpx.ReadTimeout):
            server.http.post(path, json=body, headers=headers, timeout=0.3)

    async def abandon_with_the_sdk():
        async with other.mcp() as client:
            with pytest.raises(TimeoutError):
                await asyncio.wait_for(client.call_tool("benchmark", ENDLESS), 0.3)

    with ThreadPoolExecutor(len(hogs)) as pool:
        calls = [pool.submit(hog.request, "benchmark", **ENDLESS) for hog in hogs]
        abandon("/api/benchmark", ENDLESS)
        params = {"name": "benchmark", "arguments": ENDLESS}
        abandon("/mcp", {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
        asyncio.run(abandon_with_the_sdk())
        # A player's calls take turns, so this one waits until the abandoned ones have ended.
        assert other.check(warrior_id=other.submit(variant(DUD)))["ok"]
        assert not any(call.done() for call in calls)
        assert server.stop() == 0
        codes = {json.loads(call.result().text)["error"]["code"] for call in calls}
    assert codes == {"shutting_down"}
