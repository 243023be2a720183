"""Everything that a caller can do. Importing a module here registers its operations."""

from . import hills, matches, players, rulesets, traces, warriors, workbench
from .registry import REGISTRY, Operation, invoke

__all__ = [
    "REGISTRY",
    "Operation",
    "hills",
    "invoke",
    "matches",
    "players",
    "rulesets",
    "traces",
    "warriors",
    "workbench",
]
