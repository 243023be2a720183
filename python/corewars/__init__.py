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
from ._errors import AssemblyError, CorewarsError, Diagnostic, SettingsError
from ._house import house
from ._instruction import Instruction
from ._results import Death, Forensics, Match, Round
from ._rules import PRESETS, Rules
from ._source import declared_ruleset
from ._warrior import Warrior, assemble, load
from ._workbench.benchmark import Benchmark, Matchup, benchmark
from ._workbench.check import Check, Finding, check
from ._workbench.compare import Comparison, compare
from ._workbench.explain import Explanation, LossGroup, RoundRef, TieGroup, explain
from ._workbench.plot import plot
from ._workbench.simulation import Cell, Simulation, Step
from ._workbench.trace import Trace, trace
from ._workbench.tune import Candidate, Tuning, tune

if _typing.TYPE_CHECKING:
    from ._client.client import Client
    from ._client.results import (
        AuditedCall,
        Board,
        CallOutcome,
        Entrant,
        Entry,
        EntryResult,
        ExportedMatch,
        Game,
        HeadToHead,
        Health,
        Hill,
        Identity,
        ImportedFile,
        Invitation,
        Loss,
        MatchBrief,
        MatchForensics,
        PastEntry,
        Place,
        PlayerBrief,
        Profile,
        Queue,
        QueuedEntry,
        Rated,
        RatedGame,
        Rating,
        RatingHistory,
        Refusal,
        Remark,
        ReplayEnd,
        ReplayEvent,
        ReplayFrame,
        ReplayLog,
        ReplayMeta,
        Revoked,
        Role,
        RoundForensics,
        Ruleset,
        RulesetBrief,
        Seat,
        Standing,
        StoredDeath,
        StoredMatch,
        StoredRound,
        StoredWarrior,
        Submitted,
        Tournament,
        TournamentBrief,
        TournamentFormat,
        Verdict,
        Visibility,
        WarriorBrief,
        WarriorRef,
    )

__all__ = [
    "ENGINE_VERSION",
    "MAX_ROUNDS",
    "MAX_SEED",
    "MAX_SOURCE_BYTES",
    "PRESETS",
    "AssemblyError",
    "AuditedCall",
    "Benchmark",
    "Board",
    "CallOutcome",
    "Candidate",
    "Cell",
    "Check",
    "Client",
    "Comparison",
    "CorewarsError",
    "Death",
    "Diagnostic",
    "Entrant",
    "Entry",
    "EntryResult",
    "Explanation",
    "ExportedMatch",
    "Finding",
    "Forensics",
    "Game",
    "HeadToHead",
    "Health",
    "Hill",
    "Identity",
    "ImportedFile",
    "Instruction",
    "Invitation",
    "Loss",
    "LossGroup",
    "Match",
    "MatchBrief",
    "MatchForensics",
    "Matchup",
    "Matrix",
    "PastEntry",
    "Place",
    "PlayerBrief",
    "Profile",
    "Queue",
    "QueuedEntry",
    "Rated",
    "RatedGame",
    "Rating",
    "RatingHistory",
    "Refusal",
    "RefusedError",
    "Remark",
    "ReplayEnd",
    "ReplayEvent",
    "ReplayFrame",
    "ReplayLog",
    "ReplayMeta",
    "Revoked",
    "Role",
    "Round",
    "RoundForensics",
    "RoundRef",
    "Rules",
    "Ruleset",
    "RulesetBrief",
    "Seat",
    "SettingsError",
    "Simulation",
    "Standing",
    "Step",
    "StoredDeath",
    "StoredMatch",
    "StoredRound",
    "StoredWarrior",
    "Submitted",
    "TieGroup",
    "Tournament",
    "TournamentBrief",
    "TournamentFormat",
    "Trace",
    "Tuning",
    "UnreachableError",
    "Verdict",
    "Visibility",
    "Warrior",
    "WarriorBrief",
    "WarriorRef",
    "__version__",
    "assemble",
    "battle",
    "benchmark",
    "check",
    "compare",
    "declared_ruleset",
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

# Hidden from type checkers, which would otherwise accept any name.
if not _typing.TYPE_CHECKING:

    def __getattr__(name):
        """The client and its result types load on first use: a battle does not pay for them."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = "client" if name == "Client" else "results"
        return getattr(_importlib.import_module(f"{__name__}._client.{module}"), name)

    def __dir__():
        return sorted({*globals(), *__all__})
