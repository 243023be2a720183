"""Playing and storing the games between two bots, whatever their seats are."""

import asyncio
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

from sqlmodel import Session

import corewars
from corewars.internal.duel import Clock, DuelRules, Pass, Referee, Seat, play, series_game

from ..store import duels
from ..store.tables import Duel
from .setbacks import pause_after
from .writer import Transaction

RULES = DuelRules()


@dataclass(eq=False, kw_only=True)
class Contender:
    bot_id: int
    warrior: corewars.Warrior
    seat: Seat
    # Its games so far, with the one that is running.
    duel_ids: list[int] = field(default_factory=list)
    # Set once it wants no more games. A rated pairing is played out all the same.
    has_left: bool = False
    # While a game runs: the whole of what this side sees, for a bot that has lost track.
    full_observation: Callable[[], str] | None = None


@dataclass(eq=False)
class _Game:
    # Known before its row is committed, so that no sweep takes it for abandoned.
    duel_id: int | None = None


class Games:
    """The lobby's games or, if `hosted`, the hosted ladder's.

    One that fails is made void as soon as the database allows. A write that seemed to fail may
    have landed, so that is a sweep: of every running duel of this kind that nobody is playing.
    """

    def __init__(self, write: Transaction, *, hosted: bool) -> None:
        self._write, self._hosted = write, hosted
        self._in_play: list[_Game] = []
        self._failed = False
        self._sweeping: asyncio.Task[None] | None = None

    async def pairing(
        self,
        contenders: Sequence[Contender],
        clock: Clock,
        *,
        games: int,
        seed: int | None,
        rated: bool,
    ) -> None:
        """Sides alternate. Without a `seed`, each game has a new one, since a bot that remembered
        one game's placement would see through the fog of the next."""
        first_leg: Duel | None = None
        for number in range(games):
            if not rated and any(contender.has_left for contender in contenders):
                return
            game_seed, side = series_game(corewars.random_seed() if seed is None else seed, number)
            duel = await self.game(
                contenders, clock, game_seed, side=side, first_leg=first_leg, rated=rated
            )
            first_leg = None if first_leg else duel

    async def game(
        self,
        contenders: Sequence[Contender],
        clock: Clock,
        seed: int,
        *,
        side: int,
        first_leg: Duel | None,
        rated: bool,
    ) -> Duel:
        game = _Game()

        def begin(session: Session) -> Duel:
            duel = duels.begin(
                session,
                [contender.bot_id for contender in contenders],
                RULES,
                timed=clock.tick_ms is not None,
                rated=rated,
                hosted=self._hosted,
                first_leg=first_leg,
            )
            game.duel_id = duel.id
            return duel

        self._in_play.append(game)
        try:
            duel = await self._write(begin)
            warriors = [contender.warrior for contender in contenders]
            referee = Referee(warriors, RULES, seed, side=side, deadline_ms=clock.deadline_ms)
            await self._play(duel, referee, contenders, clock)
        except Exception:
            self._failed = True
            if self._sweeping is None or self._sweeping.done():
                self._sweeping = asyncio.create_task(self._sweep())
            raise
        finally:
            self._in_play.remove(game)
        return duel

    async def close(self) -> None:
        """What is left running, the next start makes void."""
        if self._sweeping:
            self._sweeping.cancel()
            await asyncio.wait([self._sweeping])

    async def _play(
        self, duel: Duel, referee: Referee, contenders: Sequence[Contender], clock: Clock
    ) -> None:
        for number, contender in enumerate(contenders):
            contender.duel_ids.append(duel.id)
            contender.full_observation = partial(referee.observe, number, full=True)
        await play(referee, [_UntilTheEnd(one.seat) for one in contenders], clock)
        await self._write(lambda session: duels.finish(session, duel.id, referee.record))
        for number, contender in enumerate(contenders):
            contender.full_observation = None
            end = json.loads(referee.end(number)) | {"duel_id": duel.id, "rated": duel.rated}
            contender.seat.send(json.dumps(end, separators=(",", ":")))

    async def _sweep(self) -> None:
        while self._failed:
            self._failed = False
            try:
                await self._write(self._void_abandoned)
            except Exception as error:
                self._failed = True
                await asyncio.sleep(pause_after(error, "end a duel that failed"))

    def _void_abandoned(self, session: Session) -> None:
        in_play = {game.duel_id for game in self._in_play.copy()}
        duels.void(
            session,
            "the server failed",
            lambda duel: duel.hosted == self._hosted and duel.id not in in_play,
        )


@dataclass
class _UntilTheEnd:
    """Keeps the `end` back, so that no bot hears of a result that is not yet stored."""

    seat: Seat
    started: bool = False

    def send(self, message: str) -> None:
        if not self.started:
            self.started = True
            self.seat.send(message)

    async def ask(self, tick: int, obs: str) -> str | Pass:
        return await self.seat.ask(tick, obs)
