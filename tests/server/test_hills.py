"""Each test has a hill to itself, so that they can share a server."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import pytest
from server.harness import BOMBER, DUD, SITTER, refusal, tokens, variant

pytestmark = pytest.mark.both_backends

IMP = "mov 0, 1\n"


@pytest.fixture(scope="module")
def server(start_module_server):
    return start_module_server()


def configure(server, hill, room, **settings):
    size = len(server.admin.residents(hill)) + room
    server.admin.configure_hill(hill=hill, size=max(size, 2), cooldown_seconds=0, **settings)


def records(server, hill):
    rows = server.spectator.get_hill_standings(hill=hill, detail=True)["standings"]
    return {row["warrior_id"]: row for row in rows}


def test_a_standing_comes_from_a_second_set_on_fresh_seeds(server, alice):
    configure(server, "cw88lite", room=1)
    house = alice.residents("cw88lite")
    entry = alice.enter(BOMBER, "cw88lite")
    first, second = (
        [alice.get_match(match_id=id) for id in entry[ids]]
        for ids in ("match_ids", "standing_match_ids")
    )
    for matches in (first, second):
        assert sorted(match["warriors"][1]["id"] for match in matches) == sorted(house)
    assert len({match["seed"] for match in first + second}) == 2 * len(house)
    wins, ties = sum(m["wins"][0] for m in second), sum(m["ties"] for m in second)
    row = records(server, "cw88lite")[entry["warrior_id"]]
    assert (row["wins"], row["ties"]) == (wins, ties)
    assert row["score"] == pytest.approx(100 * (3 * wins + ties) / (60 * len(house)), abs=0.01)
    assert (entry["verdict"], entry["rank"], entry["score"]) == (
        "admitted",
        row["rank"],
        row["score"],
    )


def test_on_a_full_hill_the_last_is_dropped(server, alice, bob):
    configure(server, "tiny", room=1)
    house = alice.residents("tiny")
    dud = alice.enter(DUD, "tiny")
    assert dud["verdict"] == "admitted"

    # Two duds have equal records, and the elder stays.
    second_dud = bob.enter(DUD, "tiny")
    assert (second_dud["verdict"], second_dud["rank"]) == ("rejected", len(house) + 2)
    assert second_dud["standing_match_ids"] == []

    imp = bob.enter(IMP, "tiny")
    assert imp["evicted"]["id"] == dud["warrior_id"]
    table = records(server, "tiny")
    assert set(table) == {*house, imp["warrior_id"]}
    assert {row["wins"] + row["ties"] + row["losses"] for row in table.values()} == {
        200 * len(house)
    }


def test_a_players_own_warriors_do_not_feed_each_other_and_are_capped(server, alice):
    configure(server, "88", room=5, player_cap=2)
    house = alice.residents("88")
    dud = alice.enter(DUD, "88")
    imp = alice.enter(IMP, "88")
    assert len(imp["match_ids"]) == len(house) + 1
    row = records(server, "88")[imp["warrior_id"]]
    assert row["wins"] + row["ties"] + row["losses"] == 250 * len(house)

    weaker = alice.enter(DUD, "88")
    assert weaker["verdict"] == "rejected"
    assert "2 places" in weaker["reason"]
    stronger = alice.enter(BOMBER, "88")
    assert stronger["evicted"]["id"] == dud["warrior_id"]
    assert set(alice.residents("88")) == {*house, imp["warrior_id"], stronger["warrior_id"]}


def test_the_cooldown_is_per_player_and_says_how_long(server, alice, bob):
    server.admin.configure_hill(hill="lp", cooldown_seconds=3600)
    alice.enter(DUD, "lp")
    refused = refusal(alice.enter, DUD, "lp")
    assert (refused.status, refused.code) == (409, "cooldown")
    assert 3000 < refused.details["retry_after"] == int(refused.headers["Retry-After"]) <= 3600
    bob.enter(DUD, "lp")


def test_resident_code_is_refused_under_any_name_or_ruleset(server, alice, bob):
    configure(server, "94", room=2)
    source = variant(DUD)
    original = alice.submit(source, "94")
    assert alice.enter_hill(warrior_id=original, hill="94", timeout=60)["verdict"] == "admitted"
    copy = bob.submit(source + ";name Copy\n", "94nop")
    for user, warrior in ((alice, original), (bob, copy)):
        assert refusal(user.enter_hill, warrior_id=warrior, hill="94").code == "already_resident"


def test_guessing_at_a_hidden_resident_uses_up_the_cooldown(server, alice, bob):
    configure(server, "88", room=2)
    source = variant(DUD)
    alice.enter_hill(warrior_id=alice.submit(source, "88"), hill="88", timeout=60)
    server.admin.configure_hill(hill="88", cooldown_seconds=3600)
    guess = {"warrior_id": bob.submit(source, "88"), "hill": "88"}
    assert refusal(bob.enter_hill, **guess).code == "already_resident"
    assert refusal(bob.enter_hill, **guess).code == "cooldown"
    server.admin.configure_hill(hill="88", cooldown_seconds=0)


def test_a_failed_entry_leaves_the_hill_as_it_was_and_open(server, alice, bob):
    before = records(server, "94nop")
    picky = alice.submit(";assert ROUNDS == 1\n" + SITTER, "94nop")
    entry = alice.enter_hill(warrior_id=picky, hill="94nop", timeout=60)
    assert entry["status"] == "error"
    assert "does not assemble" in entry["reason"]
    assert records(server, "94nop") == before
    assert "verdict" in bob.enter(DUD, "94nop")


def test_a_hill_cannot_shrink_below_its_residents(server, alice, bob):
    configure(server, "94x", room=2)
    alice.enter(DUD, "94x")
    bob.enter(DUD, "94x")
    assert refusal(server.admin.configure_hill, hill="94x", size=2).code == "hill_too_full"


def test_simultaneous_entries_resolve_in_order_and_fill_the_hill(server):
    house = set(server.admin.residents("nano"))
    users = [server.player() for _ in range(27 - len(house))]
    steps = [f"add #{step}, 3\nmov 2, @2\njmp -2\n" for step in range(3, 3 + len(users))]
    with ThreadPoolExecutor(len(users)) as pool:
        entries = list(pool.map(lambda u, code: u.enter(code, "nano", "N" * 64), users, steps))

    residents, latest = set(house), {}
    for entry in sorted(entries, key=lambda entry: entry["entry_id"]):
        assert len(entry["match_ids"]) == len(residents)
        if entry["verdict"] == "admitted":
            residents.discard(entry.get("evicted", {}).get("id"))
            residents.add(entry["warrior_id"])
            seen = server.admin.wait_for_entry(entry_id=entry["entry_id"], detail=True)
            latest |= {(entry["warrior_id"], r["opponent_id"]): r for r in seen["worst_results"]}
    table = records(server, "nano")
    assert set(table) == residents
    assert len(table) == 25

    wins = Counter()
    for pair in combinations(residents, 2):
        for one, other in (pair, pair[::-1]):
            if result := latest.get((one, other)):
                wins.update({one: result["wins"], other: result["losses"]})
    assert all(table[id]["wins"] == wins[id] for id in residents - house)
    keys = [(3 * row["wins"] + row["ties"], row["wins"]) for row in table.values()]
    assert keys == sorted(keys, reverse=True)
    for reply in (
        server.admin.request("get_hill_standings", hill="nano"),
        server.admin.request("wait_for_entry", entry_id=entries[-1]["entry_id"]),
    ):
        assert tokens(reply.text) < 1000
