"""A SQLite file."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, Table, create_engine, event

from ..datadir import exclusively


class SQLite:
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self.name = str(self.path)
        self.reading = self._engine(pool_size=16)
        writing = self._engine(pool_size=1, max_overflow=0)
        self.synced: Engine = writing.execution_options(synchronous="FULL")
        self.unsynced: Engine = writing.execution_options(synchronous="NORMAL")

    @contextmanager
    def claim(self) -> Iterator[None]:
        with exclusively(self.path.with_name(self.path.name + "-lock"), self.path):
            # The file holds hidden sources; SQLite gives its side files the same mode.
            self.path.touch(mode=0o600)
            yield

    def is_full(self, error: BaseException) -> bool:
        # A quota, or a limit on a file's size, shows as a failed write.
        codes = sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE, sqlite3.SQLITE_IOERR_SHMSIZE
        return isinstance(error, sqlite3.Error) and error.sqlite_errorcode in codes

    def renumber(self, connection: Connection, table: Table) -> None:
        """SQLite does this by itself."""

    def _engine(self, **pool: int) -> Engine:
        url = URL.create("sqlite", database=self.name)
        # Parameters hold sources, which must stay out of the log.
        engine = create_engine(url, hide_parameters=True, **pool)
        event.listen(engine, "connect", _configure)
        event.listen(engine, "begin", _begin)
        return engine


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
