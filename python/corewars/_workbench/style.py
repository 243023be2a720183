"""What kind of warrior something is, judged by what it does in an empty core."""

from functools import lru_cache
from typing import Literal

from .._warrior import Warrior
from .inquest import Conduct, alone

Style = Literal["bomber", "replicator", "scanner", "imp", "clear", "vampire", "idle"]


@lru_cache(maxsize=512)
def style(warrior: Warrior) -> Style:
    """The warrior's main strategy. A hybrid is named for what it spends most on."""
    return style_of(opening(warrior))


def opening(warrior: Warrior) -> Conduct:
    """Long enough for start-up to be a small part, and over before most turn into a clear."""
    return alone(warrior, max(warrior.rules.core_size // 4, 60)).conduct[0]


def style_of(conduct: Conduct) -> Style:
    did = conduct.activity
    if replicates(conduct):
        return "replicator"
    if did.fangs > 3 and did.fangs > did.throws / 4:
        return "vampire"
    if did.scans > did.steps / 8:
        return "scanner"
    if did.as_imp > 2 * did.throws:
        return "imp"
    if did.throws:
        return "clear" if did.sweeps > 0.6 * did.throws else "bomber"
    return "clear" if conduct.reach > did.steps / 8 + len(conduct.lines) else "idle"


def replicates(conduct: Conduct) -> bool:
    """Booting makes a copy or two. A replicator's lines run in more places than that."""
    return sum(line.copies_run >= 3 for line in conduct.lines) >= 2
