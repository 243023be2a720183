"""`corewars warriors`: those stored on an arena."""

from collections.abc import Iterable
from pathlib import Path

import click

from corewars import Client, Diagnostic, RefusedError
from corewars.replies import Remark, StoredWarrior, Submitted, WarriorBrief

from .formats import Output
from .options import PATH, complete_preset, read_file
from .output import printable, show_diagnostics
from .remote import ID, Exit, with_client, with_output


@click.group()
def warriors() -> None:
    """Submit warriors to an arena, list yours, or show any."""


@warriors.command("list")
@with_client
@with_output(WarriorBrief, rows=True)
def list_warriors(client: Client, output: Output) -> None:
    """List your warriors, newest first."""
    output.rows(client.warriors(output.limit))


@warriors.command()
@click.argument("file", type=PATH)
@click.option(
    "--rules",
    metavar="NAME",
    shell_complete=complete_preset,
    help="By default what its ;redcode-NAME line names.",
)
@with_client
@with_output(Submitted)
def submit(client: Client, output: Output, file: Path, rules: str | None) -> None:
    """Store a warrior, and print its id."""
    try:
        submitted = client.submit(read_file(file), rules)
    except RefusedError as error:
        if error.code != "assembly_failed":
            raise
        _show_remarks(file, "error", error.details["errors"])
        raise SystemExit(int(Exit.REFUSED)) from None
    _show_remarks(file, "warning", submitted["warnings"])
    output.record(submitted, omit=["warnings"])


@warriors.command()
@click.argument("warrior_id", type=ID)
@with_client
@with_output(StoredWarrior)
def show(client: Client, output: Output, warrior_id: int) -> None:
    """Show a warrior, with its source if you may see it."""
    warrior = client.warrior(warrior_id)
    output.record(warrior, omit=["source", "strategy", "listing", "warnings"])
    if output.is_report and "source" in warrior:
        lines = warrior["source"].expandtabs().splitlines()
        print("", *map(printable, lines), sep="\n")


def _show_remarks(file: Path, level: str, remarks: Iterable[Remark]) -> None:
    diagnostics = []
    for r in remarks:
        message = r["message"]
        if others := r.get("also_on_lines"):
            message += f" (also on lines {', '.join(map(str, others))})"
        diagnostics.append(
            Diagnostic(r["code"], message, r["line"], r["column"], r["source_line"], r.get("fix"))
        )
    show_diagnostics(str(file), level, diagnostics)
