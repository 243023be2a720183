"""Files, and the one standard input that arguments and several warriors can share."""

import errno
import re
from functools import cached_property
from itertools import islice
from pathlib import Path

from corewars import _core
from corewars._source import read_source

_MAX_BYTES = _core.MAX_WARRIORS * _core.MAX_SOURCE_BYTES
_REDCODE = re.compile(rb"^[ \t]*;redcode\b", re.IGNORECASE | re.MULTILINE)


class Inputs:
    """Reads by name, where `-` is standard input. Raises OSError."""

    def arguments(self, file: str) -> bytes:
        return self._unread if file == "-" else _read_all(file)

    def warrior(self, file: str) -> bytes:
        if file != "-":
            return read_source(_path(file))
        # The next warrior starts at the next `;redcode`: END does not part them.
        starts = [match.start() for match in islice(_REDCODE.finditer(self._unread), 2)]
        source = self._unread[: starts[1]] if len(starts) == 2 else self._unread
        self.skip(len(source))
        return source

    def skip(self, length: int) -> None:
        """Mark the start of standard input as used."""
        self._unread = self._unread[length:]

    @cached_property
    def _unread(self) -> bytes:
        return _read_all("-")


def _read_all(file: str) -> bytes:
    with open(0 if file == "-" else _path(file), "rb", closefd=file != "-") as stream:
        text = stream.read(_MAX_BYTES + 1)
    if len(text) > _MAX_BYTES:
        raise OSError(errno.EFBIG, f"it is over {_MAX_BYTES:,} bytes")
    return text


def _path(file: str) -> Path:
    # Only a name from a file of arguments can hold one.
    if "\0" in file:
        raise OSError(errno.EINVAL, "the name has a null byte")
    return Path(file)
