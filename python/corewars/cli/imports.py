"""`corewars hills import`."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NotRequired, cast

import click

from corewars import Client, SettingsError
from corewars._source import read_source
from corewars._workbench.opponents import red_files
from corewars.replies import ImportedFile, Verdict

from .formats import Output
from .options import PATH
from .output import fail, printable, progress_bar
from .remote import Exit, with_admin, with_output


class Outcome(ImportedFile):
    verdict: NotRequired[Verdict]
    reason: NotRequired[str]


@click.command("import")
@click.argument("hill")
@click.argument("paths", metavar="FOLDER|FILE...", type=PATH, nargs=-1, required=True)
@click.option("--wait/--no-wait", default=True, help="For the verdicts.")
@with_admin
@with_output(Outcome, rows=True)
def import_warriors(
    client: Client, output: Output, hill: str, paths: tuple[Path, ...], wait: bool
) -> None:
    """For the admin: enter a folder's .red files on a hill. Running it again adds only new code."""
    sources: dict[str, bytes] = {}
    rows: list[Outcome] = []
    for file in dict.fromkeys(_files(paths)):
        try:
            sources[str(file)] = read_source(file)
        except OSError as error:
            message = f"cannot read it: {error.strerror}"
            rows.append(
                {
                    "name": str(file),
                    "error": {"code": "unreadable", "message": message, "details": {}},
                }
            )
    rows += cast(list[Outcome], client.import_warriors(hill, sources))
    problems = [f"{row['name']}: {row['error']['message']}" for row in rows if "error" in row]
    _complain(problems)
    if wait:
        failures = _await_verdicts(client, [row for row in rows if "entry_id" in row])
        _complain(failures)
        problems += failures
    if output.is_report:
        rows = [row for row in rows if "error" not in row]
    output.rows(rows, ("name", "warrior_id", "entry_id", "created", *["verdict"] * wait))
    if problems:
        raise SystemExit(int(Exit.REFUSED))


def _files(paths: tuple[Path, ...]) -> Iterator[Path]:
    for path in paths:
        try:
            yield from red_files(path) if path.is_dir() else [path]
        except OSError as error:
            fail(f"cannot read {path}: {error.strerror}")
        except SettingsError as error:
            fail(str(error))


def _await_verdicts(client: Client, rows: list[Outcome]) -> list[str]:
    """Adds them to the rows, and returns what went wrong."""
    failures = []
    with progress_bar("Playing") as progress:
        for done, row in enumerate(rows):
            progress(done, len(rows))
            entry = client.entry(row["entry_id"], wait=True)
            if "reason" in entry:
                row["reason"] = entry["reason"]
            if "verdict" in entry:
                row["verdict"] = entry["verdict"]
            else:
                failures.append(f"{row['name']}: the entry failed: {entry.get('reason')}")
    return failures


def _complain(problems: list[str]) -> None:
    for problem in problems:
        print(f"error: {printable(problem)}", file=sys.stderr)
