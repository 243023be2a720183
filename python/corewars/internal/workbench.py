"""The workbench's defaults, and what the server builds its traces and films from."""

from .._workbench.benchmark import DEFAULT_ROUNDS as BENCHMARK_ROUNDS
from .._workbench.compare import DEFAULT_MAX_ROUNDS
from .._workbench.film import Reel
from .._workbench.melee import trace_melee
from .._workbench.statistics import MIN_MATCHES
from .._workbench.trace import describe
from .._workbench.tune import DEFAULT_BUDGET

__all__ = [
    "BENCHMARK_ROUNDS",
    "DEFAULT_BUDGET",
    "DEFAULT_MAX_ROUNDS",
    "MIN_MATCHES",
    "Reel",
    "describe",
    "trace_melee",
]
