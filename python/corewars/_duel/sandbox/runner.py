"""The one runner: CPython and `bot.py` as a compiled component, in the user's cache."""

import hashlib
import os
import platform
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import wasmtime

_HERE = Path(__file__).parent
SOURCES = {
    "corewars.py": _HERE.parent / "bot.py",
    "guest.py": _HERE / "guest.py",
    "runner.wit": _HERE / "runner.wit",
}
_SETTINGS = {"consume_fuel": True, "cranelift_nan_canonicalization": True}


def engine() -> "wasmtime.Engine":
    import wasmtime

    config = wasmtime.Config()
    for name, value in _SETTINGS.items():
        setattr(config, name, value)
    return wasmtime.Engine(config)


def location() -> Path:
    """Where the runner is, or will be. Its name is a digest of all that goes into it."""
    tools = version("wasmtime"), version("componentize-py"), platform.machine(), _SETTINGS
    sources = [path.read_bytes() for path in SOURCES.values()]
    digest = hashlib.sha256(repr((tools, sources)).encode()).hexdigest()
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return cache.absolute() / "corewars" / "sandbox" / f"runner-{digest[:16]}.cwasm"


def is_built(path: Path) -> bool:
    """Also makes its folder. The runner is machine code, so nobody else may write there."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder = path.parent.stat()
    if folder.st_uid != os.getuid() or folder.st_mode & 0o022:
        raise PermissionError(f"{path.parent} must be yours, and writable by nobody else")
    return path.exists()
