"""The loop that plays a game, and the rule for a series."""

import asyncio
import json
import time

import pytest

from corewars import Clock, DuelRules, SettingsError
from corewars._duel.referee import Referee
from corewars._duel.table import Mailbox, play, series_game


def act(tick):
    return json.dumps({"v": 1, "type": "act", "tick": tick, "actions": []})


class Scripted:
    """Sends the texts listed for each tick."""

    def __init__(self, texts=lambda tick: [act(tick)]):
        self.texts, self.heard, self.mailbox = texts, [], Mailbox()

    def send(self, message):
        self.heard.append(json.loads(message))

    async def ask(self, tick, obs):
        reply = self.mailbox.expect(tick)
        self.send(obs)
        for text in self.texts(tick):
            self.mailbox.put(text)
        return await reply


def moves(seat, clock):
    referee = Referee(["jmp 0", "jmp 0"], DuelRules(ticks=3), seed=1)
    asyncio.run(play(referee, [seat, Scripted()], clock))
    own, rivals = zip(*referee.record["moves"], strict=True)
    assert rivals == ([], [])
    return own


@pytest.mark.parametrize(
    ("texts", "move"),
    [
        (lambda tick: [], "late"),
        (lambda tick: [act(tick - 1)], "late"),
        (lambda tick: [act(tick - 1) + " " * 70_000, act(tick)], []),
        (lambda tick: [act(tick), "junk"], []),
        (lambda tick: [act(tick + 1)], "malformed"),
        (lambda tick: [act(tick) + " " * 70_000], "malformed"),
        (lambda tick: ["junk", act(tick)], "malformed"),
        (lambda tick: ["late"], "malformed"),
        (lambda tick: ["[" * 9999], "malformed"),
        (lambda tick: ["\ud800"], "malformed"),
        (lambda tick: [json.dumps({"v": 1, "type": "error", "tick": tick})], "missing"),
    ],
)
def test_what_counts_as_the_reply(texts, move):
    assert moves(Scripted(texts), Clock.lockstep(10)) == (move, move)


def test_lockstep_does_not_wait_for_the_deadline():
    seat = Scripted()
    moves(seat, Clock.lockstep(86_400_000))
    assert [message["type"] for message in seat.heard] == ["start", "obs", "obs", "end"]


def test_a_timed_tick_lasts_however_quick_the_bots_are():
    seat, began = Scripted(), time.monotonic()
    moves(seat, Clock.timed(50))
    assert time.monotonic() - began >= 0.099
    assert seat.heard[1]["deadline_ms"] == 45


def test_an_impossible_clock():
    with pytest.raises(SettingsError, match="deadline_ms"):
        Clock.lockstep(0)


def test_games_come_in_pairs_with_the_sides_swapped():
    seeds, sides = zip(*(series_game(seed, n) for seed in (1, 2) for n in range(4)), strict=True)
    assert (sides, seeds[::2], len(set(seeds))) == ((0, 1) * 4, seeds[1::2], 4)
