"""A PostgreSQL database.

A server's claim is an advisory lock on the one connection that it writes through, so a server
that has lost its claim has also lost the means to write.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
from sqlalchemy import URL, Connection, Engine, Table, create_engine, event, func, select

from ..errors import StartupError, StorageError

_LOCK = int.from_bytes(b"corewars")
# A URL may override these. A database that has vanished is given up on in about ten seconds.
_CONNECTION = {
    "application_name": "corewars",
    "connect_timeout": "5",
    "keepalives_idle": "5",
    "keepalives_interval": "2",
    "tcp_user_timeout": "10000",
}
# The database gives up as soon on a server that has vanished, which frees its lock.
_WRITER = """
    SET tcp_keepalives_idle = 5; SET tcp_keepalives_interval = 2; SET tcp_user_timeout = 10000;
    SELECT set_config('synchronous_commit', 'on', false)
    WHERE current_setting('synchronous_commit') = 'off'
"""


class PostgreSQL:
    def __init__(self, url: URL) -> None:
        self.name = url.set(query={}).render_as_string(hide_password=True)
        query = {**_CONNECTION, **url.query, "client_encoding": "utf8"}
        self._url = url.set(drivername="postgresql+psycopg", query=query)
        self.reading = self._engine(pool_size=8, isolation_level="REPEATABLE READ")
        self.synced = self._engine(pool_size=1, max_overflow=0)
        self.unsynced: Engine = self.synced.execution_options()
        event.listen(self.unsynced, "begin", _skip_sync)

    @contextmanager
    def claim(self) -> Iterator[None]:
        event.listen(self.synced, "connect", _lock)
        with self.synced.connect() as connection:
            encoding = connection.exec_driver_sql("SHOW server_encoding").scalar()
        if encoding != "UTF8":
            raise StartupError(f"{self.name} is in {encoding}: create it with --encoding UTF8")
        yield

    def is_full(self, error: BaseException) -> bool:
        return isinstance(error, psycopg.errors.DiskFull)

    def renumber(self, connection: Connection, table: Table) -> None:
        if (id := table.autoincrement_column) is not None:
            sequence = func.pg_get_serial_sequence(f'"{table.name}"', id.name)
            connection.execute(select(func.setval(sequence, func.max(id))))

    def _engine(self, **options: Any) -> Engine:
        # Parameters hold sources, which must stay out of the log.
        return create_engine(self._url, hide_parameters=True, pool_pre_ping=True, **options)


def _lock(connection: psycopg.Connection, _record: object) -> None:
    connection.execute(_WRITER)
    # Long enough for the database to notice that the last holder has died.
    connection.execute("SET LOCAL lock_timeout = 500")
    try:
        connection.execute("SELECT pg_advisory_lock(%s)", [_LOCK])
    except psycopg.errors.LockNotAvailable:
        connection.close()
        raise StorageError("storage_taken", "another server is using the database") from None
    connection.commit()


def _skip_sync(connection: Connection) -> None:
    connection.exec_driver_sql("SET LOCAL synchronous_commit = off")
