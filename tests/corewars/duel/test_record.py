import json

import pytest

from corewars._duel.record import RecordError, json_lines, replay, scenes
from corewars._duel.referee import Referee

PAPER = "spl 1\nspl 1\np spl @0, 2341\nmov }p, >p\nmov 1, >123\ndat <26, <53"


@pytest.fixture(scope="module")
def game():
    """A record that has been through JSON, the observations that were sent, and the referee."""
    referee, sent = Referee([PAPER, PAPER], seed=5, side=1), []
    while not referee.over:
        sent.append([json.loads(referee.observe(seat)) for seat in (0, 1)])
        oldest, address = sent[-1][0]["processes"][0]
        actions = [
            {"op": "write", "address": address, "instruction": "spl -2"},
            {"op": "end", "process": oldest},
            {"op": "spawn", "address": -4000},
        ]
        act = json.dumps({"v": 1, "type": "act", "tick": referee.tick, "actions": actions})
        referee.resolve([act, ["late", "missing", "{"][referee.tick % 3]])
    return json.loads(json.dumps(referee.record)), sent, referee


def test_a_record_replays_exactly(game):
    record, _, referee = game
    again = replay(record)
    assert (again.record, again.outcome) == (record, referee.outcome)
    for seat in 0, 1:
        assert again.observe(seat, full=True) == referee.observe(seat, full=True)


def test_the_export_has_what_was_seen_and_done(game):
    record, sent, _ = game
    first, *ticks, last = map(json.loads, json_lines(record))
    assert (first["seed"], last) == (5, {"type": "outcome", **record["outcome"]})
    assert [[{**obs, "deadline_ms": 1000} for obs in t["observations"]] for t in ticks] == sent
    assert [tick["passed"][1] for tick in ticks[:3]] == ["missing", "malformed", "late"]
    assert ticks[0]["actions"][0][2] == {"op": "spawn", "address": 4000}
    assert ticks[0]["refused"][0] == sent[1][0]["refused"] != []


def test_scenes_show_what_each_side_saw_in_the_cores_own_addresses(game):
    record, sent, referee = game
    *shown, last = scenes(record)
    assert [side["kills"] for side in last["sides"]] == list(referee.outcome.kills)
    for scene, (obs, _) in zip(shown, sent, strict=True):
        side = scene["sides"][0]
        origin = side["origin"]
        assert origin > 0
        assert side["processes"] == [(id_, (at + origin) % 8000) for id_, at in obs["processes"]]
        assert side["actions"][0]["address"] == side["processes"][0][1]
        assert {at for span in side["visible"] for at in range(*span)} == {
            (at + origin) % 8000 for span in obs["visible"] for at in range(*span)
        }
        marks = {"me": "0", "enemy": "1", None: "."}
        assert all(scene["owners"][(at + origin) % 8000] == marks[o] for at, o, _ in obs["cells"])


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"seed": 6}, "recorded"),
        ({"moves": [["late"]]}, "do not fit"),
        ({"moves": 3}, "not a duel's record: moves"),
        ({"engine_version": 0}, "engine version 0"),
    ],
)
def test_an_altered_record_is_refused(game, change, complaint):
    with pytest.raises(RecordError, match=complaint):
        replay(game[0] | change)
