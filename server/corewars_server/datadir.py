"""The files in a server's data folder."""

import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from corewars.internal import ADMIN_TOKEN as ADMIN_TOKEN
from corewars.internal import SERVER_URL as SERVER_URL
from corewars.internal import read_line as read_line
from corewars.internal import write_private

from .errors import StartupError

DATABASE = "arena.db"
REPLAY_KEY = "replay.key"
SERVER_LOCK = "server.lock"
# Names the database that was last served from this folder, if that is not the folder's own.
ELSEWHERE = "database.name"


def secret(path: Path) -> str:
    """The random key in that file, which is made on first use."""
    if not (key := read_line(path)):
        write_private(path, key := secrets.token_urlsafe(32))
    return key


def require_own_database(data: Path) -> None:
    """After a move, the file that was left behind must not pass for the arena."""
    if name := read_line(data / ELSEWHERE):
        message = f"the arena of {data} is in {name}: pass --database, or set COREWARS_DATABASE"
        raise StartupError(message)


def note_database(data: Path, name: str) -> None:
    if Path(name) == (data / DATABASE).resolve():
        (data / ELSEWHERE).unlink(missing_ok=True)
    elif read_line(data / ELSEWHERE) != name:
        write_private(data / ELSEWHERE, name)


@contextmanager
def exclusively(lock: Path, what: Path) -> Iterator[None]:
    """Keep other servers away from `what`. The lock dies with the process, however it ends."""
    # SQLite's file locks work on every platform; fcntl does not.
    with closing(sqlite3.connect(lock, timeout=0, isolation_level=None)) as connection:
        try:
            connection.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            message = f"another server is using {what} ({error}): stop it, or pass another --data"
            raise StartupError(message) from None
        yield
