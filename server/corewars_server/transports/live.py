"""The live feed, over a websocket. Whatever the client sends is ignored."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import ExitStack, suppress

from ..arena import Arena
from ..errors import NotFound, Unauthorized
from ..runner.feed import Listener
from ..settings import RECHECK_SECONDS
from .guard import Receive, Scope, Send, header
from .http import bearer_token

PATH = "/ws/live"
OPERATION = "live_feed"
GOING_AWAY = 1001
POLICY_VIOLATION = 1008
TRY_AGAIN_LATER = 1013


async def serve(arena: Arena, scope: Scope, _receive: Receive, send: Send) -> None:
    if scope["path"] != PATH:
        raise NotFound("not_found", f"the websockets are {PATH} and /ws/duel")
    with arena.audit.refusals(OPERATION):
        token = bearer_token(header(scope, "authorization"))
    caller = await arena.authenticate(token, OPERATION)
    with ExitStack() as stack:
        with arena.audit.call(OPERATION, caller):
            stack.enter_context(arena.open_stream(caller))
        # Listening comes first, so a client misses nothing that it causes once connected.
        listener = stack.enter_context(arena.feed.listen())
        await send({"type": "websocket.accept"})
        code, reason = await _relay(listener, send, arena.token_check(token, OPERATION))
        await send({"type": "websocket.close", "code": code, "reason": reason})


async def _relay(
    listener: Listener, send: Send, check_token: Callable[[], Awaitable[None]]
) -> tuple[int, str]:
    """Gives the code and the reason with which to close."""
    while True:
        try:
            await check_token()
        except Unauthorized as error:
            return POLICY_VIOLATION, error.code
        with suppress(TimeoutError):
            if (event := await asyncio.wait_for(listener.next(), RECHECK_SECONDS)) is None:
                break
            await send({"type": "websocket.send", "text": event})
    return (TRY_AGAIN_LATER, "too_slow") if listener.too_slow else (GOING_AWAY, "shutting_down")
