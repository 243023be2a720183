"""Melees, as challenges and on hills, checked against the library."""

import json

import pytest
from server.harness import BOMBER, DUD, SITTER, refusal, tokens, variant

import corewars

pytestmark = pytest.mark.both_backends

IMP = "mov 0, 1\n"
SECRET = "loop add #7, bomb\n mov bomb, @bomb\n jmp loop\nbomb dat #313, #0\n"


@pytest.fixture(scope="module")
def server(start_module_server):
    return start_module_server()


def library(user, match):
    sources = [user.get_warrior(warrior_id=one["id"])["source"] for one in match["warriors"]]
    field = [corewars.assemble(source, rules=match["ruleset"]) for source in sources]
    return corewars.battle(*field, rounds=match["rounds"], seed=match["seed"], forensics=True)


def replayed(user, match_id, index):
    path = f"/api/matches/{match_id}/rounds/{index}/replay?cps=0"
    reply = user.server.http.get(path, headers=user.headers)
    lines = reply.text.splitlines()
    return reply, [json.loads(line[6:]) for line in lines if line.startswith("data: ")]


def test_a_melee_is_what_the_library_plays(alice):
    ids = [alice.submit(variant(code), "tiny") for code in (BOMBER, SITTER, IMP, SECRET)]
    match = alice.challenge(warrior_id=ids[0], opponent_ids=ids[1:], rounds=12, seed=5)
    expected = library(alice, match)
    assert [one["id"] for one in match["warriors"]] == ids
    assert (match["wins"], match["scores"]) == (list(expected.wins), list(expected.scores))
    assert match["forensics"][1:] == ["(with detail)"] * 3
    detailed = alice.get_match(match_id=match["id"], detail=True)["forensics"]
    for seat, summary in enumerate(detailed):
        lost = sum(seat not in one.survivors for one in expected.rounds)
        assert sum(summary["losses_by_writer"].values()) == lost

    results = set()
    for one in expected.rounds[:5]:
        seen = alice.get_round(match_id=match["id"], index=one.index)
        end = replayed(alice, match["id"], one.index)[1][-1]
        for view in (seen, end):
            assert (view["winner"], view["cycles"]) == (one.winner, one.cycles)
            assert view["survivors"] == list(one.survivors)
            assert [f["died"] for f in view["forensics"]] == [f.died for f in one.forensics]
        for seat, id in enumerate(ids):
            trace = alice.trace(
                match_id=match["id"], index=one.index, warrior_id=id, at="end", own_only=True
            )
            record = one.forensics[seat]
            assert trace["warriors"] == ids[seat:] + ids[:seat]
            assert (trace["cycles"], trace["cycle"]) == (one.cycles, record.survival_time)
            assert trace["positions"][0] == one.positions[seat]
            assert (trace["result"] == "loss") == trace["steps"][-1].endswith("dies") == record.died
            results.add(trace["result"])
    assert {"loss", "tie"} <= results


def test_ten_warriors_fit_a_default_reply_and_count_as_work(alice):
    ids = [alice.submit(variant(BOMBER), "nano") for _ in range(11)]
    melee = {"warrior_id": ids[0], "opponent_ids": ids[1:10]}
    reply = alice.request("challenge", **melee)
    assert (reply.json()["rounds"], len(reply.json()["scores"])) == (200, 10)
    assert tokens(reply.text) < 1000
    assert tokens(alice.request("get_round", match_id=reply.json()["id"], index=0).text) < 1000
    assert refusal(alice.challenge, **melee, rounds=2001).details == {"limit": 2000}
    for wrong in (
        {"opponent_ids": ids[1:]},
        {"opponent_ids": []},
        {"opponent_ids": None},
        {"opponent_id": ids[1]},
        {"rounds": "all"},
    ):
        assert refusal(alice.challenge, **melee | wrong).code == "invalid_arguments"


def test_one_hidden_warrior_keeps_its_secrets_seed_and_rules(server, alice, bob):
    mine, secret = alice.submit(SITTER, "tiny"), bob.submit(SECRET, "tiny")
    melee = {"warrior_id": mine, "opponent_ids": [alice.submit(SITTER, "94"), secret]}
    assert refusal(alice.challenge, **melee, seed=1).code == "placement_not_allowed"
    mixed = {"warrior_id": mine, "opponent_ids": [secret, bob.submit(SITTER, "nano")]}
    assert refusal(alice.challenge, **mixed).code == "ruleset_not_allowed"
    id = alice.challenge(**melee, rounds=30)["id"]

    def heard():
        replies = [alice.request("get_match", match_id=id, detail=True)]
        for index in range(4):
            replies += [
                alice.request("get_round", match_id=id, index=index, detail=True),
                alice.request("trace", match_id=id, index=index),
                alice.request("trace", match_id=id, index=index, at="end"),
                replayed(alice, id, index)[0],
            ]
        return "".join(reply.text for reply in replies)

    match = alice.get_match(match_id=id, detail=True)
    assert match["ruleset"] == "tiny"
    assert [one == "(hidden)" for one in match["forensics"]] == [False, False, True]
    for level in ("open", "closed", "forensics"):
        server.admin.set_visibility(ruleset="tiny", visibility=level)
        text = heard()
        assert ("#313" in text) == ('"seed"' in text) == (level == "open")
        assert ("positions" in text) == (level != "closed")


def test_the_house_is_ranked_by_its_last_melee(server, alice):
    hill = alice.get_hill_standings(hill="melee", detail=True, cross_table=True)
    (match,) = alice.list_matches(hill="melee", limit=1)["matches"]
    match = alice.get_match(match_id=match["id"])
    played, count = library(alice, match), len(hill["standings"])
    assert hill["melee"] and count == len(match["warriors"]) == 5
    ids = [one["id"] for one in match["warriors"]]
    for row in hill["standings"]:
        seat = ids.index(row["warrior_id"])
        assert row["score"] == pytest.approx(played.scores[seat] / (count**2 - 1), abs=0.01)
        assert row["losses"] == sum(seat not in one.survivors for one in played.rounds)
    assert refusal(alice.benchmark, source=SITTER, hill="melee").code == "melee_hill"


def test_entries_to_a_melee_hill(server, alice, bob):
    admin, carol, dave = server.admin, server.player(), server.player()
    admin.create_ruleset(name="pit", preset="tiny", rounds=30)
    assert refusal(admin.create_hill, name="pit", ruleset="pit", melee=True, size=10).status == 400
    assert admin.create_hill(name="pit", ruleset="pit", melee=True, size=3)["player_cap"] == 1
    assert refusal(admin.configure_hill, hill="pit", size=10).code == "too_many_warriors"
    admin.configure_hill(hill="pit", cooldown_seconds=0)
    first = alice.enter(DUD, "pit")["warrior_id"]
    bob.enter(BOMBER, "pit")
    last = carol.enter(IMP, "pit")
    before = admin.get_hill_standings(hill="pit")
    ladder = admin.get_ladder(ruleset="pit")

    # A sacrifice moves nothing, whoever it was meant to help.
    for user in (bob, dave):
        rejected = user.enter(DUD, "pit")
        assert (rejected["verdict"], len(rejected["match_ids"])) == ("rejected", 1)
    assert admin.get_hill_standings(hill="pit") == before

    better = alice.enter(SECRET, "pit")
    assert better["evicted"]["id"] == first
    (qualifying,), (standing,) = better["match_ids"], better["standing_match_ids"]
    assert len(admin.get_match(match_id=qualifying)["warriors"]) == 4
    melee = admin.get_match(match_id=standing)
    scores = {w["id"]: s for w, s in zip(melee["warriors"], melee["scores"], strict=True)}
    table = {r["warrior_id"]: r["score"] for r in admin.get_hill_standings(hill="pit")["standings"]}
    assert table == {id: round(100 * score / (8 * 30), 2) for id, score in scores.items()}
    assert admin.get_ladder(ruleset="pit") == ladder

    admin.remove_resident(hill="pit", warrior_id=better["warrior_id"])
    assert last["warrior_id"] in admin.residents("pit")
    assert "WARRIORS = 5" in refusal(dave.enter, ";assert WARRIORS != 5\n" + IMP, "pit").message
