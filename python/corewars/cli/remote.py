"""What the commands that call an arena share: their options and their exit codes."""

import functools
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from typing import Any, NoReturn

import click

from corewars import Client, RefusedError, UnreachableError
from corewars._client.client import DEFAULT_URL

from .formats import FORMATS, Output
from .output import printable

Command = Callable[..., None]
ID = click.IntRange(min=1)
ID.name = "id"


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


def with_output(result: type, *, rows: bool = False) -> Callable[[Command], Command]:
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
        @click.option("--format", "style", type=click.Choice(FORMATS), default="table")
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
            "--limit", type=click.IntRange(min=0), metavar="N", help="Only the first N rows."
        )(run)

    return decorate
