"""Making users' text safe to repeat in a reply."""

import json
import unicodedata

_UNSAFE = {"Cc", "Cf", "Cs", "Zl", "Zp"}


def clipped(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def one_line(text: str, limit: int) -> str:
    """At most `limit` characters, free of controls, escapes and direction overrides."""
    return printable(clipped(" ".join(text.split()), limit))


def quoted(text: str) -> str:
    return json.dumps(one_line(text, 64), ensure_ascii=False)


def abridged(text: str, limit: int) -> str:
    """At most `limit` characters, from both ends: a traceback's last line says the most."""
    half = (limit - 3) // 2
    return text if len(text) <= limit else f"{text[:half]}\n…\n{text[-half:]}"


def printable(text: str) -> str:
    """Free of controls, escapes and direction overrides, but with its lines and tabs."""
    return "".join(
        "\ufffd" if c not in "\n\t" and unicodedata.category(c) in _UNSAFE else c for c in text
    )
