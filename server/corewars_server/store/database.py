"""Connections, transactions and migrations."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import Connection, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DatabaseError
from sqlmodel import Session

from ..errors import StartupError


class Database:
    def __init__(self, url: str) -> None:
        self.path = sqlite_file(url)
        # Parameters hold sources, which must stay out of the log.
        self._engine = create_engine(url, pool_size=16, hide_parameters=True)
        event.listen(self._engine, "connect", _configure)
        event.listen(self._engine, "begin", _begin)
        self._synced = self._engine.execution_options(synchronous="FULL")
        self._unsynced = self._engine.execution_options(synchronous="NORMAL")
        # SQLite makes a blocked writer sleep and poll; a lock hands over at once.
        self._writing = threading.Lock()

    @contextmanager
    def read(self) -> Iterator[Session]:
        with Session(self._engine) as session:
            yield session

    @contextmanager
    def write(self, *, synced: bool = True) -> Iterator[Session]:
        """A transaction that commits on leaving, and by default is then safe from a power cut.

        `synced=False` is for what a restart would compute again from synced rows.
        """
        engine = self._synced if synced else self._unsynced
        with self._writing, Session(engine, expire_on_commit=False) as session, session.begin():
            yield session

    def migrate(self) -> None:
        # The file holds hidden sources; SQLite gives its side files the same mode.
        self.path.touch(mode=0o600)
        try:
            with self.write() as session:
                command.upgrade(alembic_config(session.connection()), "head")
        except CommandError as error:
            raise StartupError(f"{self.path} was written by a newer corewars: {error}") from None
        except DatabaseError as error:
            raise StartupError(f"cannot use {self.path}: {error.orig}") from None

    def close(self) -> None:
        self._engine.dispose()


def alembic_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "corewars_server.store:migrations")
    return config


def sqlite_file(url: str) -> Path:
    problem = StartupError("--database must name a SQLite file, such as sqlite:///arena.db")
    try:
        parsed = make_url(url)
    except ArgumentError:
        raise problem from None
    if parsed.drivername != "sqlite" or not parsed.database or parsed.database == ":memory:":
        raise problem
    return Path(parsed.database).resolve()


def _configure(connection: Any, _record: object) -> None:
    # The driver's own transactions begin too late to protect a read followed by a write.
    connection.isolation_level = None
    connection.executescript("PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON")


def _begin(connection: Connection) -> None:
    synchronous = connection.get_execution_options().get("synchronous")
    if synchronous is None:
        connection.exec_driver_sql("BEGIN")
    else:
        connection.exec_driver_sql(f"PRAGMA synchronous = {synchronous}")
        # Takes the write lock now; taken after a read, it fails instead of waiting.
        connection.exec_driver_sql("BEGIN IMMEDIATE")
