"""The live feed, over a websocket. Whatever the client sends is ignored."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import ExitStack, suppress
from functools import lru_cache, partial

from websockets.frames import Frame, Opcode

from ..arena import Arena
from ..errors import NotFound, Unauthorized
from ..operations.registry import audited
from ..runner.feed import News
from ..settings import MAX_UNSENT_BYTES, RECHECK_SECONDS
from .guard import Receive, Scope, Send, header
from .http import bearer_token
from .port import transport_of

PATH = "/ws/live"
OPERATION = audited("live_feed")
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
        await send({"type": "websocket.accept"})
        # No turn of the loop comes between, so a client misses nothing that it goes on to cause.
        with arena.feed.listen(partial(relay, transport_of(scope))):
            check = arena.token_check(token, OPERATION)
            code, reason = await _until_over(arena.feed.closed, check if token else None)
        await send({"type": "websocket.close", "code": code, "reason": reason})


def relay(transport: asyncio.WriteTransport, news: News) -> None:
    """Straight to the socket: through ASGI, each event would be framed again for each client."""
    if transport.is_closing():
        return
    if transport.get_write_buffer_size() > MAX_UNSENT_BYTES:
        transport.abort()
    else:
        transport.write(_frames(news))


@lru_cache(maxsize=1)
def _frames(news: News) -> bytes:
    frames = (Frame(Opcode.TEXT, event.encode()) for event in news.events)
    return b"".join(frame.serialize(mask=False) for frame in frames)


async def _until_over(
    closed: asyncio.Event, check_token: Callable[[], Awaitable[None]] | None
) -> tuple[int, str]:
    """Gives the code and the reason with which to close."""
    while check_token and not closed.is_set():
        try:
            await check_token()
        except Unauthorized as error:
            return POLICY_VIOLATION, error.code
        with suppress(TimeoutError):
            await asyncio.wait_for(closed.wait(), RECHECK_SECONDS)
    await closed.wait()
    return GOING_AWAY, "shutting_down"
