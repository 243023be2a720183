"""Whose work goes first, when one player asks for much."""

import os
import sys
from pathlib import Path

import pytest
from server.harness import DUD, SITTER, refusal, variant

from corewars_server.identity import SERVER, Caller
from corewars_server.runner import shares
from corewars_server.runner.queue import Queue
from corewars_server.store.tables import Entry, Kind, Match, Role, Status

HOG, OTHER = 1, 2


def test_a_players_matches_that_hold_up_others_go_first():
    queue = Queue()
    queue.add(
        Match(id=id, kind=Kind.QUALIFYING if hill else Kind.CHALLENGE, player_id=HOG, hill_id=hill)
        for id, hill in enumerate([None, 7, 7, 8, 8], start=1)
    )
    own, others = Entry(id=1, hill_id=7, player_id=HOG), Entry(id=2, hill_id=8, player_id=OTHER)

    def next_match():
        queue.release(ticket := queue.take())
        return ticket.match_id

    queue.line_up([own, others])
    assert next_match() == 4
    others.status = Status.ERROR
    queue.line_up([others])
    assert [next_match() for _ in range(4)] == [2, 3, 5, 1]


def test_only_a_demanding_player_rests_and_only_in_company(monkeypatch):
    monkeypatch.setattr(shares, "ABOUT_SECONDS", 3600)
    sharing = shares.Shares({HOG: 50, OTHER: 1}.get, lambda: 0)
    hog, other = Caller(Role.PLAYER, HOG), Caller(Role.PLAYER, OTHER)
    assert [sharing.rest(one, 0.001) for one in (hog, SERVER, hog, other)] == [0] * 4
    assert sharing.rest(hog, 0.001) == sharing.rest(hog, 0.001) > 0.001
    assert sharing.rest(hog, 60) * 50 <= shares.MAX_REST_SECONDS


@pytest.mark.skipif(sys.platform != "linux", reason="only there has each thread a niceness")
def test_a_backlog_is_played_at_the_lowest_priority_and_lengthens_the_cooldown(start_server):
    server = start_server()
    hog = server.player()
    server.admin.configure_hill(hill="94x", cooldown_seconds=1)
    slow = [hog.submit(variant("mov 0, 1\n"), "94x") for _ in range(2)]
    sitter = hog.submit(SITTER)
    for _ in range(10):
        hog.challenge(warrior_id=sitter, opponent_id=sitter, rounds=2500, timeout=0)
    entry = hog.enter_hill(warrior_id=slow[0], hill="94x", timeout=0)
    server.sql("UPDATE entry SET created_at = '2020-01-01 00:00:00'")
    refused = refusal(hog.enter_hill, warrior_id=slow[1], hill="94x")
    assert (refused.code, refused.details["entry_id"]) == ("cooldown", entry["entry_id"])

    def nicenesses():
        for thread in Path(f"/proc/{server.process.pid}/task").iterdir():
            try:
                yield os.getpriority(os.PRIO_PROCESS, int(thread.name))
            except ProcessLookupError:
                continue

    server.until(lambda: shares.NICEST in nicenesses())
    assert os.getpriority(os.PRIO_PROCESS, server.process.pid) == os.nice(0)
    assert server.player().enter(DUD, "nano")["verdict"]
