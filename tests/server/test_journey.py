"""An agent's first visit, through the MCP SDK's client."""

import asyncio
import json

import pytest
from server.harness import BOMBER, DUD, tokens, variant

import corewars
from corewars_server.operations import REGISTRY


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_an_agent_learns_the_rules_enters_a_hill_and_learns_how_it_fought(alice, mode):
    async def journey(client):
        async def call(tool, **arguments):
            result = await client.call_tool(tool, arguments)
            assert json.loads(result.content[0].text) == result.structured_content
            assert result.is_error == ("error" in result.structured_content)
            assert tokens(result.content[0].text) < 1000
            return result.structured_content

        rules = await call("get_rules")
        source = rules["examples"][0] + f"DAT #{len(mode)}, #4321\n"

        faulty = await call("submit_warrior", source=source.replace("JMP loop", "JMP lop"))
        (mistake,) = faulty["error"]["details"]["errors"]
        assert "JMP lop" in mistake["source_line"]
        assert "JMP loop" in source.splitlines()[mistake["line"] - 1]
        assert "loop" in mistake["message"] + mistake.get("fix", "")

        warrior = await call("submit_warrior", source=source)
        assert warrior["created"]
        residents = (await call("get_hill_standings", hill="cw88lite"))["standings"]
        entry = await call("enter_hill", warrior_id=warrior["id"], hill="cw88lite", timeout=0)
        assert len(entry["match_ids"]) == len(residents) > 0

        match_id = entry["match_ids"][0]
        assert (await call("wait_for_match", match_id=match_id))["status"] == "done"
        match = await call("get_match", match_id=match_id)
        assert match["warriors"][0]["id"] == warrior["id"]
        assert sum(match["wins"]) + match["ties"] == 20
        assert sum(match["forensics"][0]["losses_by_writer"].values()) == match["wins"][1]
        assert (await call("get_round", match_id=match_id, index=19))["cycles"] > 0
        assert "verdict" in await call("wait_for_entry", entry_id=entry["entry_id"])

    async def connect():
        async with alice.mcp(mode=mode) as client:
            await journey(client)

    asyncio.run(connect())


def test_tools_are_listed_by_role_and_checked_again_when_called(server, alice):
    async def names(user):
        async with user.mcp() as client:
            return {tool.name for tool in (await client.list_tools()).tools}

    assert asyncio.run(names(server.admin)) == {
        name for name, one in REGISTRY.items() if "admin" in one.offered_to
    }
    assert "create_player" not in asyncio.run(names(alice))
    assert "challenge" in asyncio.run(names(alice))
    refused = alice.tool("create_player", name="mallory")
    assert refused.is_error
    assert refused.structured_content["error"]["code"] == "forbidden"


@pytest.mark.parametrize("ruleset", corewars.PRESETS)
def test_the_primers_examples_work_and_every_hill_has_residents(alice, ruleset):
    reply = alice.request("get_rules", ruleset=ruleset)
    rules = reply.json()
    assert tokens(reply.text) < 1000
    assert "${" not in reply.text
    assert ("STP" in rules["primer"]) == corewars.PRESETS[ruleset].has_pspace
    dud = alice.submit(DUD, ruleset)
    for source in rules["examples"]:
        example = alice.submit_warrior(source=source)
        assert (example["ruleset"], example["warnings"]) == (ruleset, [])
        assert alice.challenge(warrior_id=example["id"], opponent_id=dud, rounds=2)["wins"] == [
            2,
            0,
        ]
        match = alice.challenge(
            warrior_id=example["id"], opponent_id=example["id"], rounds=2, seed=1
        )
        assert "self" not in match["forensics"][0]["losses_by_writer"]
    assert alice.residents(ruleset)


def test_a_long_match_between_busy_warriors_is_told_briefly(alice):
    swarm = alice.submit(variant("spl 0\nmov 2, <-1\njmp -1\n"), "94")
    bomber = alice.submit(variant("spl 0\n" + BOMBER), "94")
    match = alice.request("challenge", warrior_id=swarm, opponent_id=bomber, timeout=60)
    assert match.json()["rounds"] == 250
    for reply in (match, alice.request("get_round", match_id=match.json()["id"], index=0)):
        assert tokens(reply.text) < 1000
