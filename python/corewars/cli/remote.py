"""What the commands that call an arena share: their options and their exit codes."""

import functools
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from pathlib import Path
from typing import Any, NoReturn

import click
from click.core import ParameterSource

from corewars import Client, RefusedError, UnreachableError
from corewars._client.client import DEFAULT_URL
from corewars._files import ADMIN_TOKEN, SERVER_URL, read_line

from .formats import FORMATS, Output
from .output import fail, printable
from .server import data_option

Command = Callable[..., None]
ID = click.IntRange(min=1)
ID.name = "id"
COUNT = click.IntRange(min=1)


class Exit(IntEnum):
    REFUSED = 1
    UNREACHABLE = 3
    NOT_ALLOWED = 4
    NOT_FOUND = 5
    TRY_LATER = 6
    REJECTED = 7


_BY_STATUS = {
    401: Exit.NOT_ALLOWED,
    403: Exit.NOT_ALLOWED,
    404: Exit.NOT_FOUND,
    429: Exit.TRY_LATER,
    503: Exit.TRY_LATER,
}


def leave(code: Exit, message: str) -> NoReturn:
    print(f"error: {printable(message)}", file=sys.stderr)
    raise SystemExit(int(code))


@contextmanager
def connected(url: str, token: str | None, player: str | None = None) -> Iterator[Client]:
    """A client whose failures end the command with one line and a telling exit code."""
    try:
        with Client(url, token, player=player) as client:
            yield client
    except UnreachableError as error:
        leave(Exit.UNREACHABLE, str(error))
    except RefusedError as error:
        code = _BY_STATUS.get(error.status, Exit.REFUSED)
        hint = " (pass --token, or set COREWARS_TOKEN)" if error.status == 401 and not token else ""
        leave(Exit.TRY_LATER if "retry_after" in error.details else code, f"{error}{hint}")


def with_client(command: Command) -> Command:
    """Adds the options that name a server and a caller, and passes `client`."""

    @click.option(
        "--url", envvar="COREWARS_URL", show_envvar=True, default=DEFAULT_URL, help="The arena."
    )
    @click.option("--token", envvar="COREWARS_TOKEN", show_envvar=True, help="From its host.")
    @click.option(
        "--player",
        envvar="COREWARS_PLAYER",
        show_envvar=True,
        metavar="NAME",
        help="Instead of a token, on a --trusted arena.",
    )
    @functools.wraps(command)
    def run(url: str, token: str | None, player: str | None, **arguments: Any) -> None:
        with connected(url, token, player) as client:
            command(client=client, **arguments)

    return run


def with_admin(command: Command) -> Command:
    """As `with_client`, for the admin, who needs no options on the server's own machine."""

    @click.option(
        "--url",
        envvar="COREWARS_URL",
        show_envvar=True,
        help="The arena, if not the one running on DIR.",
    )
    @click.option(
        "--token",
        envvar=["COREWARS_ADMIN_TOKEN", "COREWARS_TOKEN"],
        show_envvar=True,
        help="The admin's, if not DIR/admin.token.",
    )
    @data_option
    @functools.wraps(command)
    def run(url: str | None, token: str | None, data: Path, **arguments: Any) -> None:
        url, token = admin_access(url, token, data, fallback=DEFAULT_URL)
        with connected(url, token) as client:
            command(client=client, **arguments)

    return run


def admin_access(
    url: str | None, token: str | None, data: Path, fallback: str | None = None
) -> tuple[str, str | None]:
    """The arena and the admin's token: from options, else variables, else the folder `data`.

    A --data that was typed is an option too, so it goes ahead of the variables.
    """
    from corewars._client.connection import arena_address

    if typed("data"):
        url, fallback = url if typed("url") else None, None
    prefer_local = not token or (typed("data") and not typed("token"))
    if url and not prefer_local:
        return url, token
    local_url, local_token = running_on(data)
    url = url or local_url or fallback
    if not url:
        fail(f"no server is running on {data}: start `corewars serve`, or pass --data or --url")
    # That token is sent to no other arena.
    if prefer_local and local_url and arena_address(url) == arena_address(local_url):
        token = local_token
    return url, token


def typed(option: str) -> bool:
    return click.get_current_context().get_parameter_source(option) is ParameterSource.COMMANDLINE


def running_on(data: Path) -> tuple[str | None, str | None]:
    """The address and the admin's token that a server has left in its folder."""
    try:
        return read_line(data / SERVER_URL), read_line(data / ADMIN_TOKEN)
    except OSError as error:
        fail(f"cannot read {error.filename}: {error.strerror}")


def with_output(
    result: type,
    *,
    rows: bool = False,
    default_format: str = "table",
    default_limit: int | None = None,
) -> Callable[[Command], Command]:
    """Adds `--format`, `--fields` and for `rows` `--limit`, and passes `output`."""
    known = list(result.__annotations__)

    # Checked while parsing, so that a typing mistake does not cost a hill entry.
    def parse(context: click.Context, option: click.Parameter, text: str | None) -> list[str]:
        names = [] if text is None else [name.strip() for name in text.split(",")]
        for name in names:
            if name not in known and not context.resilient_parsing:
                raise click.BadParameter(f"{name!a:.40} is not one of {', '.join(known)}")
        return names

    def complete(context: click.Context, option: click.Parameter, text: str) -> list[str]:
        done, comma, last = text.rpartition(",")
        return [done + comma + name for name in known if name.startswith(last)]

    def decorate(command: Command) -> Command:
        @click.option("--format", "style", type=click.Choice(FORMATS), default=default_format)
        @click.option(
            "--fields",
            metavar="A,B",
            callback=parse,
            shell_complete=complete,
            help=f"Only these, of: {', '.join(known)}.",
        )
        @functools.wraps(command)
        def run(style: str, fields: list[str], limit: int | None = None, **arguments: Any) -> None:
            command(output=Output(style, known, fields, limit), **arguments)

        if not rows:
            return run
        return click.option(
            "--limit",
            type=click.IntRange(min=0),
            default=default_limit,
            metavar="N",
            help="Only the first N rows.",
        )(run)

    return decorate
