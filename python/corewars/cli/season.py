"""`corewars season`. The agents are imported only when a season is played."""

import json
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from corewars import Client, SettingsError
from corewars.replies import SeasonBrief

from .formats import Output
from .options import PATH, Format, format_option
from .output import fail, printable
from .remote import ID, admin_access, connected, running_on, typed, with_client, with_output
from .season_summary import page, report, summarise
from .server import data_option

if TYPE_CHECKING:
    from corewars._agents.config import Config

_DEMO_PLAYERS = {
    "Fang": "aggressive",
    "Envoy": "diplomatic",
    "Rover": "exploratory",
    "Echo": "adaptive",
}


@click.group()
def season() -> None:
    """Play and follow seasons, in which a council of agents changes the rules."""


@season.command()
@click.argument("file", metavar="CONFIG", type=PATH)
@click.option(
    "--folder",
    type=PATH,
    metavar="DIR",
    show_default="CONFIG, with .season for .toml",
    help="For the season's tokens and the seats' files. If it holds a season, that is resumed.",
)
@data_option
@click.option("--url", envvar="COREWARS_URL", help="The arena, if not the one running on --data.")
@click.option(
    "--token", envvar="COREWARS_ADMIN_TOKEN", help="The admin's, if not admin.token in --data."
)
@format_option
def run(
    file: Path, folder: Path | None, data: Path, url: str | None, token: str | None, output: Format
) -> None:
    """Create the season that a TOML file describes, and wake its seats until it closes."""
    from corewars._agents.config import load_config

    config = load_config(file)
    folder = folder or file.with_suffix(".season")
    report(_play(config, file.parent, folder, data, url, token), output)


@season.command()
@data_option
@click.option("--turns", type=click.IntRange(min=1), default=20, metavar="N")
@click.option("--seed", type=int, default=1, help="The same seed gives the same season.")
@format_option
def demo(data: Path, turns: int, seed: int, output: Format) -> None:
    """Play a whole season with scripted seats, on the server running on DIR or on its own."""
    from corewars._agents.local_arena import serving

    with serving(data, lambda: running_on(data)[0]) as started:
        from corewars._agents.config import Config

        players = [{"name": name, "bias": bias} for name, bias in _DEMO_PLAYERS.items()]
        settings = {"name": "Demo", "players": players, "turns": turns, "seed": seed}
        with tempfile.TemporaryDirectory() as folder:
            config = Config.model_validate(settings)
            summary = _play(config, Path(), Path(folder), data, *running_on(data))
    if started:
        from shlex import quote

        from corewars._client.client import DEFAULT_URL

        summary["dashboard"] = page(DEFAULT_URL, summary["season_id"])
        summary["serve"] = f"corewars serve --data {quote(str(data))}"
    report(summary, output)


@season.command("list")
@with_client
@with_output(SeasonBrief, rows=True)
def list_seasons(client: Client, output: Output) -> None:
    """List the seasons, newest first."""
    columns = ("season_id", "name", "generation", "phase", "turn", "turns", "winners")
    output.rows(client.seasons(output.limit), columns)


@season.command()
@click.argument("season_id", type=ID)
@with_client
@format_option
def show(client: Client, season_id: int, output: Format) -> None:
    """Show a season's standings and rule changes."""
    report(summarise(client, season_id), output)


@season.command()
@click.argument("season_id", type=ID)
@with_client
def export(client: Client, season_id: int) -> None:
    """Print a season's public events, oldest first, as JSON Lines."""
    for event in client.export_season(season_id):
        print(json.dumps(event))


def _play(
    config: "Config", home: Path, folder: Path, data: Path, url: str | None, token: str | None
) -> dict[str, Any]:
    from corewars._agents import run
    from corewars._agents.folder import claimed, read_record, write_record
    from corewars._agents.link import Address

    agents = run.recruit(config, home)
    with _files(), claimed(folder):
        if record := read_record(folder):
            run.check_unchanged(config, record)
            # Not from variables: the tokens go to another place only if the user says so.
            if typed("url") or typed("data"):
                record |= _place(admin_access(url, token, data)[0], data)
        else:
            url, token = admin_access(url, token, data)
            if not token:
                fail(f"{data} has no admin.token for that server: pass --data or --token")
            with connected(url, token) as admin:
                record = run.create(config, admin) | _place(url, data)
        write_record(folder, record)

        def locate() -> str | None:
            return running_on(Path(record["data"]))[0] if record.get("data") else None

        address = Address(locate() or record["url"], locate, _say)
        _say(f"Season {record['season_id']}: {page(address.url, record['season_id'])}")
        run.play(config, agents, record, folder, address, _say)
    with connected(address.url, None) as client:
        return summarise(client, record["season_id"])


@contextmanager
def _files() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SettingsError(f"cannot use {error.filename}: {error.strerror}") from None


def _place(url: str, data: Path) -> dict[str, str | None]:
    """A server on this machine is found by its folder, since a restart may change its port."""
    return {"url": url, "data": str(data.absolute()) if running_on(data)[0] == url else None}


def _say(line: str) -> None:
    print(printable(line), file=sys.stderr)
