"""The referee: the only one to touch a duel's core. It has no clock and does no I/O.

    referee = Referee(warriors, rules, seed)
    start(seat); while not over: observe(seat), resolve(replies); end(seat)

A seat is a bot's place in `warriors`. Messages go out, and replies come in, as JSON text.
"""

import hashlib
from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

from typing_extensions import TypedDict

from .. import _core
from .._arguments import MAX_SEED, match_seed
from .._errors import SettingsError, whole_number
from .._warrior import Warrior, assemble, program_for
from .messages import (
    PASSES,
    VERSION,
    Action,
    End,
    MessageError,
    Obs,
    Pass,
    Refusal,
    Start,
    encode,
    read_act,
)
from .orders import Orders
from .rules import DuelRules
from .vision import Vision

SEATS = (0, 1)

Move: TypeAlias = list[Action] | Pass
"""What a side did in a tick."""

Ending: TypeAlias = Literal["elimination", "kills", "time"]


class Outcome(NamedTuple):
    """`winner` is a seat, or None for a draw. `tick` and `cycle` are how many had run."""

    winner: int | None
    reason: Ending
    tick: int
    cycle: int
    kills: tuple[int, int]


class RecordedOutcome(TypedDict):
    winner: int | None
    reason: Ending
    tick: int
    cycle: int
    kills: list[int]


class Record(TypedDict):
    """All that it takes to replay a game, ready for JSON. Pairs are by seat.

    `moves` has a pair for each tick that took orders.
    """

    engine_version: int
    rules: dict[str, int | bool | None]
    warriors: list[str]
    seed: int
    side: int
    moves: list[list[Move]]
    outcome: RecordedOutcome | None


class Referee:
    """One game between two warriors, given as such or as Redcode. The quiet ticks run at once.

    Args:
        seed: Decides the placement and the bots' own seeds. By default a random one.
        side: The seat that moves first. The other value swaps the two on the same placement.
        deadline_ms: What observations say of the time for a reply. It changes nothing else.

    Attributes:
        tick: How many ticks have run. Observations and replies carry this number.
        kills: For each seat, those that count.
        refused: For each seat, what was refused of its last actions.
        duel: The whole truth, which is not for bots or for the spectators of a running game.
    """

    def __init__(
        self,
        warriors: Sequence[Warrior | str],
        rules: DuelRules | None = None,
        seed: int | None = None,
        side: int = 0,
        *,
        deadline_ms: int = 1000,
    ) -> None:
        if len(warriors) != len(SEATS):
            raise SettingsError(f"a duel needs 2 warriors, not {len(warriors)}")
        self.rules = rules = rules or DuelRules()
        self.seed = match_seed(seed)
        self.side = whole_number("side", side, 0, 1)
        self.deadline_ms = deadline_ms
        self.warriors = [
            warrior if isinstance(warrior, Warrior) else assemble(warrior, rules.engine)
            for warrior in warriors
        ]
        programs = [program_for(warrior, rules.engine, 1, 2) for warrior in self.warriors]
        self.duel = _core.Duel(rules.engine.native, programs, self.seed, self.side)
        self.outcome: Outcome | None = None
        self.tick = 0
        self.kills = [0, 0]
        self.refused: list[list[Refusal]] = [[], []]
        self._moves: list[list[Move]] = []
        self._spent = [0, 0]
        while self.tick < rules.quiet_ticks and not self.over:
            self._run_tick()
        self._look()

    @property
    def over(self) -> bool:
        return self.outcome is not None

    def start(self, seat: int) -> str:
        """The `start` message. It does not say who moves first."""
        # A hash, because the engine's generator can be run backwards to the placement.
        digest = hashlib.sha256(f"bot {self.seed} {seat ^ self.side}".encode()).digest()
        seed = int.from_bytes(digest[:8]) & MAX_SEED
        return encode(Start(v=VERSION, type="start", rules=self.rules.to_dict(), seed=seed))

    def observe(self, seat: int, full: bool = False) -> str:
        """This tick's `obs` message. Asking changes nothing.

        It has the cells that changed or came into view since the last tick's; or if `full`, for
        a bot that has missed some, every visible cell that is not blank.
        """
        return encode(self.observation(seat, full))

    def observation(self, seat: int, full: bool = False) -> Obs:
        """As `observe`, before it is made text."""
        vision = self.visions[seat]
        last = self._moves[-1][seat] if self._moves else None
        return Obs(
            v=VERSION,
            type="obs",
            tick=self.tick,
            deadline_ms=self.deadline_ms,
            full=full or not self._moves,
            radius=vision.radius,
            visible=vision.ranges,
            cells=self.duel.seen(seat) if full else self._news[seat],
            processes=vision.processes,
            enemies=vision.enemies,
            kills=self.kills[seat],
            orders_left=self._allowance(seat),
            refused=self.refused[seat],
            passed=last if isinstance(last, str) else None,
        )

    def resolve(self, replies: Sequence[str | bytes]) -> None:
        """Take each seat's reply, an `act` message or a kind of pass, and run the tick."""
        self.play([self._read(reply) for reply in replies])

    def play(self, moves: Sequence[Move]) -> None:
        """As `resolve`, for replies that have been read."""
        if self.over:
            raise SettingsError("the game is over")
        # Both are judged before either is carried out. They cannot clash: no cell has two owners.
        orders = [
            Orders([] if isinstance(move, str) else move, self._allowance(seat), vision, self.rules)
            for seat, move, vision in zip(SEATS, moves, self.visions, strict=True)
        ]
        for seat in SEATS:
            orders[seat].carry_out(self.duel, seat)
            self._spent[seat] += len(orders[seat].accepted)
        self.refused = [given.refused for given in orders]
        pairs = zip(moves, orders, strict=True)
        self._moves.append([move if isinstance(move, str) else o.actions for move, o in pairs])
        self._run_tick()
        self._look()

    def end(self, seat: int) -> str:
        """The `end` message, which is the first to give the seed."""
        if self.outcome is None:
            raise SettingsError("the game is not over")
        winner, reason, tick, _, kills = self.outcome
        return encode(
            End(
                v=VERSION,
                type="end",
                result="draw" if winner is None else "win" if winner == seat else "loss",
                reason=reason,
                tick=tick,
                kills=kills[seat],
                enemy_kills=kills[1 - seat],
                seed=self.seed,
            )
        )

    @property
    def record(self) -> Record:
        """The game so far. It holds the seed, so it is secret until the game is over."""
        outcome = None
        if self.outcome:
            winner, reason, tick, cycle, kills = self.outcome
            outcome = RecordedOutcome(
                winner=winner, reason=reason, tick=tick, cycle=cycle, kills=list(kills)
            )
        return Record(
            engine_version=_core.ENGINE_VERSION,
            rules=self.rules.to_dict(),
            warriors=[warrior.source for warrior in self.warriors],
            seed=self.seed,
            side=self.side,
            moves=list(self._moves),
            outcome=outcome,
        )

    def _read(self, reply: str | bytes) -> Move:
        for kind in PASSES:
            if reply == kind:
                return kind
        try:
            act = read_act(reply)
        except MessageError:
            return "malformed"
        if act["tick"] != self.tick:
            return "late" if act["tick"] < self.tick else "malformed"
        return act["actions"]

    def _allowance(self, seat: int) -> int:
        budget, most = self.rules.action_budget, self.rules.max_actions
        return most if budget is None else min(most, budget - self._spent[seat])

    def _look(self) -> None:
        self.visions = [Vision(self.duel, seat, self.rules, self.tick) for seat in SEATS]
        self._news = [self.duel.look(seat, self.visions[seat].ranges) for seat in SEATS]

    def _run_tick(self) -> None:
        self.tick += 1
        before = self.duel.kills()
        ended = self.duel.run_through(self.tick * self.rules.tick_cycles)
        for seat, after in enumerate(self.duel.kills()):
            fresh = after - before[seat]
            self.kills[seat] += min(fresh, self.rules.max_kills or fresh)
        if ended is None:
            return
        survivors, cycle = ended
        first, second = self.kills
        verdict: tuple[int | None, Ending] = None, "time"
        if survivors != 0b11:
            verdict = survivors >> 1, "elimination"
        elif self.rules.kills_break_ties and first != second:
            verdict = int(second > first), "kills"
        self.outcome = Outcome(*verdict, self.tick, cycle, (first, second))
