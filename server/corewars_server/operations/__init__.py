"""Everything that a caller can do. Importing a module here registers its operations."""

from . import (
    administration,
    hills,
    ladder,
    matches,
    players,
    rulesets,
    tournaments,
    traces,
    warriors,
    workbench,
)
from .registry import REGISTRY, Operation, invoke

__all__ = [
    "REGISTRY",
    "Operation",
    "administration",
    "hills",
    "invoke",
    "ladder",
    "matches",
    "players",
    "rulesets",
    "tournaments",
    "traces",
    "warriors",
    "workbench",
]
