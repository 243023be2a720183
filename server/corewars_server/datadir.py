"""The files in a server's data folder, other than the database."""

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

REPLAY_KEY = "replay.key"
SERVER_LOCK = "server.lock"


def secret(path: Path) -> str:
    """The random key in that file, which is made on first use."""
    if not (key := read_line(path)):
        write_private(path, key := secrets.token_urlsafe(32))
    return key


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
