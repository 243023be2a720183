"""Each test has a ruleset to itself, so that they can share a server."""

import signal
import subprocess
import sys

import pytest
from openskill.models import BradleyTerryFull
from server.harness import BOMBER, DUD, SITTER, refusal, tokens, variant

pytestmark = pytest.mark.both_backends


@pytest.fixture(scope="module")
def server(start_module_server):
    server = start_module_server()
    for hill in server.admin.list_hills()["hills"]:
        server.admin.configure_hill(hill=hill["name"], cooldown_seconds=0)
    return server


def enter(player, source, hill, ruleset=None):
    warrior = player.submit(source, ruleset or hill)
    return player.enter_hill(warrior_id=warrior, hill=hill, timeout=60)


def games(user, ruleset, board):
    rows = user.get_ladder(ruleset=ruleset, board=board, limit=200)[board]
    return {row.get("warrior_id", row["name"]): row["games"] for row in rows}


def fill(server, hill, room=0):
    """Shrink a hill to its residents plus `room`, and count them."""
    residents = len(server.admin.residents(hill))
    server.admin.configure_hill(hill=hill, size=residents + room)
    return residents


def test_ratings_are_openskills_over_the_first_set_and_never_a_challenge(server, alice, bob):
    sparring = alice.submit(BOMBER)
    alice.challenge(warrior_id=sparring, opponent_id=alice.residents("cw88lite")[0])
    empty = alice.get_ladder(ruleset="cw88lite")
    assert empty["warriors"] == empty["players"] == []

    plays = ((alice, BOMBER), (bob, SITTER), (alice, SITTER), (bob, DUD))
    entries = [player.enter(code, "cw88lite") for player, code in plays]
    model, expected, results = BradleyTerryFull(), {}, []
    for match_id in (id for entry in entries for id in entry["match_ids"]):
        match = alice.get_match(match_id=match_id)
        if len({warrior["player"] for warrior in match["warriors"]}) == 1:
            continue
        scores = [float(score) for score in match["scores"]]
        results.append((scores[0] > scores[1]) - (scores[0] < scores[1]))
        for field in ("id", "player"):
            keys = [warrior[field] for warrior in match["warriors"]]
            teams = [[expected.get(key, model.rating())] for key in keys]
            for key, (new,) in zip(keys, model.rate(teams, scores=scores), strict=True):
                expected[key] = new
    assert set(results) == {-1, 0, 1}

    ladder = server.spectator.get_ladder(ruleset="cw88lite")
    for rows in (ladder["warriors"], ladder["players"]):
        assert [row["rank"] for row in rows] == list(range(1, len(rows) + 1))
        assert rows == sorted(rows, key=lambda row: -row["rating"])
        assert sum(row["games"] for row in rows) == 2 * len(results)
        for row in rows:
            one = expected[row.get("warrior_id", row["name"])]
            figures = (row["mu"], row["sigma"], row["rating"])
            assert figures == pytest.approx((one.mu, one.sigma, one.ordinal()), abs=0.006)
    assert {row["name"]: (row["games"], row["provisional"]) for row in ladder["players"]} == {
        "HOUSE": (20, False),
        alice.name: (14, True),
        bob.name: (14, True),
    }


def test_the_same_listings_count_once_without_betraying_a_copy(server, alice, bob):
    house = fill(server, "nano")
    source = "dat #CORESIZE / 80, #0\n"
    first = enter(alice, source, "nano")
    assert first["verdict"] == "rejected"
    before = alice.get_ladder(ruleset="nano")
    assert games(alice, "nano", "players") == {alice.name: house, "HOUSE": house}
    # Again; under another name; and from a ruleset in which it assembles to something else.
    for text, ruleset in ((source, "nano"), (";name Alias\n" + source, "nano"), (source, "94")):
        assert len(enter(alice, text, "nano", ruleset)["match_ids"]) == house
    assert alice.get_ladder(ruleset="nano") == before

    copy = enter(bob, source, "nano")
    assert games(bob, "nano", "warriors")[copy["warrior_id"]] == house


def test_history_head_to_head_and_paging(server, alice):
    house = fill(server, "tiny")
    entries = [alice.enter(DUD, "tiny", name=f"Dud with a long name {n}") for n in range(7)]
    mine = {"ruleset": "tiny", "board": "players", "subject": alice.name.upper()}
    history, cursor = [], {}
    while cursor.get("before_id", True):
        page = alice.get_rating(**mine, **cursor)
        history += page["history"]
        cursor = {"before_id": page["next_before_id"]}
    played = [id for entry in entries for id in entry["match_ids"]]
    assert [game["match_id"] for game in history] == played[::-1]
    assert {(game["opponent"], game["result"]) for game in history} == {("HOUSE", "loss")}
    assert history[0]["rating"] == page["rating"]
    assert history[0]["mu"] < history[-1]["mu"] < 25

    record = alice.get_rating(**mine, versus="house")["head_to_head"]
    assert (record["wins"], record["losses"], record["provisional"]) == (0, 7 * house, False)
    one, other = entries[0]["warrior_id"], entries[1]["warrior_id"]
    warriors = {"ruleset": "tiny", "board": "warriors", "versus": one}
    met = alice.get_rating(**warriors, subject=alice.residents("tiny")[0])
    assert [game["result"] for game in met["history"]] == ["win"]
    assert (met["head_to_head"]["wins"], met["head_to_head"]["provisional"]) == (1, True)
    never = alice.get_rating(**warriors, subject=other)
    assert (never["history"], never["head_to_head"]["losses"]) == ([], 0)

    whole = alice.get_ladder(ruleset="tiny", limit=200)["warriors"]
    page = alice.get_ladder(ruleset="tiny", limit=4)
    rows = page["warriors"]
    while before_id := page["next_before_ids"].get("warriors"):
        page = alice.get_ladder(ruleset="tiny", limit=4, before_id=before_id)
        rows += page["warriors"]
    assert rows == whole and len(whole) == house + 7

    for name, arguments in {
        "get_ladder": {"ruleset": "tiny"},
        "get_rating": mine | {"versus": "HOUSE"},
        "get_hill_history": {"hill": "tiny"},
    }.items():
        assert tokens(alice.request(name, **arguments).text) < 1000, name

    for change, code in (
        ({"subject": "nobody"}, "player_not_found"),
        ({"subject": "ADMIN"}, "not_rated"),
        ({"versus": alice.name}, "invalid_arguments"),
        ({"board": "warriors"}, "invalid_arguments"),
        ({"board": "warriors", "subject": "9" * 30}, "invalid_arguments"),
        ({"board": "warriors", "subject": 99999}, "warrior_not_found"),
        ({"ruleset": "chess"}, "unknown_ruleset"),
    ):
        assert refusal(alice.get_rating, **mine | change).code == code
    for wrong in ({"before_id": 99999}, {"board": "players"}, {"ruleset": "94"}):
        cursor = alice.get_ladder(ruleset="tiny", limit=1)["next_before_ids"]["warriors"]
        assert (
            refusal(alice.get_ladder, **{"ruleset": "tiny", "before_id": cursor} | wrong).status
            == 400
        )


def test_a_game_is_credited_to_the_model_that_wrote_the_warrior(server, alice, bob):
    house = len(alice.residents("88"))
    early = alice.submit(variant(DUD), "88")
    assert alice.declare_model(model="Alpha  1")["model"] == alice.whoami()["model"] == "alpha 1"
    alice.enter_hill(warrior_id=early, hill="88", timeout=60)
    written_by_alpha = alice.submit(variant(DUD), "88")
    alice.declare_model(model="beta/2")
    alice.enter_hill(warrior_id=written_by_alpha, hill="88", timeout=60)
    assert games(alice, "88", "models") == {"alpha 1": 2 * house}

    # Of Alice's two, the one from before any declaration now goes by beta/2, like Bob's.
    bob.declare_model(model="BETA/2")
    bob.enter(DUD, "88")
    assert games(bob, "88", "models") == {"alpha 1": 2 * house + 1, "beta/2": house + 1}
    met = bob.get_rating(ruleset="88", board="models", subject="beta/2", versus="Alpha 1")
    assert len(met["history"]) == 1

    assert refusal(bob.declare_model, model="\x1b[2J").code == "invalid_model"
    assert refusal(server.spectator.declare_model, model="x").status == 401
    assert "model" not in bob.declare_model()


def test_a_hills_history_ages_and_cross_table(server, alice, bob):
    house = fill(server, "lp", room=2)
    dud = alice.enter(DUD, "lp")
    sitter = alice.enter(SITTER, "lp")
    rejected = bob.enter(DUD, "lp")
    bomber = bob.enter(BOMBER, "lp")
    page = bob.get_hill_history(hill="lp", limit=4)
    told = [
        (row["entry_id"], row["verdict"], row["resident"], row["warrior"].get("age"))
        for row in page["entries"]
    ]
    assert told == [
        (bomber["entry_id"], "admitted", True, 0),
        (rejected["entry_id"], "rejected", False, None),
        (sitter["entry_id"], "admitted", True, 1),
        (dud["entry_id"], "admitted", False, 1),
    ]
    assert page["entries"][0]["evicted"] == page["entries"][3]["warrior"]
    rest = bob.get_hill_history(hill="lp", before_id=page["next_before_id"])
    assert [row["warrior"]["age"] for row in rest["entries"]] == list(range(3, 3 + house))
    assert rest["next_before_id"] is None

    rows = bob.get_hill_standings(hill="lp", detail=True, cross_table=True)["standings"]
    assert sorted(row["age"] for row in rows) == [0, 1, *range(3, 3 + house)]
    for place, row in enumerate(rows):
        assert row["against"][place] is None
        totals = [sum(column) for column in zip(*filter(None, row["against"]), strict=True)]
        assert totals == [row["wins"], row["ties"], row["losses"]]
    places = {row["warrior_id"]: place for place, row in enumerate(rows)}
    for match_id in bomber["standing_match_ids"]:
        match = bob.get_match(match_id=match_id)
        row, column = (places[warrior["id"]] for warrior in match["warriors"])
        assert rows[row]["against"][column] == [match["wins"][0], match["ties"], match["wins"][1]]


def test_importing_the_library_does_not_load_openskill():
    code = "import corewars, sys; corewars.battle; sys.exit('openskill' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_crash_in_mid_entry_rates_each_match_once(server, alice):
    house = alice.residents("94nop")
    warrior = alice.submit(SITTER, "94nop")
    entry = alice.enter_hill(warrior_id=warrior, hill="94nop", timeout=0)
    server.until(lambda: games(alice, "94nop", "players"))
    server.stop(signal.SIGKILL)
    server.start()
    assert alice.wait_for_entry(entry_id=entry["entry_id"], timeout=60)["status"] == "done"
    assert games(alice, "94nop", "warriors") == dict.fromkeys(house, 1) | {warrior: len(house)}
