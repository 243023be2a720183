"""`corewars serve`, `mcp` and `invite`. The server is imported only when one runs."""

import gc
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from .options import PATH, cluster_option
from .output import fail, printable

data_option = click.option(
    "--data",
    type=PATH,
    default="corewars-data",
    envvar="COREWARS_DATA",
    metavar="DIR",
    help="The folder for the database and admin.token.",
)
database_option = click.option(
    "--database", metavar="URL", help="A postgresql:// or sqlite:/// URL, instead of DIR/arena.db."
)


@contextmanager
def importing_server() -> Iterator[None]:
    """What imports make lasts to the end, so the collector need never look at it."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


@click.command(context_settings={"auto_envvar_prefix": "COREWARS"})
@data_option
@click.option("--host", default="127.0.0.1", help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, help="0 picks a free one.")
@database_option
@cluster_option
@click.option(
    "--public-url",
    metavar="URL",
    help="Where players reach the server, if through a proxy or a host name.",
)
@click.option(
    "--trusted", is_flag=True, help="Among friends: believe a player's name without a token."
)
@click.option(
    "--player", metavar="NAME", help="With --trusted: the player for calls that name nobody."
)
@click.option(
    "--open-registration", is_flag=True, help="Let anyone create a player for themselves."
)
@click.option(
    "--audit-days",
    type=click.IntRange(1, 36_500),
    default=90,
    metavar="N",
    help="How long the audit log keeps a call.",
)
@click.option(
    "--audit-rows",
    type=click.IntRange(min=1),
    default=100_000,
    metavar="N",
    help="How many it keeps, each of changes, players' other calls and anonymous calls.",
)
@click.option(
    "--log-format",
    type=click.Choice(["auto", "json", "text"], case_sensitive=False),
    default="auto",
    help="auto is text on a terminal, else JSON.",
)
@click.option(
    "--log-level",
    type=click.Choice(["debug", "info", "warning", "error"], case_sensitive=False),
    default="info",
    help="info logs each change, and debug each call and match.",
)
@click.option("--metrics-token", metavar="TOKEN", help="A token that can only read /metrics.")
def serve(**settings: Any) -> None:
    """Run an arena, with REST at /api and MCP at /mcp."""
    with importing_server():
        from corewars_server.errors import StartupError
        from corewars_server.serve import run
        from corewars_server.settings import Settings

    try:
        run(Settings(**settings))
    except StartupError as error:
        fail(str(error))


@click.command(context_settings={"auto_envvar_prefix": "COREWARS"})
@click.option(
    "--data",
    type=PATH,
    # MCP clients start a server in whatever folder suits them, often one that is read-only.
    default=lambda: click.get_app_dir("corewars"),
    show_default="corewars, in your folder for application settings",
    metavar="DIR",
    help="The folder for the local arena.",
)
@click.option("--player", default="local", metavar="NAME", help="Who you play as.")
def mcp(data: Path, player: str) -> None:
    """Serve the MCP tools over standard input and output, on a local arena."""
    with importing_server():
        from corewars_server.errors import StartupError
        from corewars_server.settings import Settings
        from corewars_server.transports.stdio import run

    try:
        # No shell stands between a client's configuration and this command.
        run(Settings(data=Path(os.path.expanduser(data))), player)  # noqa: PTH111
    except StartupError as error:
        fail(str(error))


@click.command()
@click.argument("name")
@data_option
@click.option("--url", envvar="COREWARS_URL", help="The server, if not the one running on DIR.")
@click.option(
    "--token", envvar="COREWARS_ADMIN_TOKEN", help="The admin's token, if not DIR/admin.token."
)
def invite(name: str, data: Path, url: str | None, token: str | None) -> None:
    """Create a player on a running arena, and print their token and MCP configuration."""
    from .remote import admin_access, connected

    url, token = admin_access(url, token, data)
    if not token:
        fail(f"{data} has no admin.token for that server: pass --data or --token")
    with connected(url, token) as client:
        invitation = client.create_player(printable(name))
    server = {
        "type": "http",
        "url": invitation["mcp_url"],
        "headers": {"Authorization": f"Bearer {invitation['token']}"},
    }
    print(printable(f"Token for {invitation['name']} (shown only once):"))
    print(printable(invitation["token"]))
    print("\nMCP client configuration:")
    print(json.dumps({"mcpServers": {"corewars": server}}, indent=2))
