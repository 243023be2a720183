"""Background work, when the database refuses its writes for a while."""

import sqlite3
from contextlib import closing, contextmanager

import pytest
from server.test_duelling import IMP, finish, turn
from server.test_hosted import bot, runner  # noqa: F401
from server.test_seasons import events, host


@pytest.fixture(scope="module")
def backend():
    return "sqlite"


@pytest.fixture(scope="module")
def server(start_module_server):
    return start_module_server()


@contextmanager
def refusing(server, change, table):
    """SQLite reports a trigger's missing table as it does a full disk: as an operational error."""
    with closing(sqlite3.connect(server.data / "arena.db", timeout=60)) as database:
        body = "BEGIN DELETE FROM missing; END"
        database.execute(f"CREATE TRIGGER broken BEFORE {change} ON {table} {body}")
        try:
            yield
        finally:
            database.execute("DROP TRIGGER broken")


def test_a_duel_that_cannot_be_stored_becomes_void_and_spares_the_others(server, alice, bob):
    lost = alice.join_duel(source=IMP, opponent="idle")
    other = bob.join_duel(source=IMP, opponent="idle")
    with refusing(server, "UPDATE", "duel"):
        over = alice.give_orders(**turn(lost), skip_ticks=99)
        assert over["status"] == "over" and "void" in over["note"] and "database" in over["note"]
    server.until(lambda: alice.get_duel(duel_id=lost["duel_id"])["status"] == "error")
    assert bob.get_duel(duel_id=other["duel_id"])["status"] == "running"
    assert len(finish(bob)["results"]) == 2


def test_the_hosted_ladder_carries_on(server, alice):
    def duels(status):
        return alice.list_duels(bot_id=uploaded, status=status, limit=200)["duels"]

    with refusing(server, "UPDATE", "duel"):
        uploaded = alice.upload_bot(source=bot())["id"]
        server.until(lambda: len(duels("running")) > 1)
    server.until(lambda: duels("done"))
    alice.retire_bot(bot_id=uploaded)
    server.until(lambda: not duels("running"))
    assert duels("error")


def test_a_window_that_ends_in_an_outage_is_extended(server):
    def healthy():
        return server.http.get("/api/health").is_success

    server.until(healthy)
    season = host(server, "ann", "bo", window_seconds=1)
    with refusing(server, "INSERT", "season_event"):
        server.until(lambda: not healthy())
    server.until(lambda: "restart" in [e["why"] for e in events(server, season, "window_extended")])
