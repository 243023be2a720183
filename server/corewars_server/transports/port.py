"""Serves an ASGI application on a socket, and lets go of clients that neither ask nor read."""

import asyncio
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import uvicorn
from uvicorn.protocols.http.h11_impl import H11Protocol

from ..settings import MAX_IDLE_SECONDS, MAX_MESSAGE_BYTES, MAX_STALL_SECONDS
from .guard import App, Scope

GRACE_SECONDS = 2
PING_SECONDS = 20


def transport_of(scope: Scope) -> asyncio.Transport:
    transport: asyncio.Transport = scope["state"]["transport"]
    return transport


class _Http(H11Protocol):
    """On h11: with httptools a request's head has no limit, and an h2c upgrade loses the body."""

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self.app_state = {"transport": transport}


@dataclass(frozen=True)
class _Standstill:
    # What shows that a connection has not moved since.
    request: object
    unsent: int
    seconds: int = 0


class Port(uvicorn.Server):
    def __init__(self, app: App) -> None:
        config = uvicorn.Config(
            app,
            interface="asgi3",
            http=_Http,
            ws="websockets-sansio",
            lifespan="on",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=MAX_IDLE_SECONDS,
            timeout_graceful_shutdown=1,
            ws_max_size=MAX_MESSAGE_BYTES,
            ws_per_message_deflate=False,
            # Pings keep proxies interested. A bot that is busy thinking need not answer them.
            ws_ping_interval=PING_SECONDS,
            ws_ping_timeout=None,
        )
        super().__init__(config)
        self._standstills: dict[object, _Standstill] = {}

    async def serve_until(self, stop: asyncio.Event, listener: socket.socket) -> None:
        async with asyncio.TaskGroup() as group:
            group.create_task(self.serve([listener]))
            await stop.wait()
            # Calls and streams have been told, and say goodbye in their own words.
            if self.server_state.tasks:
                await asyncio.wait(self.server_state.tasks, timeout=GRACE_SECONDS)
            for connection in list(self.server_state.connections):
                connection.transport.abort()
            self.should_exit = True

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield

    async def on_tick(self, counter: int) -> bool:
        if counter % 10 == 0:
            self._drop_the_stuck()
        return await super().on_tick(counter)

    def _drop_the_stuck(self) -> None:
        """Uvicorn waits for ever for a request's head to arrive, and for a reply to be read."""
        before, self._standstills = self._standstills, {}
        for connection in list(self.server_state.connections):
            unsent = connection.transport.get_write_buffer_size()
            request = getattr(connection, "cycle", None)
            idle = isinstance(connection, _Http) and (not request or request.response_complete)
            if not (unsent or idle):
                continue
            last = before.get(connection)
            seconds = 0
            if last and last.request is request and last.unsent <= unsent:
                seconds = last.seconds + 1
            self._standstills[connection] = _Standstill(request, unsent, seconds)
            if seconds >= (MAX_STALL_SECONDS if unsent or not request else MAX_IDLE_SECONDS + 1):
                connection.transport.abort()
