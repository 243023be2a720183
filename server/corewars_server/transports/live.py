"""The live feed, over a websocket. Whatever the client sends is ignored."""

from ..arena import Arena
from ..errors import NotFound
from .guard import Receive, Scope, Send, header
from .http import bearer_token

PATH = "/ws/live"
GOING_AWAY = 1001
TRY_AGAIN_LATER = 1013


async def serve(arena: Arena, scope: Scope, _receive: Receive, send: Send) -> None:
    if scope["path"] != PATH:
        raise NotFound("not_found", f"the only websocket is {PATH}")
    caller = await arena.authenticate(bearer_token(header(scope, "authorization")))
    # Listening comes first, so a client misses nothing that it causes once connected.
    with arena.open_stream(caller), arena.feed.listen() as listener:
        await send({"type": "websocket.accept"})
        while (event := await listener.next()) is not None:
            await send({"type": "websocket.send", "text": event})
        code, reason = (
            (TRY_AGAIN_LATER, "too_slow") if listener.too_slow else (GOING_AWAY, "shutting_down")
        )
        await send({"type": "websocket.close", "code": code, "reason": reason})
