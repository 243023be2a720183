"""The live feed: what it says and when, and that no listener holds anybody up."""

import asyncio
import json
import signal
import socket
import sqlite3
from contextlib import ExitStack, closing, contextmanager
from functools import partial

import httpx
import pytest
from server.harness import BOMBER, PATIENCE, SITTER, Refusal, refusal
from server.test_docs import DOCS, blocks
from server.test_replay import SECRET
from sqlmodel import select
from wsproto import ConnectionType, WSConnection, events

from corewars_server.arena import Arena
from corewars_server.runner.feed import Feed
from corewars_server.settings import MAX_STREAMS_PER_PLAYER, MAX_UNSENT_BYTES, Settings
from corewars_server.store.tables import Hill
from corewars_server.transports.live import relay


@pytest.fixture(scope="module")
def server(start_module_server):
    return start_module_server()


class Websocket:
    def __init__(self, connection, host, path, headers):
        self._connection, self._protocol = connection, WSConnection(ConnectionType.CLIENT)
        self._events = self._receive()
        self.send(events.Request(host, path, extra_headers=list(headers.items())))
        if isinstance(reply := next(self._events), events.RejectConnection):
            raise Refusal(httpx.Response(reply.status_code, text=next(self._events).data.decode()))

    def send(self, event):
        self._connection.sendall(self._protocol.send(event))

    def _receive(self):
        while data := self._connection.recv(65536):
            self._protocol.receive_data(data)
            yield from self._protocol.events()

    def read(self):
        """The next message, or the code with which the server closed."""
        text = ""
        for event in self._events:
            if isinstance(event, events.CloseConnection):
                return event.code
            if isinstance(event, events.TextMessage):
                text += event.data
                if event.message_finished:
                    return json.loads(text)
        raise AssertionError("the connection was cut")


@contextmanager
def listening(user, path="/ws/live", **headers):
    url = httpx.URL(user.server.url)
    with socket.create_connection((url.host, url.port), PATIENCE) as connection:
        yield Websocket(connection, url.netloc.decode(), path, user.headers | headers)


def connect(user, **options):
    with listening(user, **options):
        return True


@pytest.mark.parametrize("level", ["open", "forensics", "closed"])
def test_a_finished_match_is_announced_with_only_its_public_facts(server, alice, bob, level):
    server.admin.set_visibility(ruleset="tiny", visibility=level)
    secret, sitter = alice.submit(SECRET, "tiny"), bob.submit(f";name <b>S\n{SITTER}", "tiny")
    with listening(bob) as rival, listening(server.spectator) as spectator:
        rival.send(events.TextMessage("ignored"))
        id = bob.challenge(warrior_id=sitter, opponent_id=secret, rounds=4, timeout=0)["id"]
        heard = rival.read()
        stored = server.spectator.get_match(match_id=id)
        public = ("id", "status", "kind", "ruleset", "warriors", "wins", "ties")
        assert heard == {"type": "match_finished", "match": {key: stored[key] for key in public}}
        assert heard == spectator.read()
    assert heard["match"]["warriors"] == [
        {"id": sitter, "name": "<b>S", "player": bob.name},
        {"id": secret, "name": "Keeper", "player": alice.name},
    ]
    example = json.loads(blocks((DOCS / "streams.md").read_text(), "json")[0])
    assert (example.keys(), example["match"].keys()) == (heard.keys(), heard["match"].keys())


def test_a_failed_match_is_announced(alice):
    fussy, sitter = alice.submit(f";assert ROUNDS != 7\n{SITTER}", "94"), alice.submit(SITTER, "94")
    with listening(alice) as feed:
        alice.challenge(warrior_id=sitter, opponent_id=fussy, rounds=7)
        assert feed.read()["match"]["status"] == "error"


def test_an_entry_announces_each_match_once_and_then_its_hill(server, alice):
    with listening(server.spectator) as feed:
        entry = alice.enter(BOMBER, "nano")
        server.admin.configure_hill(hill="lp", size=30)
        heard = list(iter(feed.read, {"type": "hill_updated", "hill": "lp"}))
    *matches, last = heard
    assert last == json.loads(blocks((DOCS / "streams.md").read_text(), "json")[1])
    ids = [event["match"]["id"] for event in matches]
    assert set(entry["match_ids"]) <= set(ids)
    assert len(ids) == len(set(ids))


def test_only_a_committed_change_is_announced(seated_data, tmp_path):
    with closing(sqlite3.connect(seated_data / "arena.db")) as seated:
        seated.execute("VACUUM INTO ?", [str(tmp_path / "arena.db")])

    def resize(name, ruleset_id=None):
        def change(session):
            # The foreign key then fails at the commit, after everything else has worked.
            session.connection().exec_driver_sql("PRAGMA defer_foreign_keys = ON")
            hill = session.exec(select(Hill).filter_by(name=name)).one()
            hill.size, hill.ruleset_id = 99, ruleset_id or hill.ruleset_id

        return change

    async def scenario():
        async with Arena.open(Settings(data=tmp_path)) as arena:
            heard = asyncio.Queue()
            with arena.feed.listen(heard.put_nowait):
                with pytest.raises(Exception, match="FOREIGN KEY"):
                    await arena.write(resize("tiny", ruleset_id=999))
                await arena.write(resize("nano"))
                return json.loads((await heard.get()).events[0])

    assert asyncio.run(scenario())["hill"] == "nano"


def test_a_listener_that_falls_behind_is_dropped_and_the_others_miss_nothing():
    async def scenario():
        feed, heard = Feed(), asyncio.Queue()
        ours, unread = socket.socketpair()
        slow, _ = await asyncio.get_running_loop().create_connection(asyncio.Protocol, sock=ours)
        with unread, feed.listen(partial(relay, slow)), feed.listen(heard.put_nowait):
            for number in range(100):
                feed.publish([event := str(number).ljust(MAX_UNSENT_BYTES // 10)])
                assert (await heard.get()).events == [event]
            assert slow.is_closing()

    asyncio.run(scenario())


def test_events_that_gather_for_a_crowd_reach_each_listener_once_and_in_order(server, alice):
    with ExitStack() as held:
        crowd = [held.enter_context(listening(server.spectator)) for _ in range(300)]
        entry = alice.enter(BOMBER, "nano")
        heard = [list(iter(feed.read, {"type": "hill_updated", "hill": "nano"})) for feed in crowd]
    assert all(one == heard[0] for one in heard)
    assert [one["match"]["id"] for one in heard[0]] == (
        entry["match_ids"] + entry["standing_match_ids"]
    )


@pytest.mark.parametrize(
    ("options", "status", "code"),
    [
        ({"Origin": "https://elsewhere.example"}, 403, "origin_not_allowed"),
        ({"Authorization": "Bearer wrong"}, 401, "invalid_token"),
        ({"path": "/ws/other"}, 404, "not_found"),
    ],
)
def test_refusals_have_the_one_shape(server, options, status, code):
    refused = refusal(connect, server.spectator, **options)
    assert (refused.status, refused.code) == (status, code)


def test_open_feeds_are_bounded_and_hanging_up_frees_one(server, alice, bob):
    with ExitStack() as held:
        for _ in range(MAX_STREAMS_PER_PLAYER):
            held.enter_context(listening(alice))
        assert refusal(connect, alice).code == "too_many_streams"
        assert connect(bob)
    path = "/api/matches/1/rounds/0/replay?from_cycle=999999"
    server.until(lambda: server.http.get(path, headers=alice.headers).is_success)


def test_shutdown_closes_the_feed(start_server):
    server = start_server()
    with listening(server.spectator) as feed:
        server.process.send_signal(signal.SIGTERM)
        assert feed.read() == 1001
    assert server.process.wait(PATIENCE) == 0


def test_a_revoked_token_ends_its_streams_and_no_others(server, alice, bob):
    warrior = alice.submit(SITTER)
    match = alice.challenge(warrior_id=warrior, opponent_id=warrior, rounds=1)
    replay = f"/api/matches/{match['id']}/rounds/0/replay?cps=2000"
    with (
        listening(alice) as hers,
        listening(bob) as his,
        server.http.stream("GET", replay, headers=alice.headers) as watching,
    ):
        server.admin.revoke_tokens(name=alice.name)
        assert hers.read() == 1008
        event, data = list(filter(None, watching.iter_lines()))[-2:]
        assert event == "event: error"
        assert '"invalid_token"' in data
        server.admin.configure_hill(hill="nano", player_cap=7)
        assert his.read() == {"type": "hill_updated", "hill": "nano"}
