"""Backups. Whatever the database, a backup is a SQLite file that a server can run on."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from alembic.runtime.migration import MigrationContext
from sqlalchemy import Connection, func, insert, select

from ..errors import StartupError
from .database import Database
from .sqlite import SQLite
from .tables import Player, Row

ROWS_AT_ONCE = 5000


def back_up(database: Database, file: Path) -> None:
    """Copies one moment of a database that may be in use. Leaves no `file` after an error."""
    file.touch(mode=0o600, exist_ok=False)
    try:
        if isinstance(database.backend, SQLite):
            _copy_file(database.backend.path, file)
        else:
            with closing(_on(file)) as backup, database.explaining():
                backup.migrate()
                _copy_rows(database, backup)
    except BaseException:
        file.unlink()
        raise


def restore(file: Path, database: Database) -> None:
    """Fills a database that holds no arena, or leaves it as it was."""
    with TemporaryDirectory() as folder:
        # An older backup needs migrating, and must itself stay as it is.
        copy = Path(folder, file.name)
        _copy_file(file, copy)
        with closing(_on(copy)) as backup:
            _check_pages(copy, file)
            backup.migrate()
            if not _holds_an_arena(backup):
                raise StartupError(f"{file} holds no arena")
            with database.claim():
                if _holds_an_arena(database):
                    raise StartupError(f"{database.backend.name} already holds an arena")
                if isinstance(database.backend, SQLite):
                    _copy_file(copy, database.backend.path)
                else:
                    _copy_rows(backup, database)


def _on(file: Path) -> Database:
    return Database(SQLite(file))


def _holds_an_arena(database: Database) -> bool:
    with database.read() as session:
        return session.scalar(select(func.count()).select_from(Player)) != 0


def _check_pages(copy: Path, file: Path) -> None:
    with closing(sqlite3.connect(copy)) as connection, suppress(sqlite3.DatabaseError):
        if connection.execute("PRAGMA quick_check(1)").fetchone() == ("ok",):
            return
    raise StartupError(f"{file} is damaged")


def _copy_file(source: Path, target: Path) -> None:
    try:
        # The mode keeps SQLite from creating a database that is missing.
        with (
            closing(sqlite3.connect(f"{source.resolve().as_uri()}?mode=rw", uri=True)) as old,
            closing(sqlite3.connect(target.resolve())) as new,
        ):
            # In one step, which reads one snapshot; several would restart at each write.
            old.backup(new)
    except sqlite3.Error as error:
        raise StartupError(f"cannot copy {source}: {error}") from None


def _copy_rows(source: Database, target: Database) -> None:
    with source.read() as reading, target.write() as writing:
        old, new = reading.connection(), writing.connection()
        if _revision(old) != _revision(new):
            raise StartupError(f"{source.backend.name} holds no arena of this version of corewars")
        for table in Row.metadata.sorted_tables:
            # A row refers only to earlier rows of its own table.
            rows = select(table).order_by(*table.primary_key)
            for part in old.execute(rows.execution_options(yield_per=ROWS_AT_ONCE)).partitions():
                new.execute(insert(table), [row._asdict() for row in part])
            target.backend.renumber(new, table)


def _revision(connection: Connection) -> str | None:
    return MigrationContext.configure(connection).get_current_revision()
