"""The `corewars` command."""

import click

import corewars

from .assemble import assemble
from .battle import battle
from .benchmark import benchmark
from .check import check
from .compare import compare
from .debug import debug
from .explain import explain
from .output import fail, show_diagnostics
from .pmars import pmars
from .server import invite, mcp, serve
from .trace import trace
from .tune import tune


@click.group(
    commands=[
        assemble,
        battle,
        check,
        benchmark,
        compare,
        explain,
        trace,
        debug,
        tune,
        pmars,
        serve,
        mcp,
        invite,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(
    corewars.__version__, message=f"corewars %(version)s (engine {corewars.ENGINE_VERSION})"
)
def app() -> None:
    """Write Core War warriors, make them fight, and host an arena."""


def main() -> None:
    try:
        raise SystemExit(app(standalone_mode=False))
    except click.Abort:
        raise SystemExit(130) from None
    except click.ClickException as error:
        error.show()
        raise SystemExit(error.exit_code) from None
    except corewars.AssemblyError as error:
        show_diagnostics(error.origin, "error", error.errors)
        raise SystemExit(1) from None
    except corewars.CorewarsError as error:
        fail(str(error))
