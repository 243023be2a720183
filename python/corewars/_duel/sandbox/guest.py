"""The runner's own code. It runs inside WebAssembly only, where `corewars` is `bot.py`.

A bot can tamper with all of this, so every limit is kept outside, in `instance.py`.
"""

import io
import json
import sys
import traceback
from collections.abc import Callable
from importlib import import_module
from typing import Any

# There are no files later, so whatever is not imported now can never be.
MODULES = """
    __future__ abc array base64 binascii bisect cmath collections collections.abc contextlib copy
    dataclasses datetime decimal enum fractions functools graphlib hashlib heapq io itertools json
    logging math numbers operator os pathlib pickle pprint queue random re socket statistics string
    struct sys textwrap time traceback types typing unicodedata warnings weakref zlib
"""
_IMPORTED_LATE = """
    _strptime _colorize _pylong _suggestions annotationlib ast difflib inspect tokenize
    encodings.ascii encodings.idna encodings.latin_1 encodings.unicode_escape encodings.utf_8_sig
    encodings.utf_16 encodings.utf_16_be encodings.utf_16_le encodings.raw_unicode_escape
"""
for _name in (MODULES + _IMPORTED_LATE).split():
    import_module(_name)

_RESERVE_BYTES = 1024 * 1024

bot: Any = import_module("corewars")
host: Any = import_module("wit_world")


def _sendable(text: str) -> str:
    """Without lone surrogates, and no longer than it takes to be over any limit."""
    return text[: bot.MAX_REPLY_BYTES + 1].encode(errors="replace").decode()


class _Output(io.TextIOBase):
    _heard = True

    def write(self, text: str) -> int:
        if self._heard and text:
            self._heard = host.printed(_sendable(text))
        return len(text)


def _guarded(call: Callable[[], str]) -> str:
    """Whatever the Driver does not catch ends the instance."""
    try:
        # Held back from the bot, so that there is room to say why, and for the next message.
        reserve = bytes(_RESERVE_BYTES)
        try:
            return call()
        finally:
            del reserve
    except MemoryError:
        host.stop("MemoryError")
        raise
    except BaseException as error:
        host.stop(_sendable(traceback.format_exception_only(error)[-1].strip()))
        raise


class WitWorld:
    driver: Any

    def load(self, source: str, filename: str) -> str:
        return _guarded(lambda: self._join(source, filename))

    def handle(self, message: str) -> str:
        return _guarded(lambda: _sendable(WitWorld.driver.handle(message) or ""))

    def _join(self, source: str, filename: str) -> str:
        sys.stdout = sys.stderr = _Output()
        sys.stdin, sys.argv = io.StringIO(), [filename]
        try:
            loaded = bot.load(source, filename)
        except bot.LoadError as error:
            return json.dumps({"type": "error", "message": _sendable(str(error))})
        WitWorld.driver = bot.Driver(loaded, lambda text: host.report(_sendable(text)))
        return str(WitWorld.driver.join())
