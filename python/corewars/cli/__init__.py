"""The `corewars` command."""

import gc
import sys
from importlib import import_module

import click

import corewars

from .output import fail, show_diagnostics

# With their modules. Each is imported on use, so that no command pays for another.
_COMMANDS = {
    "agent": "agent",
    "assemble": "assemble",
    "audit": "records",
    "backup": "backup",
    "battle": "battle",
    "benchmark": "benchmark",
    "bot": "bot",
    "bots": "bots",
    "challenge": "matches",
    "check": "check",
    "compare": "compare",
    "completion": "completion",
    "debug": "debug",
    "declare-model": "players",
    "duel": "duel",
    "duels": "duels",
    "enter": "hills",
    "entry": "hills",
    "explain": "explain",
    "export": "records",
    "health": "health",
    "hills": "hills",
    "invite": "server",
    "ladder": "ladder",
    "match": "matches",
    "matches": "matches",
    "mcp": "server",
    "players": "players",
    "pmars": "pmars",
    "queue": "queue",
    "rating": "ladder",
    "register": "players",
    "restore": "backup",
    "rulesets": "rulesets",
    "season": "season",
    "serve": "server",
    "standings": "hills",
    "tournaments": "tournaments",
    "trace": "trace",
    "tune": "tune",
    "warriors": "warriors",
    "watch": "watch",
    "whoami": "players",
}


class _App(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        # For a misspelt name all of them, so that click can suggest one.
        for name in [cmd_name] if cmd_name in _COMMANDS else _COMMANDS:
            module = import_module(f"{__name__}.{_COMMANDS[name]}")
            self.add_command(getattr(module, name.replace("-", "_")))
        return super().get_command(ctx, cmd_name)


@click.group(
    cls=_App,
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(
    corewars.__version__, message=f"corewars %(version)s (engine {corewars.ENGINE_VERSION})"
)
def app() -> None:
    """Write Core War warriors, make them fight, and host an arena."""


def main() -> None:
    # httpx would load its own command line, and with it Rich and Pygments: 25 ms.
    sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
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
    finally:
        # Or leaving would search every module for garbage.
        gc.freeze()
