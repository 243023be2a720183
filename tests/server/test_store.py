from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic import command
from sqlalchemy.exc import IntegrityError

from corewars_server.store import players
from corewars_server.store.database import Database, alembic_config
from corewars_server.store.tables import Token


@pytest.fixture
def database(tmp_path):
    database = Database(f"sqlite:///{tmp_path}/arena.db")
    database.migrate()
    yield database
    database.close()


def test_the_migrations_build_the_schema_of_the_models(database):
    with database.write() as session:
        command.check(alembic_config(session.connection()))


def test_a_write_is_synced_unless_it_says_otherwise(database):
    for options, level in (({}, 2), ({"synced": False}, 1), ({}, 2)):
        with database.write(**options) as session:
            assert session.connection().exec_driver_sql("PRAGMA synchronous").scalar() == level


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
