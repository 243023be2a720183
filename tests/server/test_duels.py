"""Duels on a server: the websocket, the lobby, the ladder, and what is shown of a game."""

import json
import signal
import sys
from contextlib import ExitStack, contextmanager

import jsonschema
import pytest
from server.harness import PATIENCE, cli, refusal
from server.test_docs import DOCS, blocks, run
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

import corewars
from corewars._duel.bot import Driver, load
from corewars._duel.house import house_bots
from corewars._duel.record import json_lines
from corewars_server.settings import MAX_BOTS_IN_LOBBY_PER_PLAYER, MAX_RATED_PAIRINGS_PER_DAY

SITTER = "jmp 0\n"
DUD = "dat 0, 0\n"
SECRET = "jmp 0\ndat #3133, #2711 ; TOPSECRET\n"
# So that no test depends on how busy the machine is.
UNHURRIED = {"deadline_ms": 600_000}
QUEUE = {"clock": "slow", "house_after": 3600}


@pytest.fixture(scope="module")
def server(start_module_server):
    return start_module_server()


@pytest.fixture
def join(server):
    with ExitStack() as stack:
        yield lambda user, *args, **fields: stack.enter_context(joined(user, *args, **fields))


@contextmanager
def joined(user, warrior=SITTER, name="bot", **fields):
    url = user.server.url.replace("http", "ws") + "/ws/duel"
    with connect(url, additional_headers=user.headers, proxy=None, max_queue=None) as socket:
        socket.send(json.dumps({"v": 1, "type": "join", "name": name, "warrior": warrior} | fields))
        yield socket


def hear(socket):
    return json.loads(socket.recv(PATIENCE))


def until(socket, kind):
    while (message := hear(socket))["type"] != kind:
        assert message["type"] != "error", message
    return message


def act(socket, obs, *actions):
    socket.send(json.dumps({"v": 1, "type": "act", "tick": obs["tick"], "actions": actions}))


def play(*sockets, orders=()):
    """Everything that each bot hears until the server closes."""
    heard = [[] for _ in sockets]
    with pytest.raises(ConnectionClosed):
        while True:
            for socket, messages in zip(sockets, heard, strict=True):
                messages.append(hear(socket))
                if messages[-1]["type"] == "obs":
                    act(socket, messages[-1], *orders)
    assert sockets[0].close_code == 1000, heard[0][-1]
    return heard


def ends(messages):
    return [message for message in messages if message["type"] == "end"]


def turned_away(socket):
    error = until(socket, "error")
    with pytest.raises(ConnectionClosed):
        hear(socket)
    return error["code"], socket.close_code


def seated(server, user, count=1):
    """Returns once the lobby has taken that many of a player's bots."""
    calls = {"player": user.name, "operation": "duel_socket", "outcome": "accepted"}
    server.until(lambda: len(server.admin.get_audit_log(**calls)["calls"]) >= count)


def export(user, duel_id):
    response = user.server.http.get(f"/api/duels/{duel_id}/export", headers=user.headers)
    return [json.loads(line) for line in response.raise_for_status().iter_lines()]


def test_the_same_bots_and_seed_give_the_same_games_as_locally_across_a_reconnection(alice, join):
    local = corewars.duel("hybrid", "sniper", games=2, seed=5, clock=corewars.Clock(600_000))
    driver = Driver(load(house_bots()["hybrid"]))
    fields = json.loads(driver.join()) | {"opponent": "sniper", "seed": 5} | UNHURRIED
    socket, duel_ids, resumed = join(alice, **fields), [], None
    while len(duel_ids) < 2:
        message = hear(socket)
        if message["type"] == "obs" and message["tick"] == 2 and not resumed:
            socket.close()
            socket = resumed = join(alice, **fields, resume=True)
        elif reply := driver.handle(json.dumps(message)):
            socket.send(reply)
        elif message["type"] == "end":
            duel_ids.append(message["duel_id"])
            assert not message["rated"]
    assert resumed
    for duel_id, record in zip(duel_ids, local.games, strict=True):
        assert export(alice, duel_id) == [json.loads(line) for line in json_lines(record)]


def test_resuming_replaces_a_connection_and_tells_all_that_is_in_view(alice, bob, join):
    terms = {"opponent": "self", "games": 1} | UNHURRIED
    old, rival = join(alice, SECRET, **terms), join(alice, name="other", **terms)
    start = hear(old)
    first = hear(old)
    act(old, first)
    act(rival, until(rival, "obs"))
    second = hear(old)
    assert (second["full"], second["cells"]) == (False, [])
    assert turned_away(join(bob, SECRET, resume=True)) == ("nothing_to_resume", 1008)
    new = join(alice, SECRET, resume=True)
    assert [hear(new), hear(new)] == [start, second | {"full": True, "cells": first["cells"]}]
    assert turned_away(old) == ("replaced", 1008)
    act(new, second)
    act(rival, hear(rival))
    (end,) = ends(play(new, rival)[0])
    assert [side["passes"] for side in alice.get_duel(duel_id=end["duel_id"])["sides"]] == [0, 0]


def test_two_players_play_both_sides_on_new_seeds_and_are_rated(server, alice, bob, join):
    alice.declare_model(model="duelist-1")
    with connect(server.url.replace("http", "ws") + "/ws/live", proxy=None) as feed:
        loser = join(server.spectator, DUD, "Dud", token=bob.token, **QUEUE)
        won, _ = map(ends, play(join(alice, name="Sitter", **QUEUE), loser))
        assert until(feed, "duel_finished")["duel"]["id"] == won[0]["duel_id"]
    assert [(end["result"], end["rated"]) for end in won] == [("win", True)] * 2
    games = [export(alice, end["duel_id"])[0] for end in won]
    assert [game["side"] for game in games] == [0, 1]
    assert games[0]["seed"] != games[1]["seed"]
    ladder = server.spectator.get_ladder(ruleset="duel", limit=200)
    bots = [row for row in ladder["bots"] if row["player"] in (alice.name, bob.name)]
    assert [(row["name"], row["games"]) for row in bots] == [("Sitter", 2), ("Dud", 2)]
    for board, subject in (
        ("bots", bots[0]["bot_id"]),
        ("players", alice.name),
        ("models", "duelist-1"),
    ):
        history = bob.get_rating(ruleset="duel", board=board, subject=subject)["history"]
        assert [(game["duel_id"], game["result"]) for game in reversed(history)] == [
            (end["duel_id"], "win") for end in won
        ]
    assert refusal(bob.get_rating, ruleset="94", board="players", subject=bob.name).status == 404
    assert "bots" in refusal(bob.get_ladder, ruleset="duel", board="warriors").message


def test_the_house_steps_in_and_one_pair_of_players_is_rated_only_so_often(alice, join):
    rated = [
        [end["rated"] for end in ends(play(join(alice, DUD, f"v{n}", house_after=0))[0])]
        for n in range(MAX_RATED_PAIRINGS_PER_DAY + 1)
    ]
    assert rated == [[True, True]] * MAX_RATED_PAIRINGS_PER_DAY + [[False, False]]
    rating = alice.get_rating(ruleset="duel", board="players", subject=alice.name, versus="HOUSE")
    assert rating["games"] == 2 * MAX_RATED_PAIRINGS_PER_DAY


def test_a_players_own_bots_wait_apart_up_to_a_limit(server, alice, join):
    waiting = [join(alice, **QUEUE) for _ in range(MAX_BOTS_IN_LOBBY_PER_PLAYER)]
    seated(server, alice, len(waiting))
    assert turned_away(join(alice, **QUEUE)) == ("too_many_bots", 1013)
    assert alice.list_duels(owner=alice.name)["duels"] == []


def test_the_fog_holds_while_a_game_runs_and_code_stays_hidden_after(server, alice, bob, join):
    owner = join(alice, SECRET, opponent="idle", games=1, seed=1, **UNHURRIED)
    obs = until(owner, "obs")
    (running,) = bob.list_duels(owner=alice.name, status="running")["duels"]
    path = f"/api/duels/{running['id']}"
    for user in alice, server.admin, server.spectator:
        shown = user.get_duel(duel_id=running["id"])
        assert shown.keys() == {"id", "status", "sides", "rated", "created_at", "rules", "clock"}
        assert shown["sides"][0].keys() == {"bot_id", "name", "player"}
        for part in "scenes", "export":
            assert server.http.get(f"{path}/{part}", headers=user.headers).status_code == 409
    act(owner, obs, {"op": "write", "address": 1, "instruction": "dat #1771, #1881"})
    (end,) = ends(play(owner)[0])
    secrets = {"TOPSECRET", "#3133", "#1771", str(end["seed"])}
    for user in alice, bob, server.admin, server.spectator:
        parts = [
            server.http.get(path + part, headers=user.headers)
            for part in ("", "/scenes", "/export")
        ]
        text = "".join(part.raise_for_status().text for part in parts)
        assert {one for one in secrets if one in text} == (secrets if user is alice else set())
        assert len(parts[1].json()["scenes"][0]["sides"][0]["actions"]) == 1


def test_a_rival_keeps_what_it_saw_and_gets_no_more(server, alice, bob, join):
    first = join(alice, SECRET, **QUEUE)
    seated(server, alice)
    order = {"op": "write", "address": -5, "instruction": "dat #1771, #1881"}
    _, heard = play(first, join(bob, **QUEUE), orders=[order])
    game, *ticks, _ = export(bob, ends(heard)[0]["duel_id"])
    assert game["warriors"] == ["(hidden)", SITTER]
    assert [tick["observations"][1] | {"deadline_ms": 120_000} for tick in ticks] == heard[1:32]
    assert {cell[2] for tick in ticks for cell in tick["observations"][0]["cells"]} == {"(hidden)"}
    assert ticks[0]["actions"][0][0]["instruction"] == "(hidden)"
    assert ticks[0]["actions"][1][0]["instruction"] == order["instruction"]
    schema = jsonschema.Draft202012Validator(server.http.get("/api/duels/schema").json())
    for message in heard[0], heard[1], heard[-1]:
        schema.validate(message)
    assert not schema.is_valid({"v": 1, "type": "join", "name": "a", "warrior": "", "games": 0})


def test_a_bot_that_floods_and_then_vanishes_changes_nothing_for_its_rival(server, alice, join):
    terms = {"opponent": "self", "games": 1, "seed": 3} | UNHURRIED

    def pair(count):
        steady = join(alice, "mov 0, 1", **terms)
        seated(server, alice, count)
        return steady, join(alice, name="other", **terms)

    calm, _ = play(*pair(1))
    steady, wild = pair(3)
    until(wild, "obs")
    with pytest.raises(ConnectionClosed):
        while True:
            wild.send("junk")
    assert (wild.close_code, wild.close_reason) == (1008, "too_many_messages")
    (stormy,) = play(steady)
    sides = alice.get_duel(duel_id=stormy[-1]["duel_id"])["sides"]
    assert [side["passes"] for side in sides] == [0, len(stormy) - 2]
    assert stormy[:-1] == calm[:-1]
    assert stormy[-1] | {"duel_id": 0} == calm[-1] | {"duel_id": 0}


def test_a_bot_that_hangs_is_late(alice, join):
    end = until(join(alice, opponent="idle", games=1, seed=1, deadline_ms=1), "end")
    ticks = export(alice, end["duel_id"])[1:-1]
    assert ticks
    assert all(tick["passed"] == ["late", None] for tick in ticks)


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"v": 2}, "invalid_join"),
        ({"token": 1}, "invalid_join"),
        ({"name": " "}, "invalid_name"),
        ({"warrior": "ldp 0, 1"}, "assembly_failed"),
        ({"seed": 1}, "invalid_arguments"),
        ({"games": 4}, "invalid_arguments"),
        ({"oponent": "idle"}, "invalid_arguments"),
        ({"opponent": "nobody"}, "unknown_opponent"),
    ],
)
def test_a_bad_join_is_told_why(server, join, fields, code):
    assert turned_away(join(server.admin, **fields)) == (code, 1008)


def test_playing_needs_a_token_that_works(server, alice, join):
    assert turned_away(join(server.spectator)) == ("unauthorized", 1008)
    assert turned_away(join(server.spectator, token="cw_x")) == ("invalid_token", 1008)
    waiting = join(alice, opponent="self")
    seated(server, alice)
    server.admin.revoke_tokens(name=alice.name)
    assert turned_away(waiting) == ("invalid_token", 1008)


def test_the_documented_bot_plays_and_the_commands_show_its_games(server, alice):
    (code,) = blocks((DOCS / "arena-duels.md").read_text(), "python")
    duel_id = run([sys.executable, "-c", code], server, URL=server.url, TOKEN=alice.token).split()[
        0
    ]
    arena = {"COREWARS_URL": server.url, "COREWARS_TOKEN": alice.token}
    listed = cli("duels", "list", "--of", alice.name, **arena).stdout
    assert listed.count(f"Imp ({alice.name}) v sniper (HOUSE)") == 2
    assert "sniper" in cli("duels", "show", duel_id, **arena).stdout
    lines = cli("duels", "export", duel_id, **arena).stdout.splitlines()
    assert list(map(json.loads, lines)) == export(alice, duel_id)


def test_a_game_that_the_server_leaves_is_void(server, alice, bob):
    with joined(alice, **QUEUE) as socket, joined(bob, **QUEUE):
        until(socket, "obs")
        assert server.stop(signal.SIGTERM) == 0
        assert turned_away(socket) == ("shutting_down", 1001)
    server.start()
    (duel,) = alice.list_duels(owner=alice.name)["duels"]
    assert (duel["status"], duel["rated"]) == ("error", False)
    assert server.http.get(f"/api/duels/{duel['id']}/export").status_code == 409
    rating = refusal(alice.get_rating, ruleset="duel", board="players", subject=alice.name)
    assert rating.code == "not_rated"
