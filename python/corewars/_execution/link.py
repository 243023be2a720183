"""The connection to a Dask scheduler, and what is known of its workers."""

import asyncio
import concurrent.futures
import logging
import os
import threading
import time
from collections.abc import Coroutine
from contextlib import suppress
from math import inf
from typing import Any, TypeVar

from distributed import Client

from .._errors import ClusterError, SettingsError

log = logging.getLogger("corewars.cluster")
# Closing a client that is trying to reconnect makes Dask log its own cancellation as an error.
logging.getLogger("distributed.client").addFilter(
    lambda record: not (record.exc_info and record.exc_info[0] is asyncio.CancelledError)
)
T = TypeVar("T")

PATIENCE_SECONDS = 10
"""For a scheduler to answer, or a worker to turn up. Dask restarts a dead one well within it."""
LOOK_SECONDS = 0.5
CLOSE_SECONDS = 1
MEMORY_SECONDS = 60
"""For so long, a cluster that was found down or empty does not get the full patience again."""
RETRY_SECONDS = 2


class Link:
    """Other threads may call `start`, `check_open` and `close`. The rest runs on its loop.

    For an address it has a loop and a client of its own. A caller's client is only borrowed.
    """

    client: Client

    def __init__(self, cluster: str | Client) -> None:
        self._patience = _patience()
        self._own = isinstance(cluster, str)
        self._joining = asyncio.Lock()
        self._connected = not self._own
        self._looked = self._found_down = -inf
        self._failure: tuple[float, ClusterError] | None = None
        self._empty_since: float | None = None
        self.fit: dict[str, int] = {}
        """The threads of each worker that has not been refused."""
        self.refused: dict[str, str] = {}
        if isinstance(cluster, Client):
            if cluster.scheduler is None:
                raise ClusterError("the cluster's client is closed", "pass an open one")
            if cluster.asynchronous:
                raise SettingsError("cluster must be a blocking Client, not an asynchronous one")
            self.client, self._address = cluster, cluster.scheduler.address
            self._loop: asyncio.AbstractEventLoop = cluster.loop.asyncio_loop  # type: ignore[union-attr]
        elif isinstance(cluster, str) and cluster.strip():
            self._address, self._loop = cluster.strip(), asyncio.new_event_loop()
            self._closing = asyncio.Event()
            self._thread = threading.Thread(target=self._run, name="cluster", daemon=True)
            self._thread.start()
        else:
            raise SettingsError(
                "cluster must be a scheduler's address, such as tcp://10.0.0.5:8786, or a "
                f"distributed.Client, not {cluster!r:.40}"
            )

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._closing.wait())
            runner.run(self._disconnect())

    def start(self, work: Coroutine[Any, Any, T]) -> concurrent.futures.Future[T]:
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    def check_open(self) -> None:
        """A borrowed client's loop stops with it, and what was started there never ends."""
        if not self._own and self.client.status == "closed":
            raise self.error("the cluster's client is closed")

    def close(self) -> None:
        if self._own:
            self._loop.call_soon_threadsafe(self._closing.set)
            self._thread.join(2 * CLOSE_SECONDS)

    def error(self, cause: str, detail: str = "") -> ClusterError:
        return ClusterError(cause, "; ".join(filter(None, [f"at {self._address}", detail])))

    async def look(self) -> int:
        """Bring the list of workers up to date, and count the threads of the fit ones."""
        asked = time.monotonic()
        async with self._joining:
            # Those who waited behind a failed look share its answer.
            if self._failure and self._failure[0] > asked:
                raise ClusterError(*self._failure[1].args)
            if asked > self._looked + LOOK_SECONDS:
                try:
                    self._note(await self._workers())
                except ClusterError as error:
                    self._failure = time.monotonic(), error
                    raise
        return sum(self.fit.values())

    async def _workers(self) -> dict[str, int]:
        was_down = time.monotonic() < self._found_down + MEMORY_SECONDS
        patience = min(self._patience, RETRY_SECONDS) if was_down else self._patience
        try:
            async with asyncio.timeout(patience):
                if self._own and not (self._connected and self.client.status == "running"):
                    await self._connect()
                workers: dict[str, int] = await self.client.nthreads()
        except Exception as error:  # What answers at a wrong address can make Dask raise anything.
            if not was_down:
                self._found_down = time.monotonic()
            timed_out = isinstance(error, TimeoutError) or not str(error)
            detail = f"no answer in {patience:g} s" if timed_out else str(error)
            raise self.error("the cluster's scheduler cannot be reached", detail) from None
        self._found_down = -inf
        return workers

    async def _connect(self) -> None:
        await self._disconnect()
        self.client = Client(
            self._address,
            asynchronous=True,
            set_as_default=False,
            timeout=2 * self._patience,
            name="corewars",
        )
        self._connected = True
        await self.client

    async def _disconnect(self) -> None:
        if self._connected:
            self._connected = False
            with suppress(OSError):  # A timeout is one.
                await self.client.close(timeout=CLOSE_SECONDS)

    def _note(self, workers: dict[str, int]) -> None:
        before, self._looked = self._looked, time.monotonic()
        self.refused = {one: why for one, why in self.refused.items() if one in workers}
        self.fit = {one: threads for one, threads in workers.items() if one not in self.refused}
        if self.fit:
            self._empty_since = None
        elif self._empty_since is None or self._looked > before + MEMORY_SECONDS:
            self._empty_since = self._looked

    def refuse(self, address: str, name: str, reason: str) -> None:
        """For as long as it stays in the cluster."""
        if address not in self.refused:
            worker = address if name == address else f"{name} ({address})"
            self.refused[address] = f"worker {worker} {reason}"
            self.fit.pop(address, None)
            log.warning("Refused: %s", self.refused[address])

    def require_workers(self) -> None:
        """Raises once there have been no fit ones for a while, counted across calls."""
        if self._empty_since is None or self._looked < self._empty_since + self._patience:
            return
        if self.refused:
            reasons = "; ".join([*self.refused.values()][:5])
            raise self.error("the cluster has no workers with this engine version", reasons)
        raise self.error("the cluster has no workers", f"none came in {self._patience:g} s")


def _patience() -> float:
    text = os.environ.get("COREWARS_CLUSTER_TIMEOUT") or str(PATIENCE_SECONDS)
    with suppress(ValueError):
        if 0 < float(text) < inf:
            return float(text)
    raise SettingsError(f"COREWARS_CLUSTER_TIMEOUT must be a number of seconds, not {text!r:.40}")
