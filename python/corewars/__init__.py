"""Core War: an exact and fast MARS, and the tools to write warriors for it.

>>> import corewars
>>> imp = corewars.assemble("mov 0, 1")
>>> corewars.battle(imp, imp, rounds=10, seed=7).ties
10
"""

import importlib as _importlib
import typing as _typing

from ._arguments import MAX_ROUNDS, MAX_SEED, random_seed
from ._batch import Matrix, gauntlet, round_robin
from ._battle import battle, replay, run_round
from ._client.errors import RefusedError, UnreachableError
from ._core import ENGINE_VERSION, MAX_SOURCE_BYTES
from ._core import VERSION as __version__
from ._errors import AssemblyError, ClusterError, CorewarsError, Diagnostic, SettingsError
from ._house import house
from ._instruction import Instruction
from ._results import Death, Forensics, Match, Round
from ._rules import PRESETS, Rules
from ._source import declared_ruleset
from ._warrior import Warrior, assemble, load

if _typing.TYPE_CHECKING:
    from ._client.client import Client
    from ._duel.bot import Bot, Game
    from ._duel.local import Series, duel
    from ._duel.rules import DuelRules
    from ._duel.script import BotError
    from ._duel.table import Clock
    from ._workbench.benchmark import Benchmark, Matchup, benchmark
    from ._workbench.check import Check, Finding, check
    from ._workbench.compare import Comparison, compare
    from ._workbench.explain import Explanation, LossGroup, RoundRef, TieGroup, explain
    from ._workbench.plot import plot
    from ._workbench.simulation import Cell, Simulation, Step
    from ._workbench.trace import Trace, trace
    from ._workbench.tune import Candidate, Tuning, tune

__all__ = [
    "ENGINE_VERSION",
    "MAX_ROUNDS",
    "MAX_SEED",
    "MAX_SOURCE_BYTES",
    "PRESETS",
    "AssemblyError",
    "Benchmark",
    "Bot",
    "BotError",
    "Candidate",
    "Cell",
    "Check",
    "Client",
    "Clock",
    "ClusterError",
    "Comparison",
    "CorewarsError",
    "Death",
    "Diagnostic",
    "DuelRules",
    "Explanation",
    "Finding",
    "Forensics",
    "Game",
    "Instruction",
    "LossGroup",
    "Match",
    "Matchup",
    "Matrix",
    "RefusedError",
    "Round",
    "RoundRef",
    "Rules",
    "Series",
    "SettingsError",
    "Simulation",
    "Step",
    "TieGroup",
    "Trace",
    "Tuning",
    "UnreachableError",
    "Warrior",
    "__version__",
    "assemble",
    "battle",
    "benchmark",
    "check",
    "compare",
    "declared_ruleset",
    "duel",
    "explain",
    "gauntlet",
    "house",
    "load",
    "plot",
    "random_seed",
    "replay",
    "round_robin",
    "run_round",
    "trace",
    "tune",
]

# Modules that load when one of these names is first used, so that a battle does not pay for them.
_ON_DEMAND = {
    "._client.client": ["Client"],
    "._duel.bot": ["Bot", "Game"],
    "._duel.local": ["Series", "duel"],
    "._duel.script": ["BotError"],
    "._duel.rules": ["DuelRules"],
    "._duel.table": ["Clock"],
    "._workbench.benchmark": ["Benchmark", "Matchup", "benchmark"],
    "._workbench.check": ["Check", "Finding", "check"],
    "._workbench.compare": ["Comparison", "compare"],
    "._workbench.explain": ["Explanation", "LossGroup", "RoundRef", "TieGroup", "explain"],
    "._workbench.plot": ["plot"],
    "._workbench.simulation": ["Cell", "Simulation", "Step"],
    "._workbench.trace": ["Trace", "trace"],
    "._workbench.tune": ["Candidate", "Tuning", "tune"],
}

# Hidden from type checkers, which would otherwise accept any name.
if not _typing.TYPE_CHECKING:

    def __getattr__(name):
        for module, names in _ON_DEMAND.items():
            if name in names:
                globals()[name] = getattr(_importlib.import_module(module, __name__), name)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return sorted({*globals(), *__all__})
