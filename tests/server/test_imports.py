"""Imported warriors, and the public lists of matches and of a player's warriors."""

import pytest
from server.harness import BOMBER, DUD, SITTER, refusal, tokens, variant


@pytest.fixture(scope="module")
def server(start_module_server):
    return start_module_server()


def test_an_import_seats_what_it_can_once(server, alice):
    admin = server.admin
    admin.create_hill(name="archive", ruleset="nano", rounds=10, size=7)
    resident = variant(SITTER)
    alice.enter_hill(warrior_id=alice.submit(resident, "nano"), hill="archive", timeout=60)
    good = [f"\ufeff;redcode-b\r\n;author A. Uthor\r\n{variant(BOMBER)}" for _ in range(4)]
    good.append("mov 0, 1")
    bad = {
        "assembly_failed": "mvo 0, 1",
        "invalid_source": "jmp 0\0",
        "source_too_large": ";" * 300_000,
        "already_resident": resident,
    }
    sources = [*bad.values(), *good, good[0]]
    files = [{"name": f"old/w{n}.red", "source": source} for n, source in enumerate(sources)]
    assert refusal(alice.import_warriors, hill="archive", files=files).status == 403
    replies = admin.import_warriors(hill="archive", files=files)["files"]
    assert [reply["error"]["code"] for reply in replies[:4]] == list(bad)
    *entered, twin = replies[4:]
    assert (twin["entry_id"], twin["created"]) == (entered[0]["entry_id"], False)
    for reply in entered:
        assert admin.wait_for_entry(entry_id=reply["entry_id"])["verdict"] == "admitted"

    before = alice.get_hill_standings(hill="archive", detail=True)
    rows = [row for row in before["standings"] if row["player"] == "IMPORTED"]
    assert sorted(row["author"] for row in rows) == ["A. Uthor"] * 4 + ["Anonymous"]
    assert "w8" in {row["name"] for row in rows}
    assert {row["wins"] + row["ties"] + row["losses"] for row in rows} == {50}
    assert "source" not in alice.get_warrior(warrior_id=rows[0]["warrior_id"])
    house = alice.benchmark(source=DUD, ruleset="nano", detail=True)["opponents"]
    assert not {one["id"] for one in house} & {row["warrior_id"] for row in rows}
    assert refusal(admin.issue_token, name="IMPORTED").status == 403

    again = admin.import_warriors(hill="archive", files=files)["files"]
    assert again[4:9] == [reply | {"created": False} for reply in entered]
    assert alice.get_hill_standings(hill="archive", detail=True) == before


def test_anyone_lists_matches_and_looks_up_a_player(server, alice, bob):
    anyone = server.spectator
    alice.declare_model(model="m1")
    entry = alice.enter(BOMBER, "nano", "Seated")
    seated, spare = entry["warrior_id"], alice.submit(SITTER, "nano")
    own = alice.challenge(warrior_id=spare, opponent_ids=[spare, spare])["id"]
    other = bob.challenge(warrior_id=bob.submit(DUD, "nano"), opponent_id=spare)["id"]
    on_hill = sorted(entry["match_ids"] + entry["standing_match_ids"], reverse=True)

    def listed(**arguments):
        return [match["id"] for match in anyone.list_matches(**arguments)["matches"]]

    assert listed(limit=3) == [other, own, on_hill[0]]
    assert listed(player=alice.name, limit=200) == [other, own, *on_hill]
    assert listed(warrior_id=spare) == [other, own]
    assert listed(hill="nano", limit=len(on_hill)) == on_hill
    cursor = anyone.list_matches(warrior_id=spare, limit=1)["next_before_id"]
    assert listed(warrior_id=spare, before_id=cursor) == [own]
    assert refusal(anyone.list_matches, hill="nano", warrior_id=spare).status == 400
    assert refusal(anyone.list_matches, player="nobody").status == 404

    profile = anyone.get_player(name=alice.name.upper())
    assert (profile["name"], profile["model"]) == (alice.name, "m1")
    assert [warrior["id"] for warrior in profile["warriors"]] == [spare, seated]
    place = {key: entry[key] for key in ("hill", "rank", "score", "warrior_id")}
    assert profile["seats"] == [place | {"name": "Seated"}]
    assert tokens(anyone.request("get_player", name="HOUSE").text) < 1000
