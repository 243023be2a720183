"""The `corewars` command, in a process forked from one that has already imported the server.

Importing takes most of a server's start, and the tests start over a hundred.
"""

import multiprocessing
import os
import resource
import subprocess
import sys
import threading
import time
from contextlib import suppress

from corewars.cli import main

_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload(["corewars.cli", "corewars_server.serve"])
# Two threads must not both read an exit code, and starting a process reads those of all others.
_reaping = threading.Lock()


def cap_memory():
    """Most of this is for the stacks of threads, which count although they are barely used."""
    resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))


def _run(arguments, env, stdout, stderr):
    for number, path in enumerate((stdout, stderr), 1):
        with path.open("a") as file:
            os.dup2(file.fileno(), number)
    os.environ.clear()
    os.environ.update(env)
    sys.argv = ["corewars", *arguments]
    cap_memory()
    main()


class Forked:
    """Used as a `subprocess.Popen` is. Its output is appended to the files at those paths."""

    def __init__(self, arguments, env, stdout, stderr):
        self.args = list(map(str, arguments))
        given = self.args, env, stdout, stderr
        self._process = _context.Process(target=_run, args=given, daemon=True)
        with _reaping:
            self._process.start()
        self.pid = self._process.pid

    def poll(self):
        with _reaping:
            return self._process.exitcode

    def wait(self, timeout):
        deadline = time.monotonic() + timeout
        while self.poll() is None:
            if time.monotonic() > deadline:
                raise subprocess.TimeoutExpired(self.args, timeout)
            time.sleep(0.005)
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def kill(self):
        with _reaping:
            self._process.kill()
