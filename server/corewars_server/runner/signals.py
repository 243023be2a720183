"""Wakes coroutines when a worker thread has committed what they wait for."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from ..store.tables import Entry, Match, SeasonRow, Tournament

Subject = tuple[type[Match] | type[Entry] | type[SeasonRow] | type[Tournament], int]
# No season has id 0.
ANY_SEASON: Subject = (SeasonRow, 0)


class Signals:
    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._watchers: dict[Subject, set[asyncio.Event]] = {}
        self.closed = False

    @contextmanager
    def watch(self, subject: Subject) -> Iterator[asyncio.Event]:
        """An event set at news of the subject. Watch first, then read, or news can be missed."""
        event = asyncio.Event()
        if self.closed:
            event.set()
        watchers = self._watchers.setdefault(subject, set())
        watchers.add(event)
        try:
            yield event
        finally:
            watchers.remove(event)
            if not watchers:
                del self._watchers[subject]

    def announce(self, subject: Subject) -> None:
        """Safe from any thread."""
        self._loop.call_soon_threadsafe(self._wake, subject)

    def close(self) -> None:
        """Release everyone who waits, now or later."""
        self.closed = True
        self._wake_all()

    def rouse(self) -> None:
        """Have everyone look again, when news may have been lost. Safe from any thread."""
        self._loop.call_soon_threadsafe(self._wake_all)

    def _wake_all(self) -> None:
        for subject in self._watchers:
            self._wake(subject)

    def _wake(self, subject: Subject) -> None:
        for event in self._watchers.get(subject, ()):
            event.set()
