"""Making users' text safe to repeat in a reply."""

import json
import unicodedata

_UNSAFE = {"Cc", "Cf", "Cs", "Zl", "Zp"}


def clipped(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def one_line(text: str, limit: int) -> str:
    """At most `limit` characters, free of controls, escapes and direction overrides."""
    line = clipped(" ".join(text.split()), limit)
    return "".join("\ufffd" if unicodedata.category(c) in _UNSAFE else c for c in line)


def quoted(text: str) -> str:
    return json.dumps(one_line(text, 64), ensure_ascii=False)
