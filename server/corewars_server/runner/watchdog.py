"""Notices when the database comes back after a fault, and brings the server into step with it."""

import logging
import threading

from ..errors import StorageError
from ..identity import Holders
from ..store import matches
from ..store.database import Database
from ..store.tables import Probe
from .queue import Queue
from .signals import Signals

log = logging.getLogger(__name__)

ROUND_SECONDS = 1


class Watchdog(threading.Thread):
    def __init__(
        self,
        database: Database,
        queue: Queue,
        holders: Holders,
        signals: Signals,
        stopping: threading.Event,
    ) -> None:
        super().__init__(name="watchdog")
        self._database = database
        self._queue = queue
        self._holders = holders
        self._signals = signals
        self._stopping = stopping

    def run(self) -> None:
        reported = None
        while not self._stopping.wait(ROUND_SECONDS):
            fault = self._database.fault
            if fault and fault.code != reported:
                reported = fault.code
                log.error("The database cannot be written: %s", fault.cause)
            try:
                self._check()
            except StorageError:
                # Another server may be revoking tokens.
                self._holders.forget()
            if reported and not self._database.fault:
                reported = None
                log.info("The database can be written again")

    def _check(self) -> None:
        """A commit that seemed to fail may have landed, and one that was not synced may be gone."""
        database = self._database
        with database.write() as session:
            # Also takes back a claim that went with an idle connection.
            session.connection()
            if not database.in_doubt:
                return
            database.in_doubt, fault = False, database.fault
            unfinished = matches.unfinished(session)
            # The workers read them, and a failed commit would blank whatever the session holds.
            session.expunge_all()
            self._queue.add(unfinished)
            session.merge(Probe(id=1))
        if database.fault is fault:
            database.fault = None
        self._holders.forget()
        self._signals.rouse()
