"""`corewars rulesets`."""

from typing import get_args

import click

from corewars import Client
from corewars.replies import Ruleset, RulesetBrief, Visibility

from .formats import Output
from .options import complete_preset, parse_override, set_option
from .output import printable
from .remote import COUNT, with_admin, with_client, with_output

_LEVEL = click.Choice(get_args(Visibility))


@click.group()
def rulesets() -> None:
    """See and add an arena's rulesets."""


@rulesets.command("list")
@with_client
@with_output(RulesetBrief, rows=True)
def list_rulesets(client: Client, output: Output) -> None:
    """List the rulesets that a warrior can be written for."""
    output.rows(client.rulesets())


@rulesets.command()
@click.argument("name")
@with_client
@with_output(Ruleset)
def show(client: Client, output: Output, name: str) -> None:
    """Show a ruleset's settings, and a primer on its Redcode."""
    ruleset = client.ruleset(name)
    if output.is_report:
        output.record({**ruleset, **ruleset["settings"]}, omit=["settings", "primer", "examples"])
        print("", *map(printable, ruleset["primer"].splitlines()), sep="\n")
    else:
        output.record(ruleset)


@rulesets.command()
@click.argument("name")
@click.option(
    "--preset",
    metavar="NAME",
    shell_complete=complete_preset,
    help="The ruleset to start from; by default cw88lite.",
)
@set_option
@click.option("--rounds", type=COUNT, metavar="N", help="In a challenge.")
@click.option("--visibility", type=_LEVEL, help="By default forensics.")
@with_admin
@with_output(RulesetBrief)
def create(
    client: Client,
    output: Output,
    name: str,
    preset: str | None,
    overrides: tuple[str, ...],
    rounds: int | None,
    visibility: Visibility | None,
) -> None:
    """For the admin: add a ruleset, whose settings can never be changed."""
    changes = dict(map(parse_override, overrides))
    output.record(
        client.create_ruleset(name, preset, changes, rounds=rounds, visibility=visibility)
    )


@rulesets.command()
@click.argument("name")
@click.argument("level", type=_LEVEL)
@with_admin
@with_output(RulesetBrief)
def visibility(client: Client, output: Output, name: str, level: Visibility) -> None:
    """For the admin: set what players see of each other's warriors."""
    output.record(client.set_visibility(name, level))
