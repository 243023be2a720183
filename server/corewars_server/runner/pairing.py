"""Playing and storing the games between two bots, whatever their seats are."""

import json
import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

import corewars
from corewars.internal.duel import Clock, DuelRules, Pass, Referee, Seat, play, series_game

from ..store import duels
from ..store.tables import Duel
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


async def play_pairing(
    write: Transaction,
    contenders: Sequence[Contender],
    clock: Clock,
    *,
    games: int = 2,
    seed: int | None = None,
    rated: bool = False,
) -> None:
    """Sides alternate. Without a `seed`, each game has a new one, since a bot that remembered
    one game's placement would see through the fog of the next."""
    first_leg: Duel | None = None
    for number in range(games):
        if not rated and any(contender.has_left for contender in contenders):
            return
        game_seed, side = series_game(secret_seed() if seed is None else seed, number)
        duel = await play_game(
            write, contenders, clock, game_seed, side=side, first_leg=first_leg, rated=rated
        )
        first_leg = None if first_leg else duel


def secret_seed() -> int:
    return secrets.randbelow(corewars.MAX_SEED + 1)


async def play_game(
    write: Transaction,
    contenders: Sequence[Contender],
    clock: Clock,
    seed: int,
    *,
    side: int,
    first_leg: Duel | None,
    rated: bool,
    hosted: bool = False,
) -> Duel:
    duel = await write(
        partial(
            duels.begin,
            bot_ids=[contender.bot_id for contender in contenders],
            rules=RULES,
            timed=clock.tick_ms is not None,
            rated=rated,
            hosted=hosted,
            first_leg=first_leg,
        )
    )
    try:
        warriors = [contender.warrior for contender in contenders]
        referee = Referee(warriors, RULES, seed, side=side, deadline_ms=clock.deadline_ms)
        await _play(write, duel, referee, contenders, clock)
    except Exception:
        await write(partial(duels.void, why="the server failed", duel_id=duel.id))
        raise
    return duel


async def _play(
    write: Transaction, duel: Duel, referee: Referee, contenders: Sequence[Contender], clock: Clock
) -> None:
    for number, contender in enumerate(contenders):
        contender.duel_ids.append(duel.id)
        contender.full_observation = partial(referee.observe, number, full=True)
    await play(referee, [_UntilTheEnd(one.seat) for one in contenders], clock)
    await write(lambda session: duels.finish(session, duel.id, referee.record))
    for number, contender in enumerate(contenders):
        contender.full_observation = None
        end = json.loads(referee.end(number)) | {"duel_id": duel.id, "rated": duel.rated}
        contender.seat.send(json.dumps(end, separators=(",", ":")))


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
