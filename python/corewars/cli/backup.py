"""`corewars backup` and `restore`. The server is imported only when one runs."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from .options import PATH
from .output import fail, printable
from .server import data_option, database_option, importing_server

if TYPE_CHECKING:
    from corewars_server.store.database import Database


@click.command(context_settings={"auto_envvar_prefix": "COREWARS"})
@click.argument("file", type=PATH)
@data_option
@database_option
def backup(file: Path, data: Path, database: str | None) -> None:
    """Copy an arena's database to a new FILE, whether or not its server is running."""
    with importing_server():
        from corewars_server.datadir import require_own_database
        from corewars_server.store.backup import back_up

    with _opened(data, database) as source:
        if not database:
            require_own_database(data)
        back_up(source, file)
    print(printable(f"Backed up {source.backend.name} to {file}"))


@click.command(context_settings={"auto_envvar_prefix": "COREWARS"})
@click.argument("file", type=PATH)
@data_option
@database_option
def restore(file: Path, data: Path, database: str | None) -> None:
    """Fill an empty database, of either kind, from the backup in FILE."""
    with importing_server():
        from corewars_server.datadir import note_database
        from corewars_server.store.backup import restore

    with _opened(data, database) as target:
        if not database:
            data.mkdir(mode=0o700, parents=True, exist_ok=True)
        restore(file, target)
        if not database:
            note_database(data, target.backend.name)
    print(printable(f"Restored {file} to {target.backend.name}"))


@contextmanager
def _opened(data: Path, url: str | None) -> Iterator["Database"]:
    from corewars_server.errors import StartupError
    from corewars_server.settings import Settings
    from corewars_server.store.database import Database

    try:
        with closing(Database(Settings(data=data, database=url).database_url)) as database:
            yield database
    except StartupError as error:
        fail(str(error))
    except OSError as error:
        fail(f"cannot create {error.filename}: {error.strerror}")
