"""A bot's source, as it is read from a file."""

import os
import tokenize
from pathlib import Path
from typing import NamedTuple

from .._errors import CorewarsError
from .house import house_bots


class BotError(CorewarsError):
    """A bot that cannot take its seat. The message may have several lines."""


class Script(NamedTuple):
    """A bot's source, and the name by which errors refer to it."""

    source: str
    filename: str


def read_script(bot: str | os.PathLike[str]) -> Script:
    """A bot's file, decoded as Python would; or, if there is none, the house bot of that name."""
    path, house = os.fspath(bot), house_bots()
    if path in house and not Path(path).is_file():
        return Script(house[path], path)
    try:
        with tokenize.open(path) as file:
            return Script(file.read(), path)
    except OSError as error:
        hint = "" if Path(path).suffix else f"; the house bots are {', '.join(house)}"
        raise BotError(f"cannot read {path}: {error.strerror}{hint}") from None
    except (SyntaxError, ValueError) as error:
        raise BotError(f"cannot read {path} as Python: {error}") from None
