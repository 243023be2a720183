"""The ASGI application: the guard in front of REST, MCP, OAuth and the websockets."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import suppress
from functools import partial
from typing import Any

from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

from ..arena import Arena
from ..errors import Unauthorized
from ..identity import Caller
from ..operations.registry import audited
from . import duel_socket, live, mcp, oauth, rest
from .guard import App, Guard, Receive, Scope, Send, header
from .http import PLAYER_HEADER, bearer_token, json_object

# In the audit log, for a request that is refused before any tool is known.
_MCP = audited("mcp")


def create(arena: Arena) -> App:
    quart = rest.create(arena)
    sign_in = oauth.create(arena)
    # The guard checks Host and Origin for both transports, so the SDK's own check stays off.
    sessions = StreamableHTTPSessionManager(
        mcp.create(arena, _identify),
        stateless=True,
        json_response=True,
    )

    @quart.while_serving
    async def run_sessions() -> AsyncGenerator[None, None]:
        async with sessions.run():
            yield

    async def dispatch(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            send = _forgiving(send)
        if scope["type"] == "websocket" and scope["path"] == duel_socket.PATH:
            await duel_socket.serve(arena, scope, receive, send)
            return
        if scope["type"] == "websocket":
            await _until_hang_up(partial(live.serve, arena), scope, receive, send)
            return
        if scope["type"] == "http" and scope["path"] in oauth.PATHS:
            await sign_in(scope, receive, send)
            return
        if scope["type"] != "http" or scope["path"] not in ("/mcp", "/mcp/"):
            await quart(scope, receive, send)
            return
        try:
            scope["caller"] = await _mcp_caller(arena, scope)
        except Unauthorized as refusal:
            raise oauth.challenge(refusal, arena.settings, header(scope, "host")) from None
        with arena.audit.refusals(_MCP, scope["caller"]):
            json_object(scope["body"])
        await _until_hang_up(sessions.handle_request, scope, receive, send)

    return Guard(dispatch, arena.settings, oauth.OPEN_PATHS)


async def _mcp_caller(arena: Arena, scope: Scope) -> Caller:
    with arena.audit.refusals(_MCP):
        token = bearer_token(header(scope, "authorization"))
        if token is None and not arena.settings.trusted:
            message = "MCP needs a bearer token; the host makes one with `corewars invite NAME`"
            raise Unauthorized("unauthorized", message)
    return await arena.authenticate(token, _MCP)


def _forgiving(send: Send) -> Send:
    """The app learns that a client has gone from what it receives."""

    async def forgiving(message: Any) -> None:
        with suppress(OSError):
            await send(message)

    return forgiving


async def _until_hang_up(app: App, scope: Scope, receive: Receive, send: Send) -> None:
    """Cancel `app` when its client goes, which the SDK does only for the 2026 protocol."""
    inbox: asyncio.Queue[Any] = asyncio.Queue()
    handling = asyncio.ensure_future(app(scope, inbox.get, send))

    async def listen() -> None:
        while not (message := await receive())["type"].endswith(".disconnect"):
            # Only a body is passed on: a websocket's messages would pile up unread.
            if message["type"] == "http.request":
                inbox.put_nowait(message)
        handling.cancel()

    listening = asyncio.create_task(listen())
    try:
        await asyncio.wait([handling])
    finally:
        listening.cancel()
        handling.cancel()
    if not handling.cancelled():
        handling.result()


def _identify(context: mcp.Context) -> tuple[Caller, str | None]:
    request: Any = context.request
    return request.scope["caller"], header(request.scope, PLAYER_HEADER)
