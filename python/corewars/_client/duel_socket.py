"""A bot on this machine playing on an arena: its process at one end, a websocket at the other."""

import asyncio
import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import (
    ConnectionClosed,
    ConnectionClosedError,
    InvalidStatus,
    WebSocketException,
)

from .._duel.local import assemble_warrior
from .._duel.messages import PASSES, VERSION, Error, Join, encode
from .._duel.process import ProcessSeat
from .._duel.rules import DuelRules
from .._duel.script import Script
from .connection import Connection
from .errors import RefusedError, UnreachableError

# Before each try to get back into a game, in seconds.
_PAUSES = (0.05, 0.2, 0.5, 1, 1, 2, 5, 10)
# What the same refusal would be over HTTP.
_STATUSES = {
    "unauthorized": 401,
    "forbidden": 403,
    "unknown_opponent": 404,
    "nothing_to_resume": 404,
    "too_many_bots": 429,
    "lobby_full": 429,
    "shutting_down": 503,
    "storage_full": 503,
    "storage_unavailable": 503,
}


async def play(
    arena: Connection,
    script: Script,
    terms: Mapping[str, Any],
    pairings: int,
    show: Callable[[str], object],
    ended: Callable[[dict[str, Any]], object],
) -> None:
    """Join `pairings` times, on `terms`. `show` gets what the bot prints, `ended` each `end`."""
    seat = ProcessSeat(script, show)
    try:
        join = await seat.open()
        # Here, so that errors point into the bot's file.
        assemble_warrior(script, join["warrior"], DuelRules())
        for _ in range(pairings):
            await _Pairing(arena, seat, show, ended).play(join, terms)
    finally:
        await seat.close()


class _Pairing:
    def __init__(
        self,
        arena: Connection,
        seat: ProcessSeat,
        show: Callable[[str], object],
        ended: Callable[[dict[str, Any]], object],
    ) -> None:
        self._arena, self._seat, self._show, self._ended = arena, seat, show, ended
        self._started = False
        self._pauses = iter(_PAUSES)

    async def play(self, join: Join, terms: Mapping[str, Any]) -> None:
        reached = False
        while True:
            try:
                async with self._connect() as socket:
                    reached = True
                    await socket.send(json.dumps({**join, **terms, "resume": self._started}))
                    async for text in socket:
                        await self._handle(socket, text)
                    # Anything but the server's own farewell, such as a proxy's, is a drop.
                    if socket.close_reason == "finished":
                        return
                    raise ConnectionClosedError(None, None)
            except (OSError, WebSocketException) as error:
                if isinstance(error, InvalidStatus) and not reached:
                    body = bytes(error.response.body).decode(errors="replace")
                    raise self._arena.refusal(error.response.status_code, body) from None
                if not reached or (pause := next(self._pauses, None)) is None:
                    raise UnreachableError(f"cannot reach {self._arena.url}: {error}") from None
            self._show("lost the connection; trying again")
            await asyncio.sleep(pause)

    def _connect(self) -> connect:
        url, headers = self._arena.url, self._arena.http.headers
        return connect(
            f"ws{url.removeprefix('http')}/ws/duel",
            additional_headers={
                k: headers[k] for k in ("Authorization", "X-Player") if k in headers
            },
            # A proxy from the environment would see the token, unless TLS hides it.
            proxy=True if url.startswith("https") else None,
            compression=None,
            # Pings are answered even while the bot is behind.
            max_queue=None,
            ping_interval=5,
            ping_timeout=5,
        )

    async def _handle(self, socket: ClientConnection, data: str | bytes) -> None:
        text = data if isinstance(data, str) else data.decode(errors="replace")
        message, seat = self._arena.json_object(text), self._seat
        match message:
            case {"type": "start"}:
                self._started = True
                await seat.prepare_game()
                seat.send(text)
            case {"type": "obs", "tick": tick, "deadline_ms": deadline_ms}:
                self._pauses = iter(_PAUSES)
                # Past the deadline the server has gone on, or even finished, and needs no reply.
                with suppress(TimeoutError, ConnectionClosed):
                    reply = await asyncio.wait_for(seat.ask(tick, text), deadline_ms / 1000)
                    await socket.send(_passing(tick, reply) if reply in PASSES else reply)
            case {"type": "end"}:
                seat.send(text)
                self._ended(message)
                # The next game does not wait, so a bot that is behind is restarted at once.
                await seat.finish_game(patience=0)
            case {"type": "error", "code": code, "message": why}:
                raise RefusedError(_STATUSES.get(code, 400), code, why, {})


def _passing(tick: int, kind: str) -> str:
    """Said aloud, so that the rival need not wait for the deadline."""
    return encode(Error(v=VERSION, type="error", code=kind, message="the bot passes", tick=tick))
