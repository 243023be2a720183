"""Checks that an installed corewars is whole: library, command and, but on Windows, server."""

import subprocess
import sys
import tempfile
from functools import partial
from importlib.resources import files
from pathlib import Path

import httpx

import corewars
from corewars._agents.local_arena import serving
from corewars_server import datadir

for name in corewars.__all__:
    getattr(corewars, name)
# Long enough to overflow the stack of a build whose tail calls are not jumps.
imp = corewars.assemble("mov 0, 1", rules="94nop")
assert corewars.battle(imp, imp, rounds=10, seed=1).ties == 10

seeds = files("corewars") / "seeds"
for words in (["--help"], ["battle", seeds / "razor.red", seeds / "sentry.red"]):
    subprocess.run(["corewars", *words], check=True)

if sys.platform != "win32":
    subprocess.run(["corewars", "duel", "sniper", "idle"], check=True)
    with tempfile.TemporaryDirectory() as data:
        locate = partial(datadir.read_line, Path(data, datadir.SERVER_URL))
        with serving(Path(data), locate), httpx.Client(base_url=locate(), trust_env=False) as http:
            assert http.get("/api/hills/94nop").json()["standings"], "no house warriors"
            assert "<script" in http.get("/").text, "no dashboard"
