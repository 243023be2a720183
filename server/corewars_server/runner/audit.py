"""Notes each call in memory, and writes the notes in batches so that no call waits for them.

A call's line in the server's log and its metrics come from the same note.
"""

import asyncio
import logging
import time
from collections import Counter, deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from .. import metrics
from ..errors import ArenaError, StorageError
from ..identity import SPECTATOR, Caller
from ..settings import Settings
from ..store import audit
from ..store.database import Database
from ..store.tables import now
from ..store.tables.audit import Outcome, Shelf

log = logging.getLogger(__name__)

# What a caller made up is never logged: it could be anything, even a token.
UNKNOWN = "(unknown)"
BATCH_SECONDS = 0.5
IDLE_SECONDS = 3600
# For each shelf, while the database cannot be written.
MAX_UNWRITTEN = 20_000


@dataclass
class Note:
    operation: str
    caller: Caller
    changes: bool = False
    began: float = field(default_factory=time.perf_counter)


class Audit:
    def __init__(self, database: Database, settings: Settings) -> None:
        self._database, self._settings = database, settings
        self._unwritten: dict[Shelf, deque[dict[str, Any]]] = {
            shelf: deque(maxlen=MAX_UNWRITTEN) for shelf in Shelf
        }
        with database.read() as session:
            self._sizes = Counter(audit.sizes(session))
        self._thread = ThreadPoolExecutor(1, "audit")
        self._noted = asyncio.Event()
        self._batching = asyncio.create_task(self._write_batches())

    @contextmanager
    def call(self, operation: str, caller: Caller, *, changes: bool = False) -> Iterator[Note]:
        """Log how the block ends."""
        note = Note(operation, caller, changes)
        try:
            yield note
        except ArenaError as error:
            self._add(note, Outcome.REFUSED, error.code, failed=error.status >= 500)
            raise
        except asyncio.CancelledError:
            self._add(note, Outcome.ACCEPTED, "hung_up")
            raise
        self._add(note, Outcome.ACCEPTED, None)

    @contextmanager
    def refusals(self, operation: str, caller: Caller = SPECTATOR) -> Iterator[None]:
        """For a transport's own checks, ahead of the call."""
        note = Note(operation, caller)
        try:
            yield
        except ArenaError as error:
            self._add(note, Outcome.REFUSED, error.code, failed=error.status >= 500)
            raise

    def refused(self, operation: str, caller: Caller, code: str) -> None:
        self._add(Note(operation, caller), Outcome.REFUSED, code)

    async def flush(self) -> None:
        """Write every call that has ended, and apply the retention limits."""
        await asyncio.wrap_future(self._thread.submit(self._write))

    async def close(self) -> None:
        self._batching.cancel()
        await self._try_to_flush()
        self._thread.shutdown()

    def _add(self, note: Note, outcome: Outcome, code: str | None, *, failed: bool = False) -> None:
        seconds = time.perf_counter() - note.began
        if note.changes and outcome is Outcome.ACCEPTED:
            shelf = Shelf.CHANGES
        else:
            shelf = Shelf.ANONYMOUS if note.caller == SPECTATOR else Shelf.SIGNED
        self._unwritten[shelf].append(
            {
                "created_at": now(),
                "shelf": shelf,
                "player_id": note.caller.player_id or None,
                "role": note.caller.role,
                "operation": note.operation,
                "outcome": outcome,
                "code": code,
                "latency_ms": round(seconds * 1000, 2),
            }
        )
        self._noted.set()
        # To the host it matters whose fault a refusal is.
        _report(note, "failed" if failed else outcome.value, code, seconds)

    async def _write_batches(self) -> None:
        while True:
            # Rows grow old on an idle server too.
            with suppress(TimeoutError):
                await asyncio.wait_for(self._noted.wait(), IDLE_SECONDS)
            await asyncio.sleep(BATCH_SECONDS)
            self._noted.clear()
            await self._try_to_flush()

    async def _try_to_flush(self) -> None:
        try:
            await self.flush()
        except StorageError:
            self._noted.set()

    def _write(self) -> None:
        batch = [queue.popleft() for queue in self._unwritten.values() for _ in range(len(queue))]
        batch.sort(key=lambda call: call["created_at"])
        sizes = self._sizes + Counter(call["shelf"] for call in batch)
        cutoff = now() - timedelta(days=self._settings.audit_days)
        try:
            with self._database.write(synced=False) as session:
                audit.append(session, batch)
                sizes -= Counter(audit.drop_before(session, cutoff))
                for shelf in Shelf:
                    if (excess := sizes[shelf] - self._settings.audit_rows) > 0:
                        audit.drop_oldest(session, shelf, excess)
                        sizes[shelf] -= excess
        except StorageError:
            for call in reversed(batch):
                self._unwritten[call["shelf"]].appendleft(call)
            raise
        self._sizes = sizes


def _report(note: Note, outcome: str, code: str | None, seconds: float) -> None:
    metrics.count_call(note.operation, outcome, seconds)
    if outcome == "failed":
        level = logging.WARNING
    else:
        level = logging.INFO if note.changes and outcome == Outcome.ACCEPTED else logging.DEBUG
    if log.isEnabledFor(level):
        fields = {
            "operation": note.operation,
            "player": note.caller.name,
            "outcome": outcome,
            "code": code,
            "duration_ms": round(seconds * 1000, 2),
        }
        log.log(level, "call", extra=fields)
