"""The built wheel, installed on its own, away from the checkout."""

import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import httpx

ROOT = Path(__file__).parents[1]
BIN = Path(sys.executable).parent


def test_an_installed_wheel_serves_an_arena_and_its_dashboard(tmp_path):
    build = f"import backend; backend.build_wheel({str(tmp_path)!r})"
    # Building the dashboard again would empty ui/dist under the other worker's browser.
    (tmp_path / "npm").write_text('#!/bin/sh\necho "$@" > "$0.log"\n')
    (tmp_path / "npm").chmod(0o755)
    path = os.pathsep.join(map(str, [tmp_path, BIN, os.environ["PATH"]]))
    env = os.environ | {"PATH": path, "PYTHONPATH": "build_backend"}
    subprocess.run([sys.executable, "-c", build], cwd=ROOT, env=env, check=True)
    assert (tmp_path / "npm.log").read_text() == "run build\n"
    (wheel,) = tmp_path.glob("corewars-*-abi3-*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert {"corewars/py.typed", "corewars/_core.pyi"} <= set(archive.namelist())

    for arguments in (["venv", "-p", sys.executable], ["pip", "install", "-p", ".venv", wheel]):
        subprocess.run([BIN / "uv", "--quiet", *arguments], cwd=tmp_path, check=True)
    command = [tmp_path / ".venv/bin/corewars", "serve", "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, cwd=tmp_path, **pipes) as server:
        try:
            assert any("http://" in line for line in server.stdout)
            url = (tmp_path / "corewars-data/server.url").read_text().strip()
            with httpx.Client(base_url=url, trust_env=False, timeout=60) as client:
                assert len(client.get("/api/hills/cw88lite").json()["standings"]) == 5
                assert client.get("/api/rulesets/94").json()["examples"]
                assets = re.findall(r'"(/assets/[^"]+)"', client.get("/hills/nano").text)
                assert {".js", ".css"} <= {Path(asset).suffix for asset in assets}
                assert all(client.get(asset).is_success for asset in assets)
        finally:
            server.terminate()
