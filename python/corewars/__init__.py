"""Core War: an exact and fast MARS, and the tools to write warriors for it.

>>> import corewars
>>> imp = corewars.assemble("mov 0, 1")
>>> corewars.battle(imp, imp, rounds=10, seed=7).ties
10
"""

from ._arguments import MAX_ROUNDS, MAX_SEED, random_seed
from ._batch import Matrix, gauntlet, round_robin
from ._battle import battle, replay, run_round
from ._core import ENGINE_VERSION, MAX_SOURCE_BYTES
from ._core import VERSION as __version__
from ._errors import AssemblyError, CorewarsError, Diagnostic, SettingsError
from ._house import house
from ._instruction import Instruction
from ._results import Death, Forensics, Match, Round
from ._rules import PRESETS, Rules
from ._source import declared_ruleset
from ._warrior import Warrior, assemble, load

__all__ = [
    "ENGINE_VERSION",
    "MAX_ROUNDS",
    "MAX_SEED",
    "MAX_SOURCE_BYTES",
    "PRESETS",
    "AssemblyError",
    "CorewarsError",
    "Death",
    "Diagnostic",
    "Forensics",
    "Instruction",
    "Match",
    "Matrix",
    "Round",
    "Rules",
    "SettingsError",
    "Warrior",
    "__version__",
    "assemble",
    "battle",
    "declared_ruleset",
    "gauntlet",
    "house",
    "load",
    "random_seed",
    "replay",
    "round_robin",
    "run_round",
]
