"""Tells listeners what has been committed, without ever waiting for one."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

# Events gather this long for each listener, so that delivery takes a few percent of the time
# however many there are: 1 ms for two, 0.25 s for five hundred.
SECONDS_PER_LISTENER = 0.0005


@dataclass(frozen=True, eq=False)
class News:
    """Every listener gets the same object, so that it need be encoded only once."""

    events: list[str]


Listener = Callable[[News], None]


class Feed:
    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._listeners: set[Listener] = set()
        self._gathered: list[str] = []
        self._gathering = False
        self.closed = asyncio.Event()

    @contextmanager
    def listen(self, listener: Listener) -> Iterator[None]:
        self._deliver()
        self._listeners.add(listener)
        try:
            yield
        finally:
            self._listeners.remove(listener)

    def publish(self, events: list[str]) -> None:
        """Safe from any thread."""
        if events:
            self._loop.call_soon_threadsafe(self._gather, events)

    def close(self) -> None:
        self._deliver()
        self.closed.set()

    def _gather(self, events: list[str]) -> None:
        self._gathered += events
        if not self._gathering:
            self._go_round()

    def _go_round(self) -> None:
        self._gathering = bool(self._gathered)
        if self._gathering:
            self._loop.call_later(SECONDS_PER_LISTENER * len(self._listeners), self._go_round)
            self._deliver()

    def _deliver(self) -> None:
        news, self._gathered = News(self._gathered), []
        for listener in self._listeners if news.events else ():
            listener(news)
