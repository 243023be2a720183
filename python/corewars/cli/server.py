"""`corewars serve` and `corewars invite`. The server is imported only when one of them runs."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from .output import fail, printable

DEFAULT_DATA = Path("corewars-data")

Data = Annotated[
    Path,
    typer.Option(
        envvar="COREWARS_DATA", metavar="DIR", help="The folder for the database and admin.token."
    ),
]


def serve(
    data: Data = DEFAULT_DATA,
    host: Annotated[
        str, typer.Option(envvar="COREWARS_HOST", help="The address to listen on.")
    ] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(envvar="COREWARS_PORT", min=0, max=65535, help="0 picks a free one.")
    ] = 8000,
    database: Annotated[
        str | None,
        typer.Option(
            envvar="COREWARS_DATABASE", metavar="URL", help="A SQLite URL, instead of DIR/arena.db."
        ),
    ] = None,
    public_url: Annotated[
        str | None,
        typer.Option(
            envvar="COREWARS_PUBLIC_URL",
            metavar="URL",
            help="Where players reach the server, if through a proxy or a host name.",
        ),
    ] = None,
    trusted: Annotated[
        bool,
        typer.Option(
            "--trusted",
            envvar="COREWARS_TRUSTED",
            help="Among friends: believe a player's name without a token.",
        ),
    ] = False,
    player: Annotated[
        str | None,
        typer.Option(
            envvar="COREWARS_PLAYER",
            metavar="NAME",
            help="With --trusted: the player for calls that name nobody.",
        ),
    ] = None,
) -> None:
    """Run an arena, with REST at /api and MCP at /mcp."""
    from corewars_server.errors import StartupError
    from corewars_server.serve import run
    from corewars_server.settings import Settings

    try:
        run(
            Settings(
                data=data,
                host=host,
                port=port,
                database=database,
                public_url=public_url,
                trusted=trusted,
                player=player,
            )
        )
    except StartupError as error:
        fail(str(error))


def invite(
    name: Annotated[str, typer.Argument(help="The new player's name.")],
    data: Data = DEFAULT_DATA,
    url: Annotated[
        str | None,
        typer.Option(envvar="COREWARS_URL", help="The server, if not the one running on DIR."),
    ] = None,
    token: Annotated[
        str | None,
        typer.Option(
            envvar="COREWARS_ADMIN_TOKEN", help="The admin's token, if not DIR/admin.token."
        ),
    ] = None,
) -> None:
    """Create a player on a running arena, and print their token and MCP configuration."""
    from corewars_server import datadir

    try:
        url = url or datadir.read_line(data / datadir.SERVER_URL)
        token = token or datadir.read_line(data / datadir.ADMIN_TOKEN)
    except OSError as error:
        fail(f"cannot read {error.filename}: {error.strerror}")
    if not url:
        fail(f"no server is running on {data}: start `corewars serve`, or pass --data or --url")
    if not token:
        fail(f"there is no {data / datadir.ADMIN_TOKEN}: pass --data or --token")
    invitation = _create_player(url, token, name)
    server = {
        "type": "http",
        "url": invitation["mcp_url"],
        "headers": {"Authorization": f"Bearer {invitation['token']}"},
    }
    typer.echo(printable(f"Token for {invitation['name']} (shown only once):"))
    typer.echo(printable(invitation["token"]))
    typer.echo("\nMCP client configuration:")
    typer.echo(json.dumps({"mcpServers": {"corewars": server}}, indent=2))


def _create_player(url: str, token: str, name: str) -> Any:
    import httpx

    try:
        # A proxy from the environment must not be handed the admin's token in the clear.
        response = httpx.post(
            f"{url.rstrip('/')}/api/players",
            json={"name": printable(name)},
            headers={"Authorization": f"Bearer {token}"},
            trust_env=url.startswith("https://"),
        )
        reply = response.json()
        if response.is_error:
            fail(reply["error"]["message"])
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        fail(f"cannot reach {url}: {error}")
    except (ValueError, LookupError, TypeError):
        fail(f"{url} did not answer as a corewars server does")
    return reply
