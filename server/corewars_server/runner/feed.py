"""Tells listeners what has been committed, without ever waiting for one."""

import asyncio
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from ..settings import MAX_UNSENT_EVENTS


class Listener:
    """One client's unsent events."""

    def __init__(self) -> None:
        self._unsent: deque[str] = deque()
        self._changed = asyncio.Event()
        self._ended = False
        self.too_slow = False

    async def next(self) -> str | None:
        """None once this listener is dropped, or the feed has closed."""
        while not (self._unsent or self._ended):
            self._changed.clear()
            await self._changed.wait()
        return self._unsent.popleft() if self._unsent else None

    def offer(self, event: str) -> None:
        if len(self._unsent) >= MAX_UNSENT_EVENTS:
            self._unsent.clear()
            self._ended = self.too_slow = True
        if not self._ended:
            self._unsent.append(event)
        self._changed.set()

    def end(self) -> None:
        self._ended = True
        self._changed.set()


class Feed:
    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._listeners: set[Listener] = set()
        self._closed = False

    @contextmanager
    def listen(self) -> Iterator[Listener]:
        listener = Listener()
        if self._closed:
            listener.end()
        self._listeners.add(listener)
        try:
            yield listener
        finally:
            self._listeners.remove(listener)

    def publish(self, event: str) -> None:
        """Safe from any thread."""
        self._loop.call_soon_threadsafe(self._deliver, event)

    def close(self) -> None:
        self._closed = True
        for listener in self._listeners:
            listener.end()

    def _deliver(self, event: str) -> None:
        for listener in self._listeners:
            listener.offer(event)
