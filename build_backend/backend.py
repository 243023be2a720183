"""maturin's build backend, plus the packages that live outside its `python-source`.

maturin packs one source folder. The server, the house warriors and bots, and the dashboard have
folders of their own, so they are added to the wheel that it builds.
"""

import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import maturin  # type: ignore[import-untyped]
from maturin import (
    get_requires_for_build_editable,
    get_requires_for_build_sdist,
    get_requires_for_build_wheel,
    prepare_metadata_for_build_editable,
    prepare_metadata_for_build_wheel,
)
from wheel.wheelfile import WheelFile  # type: ignore[import-untyped]

__all__ = [
    "build_editable",
    "build_sdist",
    "build_wheel",
    "get_requires_for_build_editable",
    "get_requires_for_build_sdist",
    "get_requires_for_build_wheel",
    "prepare_metadata_for_build_editable",
    "prepare_metadata_for_build_wheel",
]

FOLDERS = {
    "server/corewars_server": "corewars_server",
    "seeds": "corewars/seeds",
    "examples/bots": "corewars/bots",
    "ui/dist": "corewars_server/static",
}


def build_wheel(
    wheel_directory: str,
    config_settings: Mapping[str, Any] | None = None,
    metadata_directory: str | None = None,
) -> str:
    _build_dashboard()
    name: str = maturin.build_wheel(wheel_directory, config_settings, metadata_directory)
    _add(Path(wheel_directory, name), dict(_packaged_files()))
    return name


def build_editable(
    wheel_directory: str,
    config_settings: Mapping[str, Any] | None = None,
    metadata_directory: str | None = None,
) -> str:
    name: str = maturin.build_editable(wheel_directory, config_settings, metadata_directory)
    _add(Path(wheel_directory, name), {"corewars_server.pth": bytes(Path("server").resolve())})
    return name


def build_sdist(sdist_directory: str, config_settings: Mapping[str, Any] | None = None) -> str:
    _build_dashboard()
    name: str = maturin.build_sdist(sdist_directory, config_settings)
    return name


def _build_dashboard() -> None:
    """An sdist has the dashboard built, and not its sources."""
    if not Path("ui/package.json").exists():
        return
    if (npm := shutil.which("npm")) is None:
        print("warning: Node.js was not found, so the dashboard is not built", file=sys.stderr)
        return
    if not Path("ui/node_modules").exists():
        subprocess.run([npm, "ci", "--no-audit", "--no-fund"], cwd="ui", check=True)
    subprocess.run([npm, "run", "build"], cwd="ui", check=True)


def _packaged_files() -> Iterator[tuple[str, bytes]]:
    for folder, package in FOLDERS.items():
        for path in sorted(Path(folder).rglob("*")):
            if path.is_file() and "__pycache__" not in path.parts:
                yield f"{package}/{path.relative_to(folder).as_posix()}", path.read_bytes()


def _add(wheel: Path, files: Mapping[str, bytes]) -> None:
    """Write the wheel again with more files; WheelFile keeps its RECORD right."""
    with WheelFile(wheel) as old:
        kept = [(info, old.read(info)) for info in old.infolist()]
    with WheelFile(wheel, "w") as new:
        for name, content in files.items():
            new.writestr(name, content)
        for info, content in kept:
            if info.filename != new.record_path:
                new.writestr(info, content)
