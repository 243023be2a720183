"""The one interface through which many matches are played, and its default: local threads."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeAlias, TypeVar

from .._arguments import Progress, thread_count
from .._errors import ClusterError
from .jobs import Job

if TYPE_CHECKING:
    from distributed import Client

T = TypeVar("T")


class Executor(ABC):
    @abstractmethod
    def threads(self) -> int:
        """How many can play at once."""

    @abstractmethod
    def play(self, jobs: Sequence[Job[T]], progress: Progress | None) -> Iterator[T]:
        """Each job's result, in order. `progress` counts the rounds of them all."""


ClusterArgument: TypeAlias = "str | Client | Executor | None"
"""A Dask scheduler's address, or a client that is connected to one."""


class Threads(Executor):
    """Plays each job when its result is asked for, so that only one need be held."""

    def __init__(self, threads: int | None = None) -> None:
        self._threads = thread_count(threads)

    def threads(self) -> int:
        return self._threads or os.cpu_count() or 1

    def play(self, jobs: Sequence[Job[T]], progress: Progress | None) -> Iterator[T]:
        if progress is None or len(jobs) == 1:
            yield from (job.play(self._threads, progress) for job in jobs)
            return
        before, total = 0, sum(job.rounds for job in jobs)

        def report(done: int, _total: int) -> None:
            progress(before + done, total)

        for job in jobs:
            yield job.play(self._threads, report)
            before += job.rounds


@contextmanager
def executor_for(threads: int | None, cluster: ClusterArgument) -> Iterator[Executor]:
    """What a call's `threads` and `cluster` ask for."""
    local = Threads(threads)
    if cluster is None or isinstance(cluster, Executor):
        yield cluster or local
        return
    try:
        from .cluster import Cluster  # slow to import, and an extra
    except ModuleNotFoundError as error:
        raise ClusterError(
            f"{error.name} is not installed",
            "add its extra, as in pip install '.[cluster]'",
        ) from None
    with Cluster(cluster) as remote:
        yield remote
