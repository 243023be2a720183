"""The health check and the metrics, for whoever runs the server."""

import asyncio
from collections.abc import Callable
from secrets import compare_digest
from typing import Any, TypeVar

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from quart import Quart, Response, request
from sqlmodel import Session

import corewars

from .. import metrics
from ..arena import Arena
from ..errors import Forbidden, StorageError, Unauthorized, Unavailable
from ..operations.registry import audited
from ..store import backlog
from ..store.lookup import count
from ..store.tables import Entry, Hill, Match, Role, now
from ..views.about import Health
from .http import bearer_token
from .openapi import HEALTH_PATH

T = TypeVar("T")

METRICS_PATH = "/metrics"
OPERATION = audited("metrics")
PATIENCE_SECONDS = 3


def add_routes(app: Quart, arena: Arena) -> None:
    @app.get(HEALTH_PATH)
    async def health() -> dict[str, Any]:
        return Health(
            status="ok",
            version=corewars.__version__,
            engine_version=corewars.ENGINE_VERSION,
            hills=await _read_if_healthy(arena, lambda session: count(session, Hill)),
        ).model_dump()

    @app.get(METRICS_PATH)
    async def scrape() -> Response:
        await _authorise(arena)
        await _take_readings(arena)
        text = await asyncio.to_thread(generate_latest)
        return Response(text, content_type=CONTENT_TYPE_LATEST)


async def _read_if_healthy(arena: Arena, query: Callable[[Session], T]) -> T:
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            await arena.check()
            return await arena.read(query)
    except TimeoutError:
        message = f"the server's database has not answered in {PATIENCE_SECONDS} s"
        raise StorageError("storage_unavailable", message) from None


async def _authorise(arena: Arena) -> None:
    """Coming from loopback counts for nothing: a proxy connects from there."""
    with arena.audit.refusals(OPERATION):
        token = bearer_token(request.headers.get("authorization"))
        if token is None:
            message = f"{METRICS_PATH} needs the admin's token or the --metrics-token, as a bearer"
            raise Unauthorized("unauthorized", message)
    scrapers = arena.settings.metrics_token
    if scrapers and compare_digest(token.encode(), scrapers.encode()):
        return
    caller = await arena.authenticate(token, OPERATION)
    with arena.audit.refusals(OPERATION, caller):
        if caller.role is not Role.ADMIN:
            raise Forbidden("forbidden", f"{METRICS_PATH} is for the admin")


async def _take_readings(arena: Arena) -> None:
    """An unhealthy server still gives its metrics, but for the queue's."""
    try:
        queues = await _read_if_healthy(arena, _queues)
    except Unavailable:
        queues = {}
    metrics.HEALTHY.set(bool(queues))
    metrics.QUEUE_DEPTH.clear()
    metrics.QUEUE_AGE.clear()
    for work, (depth, age) in queues.items():
        metrics.QUEUE_DEPTH.labels(work).set(depth)
        metrics.QUEUE_AGE.labels(work).set(age)
    metrics.OPEN_CALLS.set(arena.open_call.total)
    metrics.OPEN_STREAMS.set(arena.open_stream.total)


def _queues(session: Session) -> dict[str, tuple[int, float]]:
    return {"match": _queue(session, Match), "entry": _queue(session, Entry)}


def _queue(session: Session, table: type[backlog.Work]) -> tuple[int, float]:
    oldest = backlog.oldest(session, table)
    return backlog.size(session, table), (now() - oldest).total_seconds() if oldest else 0
