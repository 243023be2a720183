"""What the dashboard reads of hills and players, beyond an agent's defaults."""

import pytest
from server.harness import BOMBER, DUD, refusal, variant


def fighters(user, match_id):
    return {warrior["id"] for warrior in user.get_match(match_id=match_id)["warriors"]}


@pytest.fixture(scope="module")
def server(start_module_server):
    return start_module_server()


def test_leaders_and_the_matches_behind_the_standings(server):
    anyone = server.spectator
    server.admin.create_hill(name="pit", ruleset="nano", rounds=10, size=4, melee=True)
    server.admin.create_hill(name="vacant", ruleset="nano")
    for code in (BOMBER, DUD, DUD):
        player = server.player()
        player.enter_hill(warrior_id=player.submit(variant(code), "nano"), hill="pit", timeout=60)

    assert not {"leaders", "title_match_id"} & anyone.list_hills()["hills"][0].keys()
    hills = {hill["name"]: hill for hill in anyone.list_hills(leaders=2)["hills"]}
    assert hills["nano"]["leaders"] == anyone.get_hill_standings(hill="nano")["standings"][:2]
    assert fighters(anyone, hills["nano"]["title_match_id"]) == set(anyone.residents("nano")[:2])
    assert fighters(anyone, hills["pit"]["title_match_id"]) == set(anyone.residents("pit"))
    assert hills["vacant"]["leaders"] == []
    assert "title_match_id" not in hills["vacant"]

    hill = anyone.get_hill_standings(hill="nano", detail=True, cross_table=True)
    king, *others = hill["standings"]
    assert king["match_ids"][:2] == [None, hill["title_match_id"]]
    for other, match_id in zip(others, king["match_ids"][1:], strict=True):
        assert fighters(anyone, match_id) == {king["warrior_id"], other["warrior_id"]}


def test_a_profile_can_be_of_one_warrior(server):
    alice, bob = server.player(), server.player()
    seated, idle = alice.enter(BOMBER, "tiny")["warrior_id"], alice.submit(variant(DUD))
    for asked in ({}, {"warrior_id": seated}):
        profile = bob.get_player(name=alice.name, **asked)
        assert [seat["warrior_id"] for seat in profile["seats"]] == [seated]
        assert profile["rated_in"] == ["tiny"]
    profile = bob.get_player(name=alice.name, warrior_id=idle)
    assert profile["seats"] == profile["rated_in"] == []
    assert refusal(bob.get_player, name=bob.name, warrior_id=idle).code == "warrior_not_found"
