"""Options and arguments that several commands share."""

import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal

import click

import corewars
from corewars import PRESETS, Rules, SettingsError, Warrior
from corewars._rules import as_rules
from corewars._source import read_source

from .output import fail, show_diagnostics, show_json

Format = Literal["table", "json"]
PATH = click.Path(path_type=Path, readable=False)


def complete_preset(context: click.Context, option: click.Parameter, text: str) -> list[str]:
    """Not an arena's own rulesets: a key press should not wait for the network."""
    return [name for name in PRESETS if name.startswith(text)]


format_option = click.option(
    "--format", "output", type=click.Choice(["table", "json"]), default="table"
)
rules_option = click.option(
    "--rules",
    metavar="NAME",
    shell_complete=complete_preset,
    help=f"One of {', '.join(PRESETS)}. By default what ;redcode-NAME lines name, else 94.",
)
set_option = click.option(
    "--set",
    "overrides",
    multiple=True,
    metavar="FIELD=VALUE",
    help="Override a rule, as in core_size=800.",
)
seed_option = click.option(
    "--seed", type=int, help="Decides the placements. By default random, and printed."
)
threads_option = click.option("--threads", type=int, help="By default, one for each core.")
cluster_option = click.option(
    "--cluster",
    metavar="ADDRESS",
    envvar="COREWARS_CLUSTER",
    help="Play on the Dask cluster with this scheduler, as in tcp://10.0.0.5:8786.",
)


def parse_rounds(text: str) -> int | Literal["all"]:
    if text == "all":
        return "all"
    try:
        return int(text)
    except ValueError:
        raise SettingsError(f'--rounds takes a whole number or "all", not {text!r:.40}') from None


def load_warriors(
    files: Sequence[Path],
    ruleset: str | None,
    overrides: Sequence[str],
    output: Format,
    *,
    warn: bool = True,
) -> list[Warrior]:
    """Assemble every file under the same rules, or exit with the errors of them all."""
    sources = [read_file(file) for file in files]
    rules = as_rules(ruleset or _declared_preset(sources))
    if overrides:
        rules = rules.replace(**dict(map(parse_override, overrides)))
    warriors, errors = [], []
    for file, source in zip(files, sources, strict=True):
        try:
            warriors.append(corewars.assemble(source, rules))
        except corewars.AssemblyError as error:
            show_diagnostics(str(file), "error", error.errors)
            errors += [{"file": str(file), **asdict(one)} for one in error.errors]
        else:
            show_diagnostics(str(file), "warning", warriors[-1].warnings if warn else ())
    if errors:
        if output == "json":
            show_json({"errors": errors})
        raise SystemExit(1)
    return warriors


def describe(rules: Rules) -> str:
    if rules.name in PRESETS:
        return rules.name
    return f"custom ({rules.dialect}, core {rules.core_size}, {rules.max_cycles} cycles)"


def read_file(file: Path) -> bytes:
    try:
        return read_source(sys.stdin.fileno() if str(file) == "-" else file)
    except OSError as error:
        fail(f"cannot read {file}: {error.strerror}")


def _declared_preset(sources: Sequence[bytes]) -> str:
    declared = {(corewars.declared_ruleset(source) or "").lower() for source in sources}
    named = declared & PRESETS.keys()
    # 94 has the same settings as 88 and 94nop, and accepts all that they do.
    if named <= {"88", "94nop", "94"} and declared not in ({"88"}, {"94nop"}):
        return "94"
    if len(named) > 1:
        raise SettingsError(
            f"the files name different rulesets ({', '.join(sorted(named))}); choose with --rules"
        )
    return named.pop()


def parse_override(text: str) -> tuple[str, Any]:
    name, equals, value = (part.strip() for part in text.partition("="))
    if not equals:
        raise SettingsError(f"--set takes FIELD=VALUE, not {text!r:.40}")
    name = name.replace("-", "_")
    if name.startswith("banned_"):
        return name, value.replace(",", " ").split()
    try:
        return name, int(value)
    except ValueError:
        return name, value
