"""The one loop that plays a duel, whoever is seated, and the one rule for a series."""

import asyncio
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

import pydantic_core

from .._arguments import MAX_SEED
from .._errors import whole_number
from .messages import MAX_REPLY_BYTES, Pass

if TYPE_CHECKING:
    from .referee import Referee

LOCKSTEP_DEADLINE_MS = 1000
TIMED_TICK_MS = 200
_DAY_MS = 86_400_000


class Seat(Protocol):
    """The table's end of a bot: a process, a websocket, an agent. Neither method may raise."""

    def send(self, message: str) -> None:
        """Pass on a `start` or an `end`, without waiting."""

    async def ask(self, tick: int, obs: str) -> str | Pass:
        """Pass on an `obs`, and wait for the reply's text or a kind of pass.

        Cancelled at the deadline, which makes the reply late.
        """


class Mailbox:
    """Picks the reply to a tick out of whatever a bot sends, for a Seat's `ask`."""

    def __init__(self) -> None:
        self._tick = -1
        self._reply: asyncio.Future[str] | None = None

    def expect(self, tick: int) -> asyncio.Future[str]:
        """The reply to a tick. Call this before sending its `obs`."""
        self._tick, self._reply = tick, asyncio.get_running_loop().create_future()
        return self._reply

    def put(self, text: str) -> None:
        """Take a message. The first for the open tick counts; those for earlier ones never do."""
        if self._reply is None or self._reply.done():
            return
        try:
            message = pydantic_core.from_json(text[:MAX_REPLY_BYTES], allow_partial=True)
            kind, tick = message["type"], message["tick"]
        except (ValueError, TypeError, KeyError):
            kind = tick = None
        if type(tick) is not int or tick > self._tick:
            self.give_up("malformed")
        elif tick == self._tick:
            self._reply.set_result("missing" if kind == "error" else text)

    def give_up(self, kind: Pass) -> None:
        """Pass the open tick, if there is one."""
        if self._reply is not None and not self._reply.done():
            self._reply.set_result(kind)


@dataclass(frozen=True)
class Clock:
    """How long a reply may take, and how long a tick lasts if it does not end with the replies."""

    deadline_ms: int
    tick_ms: int | None = None

    @classmethod
    def lockstep(cls, deadline_ms: int = LOCKSTEP_DEADLINE_MS) -> "Clock":
        """A tick ends when both have replied, or at the deadline."""
        return cls(whole_number("deadline_ms", deadline_ms, 1, _DAY_MS))

    @classmethod
    def timed(cls, tick_ms: int = TIMED_TICK_MS) -> "Clock":
        """Every tick lasts as long, and replies are due in 0.9 of it."""
        tick_ms = whole_number("tick_ms", tick_ms, 2, _DAY_MS)
        return cls(tick_ms * 9 // 10, tick_ms)


async def play(referee: "Referee", seats: Sequence[Seat], clock: Clock) -> None:
    """Play a game from `start` to `end`. The referee then has its outcome and record."""
    loop = asyncio.get_running_loop()
    referee.deadline_ms = clock.deadline_ms
    for number, seat in enumerate(seats):
        seat.send(referee.start(number))
    while not referee.over:
        began = loop.time()
        observations = [referee.observe(number) for number in range(len(seats))]
        replies = await _ask(seats, referee.tick, observations, clock)
        referee.resolve(replies)
        if clock.tick_ms:
            await asyncio.sleep(began + clock.tick_ms / 1000 - loop.time())
    for number, seat in enumerate(seats):
        seat.send(referee.end(number))


async def _ask(
    seats: Sequence[Seat], tick: int, observations: Sequence[str], clock: Clock
) -> list[str | Pass]:
    asked = [
        asyncio.create_task(seat.ask(tick, obs))
        for seat, obs in zip(seats, observations, strict=True)
    ]
    try:
        await asyncio.wait(asked, timeout=clock.deadline_ms / 1000)
        return [reply.result() if reply.done() else "late" for reply in asked]
    finally:
        for reply in asked:
            reply.cancel()


def series_game(seed: int, number: int) -> tuple[int, int]:
    """The seed and side of a series' game, counted from 0.

    Games come in pairs on one seed, so on one placement, with sides 0 and 1.
    """
    digest = hashlib.sha256(f"duel {seed} {number // 2}".encode()).digest()
    return int.from_bytes(digest[:8]) % (MAX_SEED + 1), number % 2
