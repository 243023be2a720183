"""Turning files and bytes into source text."""

import os
import re
from functools import lru_cache

from . import _core

# Enough to be over the source limit in any encoding, so that the assembler still refuses it.
_ENOUGH = 2 * _core.MAX_SOURCE_BYTES + 4


def read_source(path: str | os.PathLike[str] | int) -> bytes:
    with open(path, "rb", closefd=not isinstance(path, int)) as file:
        return file.read(_ENOUGH)


def as_text(source: str | bytes) -> str:
    if isinstance(source, str):
        return _core.decode(source[:_ENOUGH].encode(errors="replace"))
    if isinstance(source, bytes | bytearray):
        return _core.decode(bytes(source[:_ENOUGH]))
    raise TypeError(f"a source is str or bytes, not {type(source).__name__}; load() takes a path")


@lru_cache(maxsize=64)
def source_lines(source: str) -> tuple[str, ...]:
    """As the assembler counts them: `str.splitlines` also splits at a form feed."""
    return tuple(re.split(r"\r\n|\r|\n", source))


def declared_ruleset(source: str | bytes) -> str | None:
    """The NAME of a source's `;redcode-NAME` line, if it has one."""
    return _core.declared_ruleset(as_text(source))
