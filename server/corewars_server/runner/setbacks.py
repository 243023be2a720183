"""What background work does about a failure: it waits, and tries again."""

import logging

from ..errors import StorageError

log = logging.getLogger(__name__)

OUTAGE_SECONDS = 1
FAULT_SECONDS = 10


def pause_after(error: Exception, failing: str) -> int:
    """The seconds to wait. An outage is the watchdog's to log, once."""
    if isinstance(error, StorageError):
        return OUTAGE_SECONDS
    log.error("cannot %s; trying again in %d s", failing, FAULT_SECONDS, exc_info=error)
    return FAULT_SECONDS
