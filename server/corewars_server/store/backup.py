"""A consistent copy of a database that may be in use."""

import sqlite3
from contextlib import closing
from pathlib import Path


def copy(database: Path, target: Path) -> None:
    """Raises FileExistsError rather than replace `target`, and leaves none after an error."""
    # The mode keeps SQLite from creating a database that is missing.
    with closing(sqlite3.connect(f"{database.as_uri()}?mode=rw", uri=True)) as source:
        target.touch(mode=0o600, exist_ok=False)
        try:
            with closing(sqlite3.connect(target.resolve())) as destination:
                # In one step, which reads one snapshot; several would restart at each write.
                source.backup(destination)
        except BaseException:
            target.unlink()
            raise
