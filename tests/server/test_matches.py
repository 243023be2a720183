from concurrent.futures import ThreadPoolExecutor

import pytest
from server.harness import BOMBER, DUD, SITTER, refusal, variant

import corewars

WIDE_SITTER = "jmp 0\n" * 3 + "dat #0, #0\n"
# Dies in every round after one that it survived, so rounds depend on each other.
FORGETFUL = "ldp.ab #0, #0\njmz 0, -1\ndat 0, 0\n"


@pytest.mark.parametrize(
    ("ruleset", "sources", "rounds"),
    [
        ("cw88lite", (BOMBER, "mov 0, 1"), 30),
        ("94", (FORGETFUL, BOMBER), 12),
        ("nano", (BOMBER, WIDE_SITTER), "all"),
    ],
)
def test_a_challenge_is_the_librarys_match(alice, ruleset, sources, rounds):
    mine, theirs = (alice.submit(source, ruleset) for source in sources)
    match = alice.challenge(warrior_id=mine, opponent_id=theirs, rounds=rounds, seed=2**53 - 1)
    warriors = [corewars.assemble(source, rules=ruleset) for source in sources]
    expected = corewars.battle(*warriors, rounds=rounds, seed=2**53 - 1, forensics=True)
    assert (match["wins"], match["ties"]) == (list(expected.wins), expected.ties)
    assert (match["scores"], match["seed"]) == (list(expected.scores), 2**53 - 1)
    detail = alice.get_match(match_id=match["id"], detail=True)
    assert detail["winners"] == [one.winner for one in expected.rounds]
    assert detail["cycles"] == [one.cycles for one in expected.rounds]
    for one in expected.rounds[:4]:
        shown = alice.get_round(match_id=match["id"], index=one.index, detail=True)
        assert (shown["winner"], shown["cycles"]) == (one.winner, one.cycles)
        assert shown["positions"] == list(one.positions)
        for told, truth in zip(shown["forensics"], one.forensics, strict=True):
            assert [d["cycle"] for d in told["deaths"]] == [d.cycle for d in truth.deaths]
    beyond = refusal(alice.get_round, match_id=match["id"], index=len(expected.rounds))
    assert beyond.code == "round_not_found"


@pytest.mark.parametrize(
    ("source", "cause", "line"),
    [
        ("; falls off\nmov 0, 5\n", "empty core", None),
        ("jmp 1\ndat #1, #1 ; here\n", "fatal as loaded", 2),
        ("mov 2, 1\njmp 0 ; here\ndat #1, #1\n", "changed this line itself", 2),
        ("mov 2, 10\njmp 9\ndat #1, #1\n", "own bomb", None),
        ("; sits still\njmp 0 ; here\n", "opponent overwrote", 2),
    ],
)
def test_the_summary_names_the_way_a_warrior_loses(alice, source, cause, line):
    mine, bomber = alice.submit(source), alice.submit(BOMBER)
    match = alice.challenge(warrior_id=mine, opponent_id=bomber, rounds=40, seed=1)
    (loss,) = match["forensics"][0]["losses"]
    assert cause in loss["cause"]
    assert (loss["rounds"], loss.get("line")) == (match["wins"][1], line)
    assert loss.get("source_line", "").endswith("; here") == (line is not None)
    example = alice.get_round(match_id=match["id"], index=loss["example_round"])
    assert example["forensics"][0]["deaths"][-1]["cycle"] == loss["cycle"]


def test_one_fights_only_with_ones_own(alice, bob):
    mine, theirs = alice.submit(BOMBER), bob.submit(BOMBER)
    assert refusal(alice.challenge, warrior_id=theirs, opponent_id=mine).status == 403
    assert refusal(alice.enter_hill, warrior_id=theirs, hill="cw88lite").status == 403


def test_a_challenge_uses_the_opponents_rules(alice, bob):
    theirs = bob.submit(DUD, "88")
    assert alice.challenge(warrior_id=alice.submit(BOMBER), opponent_id=theirs)["ruleset"] == "88"
    modern = alice.submit("mov.i #0, 1", "94")
    assert refusal(alice.challenge, warrior_id=modern, opponent_id=theirs).code == "assembly_failed"


def test_both_sides_find_the_match_in_their_lists(alice, bob):
    mine, theirs = alice.submit(BOMBER), bob.submit(DUD)
    ids = [alice.challenge(warrior_id=mine, opponent_id=id)["id"] for id in (theirs, mine, theirs)]
    page = alice.list_my_matches(limit=2)
    rest = alice.list_my_matches(before_id=page["next_before_id"])
    assert [match["id"] for match in page["matches"] + rest["matches"]] == ids[::-1]
    assert [match["id"] for match in bob.list_my_matches()["matches"]] == [ids[2], ids[0]]


def test_a_match_that_cannot_be_played_ends_in_an_error(alice):
    picky = alice.submit(variant(";assert ROUNDS < 5\n" + SITTER, "Picky"), "94")
    match = alice.challenge(warrior_id=picky, opponent_id=picky, rounds=5)
    assert match["status"] == "error"
    assert "Picky" in match["error"]
    assert refusal(alice.get_round, match_id=match["id"], index=0).status == 409
    assert alice.challenge(warrior_id=picky, opponent_id=picky, rounds=4)["ties"] == 4


def test_simultaneous_challenges_are_each_played_once(server):
    def play(user):
        bomber, dud = user.submit(BOMBER), user.submit(DUD)
        return [user.challenge(warrior_id=bomber, opponent_id=dud, timeout=60) for _ in range(5)]

    with ThreadPoolExecutor(8) as pool:
        played = [m for ms in pool.map(play, [server.player() for _ in range(8)]) for m in ms]
    assert len({match["id"] for match in played}) == 40
    assert all(match["wins"] == [20, 0] for match in played)
