"""The seat of an agent, which plays by calls and has no connection to be sent anything on."""

import asyncio
import json
import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from corewars.internal.duel import VERSION, Act, Action, End, Game, Pass, encode

from ..errors import Conflict
from ..identity import Caller
from .duels import Entrant, Lobby, Terms

# What an agent is called on the ladder, beside its player's name.
BOT_NAME = "agent"
# After this many missed deadlines in a row, nobody is kept waiting for the agent.
PATIENCE = 2


class Orders(NamedTuple):
    """What an agent says in one turn. `words` are its `actions`, as it wrote them."""

    duel_id: int
    tick: int
    words: Sequence[str]
    actions: list[Action]
    sleep_until_contact: bool
    skip_ticks: int


class AgentSeat:
    """Knows nothing but the messages that it is sent, as any other bot.

    Attributes:
        game: The one that is running, from its first observation on.
        note: Why the agent was woken, or what it missed.
    """

    def __init__(self) -> None:
        self.game: Game | None = None
        self.ends: list[End] = []
        self.last_orders: Orders | None = None
        self.refused: list[str] = []
        self.note: str | None = None
        self.closed = False
        self._next_game: Game | None = None
        # The last orders, while they still say to sleep.
        self._standing: Orders | None = None
        self._reply: asyncio.Future[Orders] | None = None
        self._due = 0.0
        self._missed = 0
        self._ready = asyncio.Event()

    @property
    def has_turn(self) -> bool:
        return self._reply is not None and not self._reply.done()

    @property
    def seconds_left(self) -> int:
        return max(0, int(self._due - time.monotonic()))

    @property
    def away(self) -> bool:
        return self._missed >= PATIENCE

    def send(self, message: str) -> None:
        fields = json.loads(message)
        self.game = self._standing = self.note = None
        self.refused = []
        if fields["type"] == "start":
            self._next_game = Game(fields["rules"])
        elif fields["type"] == "end":
            self.ends.append(fields)

    async def ask(self, tick: int, obs: str) -> str | Pass:
        game = self.game = self._next_game
        assert game is not None
        if self.away:
            return "missing"
        actions = [] if self._sleeps_through(game, obs) else await self._take_turn(game)
        return encode(Act(v=VERSION, type="act", tick=tick, actions=actions))

    def give(self, orders: Orders) -> None:
        """Only while it `has_turn`."""
        assert self._reply is not None
        self.last_orders = self._standing = orders
        self.refused, self.note, self._missed = [], None, 0
        self._ready.clear()
        self._reply.set_result(orders)

    def close(self) -> None:
        self.closed, self.game, self._next_game = True, None, None
        self._ready.set()

    async def wait(self, timeout: float) -> None:
        """Return when it has the turn, its games are over or the time is up."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._ready.wait(), timeout)

    def _sleeps_through(self, game: Game, obs: str) -> bool:
        """Take in an observation, and say whether the agent can do without it."""
        orders, fields = self._standing, json.loads(obs)
        alive, signs = {process.id for process in game.processes}, _signs(game)
        game._observe(fields)
        if orders is None:
            return False
        if fields["refused"]:
            self.refused = [f"{orders.words[r['index']]}: {r['reason']}" for r in fields["refused"]]
            return False
        if not orders.sleep_until_contact:
            return game.tick <= orders.tick + orders.skip_ticks
        alive -= {action["process"] for action in orders.actions if action["op"] == "end"}
        if lost := alive - {process.id for process in game.processes}:
            self.note = f"Woken: you lost {len(lost)} of your processes."
        elif new := [sign for sign in _signs(game) if sign not in signs]:
            self.note = f"Woken: {new[0]} came into view."
        return self.note is None

    async def _take_turn(self, game: Game) -> list[Action]:
        self._standing = None
        self._reply = asyncio.get_running_loop().create_future()
        self._due = time.monotonic() + game.deadline_ms / 1000
        self._ready.set()
        try:
            return (await self._reply).actions
        except asyncio.CancelledError:
            self._missed += 1
            self.refused, self.note = [], f"You missed the deadline of tick {game.tick}."
            if not self.closed:
                self._ready.clear()
            raise


class Place(NamedTuple):
    seat: AgentSeat
    entrant: Entrant


class Agents:
    """Each player's one seat. It outlasts its games, so that an agent learns how they ended."""

    def __init__(self, lobby: Lobby) -> None:
        self._lobby = lobby
        self._places: dict[int, Place] = {}
        self._joining: defaultdict[int, asyncio.Lock] = defaultdict(asyncio.Lock)

    def place(self, caller: Caller) -> Place | None:
        return self._places.get(caller.player_id)

    def joining(self, caller: Caller) -> asyncio.Lock:
        """Hold this to `join`, or two calls could each get a seat, and one be out of reach."""
        return self._joining[caller.player_id]

    async def join(self, caller: Caller, source: str, terms: Terms) -> None:
        """A seat that still waits for a rival gives way to the new one, unless that is refused."""
        seat, old = AgentSeat(), self.place(caller)

        def give_way() -> None:
            if old is None or old.entrant.done.done():
                return
            if not self._lobby.is_waiting(old.entrant):
                raise Conflict("already_playing", "finish your duel first: call observe_duel")
            self._lobby.withdraw(old.entrant)

        entrant = await self._lobby.enter(caller, seat, BOT_NAME, source, terms, give_way)
        entrant.done.add_done_callback(lambda _: seat.close())
        self._places[caller.player_id] = Place(seat, entrant)


def _signs(game: Game) -> list[str]:
    """The kinds of enemy thing in view. One more bomb among many is not worth waking for."""
    opcodes = {cell.opcode for cell in game.enemy_cells}
    seen = {
        "an enemy process": bool(game.enemies),
        "enemy code": bool(opcodes - {"DAT"}),
        "an enemy DAT": "DAT" in opcodes,
    }
    return [sign for sign, present in seen.items() if present]
