"""A season's folder: the tokens that let a run resume, and a folder for each seat."""

import fcntl
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .._errors import SettingsError
from .._files import write_private

RECORD = "season.json"


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Make the folder, and keep other runs out of it: two would wake every seat twice."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with (folder / "run.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise SettingsError(f"another run is using {folder}") from None
        yield


def read_record(folder: Path) -> dict[str, Any] | None:
    try:
        record = json.loads((folder / RECORD).read_bytes())
    except FileNotFoundError:
        return None
    except ValueError:
        record = None
    match record:
        case {
            "season_id": int(),
            "url": str(),
            "seats": list(),
            "occupants": dict(),
            "settings": dict(),
        }:
            return dict(record)
    raise SettingsError(f"{folder / RECORD} is damaged: restore it, or pass another --folder")


def write_record(folder: Path, record: dict[str, Any]) -> None:
    write_private(folder / RECORD, json.dumps(record, indent=2))


def seat_folder(folder: Path, number: int, name: str) -> Path:
    """The number keeps apart names that differ only in what a path cannot hold."""
    return folder / "seats" / f"{number}-{re.sub(r'[^a-z0-9]+', '-', name.lower()).strip('-')}"
