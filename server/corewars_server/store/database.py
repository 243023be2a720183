"""Transactions and migrations, on either kind of database."""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import Connection, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError, InternalError, OperationalError
from sqlmodel import Session

from ..errors import StartupError, StorageError
from .backend import Backend
from .sqlite import SQLite


class Database:
    """A transaction that fails through no fault of its own raises `StorageError`."""

    def __init__(self, where: str | Backend) -> None:
        self.backend = _backend(where) if isinstance(where, str) else where
        # Why a write has failed, until someone who has seen one succeed clears it.
        self.fault: StorageError | None = None
        # Set when the database may hold more or less than this process has seen committed.
        self.in_doubt = False
        # The rules of hills read and then write, so writers take turns.
        self._writing = threading.Lock()
        event.listen(self.backend.synced, "invalidate", self._doubt)

    @contextmanager
    def claim(self) -> Iterator[None]:
        """Keep other servers away, bring the schema up to date, and close on leaving."""
        try:
            with self.explaining(), self.backend.claim():
                self.migrate()
                yield
        finally:
            self.close()

    @contextmanager
    def read(self) -> Iterator[Session]:
        with self._translating(), Session(self.backend.reading) as session:
            yield session

    @contextmanager
    def write(self, *, synced: bool = True) -> Iterator[Session]:
        """A transaction that commits on leaving, and by default is then safe from a power cut.

        `synced=False` is for what a restart would compute again from synced rows.
        """
        engine = self.backend.synced if synced else self.backend.unsynced
        with self._writing:
            try:
                with (
                    self._translating(),
                    Session(engine, expire_on_commit=False) as session,
                    session.begin(),
                ):
                    yield session
            except StorageError as error:
                self.fault, self.in_doubt = error, True
                raise

    def migrate(self) -> None:
        try:
            with self.write() as session:
                command.upgrade(alembic_config(session.connection()), "head")
        except CommandError:
            message = f"{self.backend.name} was written by a newer corewars, or another program"
            raise StartupError(message) from None

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """Turns the database's errors into ones for the host, who may read the driver's words."""
        try:
            yield
        except StorageError as error:
            raise StartupError(f"cannot use {self.backend.name}: {error.cause}") from None
        except DBAPIError as error:
            raise StartupError(f"cannot use {self.backend.name}: {_words(error)}") from None

    def close(self) -> None:
        self.backend.reading.dispose()
        self.backend.synced.dispose()

    @contextmanager
    def _translating(self) -> Iterator[None]:
        try:
            yield
        except DBAPIError as error:
            # PostgreSQL's "internal" errors include a database that has become read-only.
            passing = isinstance(error, OperationalError | InternalError)
            if not (passing or error.connection_invalidated):
                raise
            if error.orig and self.backend.is_full(error.orig):
                code, message = "storage_full", "the server's disk is full or cannot be written"
            else:
                code, message = "storage_unavailable", "the server cannot reach its database"
            raise StorageError(code, message, _words(error)) from None

    def _doubt(self, *_connection: object) -> None:
        self.in_doubt = True


def alembic_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "corewars_server.store:migrations")
    return config


def _words(error: DBAPIError) -> str:
    return str(error.orig).partition("\n")[0]


def _backend(url: str) -> Backend:
    problem = StartupError(
        "--database must name a SQLite file, such as sqlite:///arena.db, "
        "or a PostgreSQL database, such as postgresql://user@host/arena"
    )
    try:
        parsed = make_url(url)
    except (ArgumentError, ValueError):
        raise problem from None
    if parsed.drivername == "sqlite" and parsed.database and parsed.database != ":memory:":
        return SQLite(Path(parsed.database))
    if parsed.drivername not in ("postgresql", "postgres", "postgresql+psycopg"):
        raise problem
    # The rest of such a password would be taken for the host, and shown in errors.
    if re.match(r"[^/]*//[^:/]*:[^@]*@.*@", url):
        raise StartupError("--database has an @ after the password's end: write it as %40")
    try:
        from .postgres import PostgreSQL
    except ImportError:
        raise StartupError(
            "PostgreSQL needs the extra postgres, as in pip install '.[postgres]'"
        ) from None
    return PostgreSQL(parsed)
