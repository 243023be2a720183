"""The ASGI application: the guard in front of REST and MCP."""

from collections.abc import AsyncGenerator
from typing import Any

from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

from ..arena import Arena
from ..errors import Unauthorized
from ..identity import SPECTATOR, Caller
from . import mcp, rest
from .guard import App, Guard, Receive, Scope, Send, header
from .http import PLAYER_HEADER, bearer_token, json_object


def create(arena: Arena) -> App:
    quart = rest.create(arena)
    # The guard checks Host and Origin for both transports, so the SDK's own check stays off.
    sessions = StreamableHTTPSessionManager(
        mcp.create(arena, _identify),
        stateless=True,
        json_response=True,
        json_cancel_on_disconnect=True,
    )

    @quart.while_serving
    async def run_sessions() -> AsyncGenerator[None, None]:
        async with sessions.run():
            yield

    async def dispatch(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"] not in ("/mcp", "/mcp/"):
            await quart(scope, receive, send)
            return
        scope["caller"] = await arena.authenticate(bearer_token(header(scope, "authorization")))
        if scope["caller"] == SPECTATOR and not arena.settings.trusted:
            message = "MCP needs a bearer token; the host makes one with `corewars invite NAME`"
            raise Unauthorized("unauthorized", message)
        json_object(scope["body"])
        await sessions.handle_request(scope, receive, send)

    return Guard(dispatch, arena.settings)


def _identify(context: mcp.Context) -> tuple[Caller, str | None]:
    request: Any = context.request
    return request.scope["caller"], header(request.scope, PLAYER_HEADER)
