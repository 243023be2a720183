"""Queues, crashes and shutdown."""

import signal
from concurrent.futures import ThreadPoolExecutor, as_completed

import pytest
from server.harness import BOMBER, DUD, SITTER, Server, cli, refusal, variant

import corewars
from corewars_server.settings import (
    MAX_OPEN_CALLS_PER_PLAYER,
    MAX_PENDING_CHALLENGES_PER_PLAYER,
    MAX_PENDING_ENTRIES_PER_PLAYER,
)


def backlog(user, count):
    """Queue the longest matches that are allowed, until `count` are waiting."""
    sitter = user.submit(SITTER)
    slow = {"warrior_id": sitter, "opponent_id": sitter, "rounds": 2500, "timeout": 0}
    return [user.challenge(**slow)["id"] for _ in range(count)], slow


def test_a_backlog_is_bounded_delays_only_its_owner_and_does_not_hold_up_shutdown(start_server):
    server = start_server()
    hog, other = server.player(), server.player()
    queued, slow = backlog(hog, MAX_PENDING_CHALLENGES_PER_PLAYER)
    replies = [hog.request("challenge", **slow) for _ in range(10)]
    assert replies[-1].status_code == 429
    assert replies[-1].headers["Retry-After"]

    quick = other.challenge(warrior_id=other.submit(BOMBER), opponent_id=other.submit(DUD))
    assert quick["status"] == "done"
    assert hog.get_match(match_id=queued[-1])["status"] == "queued"

    with ThreadPoolExecutor(MAX_OPEN_CALLS_PER_PLAYER + 1) as pool:
        waits = [
            pool.submit(hog.request, "wait_for_match", match_id=queued[-1], timeout=60)
            for _ in range(MAX_OPEN_CALLS_PER_PLAYER + 1)
        ]
        refused = next(as_completed(waits))
        assert refused.result().json()["error"]["code"] == "too_many_calls"
        assert server.stop(signal.SIGINT) == 0
        released = {wait.result().json()["status"] for wait in waits if wait is not refused}
    assert released == {"queued"}


def test_unfinished_entries_are_bounded_for_each_player(start_server):
    server = start_server()
    hog, other = server.player(), server.player()
    server.admin.configure_hill(hill="cw88lite", cooldown_seconds=0)
    warriors = [hog.submit(variant(DUD)) for _ in range(MAX_PENDING_ENTRIES_PER_PLAYER + 1)]
    # The entries' matches wait behind these.
    backlog(hog, MAX_PENDING_CHALLENGES_PER_PLAYER)
    for warrior in warriors[:-1]:
        hog.enter_hill(warrior_id=warrior, hill="cw88lite", timeout=0)
    refused = refusal(hog.enter_hill, warrior_id=warriors[-1], hill="cw88lite", timeout=0)
    assert (refused.status, refused.code) == (429, "too_many_entries")
    assert refused.headers["Retry-After"]
    assert other.enter(DUD, "nano")["verdict"]


def test_matches_and_entries_resume_after_sigkill(start_server):
    server = start_server()
    users = [server.player() for _ in range(3)]
    server.admin.configure_hill(hill="94nop", size=100)
    house = server.admin.residents("94nop")
    # The first user's entry waits behind this match, and the others wait behind that entry.
    (challenge,), _ = backlog(users[0], 1)
    twin = variant("mov 0, 1\n")
    warriors = [u.submit(s, "94nop") for u, s in zip(users, (twin, twin, DUD), strict=True)]
    entries = [
        user.enter_hill(warrior_id=warrior, hill="94nop", timeout=0)
        for user, warrior in zip(users, warriors, strict=True)
    ]
    assert [entry.get("entries_ahead") for entry in entries] == [None, 1, 2]
    assert (
        refusal(users[1].enter_hill, warrior_id=warriors[1], hill="94nop").code == "already_entered"
    )
    server.stop(signal.SIGKILL)
    assert ("queued",) in server.sql("SELECT status FROM match")

    server.start()
    ended = [server.admin.wait_for_entry(entry_id=e["entry_id"], timeout=60) for e in entries]
    assert [entry["verdict"] for entry in ended] == ["admitted", "rejected", "admitted"]
    assert ended[0]["match_ids"] == entries[0]["match_ids"]
    assert users[0].wait_for_match(match_id=challenge, timeout=60)["ties"] == 2500
    table = server.admin.get_hill_standings(hill="94nop", detail=True)["standings"]
    assert {row["warrior_id"] for row in table} == {*house, warriors[0], warriors[2]}
    assert {row["wins"] + row["ties"] + row["losses"] for row in table} == {250 * (len(house) + 1)}


def test_a_first_start_can_be_interrupted(tmp_path):
    fresh = Server(tmp_path / "data")
    try:
        fresh.launch()
        fresh.until((fresh.data / "admin.token").exists)
        fresh.stop(signal.SIGKILL)
        token = (fresh.data / "admin.token").read_text().strip()
        fresh.start()
        assert fresh.admin.token == token
        for hill in fresh.admin.list_hills()["hills"]:
            assert hill["residents"] == min(len(corewars.house(hill["ruleset"])), hill["size"]) > 0
    finally:
        fresh.close()


def test_a_restart_renews_a_lost_admin_token_and_declines_to_replay_another_engine(start_server):
    server = start_server()
    old = server.admin
    server.stop()
    (server.data / "admin.token").unlink()
    server.sql("UPDATE match SET engine_version = 0 WHERE id = 1")
    server.start()
    assert refusal(old.whoami).status == 401
    assert server.admin.whoami()["role"] == "admin"
    for shown in (server.admin.get_match(match_id=1), server.admin.get_round(match_id=1, index=0)):
        assert "engine version 0" in shown["note"]
        assert "forensics" not in shown


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--data {data} --port 0", "another server"),
        ("--data {other} --port 0 --database sqlite:///{data}/arena.db", "another server"),
        ("--data {other} --port {port}", "cannot listen"),
        ("--data {other} --port 0 --database sqlite://", "SQLite file"),
        ("--data {other} --port 0 --public-url arena.test", "--public-url"),
    ],
)
def test_a_server_that_cannot_start_says_why(server, tmp_path, options, cause):
    values = {"data": server.data, "other": tmp_path, "port": server.http.base_url.port}
    result = cli("serve", *(word.format(**values) for word in options.split()))
    assert result.returncode == 1
    assert cause in result.stderr
    assert "Traceback" not in result.stderr
    assert server.admin.whoami()["role"] == "admin"
