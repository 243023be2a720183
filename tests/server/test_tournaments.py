"""Tournaments on a real server."""

import signal
from itertools import combinations

import pytest
from server.harness import BOMBER, DUD, SITTER, refusal, tokens, variant
from server.test_docs import DOCS, blocks, run
from server.test_live import listening

from corewars_server.settings import MAX_ENTRANTS

pytestmark = pytest.mark.both_backends


@pytest.fixture(scope="module")
def server(start_module_server):
    return start_module_server()


def create(server, format, codes, ruleset="tiny", rounds=4):
    """An open tournament, with a new player for each code."""
    id = server.admin.create_tournament(name="Cup", format=format, ruleset=ruleset, rounds=rounds)
    warriors = []
    for code in codes:
        user = server.player()
        warriors.append(user.submit(variant(code), ruleset))
        user.enter_tournament(tournament_id=id["id"], warrior_id=warriors[-1])
    return {"tournament_id": id["id"]}, warriors


def finish(server, cup):
    get = server.spectator.get_tournament
    server.until(lambda: get(**cup)["status"] == "done")
    view = get(**cup, detail=True)
    games = [game for n in range(view["stages"]) for game in get(**cup, stage=n + 1)["games"]]
    return view["standings"], [game for game in games if "match_id" in game]


@pytest.mark.parametrize(
    ("format", "count"), [("round_robin", 10), ("elimination", 4), ("swiss", 6)]
)
def test_the_best_warrior_wins_and_its_games_are_rated(server, format, count):
    cup, warriors = create(server, format, [DUD, DUD, SITTER, DUD, DUD])
    server.admin.start_tournament(**cup)
    (best, *_), games = finish(server, cup)
    assert (best["warrior_id"], len(games)) == (warriors[2], count)
    played = sum(warriors[2] in game["warrior_ids"] for game in games)
    assert (best["record"], best["points"]) == ([played, 0, 0], 3 * (played + best["byes"]))
    rating = server.spectator.get_rating(ruleset="tiny", board="warriors", subject=warriors[2])
    assert len(rating["history"]) == played


def test_the_feed_announces_creation_entries_stages_and_the_end(server):
    with listening(server.spectator) as feed:
        cup, _ = create(server, "swiss", [SITTER, DUD])
        server.admin.start_tournament(**cup)
        *before, match, after = (feed.read() for _ in range(6))
    assert [*before, after] == [{"type": "tournament_updated", **cup}] * 5
    assert match["match"]["kind"] == "tournament"
    assert server.spectator.get_tournament(**cup)["status"] == "done"


def test_registration(server, alice, bob):
    cup, _ = create(server, "swiss", [])
    first, second, theirs = alice.submit(DUD), alice.submit(BOMBER), bob.submit(DUD)
    for warrior in (first, second, second):
        assert alice.enter_tournament(**cup, warrior_id=warrior)["entrants"] == 1
    assert [row["warrior_id"] for row in bob.get_tournament(**cup)["standings"]] == [second]
    assert bob.list_tournaments(limit=1)["tournaments"][0]["id"] == cup["tournament_id"]
    assert refusal(server.admin.start_tournament, **cup).code == "too_few_entrants"
    assert refusal(alice.enter_tournament, **cup, warrior_id=theirs).code == "not_your_warrior"
    spoiler = bob.submit(f";assert ROUNDS != 4\n{DUD}")
    assert refusal(bob.enter_tournament, **cup, warrior_id=spoiler).code == "assembly_failed"
    assert refusal(bob.get_tournament, **cup, stage=1).code == "stage_not_found"
    bob.enter_tournament(**cup, warrior_id=theirs)
    assert refusal(bob.start_tournament, **cup).status == 403
    server.admin.start_tournament(**cup)
    assert refusal(server.admin.start_tournament, **cup).code == "tournament_started"
    assert refusal(alice.enter_tournament, **cup, warrior_id=first).code == "tournament_started"
    finish(server, cup)


def test_bad_settings_are_refused(server):
    sound = {"name": "Cup", "format": "swiss", "ruleset": "94x"}
    for change, code in (
        ({"rounds": 401}, "too_many_rounds"),
        ({"name": " "}, "invalid_arguments"),
        ({"format": "ladder"}, "invalid_arguments"),
        ({"ruleset": "none"}, "unknown_ruleset"),
    ):
        assert refusal(server.admin.create_tournament, **sound | change).code == code


def test_a_full_tournament_takes_no_more_and_reads_briefly(server, alice):
    cup, _ = create(server, "swiss", [DUD] * MAX_ENTRANTS)
    late = alice.submit(DUD)
    assert refusal(alice.enter_tournament, **cup, warrior_id=late).code == "tournament_full"
    assert tokens(alice.request("get_tournament", **cup).text) < 1000
    assert len(alice.get_tournament(**cup, detail=True)["standings"]) == MAX_ENTRANTS


@pytest.mark.parametrize("format", ["round_robin", "elimination", "swiss"])
def test_a_failed_match_does_not_hold_it_up(server, format):
    cup, warriors = create(server, format, [SITTER] * 4)
    # Registration refuses such a source, so it is swapped in afterwards.
    change = "UPDATE warrior SET source = :source WHERE id = :id"
    server.sql(change, source=f";assert ROUNDS != 4\n{SITTER}", id=warriors[0])
    server.admin.start_tournament(**cup)
    table, games = finish(server, cup)
    for game in games:
        assert game["status"] == ("error" if warriors[0] in game["warrior_ids"] else "done")
    assert [row["points"] for row in table if row["warrior_id"] == warriors[0]] == [0]


def test_it_resumes_after_sigkill_without_skipping_or_repeating(start_server):
    server = start_server()
    cup, warriors = create(server, "round_robin", [SITTER] * 4, "94nop", 250)
    server.admin.start_tournament(**cup)
    opening = server.admin.get_tournament(**cup, stage=1)["games"]
    server.stop(signal.SIGKILL)
    assert server.sql("SELECT status FROM tournament") == [("running",)]
    table, games = finish(server.start(), cup)
    assert [game["match_id"] for game in games[:2]] == [game["match_id"] for game in opening]
    assert sorted(tuple(sorted(g["warrior_ids"])) for g in games) == list(combinations(warriors, 2))
    assert [row["record"] for row in table] == [[0, 3, 0]] * 4


def test_the_manuals_example_runs(server, alice, bob):
    script = "".join(blocks((DOCS / "tournaments.md").read_text(), "sh"))
    env = {
        "URL": server.url,
        "ADMIN_TOKEN": server.admin.token,
        "TOKEN": alice.token,
        "RIVAL": bob.token,
    }
    printed = run(["sh", "-ec", script], server, **env)
    for key in ("match_id", "buchholz", "sonneborn_berger", "score", "draw"):
        assert f'"{key}":' in printed


def test_a_player_may_withdraw_until_the_start(server, alice):
    cup, others = create(server, "swiss", [SITTER, DUD])
    warrior = alice.submit(DUD)
    alice.enter_tournament(**cup, warrior_id=warrior)
    with listening(server.spectator) as feed:
        assert alice.withdraw_from_tournament(**cup)["entrants"] == 2
        assert feed.read() == {"type": "tournament_updated", **cup}
    assert [row["warrior_id"] for row in alice.get_tournament(**cup)["standings"]] == others
    assert refusal(alice.withdraw_from_tournament, **cup).code == "not_entered"
    alice.enter_tournament(**cup, warrior_id=warrior)
    assert alice.wait_for_tournament(**cup, timeout=0.01)["status"] == "open"
    server.admin.start_tournament(**cup)
    assert refusal(alice.withdraw_from_tournament, **cup).code == "tournament_started"
    assert alice.wait_for_tournament(**cup, timeout=60)["status"] == "done"
    assert refusal(server.admin.cancel_tournament, **cup).code == "tournament_done"
    assert refusal(alice.wait_for_tournament, tournament_id=2**30).status == 404


def test_a_cancelled_tournament_takes_no_entries_and_never_starts(server, alice):
    cup, _ = create(server, "swiss", [SITTER, DUD])
    assert refusal(alice.cancel_tournament, **cup).status == 403
    assert "stage" not in server.admin.cancel_tournament(**cup)
    assert alice.wait_for_tournament(**cup, timeout=60)["status"] == "cancelled"
    assert refusal(server.admin.start_tournament, **cup).code == "tournament_cancelled"
    late = refusal(alice.enter_tournament, **cup, warrior_id=alice.submit(DUD))
    assert late.code == "tournament_cancelled"


def test_cancelling_plays_out_the_stage_and_pairs_no_other(server):
    cup, _ = create(server, "round_robin", [SITTER] * 8, ruleset="94nop", rounds=250)
    server.admin.start_tournament(**cup)
    stage = server.admin.cancel_tournament(**cup)["stage"]
    for game in server.admin.get_tournament(**cup, stage=stage)["games"]:
        assert server.admin.wait_for_match(match_id=game["match_id"], timeout=60)["ties"] == 250
    view = server.admin.get_tournament(**cup)
    assert (view["status"], view["stage"]) == ("cancelled", stage)
