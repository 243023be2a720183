"""A real server on loopback, for the benchmarks that need one."""

import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import corewars

COREWARS = str(Path(sys.executable).with_name("corewars"))


@dataclass(frozen=True)
class Arena:
    url: str
    data: Path
    pid: int
    admin: corewars.Client

    def invite(self, name: str) -> str:
        """A new player's token."""
        return self.admin.create_player(name)["token"]


@contextmanager
def arena(*options: str) -> Iterator[Arena]:
    with data_folder() as data, served(data, *options) as server:
        yield server


@contextmanager
def data_folder() -> Iterator[Path]:
    # Not in /tmp, which may be memory: a disk sync is part of what is measured.
    with TemporaryDirectory(dir=".", prefix="corewars-data-") as folder:
        yield Path(folder)


@contextmanager
def served(data: Path, *options: str) -> Iterator[Arena]:
    command = [COREWARS, "serve", "--data", str(data), "--port", "0", *options]
    (data / "server.url").unlink(missing_ok=True)
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server:
        try:
            while not (data / "server.url").exists():
                if server.poll() is not None:
                    raise SystemExit("the server did not start")
                time.sleep(0.05)
            url = (data / "server.url").read_text().strip()
            token = (data / "admin.token").read_text().strip()
            with corewars.Client(url, token) as admin:
                yield Arena(url, data, server.pid, admin)
        finally:
            server.terminate()
