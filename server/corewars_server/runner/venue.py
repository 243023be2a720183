"""Where the arena's matches are played: on the host's cluster if there is one, or else here."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress

import corewars
from corewars.internal.execution import Executor, Fixture, Threads, executor_for

from ..errors import StartupError, Unavailable

log = logging.getLogger(__name__)

# After the cluster has failed, how long matches that can do without it do not try it.
RETRY_SECONDS = 10


class ClusterDown(Unavailable):
    def __init__(self, cause: str) -> None:
        super().__init__("cluster_unavailable", f"{cause}; tell the arena's host, or try later")


class Venue:
    """Blocking, and safe from any thread."""

    def __init__(self, cluster: Executor | None = None) -> None:
        self.cluster = cluster
        self._retry_at: float | None = None

    @classmethod
    @contextmanager
    def open(cls, address: str | None) -> Iterator["Venue"]:
        """A scheduler that does not answer is taken for a mistake. Workers may come later."""
        if address is None:
            yield cls()
            return
        with ExitStack() as stack:
            try:
                cluster = stack.enter_context(executor_for(None, address))
                threads = cluster.threads()
            except corewars.CorewarsError as error:
                raise StartupError(f"--cluster: {error}") from None
            level = logging.INFO if threads else logging.WARNING
            log.log(level, "Matches go to the cluster at %s: %d worker threads", address, threads)
            yield cls(cluster)

    @property
    def is_remote(self) -> bool:
        """Whether a match that could be played anywhere would now go to a cluster."""
        return self.cluster is not None and time.monotonic() >= (self._retry_at or 0)

    @contextmanager
    def refusals(self) -> Iterator[None]:
        """Around a use of `cluster`. Only the host's log names its machines."""
        try:
            yield
        except corewars.ClusterError as error:
            if self.is_remote:
                log.warning("Cannot play on the cluster: %s", error)
                self._retry_at = time.monotonic() + RETRY_SECONDS
            raise ClusterDown(error.cause) from None

    def play(
        self, fixtures: Sequence[Fixture], progress: Callable[[int, int], None]
    ) -> Iterator[corewars.Match]:
        """Raises ClusterDown if there is a cluster and it cannot play."""
        with self.refusals():
            results = (self.cluster or Threads()).play(fixtures, progress)
        if self._retry_at is not None:
            self._retry_at = None
            log.info("The cluster is playing again")
        return results

    def play_anywhere(
        self, fixtures: Sequence[Fixture], progress: Callable[[int, int], None]
    ) -> list[corewars.Match]:
        """Every result from the cluster, or without one only the first, played here."""
        if self.is_remote:
            with suppress(ClusterDown):
                return list(self.play(fixtures, progress))
        return [fixtures[0].play(None, progress)]
