from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from alembic import command
from server.databases import empty_postgres
from sqlalchemy.exc import IntegrityError

import corewars
from corewars_server.errors import Conflict
from corewars_server.store import players, warriors
from corewars_server.store.database import Database, alembic_config
from corewars_server.store.tables import Ruleset, Token, Visibility

pytestmark = pytest.mark.both_backends


@pytest.fixture
def database(tmp_path, backend):
    with ExitStack() as stack:
        url = f"sqlite:///{tmp_path}/arena.db"
        database = Database(url if backend == "sqlite" else stack.enter_context(empty_postgres()))
        stack.enter_context(database.claim())
        yield database


def test_the_migrations_build_the_schema_of_the_models(database):
    with database.write() as session:
        command.check(alembic_config(session.connection()))


def test_a_write_is_synced_unless_it_says_otherwise(database, backend):
    ask, on, off = {
        "sqlite": ("PRAGMA synchronous", 2, 1),
        "postgresql": ("SHOW synchronous_commit", "on", "off"),
    }[backend]
    for options, level in (({}, on), ({"synced": False}, off), ({}, on)):
        with database.write(**options) as session:
            assert session.connection().exec_driver_sql(ask).scalar() == level


def test_a_read_sees_one_moment(database):
    with database.read() as reading:
        assert players.find(reading, "alice") is None
        with database.write() as writing:
            players.create(writing, "alice")
        assert players.find(reading, "alice") is None


def test_foreign_keys_hold_and_a_failed_write_leaves_nothing(database):
    with pytest.raises(IntegrityError), database.write() as session:
        players.create(session, "alice")
        session.add(Token(player_id=999, digest="x"))
    with database.read() as session:
        assert players.find(session, "alice") is None


def test_concurrent_writers_lose_no_update(database):
    def lengthen(_):
        with database.write(synced=False) as session:
            players.find_or_create(session, "a").name += "a"

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lengthen, range(100)))
    with database.read() as session:
        assert len(players.get(session, "a").name) == 101


def test_a_player_at_the_cap_on_warriors_can_only_resubmit(database, monkeypatch):
    monkeypatch.setattr(warriors, "MAX_WARRIORS_PER_PLAYER", 2)
    codes = [corewars.assemble(f"jmp {n}") for n in range(3)]
    with database.write() as session:
        settings = corewars.PRESETS["94"].to_dict()
        ruleset = Ruleset(name="94", settings=settings, visibility=Visibility.OPEN, rounds=1)
        session.add(ruleset)
        alice, bob = (players.create(session, name).id for name in ("alice", "bob"))

        def created(player, code):
            return warriors.save(session, player, ruleset, code)[1]

        assert created(alice, codes[0]) and created(alice, codes[1])
        with pytest.raises(Conflict, match="at most 2 warriors"):
            created(alice, codes[2])
        assert not created(alice, codes[0])
        assert created(bob, codes[2])
