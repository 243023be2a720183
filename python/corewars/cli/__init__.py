"""The `corewars` command."""

from typing import Annotated

import typer

import corewars

from .assemble import assemble
from .battle import battle
from .output import fail, show_diagnostics
from .server import invite, serve

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False)
for command in (assemble, battle, serve, invite):
    app.command()(command)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"corewars {corewars.__version__} (engine {corewars.ENGINE_VERSION})")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Write Core War warriors, make them fight, and host an arena."""


def main() -> None:
    try:
        app()
    except corewars.AssemblyError as error:
        show_diagnostics(error.origin, "error", error.errors)
        raise SystemExit(1) from None
    except corewars.CorewarsError as error:
        fail(str(error))
