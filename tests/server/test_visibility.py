"""Calls every operation as a rival and as a spectator, and looks for one warrior's secrets."""

import asyncio
import json
from types import SimpleNamespace

import pytest
from server.harness import refusal, variant

import corewars
from corewars_server.operations import REGISTRY
from corewars_server.store.tables import SEAT_ROLES

LEVELS = ("open", "forensics", "closed")
# Clears the core with a bomb that is easy to recognise.
SECRET = """;name Keeper
;strategy TOPSECRETPLAN
;assert ROUNDS != 7 + 0 * 9911
      org  hush
aim   dat  #0, #0
hush  mov  bomb, <aim ; TOPSECRETNOTE
      jmp  hush
bomb  dat  #313, #271
"""
SITTER = "jmp 0\n"
# Copies a cell ahead of it once that is bombed, and dies on its own copy of the bomb.
THIEF = "look jmz look, 15\n mov 14, 1\n jmp 0\n"


@pytest.fixture(scope="module")
def server(start_module_server):
    return start_module_server()


@pytest.fixture(scope="module")
def world(server):
    owner, rival = server.player(), server.player()
    server.admin.configure_hill(hill="tiny", cooldown_seconds=0, size=100, player_cap=100)
    secret = owner.submit(SECRET, "tiny")
    entry = owner.enter_hill(warrior_id=secret, hill="tiny", timeout=60)
    assert entry["verdict"] == "admitted"
    sitter, thief = rival.submit(SITTER, "tiny"), rival.submit(THIEF, "tiny")
    sat, stole, broken = (
        rival.challenge(warrior_id=mine, opponent_id=secret, rounds=rounds)["id"]
        for mine, rounds in ((sitter, 20), (thief, 20), (sitter, 7))
    )
    attacked = owner.challenge(warrior_id=secret, opponent_id=sitter, rounds=20)["id"]
    cup, open_cup = (
        server.admin.create_tournament(name="Cup", format="swiss", ruleset="tiny", rounds=n)["id"]
        for n in (4, 7)
    )
    owner.enter_tournament(tournament_id=cup, warrior_id=secret)
    rival.enter_tournament(tournament_id=cup, warrior_id=sitter)
    server.admin.start_tournament(tournament_id=cup)
    final = rival.get_tournament(tournament_id=cup, stage=1)["games"][0]["match_id"]
    rival.wait_for_match(match_id=final, timeout=60)
    melee = rival.challenge(warrior_id=thief, opponent_ids=[sitter, secret], rounds=20)["id"]
    matches = [sat, stole, broken, attacked, melee, entry["match_ids"][0], final]
    server.admin.set_visibility(ruleset="tiny", visibility="open")
    secrets = {
        "comment": "TOPSECRETNOTE",
        "strategy": "TOPSECRETPLAN",
        "assertion": "0 * 9911",
        "bomb": "#313",
        "label": "hush",
        "hash": corewars.assemble(SECRET, rules="tiny").hash,
        **{f"seed of {id}": str(owner.get_match(match_id=id)["seed"]) for id in matches},
    }
    return SimpleNamespace(**locals())


def calls(world):
    """Arguments for every operation, aimed at the secret warrior wherever they can be."""
    secret, sitter = world.secret, world.sitter
    newcomer = world.rival.submit(variant(SITTER), "tiny")
    both = (False, True)
    versus = {"warrior_id": sitter, "opponent_ids": [secret]}
    # The secret warrior as an opponent, as a resident, and as the subject.
    fields = [versus, {"warrior_id": sitter, "hill": "tiny"}, {"warrior_id": secret}]
    fights = [{**field, "rounds": n, "detail": True} for field in fields for n in (4, 7)]
    stepper = {"source": "n equ 1\njmp 0, n", "opponent_ids": [secret]}
    return {
        "check": [{"warrior_id": secret, "ruleset": name} for name in ("tiny", "cw88lite")],
        "benchmark": fights,
        "explain": fights,
        "compare": [
            {"old_warrior_id": old, "new_source": THIEF, "opponent_ids": [secret], "max_rounds": n}
            for old in (sitter, secret)
            for n in (7, 20)
        ],
        "tune": [
            {**warrior, "ranges": {"n": [1, 4]}, "budget": 400, "detail": True}
            for warrior in (stepper, {"warrior_id": secret})
        ],
        "trace": [
            *({"match_id": id, "index": 1, "steps": 100} for id in world.matches),
            {"match_id": world.sat, "warrior_id": secret},
            {"warrior_id": secret, "at": "start"},
            *({"warrior_id": sitter, "opponent_id": secret, "rounds": n} for n in (4, 7)),
        ],
        "whoami": [{}],
        "list_rulesets": [{}],
        "list_hills": [{}],
        "list_my_warriors": [{"limit": 200}],
        "list_my_matches": [{"limit": 200}],
        "list_matches": [{"limit": 200}, {"warrior_id": secret}, {"hill": "tiny"}],
        "get_player": [{"name": world.owner.name}],
        "import_warriors": [{"hill": "tiny", "files": [{"name": "a.red", "source": SITTER}]}],
        "get_rules": [{"ruleset": "tiny"}],
        "submit_warrior": [{"source": ";name Keeper\njmp 0", "ruleset": "tiny"}],
        "get_warrior": [{"warrior_id": secret, "detail": detail} for detail in both],
        "get_hill_standings": [{"hill": "tiny", "detail": d, "cross_table": d} for d in both],
        "get_hill_history": [{"hill": "tiny", "limit": 200}],
        "declare_model": [{"model": "rival"}],
        "get_ladder": [
            {"ruleset": "tiny", "board": board, "limit": 200}
            for board in ("warriors", "players", "models")
        ],
        "get_rating": [
            {"ruleset": "tiny", "board": "warriors", "subject": secret},
            {"ruleset": "tiny", "board": "players", "subject": world.owner.name, "versus": "HOUSE"},
        ],
        "enter_hill": [
            {"warrior_id": newcomer, "hill": "tiny"},
            {"warrior_id": secret, "hill": "88"},
        ],
        "list_duels": [{"owner": world.owner.name}],
        "join_duel": [{"source": SITTER, "opponent": "idle", "deadline_ms": 1}],
        "give_orders": [{"duel_id": 1, "tick": 1}],
        "observe_duel": [{"timeout": 0}],
        "get_duel": [{"duel_id": 1}],
        # test_hosted.py looks for a bot's secrets. This upload starts no sandbox.
        "upload_bot": [{"source": "\0"}],
        "list_my_bots": [{}],
        "get_bot": [{"bot_id": 1}],
        "get_bot_logs": [{"bot_id": 1}],
        "retire_bot": [{"bot_id": 1}],
        "list_tournaments": [{}],
        "get_tournament": [{"tournament_id": world.cup, "stage": 1, "detail": d} for d in both],
        "enter_tournament": [
            {"tournament_id": world.open_cup, "warrior_id": id} for id in (sitter, secret)
        ],
        "create_tournament": [{"name": "Mine", "format": "swiss"}],
        "start_tournament": [{"tournament_id": world.open_cup}],
        "wait_for_tournament": [{"tournament_id": world.cup, "timeout": 0}],
        "withdraw_from_tournament": [{"tournament_id": id} for id in (world.cup, world.open_cup)],
        "cancel_tournament": [{"tournament_id": world.open_cup}],
        "create_season": [{"name": "Mine"}],
        "list_seasons": [{}],
        "get_season": [{"season_id": 1}],
        "get_season_events": [{"season_id": 1}],
        "get_constitution": [{}],
        "list_players": [{"limit": 200}],
        "get_queue": [{"limit": 200}],
        "get_audit_log": [{"limit": 200}],
        "register": [{"name": "intruder"}],
        "wait_for_entry": [{"entry_id": world.entry["entry_id"], "detail": True}],
        "challenge": [
            {"warrior_id": sitter, "opponent_id": secret, "rounds": 4},
            {"warrior_id": sitter, "opponent_id": secret, "rounds": 7},
            {"warrior_id": secret, "opponent_id": world.rival.residents("88")[0]},
        ],
        "get_match": [{"match_id": id, "detail": d} for id in world.matches for d in both],
        "wait_for_match": [{"match_id": id} for id in world.matches],
        "get_round": [
            {"match_id": id, "index": index, "detail": True}
            for id in world.matches
            for index in range(3)
        ],
        "set_visibility": [{"ruleset": "tiny", "visibility": "open"}],
        "configure_hill": [{"hill": "tiny", "size": 99}],
        "create_ruleset": [{"name": "mine", "preset": "tiny", "visibility": "open"}],
        "create_hill": [{"name": "mine", "ruleset": "tiny"}],
        "remove_resident": [{"hill": "tiny", "warrior_id": secret}],
        "create_player": [{"name": "intruder"}],
        "issue_token": [{"name": world.owner.name}],
        "revoke_tokens": [{"name": world.owner.name}],
    }


def sweep_rest(user, plan):
    return [user.request(name, **args).text for name, each in plan.items() for args in each]


def sweep_mcp(user, plan):
    async def run():
        async with user.mcp() as client:
            return [
                (await client.call_tool(name, args)).model_dump_json()
                for name, each in plan.items()
                for args in each
            ]

    return asyncio.run(run())


def test_the_sweep_covers_every_operation(world):
    # A season's seats have their own sweep.
    assert set(calls(world)) == {name for name, one in REGISTRY.items() if one.roles - SEAT_ROLES}


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("who", ["rival over REST", "rival over MCP", "spectator"])
def test_secrets_appear_only_when_open(server, world, level, who):
    server.admin.set_visibility(ruleset="tiny", visibility=level)
    user = server.spectator if who == "spectator" else world.rival
    heard = "\n".join((sweep_mcp if "MCP" in who else sweep_rest)(user, calls(world)))
    found = {name for name, secret in world.secrets.items() if secret in heard}
    assert found == (set(world.secrets) if level == "open" else set())
    assert "cw_" not in heard
    for key in ("positions", "cells_lost_to_opponent", "mean_cells_written"):
        assert (key in heard) == (level != "closed"), key


def test_at_forensics_a_rival_sees_their_own_side_without_the_bombs_text(server, world):
    server.admin.set_visibility(ruleset="tiny", visibility="forensics")
    for match_id, writer in ((world.sat, "opponent"), (world.stole, "self")):
        mine, theirs = world.rival.get_match(match_id=match_id)["forensics"]
        loss = mine["losses"][0]
        assert (theirs, loss["instruction"]) == ("(hidden)", "(hidden)")
        one = world.rival.get_round(match_id=match_id, index=loss["example_round"])
        fatal = one["forensics"][0]["deaths"][-1]
        assert (fatal["cell_written_by"], fatal["instruction"]) == (writer, "(hidden)")
        assert one["forensics"][1] == "(hidden)"
    assert server.spectator.get_match(match_id=world.sat)["forensics"] == ["(hidden)"] * 2


def test_at_closed_results_remain_and_owners_and_the_house_stay_open(server, world):
    server.admin.set_visibility(ruleset="tiny", visibility="closed")
    one = world.rival.get_round(match_id=world.sat, index=0)
    assert set(one) == {"match_id", "index", "winner", "cycles", "end_reason", "note"}
    assert world.owner.get_warrior(warrior_id=world.secret)["source"] == SECRET
    against_house = world.owner.get_match(match_id=world.entry["match_ids"][0])
    assert "(hidden)" not in json.dumps(against_house)
    house_id = against_house["warriors"][1]["id"]
    assert "source" in server.spectator.get_warrior(warrior_id=house_id)
    assert "source" not in server.admin.get_warrior(warrior_id=world.secret)


@pytest.mark.parametrize("level", LEVELS)
def test_placements_are_chosen_only_against_open_warriors(server, world, level):
    server.admin.set_visibility(ruleset="tiny", visibility=level)
    for choice in ({"seed": 0, "rounds": 2}, {"rounds": "all"}):
        pair = {"warrior_id": world.sitter, "opponent_id": world.secret}
        reply = world.rival.request("challenge", **pair, **choice)
        assert reply.status_code == (200 if level == "open" else 400)
        assert ("placement_not_allowed" in reply.text) == (level != "open")


@pytest.mark.parametrize(("own", "matchs"), [("closed", "open"), ("open", "closed")])
def test_the_stricter_of_a_warriors_ruleset_and_the_matchs_applies(server, world, own, matchs):
    server.admin.set_visibility(ruleset="tiny", visibility=own)
    server.admin.set_visibility(ruleset="nano", visibility=matchs)
    target = world.rival.submit(SITTER, "nano")
    match = world.owner.challenge(warrior_id=world.secret, opponent_id=target)
    seen = world.rival.get_match(match_id=match["id"])
    assert seen["status"] == "done"
    assert not {"forensics", "seed"} & set(seen)


def test_an_owner_reads_their_own_assembly_errors(world):
    refused = refusal(
        world.owner.enter_hill, warrior_id=world.owner.submit("nop 1234", "94"), hill="88"
    )
    assert "nop 1234" in json.dumps(refused.details)


@pytest.mark.parametrize("level", LEVELS)
def test_the_workbench_keeps_a_hidden_opponents_seed_and_rules(server, world, level):
    server.admin.set_visibility(ruleset="tiny", visibility=level)
    versus = {"opponent_ids": [world.sitter, world.secret], "ruleset": "tiny"}
    duel = {"source": SITTER, "opponent_id": world.secret}
    plan = {
        "benchmark": {"source": SITTER, "rounds": 4, **versus},
        "explain": {"source": SITTER, "rounds": 4, **versus},
        "compare": {"old_source": SITTER, "new_source": THIEF, "max_rounds": 20, **versus},
        "tune": {"source": "n equ 1\njmp 0, n", "ranges": {"n": [1, 2]}, "budget": 200, **versus},
        "trace": duel,
    }
    for name, arguments in plan.items():
        plain = world.rival.request(name, **arguments)
        assert plain.status_code == 200, plain.text
        # A closed opponent is left out of an explanation, and so is not behind its seed.
        if (name, level) != ("explain", "closed"):
            assert ('"seed"' in plain.text) == (level == "open"), name
        for choice, code in (({"seed": 1}, "placement"), ({"ruleset": "94"}, "ruleset")):
            reply = world.rival.request(name, **arguments | choice)
            assert (f"{code}_not_allowed" in reply.text) == (level != "open"), name
    for name in ("benchmark", "trace"):
        reply = world.rival.request(name, **plan[name] | {"rounds": "all"})
        assert ("placement_not_allowed" in reply.text) == (level != "open")


def test_a_replay_repeats_a_hidden_round_for_the_same_code_alone(server, world):
    server.admin.set_visibility(ruleset="tiny", visibility="forensics")
    rival = world.rival
    told = rival.explain(source=THIEF, opponent_ids=[world.secret], rounds=20, detail=True)
    group = told["loss_groups"][0]
    assert list(group["example"]) == ["replay"]
    seen = rival.trace(source=THIEF + "; the same code", at="end", **group["example"])
    assert seen["result"] == "loss"
    assert group["message"].endswith(f"dead at {seen['cycles']}")
    assert {step.split()[1] for step in seen["steps"][1:]} == {"A"}
    assert seen["steps"][-1].endswith("(hidden) dies")
    assert refusal(rival.trace, source=SITTER, **group["example"]).code == "invalid_replay"
    ruleset, opponent, rounds, index, seal = group["example"]["replay"].split(".")
    for forged in ((1, opponent, rounds, index), (ruleset, opponent, rounds, int(index) ^ 1)):
        handle = ".".join(map(str, (*forged, seal)))
        assert refusal(rival.trace, source=THIEF, replay=handle).code == "invalid_replay"

    drawn = rival.trace(source=THIEF, opponent_id=world.secret)
    assert rival.trace(source=THIEF, **drawn.pop("again")) == drawn


def test_at_closed_the_workbench_gives_only_results(server, world):
    versus = {"warrior_id": world.sitter, "opponent_ids": [world.secret], "rounds": 4}
    server.admin.set_visibility(ruleset="tiny", visibility="forensics")
    assert world.rival.benchmark(**versus, detail=True)["opponents"][0]["style"] == "clear"
    example = world.rival.explain(**versus)["loss_groups"][0]["example"]
    server.admin.set_visibility(ruleset="tiny", visibility="closed")
    (matchup,) = world.rival.benchmark(**versus, detail=True)["opponents"]
    assert set(matchup) == {"id", "name", "wins", "losses", "ties", "score"}
    assert world.rival.benchmark(**versus)["table"][1] == f"{world.secret} Keeper||0-4-0|"
    assert set(world.rival.explain(**versus)) == {"ruleset", "wins", "losses", "ties", "note"}
    mixed = world.rival.explain(**versus | {"opponent_ids": [world.secret, world.sitter]})
    assert (mixed["losses"], mixed["note"]) == (0, "closed opponents were not played: 1")
    for round in ({"warrior_id": world.sitter, **example}, {"match_id": world.sat}):
        assert set(world.rival.trace(**round)) == {"ruleset", "result", "cycles", "note"}


@pytest.mark.parametrize("copy", ["mov.ab", "add.ab"])
def test_a_trace_hides_one_field_taken_from_a_hidden_cell(server, world, copy):
    source = f"look jmz look, 15\n {copy} 14, 1\n dat #0, #0\n"
    for level in ("open", "forensics"):
        server.admin.set_visibility(ruleset="tiny", visibility=level)
        told = world.rival.explain(source=source, opponent_ids=[world.secret], detail=True)
        last_steps = [
            world.rival.trace(source=source, at="end", own_only=True, **group["example"])["steps"][
                -1
            ]
            for group in told["loss_groups"]
        ]
        thefts = [step for step in last_steps if "line 3" in step]
        assert thefts
        assert all(("#313" in step) == (level == "open") for step in thefts)


def test_a_trace_hides_an_address_that_came_from_a_hidden_field(server, world):
    # Throws a bomb as far as the A-field of the first cell that it finds.
    source = "look jmz look, 15\n mov.ab 14, ptr\n mov ptr, @ptr\n ptr dat #0, #0\n"
    for level in ("open", "forensics"):
        server.admin.set_visibility(ruleset="tiny", visibility=level)
        told = world.rival.explain(source=source, opponent_ids=[world.secret], detail=True)
        throws = [
            step
            for group in told["loss_groups"]
            for step in world.rival.trace(
                source=source, at="end", own_only=True, **group["example"]
            )["steps"]
            if "line 3" in step
        ]
        assert throws
        assert all(("writes" in step) == (level == "open") for step in throws)
