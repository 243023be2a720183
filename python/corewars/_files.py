"""Files that hold secrets, among them those by which a command finds a server on its machine."""

import os
import tempfile
from pathlib import Path

# In a server's data folder.
ADMIN_TOKEN = "admin.token"
SERVER_URL = "server.url"


def read_line(path: Path) -> str | None:
    try:
        return path.read_text(errors="replace").strip()
    except FileNotFoundError:
        return None


def write_private(path: Path, text: str) -> None:
    """Replace a file in one step, synced, with one that only its owner can read."""
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=path.parent, delete=False) as file:
        file.write(text + "\n")
        file.flush()
        os.fsync(file.fileno())
    Path(file.name).replace(path)
