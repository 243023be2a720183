"""The arena on a data folder, started for as long as a demo needs it."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .._client.client import Client
from .._errors import CorewarsError

_SERVE = (sys.executable, "-P", "-c", "from corewars.cli import main; main()", "serve")


@contextmanager
def serving(data: Path, locate: Callable[[], str | None]) -> Iterator[bool]:
    """Gives whether it had to start a server. `locate` reads the address that one leaves."""
    if _answers(locate()):
        yield False
        return
    # These would set the server's options, and could open it to the network.
    environment = {k: v for k, v in os.environ.items() if not k.startswith("COREWARS_")}
    command = [*_SERVE, f"--data={data}", "--port=0"]
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen(command, env=environment, stdout=log, stderr=log) as server,
    ):
        try:
            while not _answers(locate()):
                if server.poll() is not None:
                    log.seek(0)
                    last = log.read().decode(errors="replace").strip().rpartition("\n")[2]
                    raise CorewarsError(f"the server did not start: {last.removeprefix('error: ')}")
                time.sleep(0.05)
            yield True
        finally:
            server.terminate()


def _answers(url: str | None) -> bool:
    if url:
        with suppress(CorewarsError), Client(url) as client:
            return bool(client.health())
    return False
