"""What each bias makes of a scripted contender."""

from collections.abc import Mapping
from typing import NamedTuple


class Temper(NamedTuple):
    # Factors on a style's trial score.
    taste: Mapping[str, float]
    # The same, for a style that anyone played last turn.
    familiar: float
    # How many times the leader counts among the rivals that a warrior is tried against.
    envy: int
    # Chances, in a turn.
    talks: float
    trades: float
    allies: float
    betrays: float


TEMPERS = {
    "aggressive": Temper({"scanner": 1.3, "bomber": 1.5, "clear": 1.1}, 1, 3, 0.3, 0.1, 0.2, 0.5),
    "diplomatic": Temper({"replicator": 1.3, "imp": 1.3}, 1, 1, 0.5, 0.3, 0.8, 0),
    "exploratory": Temper({}, 0.6, 1, 0.3, 0.4, 0.3, 0.1),
    "adaptive": Temper({}, 1, 1, 0.2, 0.3, 0.3, 0.3),
}
