"""A seat that is a command: it is started whenever the seat is woken, and speaks MCP itself."""

import asyncio
import json
import os
import re
import shutil
import signal
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import IO

from .._errors import SettingsError
from .._files import write_private
from .config import Occupant
from .seat import Call, SeatError

MAX_LOGGED_BYTES = 256 * 1024
# Enough to find programs and their settings. Anything else must be named in the seat's `env`.
_INHERITED = ("PATH", "HOME", "USER", "LOGNAME", "LANG", "LC_ALL", "TZ", "TMPDIR", "TERM")
_MEMORY = (
    "Your tools are on the MCP server `corewars`. This folder is yours for the whole season: "
    "read memory.md first, and write there what you want to know next time. Then exit."
)


class Command:
    """`home` is the folder of the season's file, from which a relative program is found."""

    def __init__(self, occupant: Occupant, home: Path) -> None:
        assert occupant.command
        program, *self._arguments = occupant.command
        found = shutil.which(home / program if "/" in program else program)
        if not found:
            raise SettingsError(f"cannot find a program named {program!r:.80}")
        if missing := [name for name in occupant.env if name not in os.environ]:
            raise SettingsError(f"the environment has no {missing[0]}, which env names")
        self._program = Path(found).absolute()
        self._home = home.absolute()
        self._granted = {name: os.environ[name] for name in occupant.env}

    async def wake(self, call: Call) -> None:
        folder, url, token = call.folder.absolute(), call.link.url, call.link.token
        mcp_config, prompt_file = folder / "mcp.json", folder / "prompt.md"
        prompt = f"{call.prompt} {_MEMORY}"
        server = {"type": "http", "url": url, "headers": {"Authorization": f"Bearer {token}"}}
        write_private(mcp_config, json.dumps({"mcpServers": {"corewars": server}}, indent=2))
        write_private(prompt_file, prompt)
        (folder / "memory.md").touch()
        places = {"prompt": prompt, "mcp_config": mcp_config, "mcp_url": url, "here": self._home}
        placeholder = re.compile("{(" + "|".join(places) + ")}")
        arguments = [placeholder.sub(lambda m: str(places[m[1]]), a) for a in self._arguments]
        environment = {
            **{name: os.environ[name] for name in _INHERITED if name in os.environ},
            **self._granted,
            "COREWARS_URL": url.removesuffix("/mcp"),
            "COREWARS_MCP_URL": url,
            "COREWARS_MCP_CONFIG": str(mcp_config),
            "COREWARS_TOKEN": token,
        }
        log = folder / "output.log"
        # Files, since a pipe stays open for as long as any descendant lives.
        with prompt_file.open("rb") as stdin, tempfile.TemporaryFile(dir=folder) as output:
            process = await asyncio.create_subprocess_exec(
                self._program,
                *arguments,
                cwd=folder,
                env=environment,
                stdin=stdin,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
            try:
                status = await process.wait()
            finally:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)
                printed = _last_words(output, [token, *self._granted.values()])
                with log.open("a", encoding="utf-8") as file:
                    file.write(f"--- turn {call.turn}\n{printed}")
                await process.wait()
        if status:
            raise SeatError(f"it exited with status {status}; see {log}")


def _last_words(output: IO[bytes], secrets: Iterable[str]) -> str:
    start = max(0, output.seek(0, os.SEEK_END) - MAX_LOGGED_BYTES)
    output.seek(start)
    text = output.read(MAX_LOGGED_BYTES).decode(errors="replace")
    if start:
        # Half a key would not be recognised.
        text = "(cut)\n" + text.partition("\n")[2]
    for secret in secrets:
        # A shorter value is a setting, and would match ordinary words.
        if len(secret) >= 8:
            text = text.replace(secret, "(hidden)")
    return text
