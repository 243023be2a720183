"""Builds the runner: `python -m corewars._duel.sandbox.builder`. No bot has any part in it."""

import fcntl
import os
import shutil
import subprocess
import sys
from pathlib import Path

from wasmtime.component import Component

from ..host import die_with_the_table
from . import runner

_COMPONENTIZE = (sys.executable, "-Pc", "import componentize_py; componentize_py.script()")


def _build(path: Path) -> None:
    work = path.parent / "building"
    # A build that was killed may have left it.
    shutil.rmtree(work, ignore_errors=True)
    # An empty environment of its own keeps the user's packages out of the runner.
    (work / "empty/lib/python/site-packages").mkdir(parents=True)
    for name, source in runner.SOURCES.items():
        shutil.copy(source, work / name)
    subprocess.run(
        [*_COMPONENTIZE, "-d", "runner.wit", "componentize", "guest"],
        cwd=work,
        env={"VIRTUAL_ENV": str(work / "empty")},
        stdout=subprocess.DEVNULL,
        check=True,
    )
    with (work / "compiled").open("wb") as file:
        file.write(Component.from_file(runner.engine(), work / "index.wasm").serialize())
        file.flush()
        os.fsync(file.fileno())
    (work / "compiled").replace(path)
    shutil.rmtree(work)


def main() -> None:
    die_with_the_table(sys.stdin.fileno())
    path = runner.location()
    with (path.parent / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not path.exists():
            _build(path)


if __name__ == "__main__":
    main()
