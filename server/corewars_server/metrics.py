"""What the server counts for Prometheus. No label holds anything that a caller chose."""

from functools import cache

from prometheus_client import Counter, Gauge, Histogram, Info, disable_created_metrics
from sqlalchemy import Engine, event
from sqlalchemy.engine import ExceptionContext

import corewars

disable_created_metrics()  # type: ignore[no-untyped-call]

# From a cached read to the longest wait.
BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 20, 65)

CALLS = Counter("corewars_calls", "Calls that have ended.", ["operation", "outcome"])
CALL_SECONDS = Histogram(
    "corewars_call_duration_seconds", "How long calls took.", ["operation"], buckets=BUCKETS
)
MATCHES = Counter("corewars_matches", "Matches that have ended.", ["kind", "outcome"])
ROUNDS = Counter("corewars_rounds", "Rounds of the matches that have ended.")
DATABASE_ERRORS = Counter("corewars_database_errors", "Statements and connections that failed.")
HEALTHY = Gauge("corewars_healthy", "1 if /api/health would answer 200, else 0.")
QUEUE_DEPTH = Gauge("corewars_queue_depth", "Unfinished matches and hill entries.", ["work"])
QUEUE_AGE = Gauge("corewars_queue_oldest_seconds", "The age of the oldest of them.", ["work"])
OPEN_CALLS = Gauge("corewars_open_calls", "Calls that are being answered.")
OPEN_STREAMS = Gauge("corewars_open_streams", "Replays, live feeds and downloads.")
Info("corewars_build", "The versions.").info(
    {"version": corewars.__version__, "engine_version": str(corewars.ENGINE_VERSION)}
)


def count_call(operation: str, outcome: str, seconds: float) -> None:
    calls, durations = _series(operation, outcome)
    calls.inc()
    durations.observe(seconds)


@cache
def _series(operation: str, outcome: str) -> tuple[Counter, Histogram]:
    return CALLS.labels(operation, outcome), CALL_SECONDS.labels(operation)


@event.listens_for(Engine, "handle_error")
def _count_database_error(_context: ExceptionContext) -> None:
    DATABASE_ERRORS.inc()
