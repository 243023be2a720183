"""The executor that plays on a Dask cluster.

Everything that talks to Dask is a coroutine on the client's event loop. The calling thread only
waits, so its `progress` and Ctrl-C can end a call whatever the network does.
"""

import asyncio
import concurrent.futures
import pickle
from collections.abc import Callable, Coroutine, Iterator, Sequence
from itertools import islice
from typing import Any, Self, TypeVar

from distributed import Client, KilledWorker
from distributed.client import ClosedClientError, FutureCancelledError

from .._arguments import Progress
from .._core import ENGINE_VERSION
from .batches import batch_steps, batched
from .executor import Executor
from .jobs import Job
from .link import LOOK_SECONDS, Link
from .pieces import Piece
from .task import Reply, portable_task

T = TypeVar("T")

PROGRESS_SECONDS = 0.05
IN_FLIGHT = 3
"""A call's batches for each thread: enough to hide the latency, and few enough to take turns."""


class Cluster(Executor):
    """Safe from any thread. After a ClusterError it can be used again, and connects again."""

    def __init__(self, cluster: str | Client) -> None:
        self._link = Link(cluster)
        self._task = portable_task()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self._link.close()

    def threads(self) -> int:
        return self._wait(self._link.look(), lambda: None)

    def play(self, jobs: Sequence[Job[T]], progress: Progress | None) -> Iterator[T]:
        if not jobs:
            return iter(())
        done, total = 0, sum(job.rounds for job in jobs)

        def advance(rounds: int) -> None:
            nonlocal done
            done += rounds

        def report() -> None:
            if progress:
                progress(min(done, total), total)

        threads = self._wait(self._link.look(), report)
        steps = batch_steps(sum(job.steps for job in jobs), threads)
        cuts = [job.cut(steps) for job in jobs]
        batches = batched((piece for cut in cuts for piece in cut), steps)
        replies = self._wait(self._play(batches, advance), report)
        done = total
        report()
        results = (result for reply in replies for result in pickle.loads(reply))
        return (job.join([*islice(results, len(cut))]) for job, cut in zip(jobs, cuts, strict=True))

    def _wait(self, work: Coroutine[Any, Any, T], meanwhile: Callable[[], None]) -> T:
        running = self._link.start(work)
        try:
            while not concurrent.futures.wait([running], PROGRESS_SECONDS).done:
                self._link.check_open()
                meanwhile()
            return running.result()
        finally:
            running.cancel()

    async def _play(
        self, batches: list[list[Piece]], advance: Callable[[int], None]
    ) -> list[bytes]:
        replies = [b""] * len(batches)
        unsent = iter(range(len(batches)))
        flying: dict[asyncio.Task[bytes], int] = {}
        try:
            while True:
                # Even an empty cluster gets a batch, which is what makes an adaptive one grow.
                room = max(1, IN_FLIGHT * await self._link.look()) - len(flying)
                for index in islice(unsent, max(0, room)):
                    flying[asyncio.create_task(self._send(batches[index]))] = index
                if not flying:
                    return replies
                self._link.require_workers()
                landed, _ = await asyncio.wait(
                    flying, timeout=LOOK_SECONDS, return_when=asyncio.FIRST_COMPLETED
                )
                for task in landed:
                    index = flying.pop(task)
                    replies[index] = task.result()
                    advance(sum(piece.rounds for piece in batches[index]))
        finally:
            for task in flying:
                task.cancel()
            await asyncio.gather(*flying, return_exceptions=True)

    async def _send(self, batch: list[Piece]) -> bytes:
        """Until a worker that is fit for it has played it. Dask replays what a dead one held."""
        link, pickled = self._link, pickle.dumps(batch)
        while True:
            if link.refused and not link.fit:
                await asyncio.sleep(LOOK_SECONDS)
                continue
            # Only of need, for a batch that is tied to some workers cannot move to a new one.
            allowed = list(link.fit) if link.refused else None
            match await self._attempt(pickled, allowed):
                case bytes(reply):
                    return reply
                case (address, name, reason):
                    link.refuse(address, name, reason)

    async def _attempt(self, batch: bytes, allowed: list[str] | None) -> Reply | None:
        """None if all the allowed workers have left."""
        link = self._link
        try:
            future = link.client.submit(
                self._task, ENGINE_VERSION, batch, pure=False, workers=allowed
            )
            reply: asyncio.Future[Reply] = asyncio.ensure_future(future)
            try:
                while not (await asyncio.wait([reply], timeout=LOOK_SECONDS))[0]:
                    if allowed and link.fit.keys().isdisjoint(allowed):
                        return None
                return reply.result()
            finally:
                # This ends `reply` too. Cancelling it would cancel a fetch that others share.
                future.release()
                reply.add_done_callback(lambda ended: ended.cancelled() or ended.exception())
        except (FutureCancelledError, ClosedClientError, OSError):
            raise link.error("the cluster's scheduler was lost") from None
        except KilledWorker as error:
            detail = f"the last was {error.last_worker.address}"
            raise link.error("the cluster's workers keep dying", detail) from None
