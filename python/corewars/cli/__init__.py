"""The `corewars` command."""

from importlib import import_module

import click

import corewars

from .assemble import assemble
from .backup import backup, restore
from .battle import battle
from .benchmark import benchmark
from .check import check
from .compare import compare
from .debug import debug
from .duel import duel
from .explain import explain
from .output import fail, show_diagnostics
from .pmars import pmars
from .server import invite, mcp, serve
from .trace import trace
from .tune import tune

# Commands that are imported on use, so that a battle does not pay for them, with their modules.
_ON_DEMAND = {
    "agent": "agent",
    "audit": "records",
    "bot": "bot",
    "bots": "bots",
    "challenge": "matches",
    "completion": "completion",
    "declare-model": "players",
    "duels": "duels",
    "enter": "hills",
    "entry": "hills",
    "export": "records",
    "health": "health",
    "hills": "hills",
    "ladder": "ladder",
    "match": "matches",
    "matches": "matches",
    "players": "players",
    "queue": "queue",
    "rating": "ladder",
    "register": "players",
    "rulesets": "rulesets",
    "season": "season",
    "standings": "hills",
    "tournaments": "tournaments",
    "warriors": "warriors",
    "watch": "watch",
    "whoami": "players",
}


class _App(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted({*self.commands, *_ON_DEMAND})

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.commands:
            # All of them, so that click can suggest one for a misspelt name.
            for name, module in _ON_DEMAND.items():
                commands = import_module(f"{__name__}.{module}")
                self.add_command(getattr(commands, name.replace("-", "_")))
        return super().get_command(ctx, cmd_name)


@click.group(
    cls=_App,
    commands=[
        assemble,
        battle,
        duel,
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
        backup,
        restore,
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
