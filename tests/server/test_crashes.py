"""A short run of the crash benchmark, which holds the checks."""

import subprocess
import sys
from pathlib import Path

SCRIPT = Path(__file__).parents[2] / "benchmarks" / "crashes.py"


def test_kills_under_load_lose_nothing_and_a_backup_under_load_restores(tmp_path):
    command = [sys.executable, SCRIPT, "--faults", "2", "--agents", "3"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
