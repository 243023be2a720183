"""Running the installed command."""

import resource
import subprocess
import sys
from pathlib import Path

COREWARS = Path(sys.executable).with_name("corewars")


def cap_memory():
    resource.setrlimit(resource.RLIMIT_DATA, (256 << 20, 256 << 20))


def run(*arguments, **options):
    command = [COREWARS, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)
