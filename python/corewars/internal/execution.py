"""Playing matches side by side, here or on a cluster."""

from .._execution.executor import Executor, Threads, executor_for
from .._execution.jobs import Fixture

__all__ = ["Executor", "Fixture", "Threads", "executor_for"]
