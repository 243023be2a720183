"""The seat of a bot that connects, which outlasts any one connection."""

import asyncio
import json
from collections.abc import Callable

from corewars.internal.duel import Mailbox, Pass

from ..settings import DUEL_RECONNECT_SECONDS

# A connection's unsent messages. None tells it that another has taken its place.
Outbox = asyncio.Queue[str | None]


class Line:
    def __init__(self, outbox: Outbox) -> None:
        self._outbox: Outbox | None = outbox
        self._mailbox = Mailbox()
        self._reply: asyncio.Future[str] | None = None
        self._start: str | None = None
        self._missed_ends: list[str] = []
        # Set until the bot has been told again all that it sees.
        self._catch_up: Callable[[], str] | None = None
        self._grace: asyncio.TimerHandle | None = None
        self._gone = False

    @property
    def connected(self) -> bool:
        return self._outbox is not None

    def send(self, message: str) -> None:
        starts = json.loads(message)["type"] == "start"
        self._start, self._catch_up = message if starts else None, None
        if self._outbox is not None:
            self._outbox.put_nowait(message)
        elif not starts:
            self._missed_ends.append(message)

    async def ask(self, tick: int, obs: str) -> str | Pass:
        if self._gone:
            return "missing"
        self._reply = self._mailbox.expect(tick)
        if self._outbox is not None:
            self._outbox.put_nowait(self._catch_up() if self._catch_up else obs)
            self._catch_up = None
        return await self._reply

    def put(self, outbox: Outbox, text: str) -> None:
        if outbox is self._outbox:
            self._mailbox.put(text)

    def connect(self, outbox: Outbox, full_observation: Callable[[], str] | None) -> None:
        """Carry on over a new connection, from the game's `start` and a full `obs`."""
        if self._outbox is not None:
            self._outbox.put_nowait(None)
        if self._grace:
            self._grace.cancel()
        self._outbox, self._gone = outbox, False
        while self._missed_ends:
            outbox.put_nowait(self._missed_ends.pop(0))
        if self._start is None or full_observation is None:
            return
        outbox.put_nowait(self._start)
        if self._reply is None or self._reply.done():
            self._catch_up = full_observation
        else:
            self._catch_up = None
            outbox.put_nowait(full_observation())

    def disconnect(self, outbox: Outbox, if_gone: Callable[[], None]) -> None:
        """`if_gone` is called unless the bot is soon back."""
        if outbox is self._outbox:
            self._outbox = None
            loop = asyncio.get_running_loop()
            self._grace = loop.call_later(DUEL_RECONNECT_SECONDS, self._stop_waiting, if_gone)

    def _stop_waiting(self, then: Callable[[], None]) -> None:
        self._gone = True
        self._mailbox.give_up("missing")
        then()
