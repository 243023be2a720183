"""Threads for work that answers one call."""

import asyncio
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from typing import TypeVar

from ..errors import Invalid
from ..identity import SPECTATOR, Caller
from ..settings import MAX_WORKBENCH_SECONDS
from .engine import Stopping
from .shares import Shares

T = TypeVar("T")


class Lane:
    """A pool in which each caller gets one thread, so a backlog delays only its owner.

    Spectators count as one caller but are many people, so they get half of the threads.
    """

    def __init__(self, threads: int, name: str, shares: Shares, *, reads: bool = False) -> None:
        self._pool = ThreadPoolExecutor(threads, name)
        self._shares = shares
        self._running = shares.reading if reads else nullcontext
        self._turns: dict[Caller, asyncio.Semaphore] = defaultdict(asyncio.Semaphore)
        self._turns[SPECTATOR] = asyncio.Semaphore(max(1, threads // 2))

    async def run(self, caller: Caller, work: Callable[[], T]) -> T:
        turn, loop, spent = self._turns[caller], asyncio.get_running_loop(), 0.0

        def timed() -> T:
            nonlocal spent
            self._shares.give_way(caller.player_id)
            began = time.thread_time()
            try:
                return work()
            finally:
                spent = time.thread_time() - began

        def end_turn(done: asyncio.Future[T]) -> None:
            # If the caller has gone, asyncio would log the unread error, and the source in it.
            if not done.cancelled():
                done.exception()
            if rest := self._shares.rest(caller, spent):
                loop.call_later(rest, turn.release)
            else:
                turn.release()

        await turn.acquire()
        running = loop.run_in_executor(self._pool, timed)
        # The turn lasts as long as the work, or hanging up would win another thread.
        running.add_done_callback(end_turn)
        with self._running():
            return await asyncio.shield(running)

    def shutdown(self) -> None:
        self._pool.shutdown()


class Leash:
    """A `progress` callback that ends the work once nobody wants it, or its time is up."""

    def __init__(self, *unwanted: threading.Event) -> None:
        self._unwanted = unwanted
        self._deadline = time.monotonic() + MAX_WORKBENCH_SECONDS
        self()

    def __call__(self, *_progress: object) -> None:
        if any(event.is_set() for event in self._unwanted):
            raise Stopping
        if time.monotonic() > self._deadline:
            limit = MAX_WORKBENCH_SECONDS
            message = f"a call may work for {limit} s: ask for fewer rounds or opponents"
            raise Invalid("too_much_work", message, limit=limit)
