"""The lobby, where bots wait for a rival."""

import asyncio
import contextvars
import logging
import secrets
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Literal, Protocol, TypeVar

from pydantic import BaseModel, ConfigDict, Field

import corewars
from corewars.internal.duel import Clock, Seat

from ..errors import ArenaError, Busy, Invalid, NotFound, StorageError, Unavailable
from ..gate import Gate, mistakes
from ..identity import Caller
from ..settings import (
    HOUSE_BOT_AFTER_SECONDS,
    MAX_BOTS_IN_LOBBY,
    MAX_BOTS_IN_LOBBY_PER_PLAYER,
    MAX_DUEL_DEADLINE_MS,
    MAX_DUEL_GAMES,
    SLOW_DUEL_DEADLINE_MS,
)
from ..store import duels
from ..store.warriors import NAME_LENGTH
from ..text import one_line, quoted
from . import house_bots
from .pairing import RULES, Contender, Games
from .writer import Transaction

log = logging.getLogger(__name__)
T = TypeVar("T")

# As an opponent: another bot of the same player.
SELF = "self"
CLOCKS = {
    "lockstep": Clock.lockstep(),
    "timed": Clock.timed(),
    "slow": Clock.lockstep(SLOW_DUEL_DEADLINE_MS),
}


class Compute(Protocol):
    def __call__(self, caller: Caller, work: Callable[[], T], /) -> Awaitable[T]: ...


class Terms(BaseModel):
    """What a bot asks for. Only one that leaves its opponent to the server is rated."""

    model_config = ConfigDict(frozen=True)

    clock: Literal["lockstep", "timed", "slow"] = Field(
        default="lockstep", description="Only bots on the same clock are paired."
    )
    opponent: Annotated[str, Field(max_length=64)] | None = Field(
        default=None,
        description=f"A house bot's name, or {SELF} for your next bot to ask the same. Unrated.",
    )
    house_after: float = Field(
        default=HOUSE_BOT_AFTER_SECONDS,
        ge=0,
        le=3600,
        description="With no opponent: seconds to wait for a player before a house bot steps in.",
    )
    seed: Annotated[int, Field(ge=0, le=corewars.MAX_SEED)] | None = Field(
        default=None, description="With an opponent: the series' seed, as in a local duel."
    )
    games: int = Field(default=2, ge=1, le=MAX_DUEL_GAMES, description="With an opponent.")
    deadline_ms: Annotated[int, Field(ge=1, le=MAX_DUEL_DEADLINE_MS)] | None = Field(
        default=None, description="With an opponent: lockstep, with this deadline."
    )


@dataclass(eq=False, kw_only=True)
class Entrant(Contender):
    """A bot in the lobby, waiting or playing."""

    caller: Caller
    name: str
    source: str
    terms: Terms
    # Resolves once it has left the lobby: to None, or to why its games were cut short.
    done: asyncio.Future[ArenaError | None] = field(default_factory=asyncio.Future)

    def is_bot(self, name: str, warrior: str) -> bool:
        return (self.name, self.source) == (one_line(name, NAME_LENGTH), warrior)


class Lobby:
    def __init__(self, write: Transaction, compute: Compute) -> None:
        self._write, self._compute = write, compute
        self._games = Games(write, hosted=False)
        self._entrants: list[Entrant] = []
        # Oldest first, each with the call that brings in a house bot.
        self._waiting: dict[Entrant, asyncio.TimerHandle | None] = {}
        self._pairings: set[asyncio.Task[None]] = set()
        self._stopped = False

    async def enter(
        self,
        caller: Caller,
        seat: Seat,
        name: str,
        warrior: str,
        terms: Terms,
        on_admission: Callable[[], None] = lambda: None,
    ) -> Entrant:
        """Queue a bot for one pairing. Its seat then gets every message of every game.

        `on_admission` is called once the bot has passed every check, and may still refuse it.
        """
        _check(terms)
        if not (name := one_line(name, NAME_LENGTH)):
            raise Invalid("invalid_name", "a bot needs a name")
        self._check_room(caller)
        code = await self._compute(caller, lambda: assemble_warrior(caller, warrior))
        bot_id = await self._write(lambda session: duels.bot_id(session, caller.player_id, name))
        # Others may have come in meanwhile.
        self._check_room(caller)
        on_admission()
        entrant = Entrant(
            bot_id=bot_id,
            warrior=code,
            seat=seat,
            caller=caller,
            name=name,
            source=warrior,
            terms=terms,
        )
        self._entrants.append(entrant)
        self._place(entrant)
        return entrant

    def of(self, caller: Caller) -> list[Entrant]:
        return [one for one in self._entrants if one.caller.player_id == caller.player_id]

    def is_waiting(self, entrant: Entrant) -> bool:
        return entrant in self._waiting

    def withdraw(self, entrant: Entrant) -> None:
        """A game that has begun is played out, as is a rated pairing: leaving saves no rating."""
        entrant.has_left = True
        if self.is_waiting(entrant):
            self._dismiss([entrant], None)

    def stop(self) -> None:
        self._stopped = True
        for pairing in self._pairings:
            pairing.cancel()
        self._dismiss(list(self._entrants), _shutting_down())

    async def close(self) -> None:
        await asyncio.gather(*self._pairings, return_exceptions=True)
        await self._games.close()

    def _check_room(self, caller: Caller) -> None:
        if self._stopped:
            raise _shutting_down()
        if len(self.of(caller)) >= (limit := MAX_BOTS_IN_LOBBY_PER_PLAYER):
            raise Busy("too_many_bots", f"{limit} of your bots are waiting or playing", limit=limit)
        if len(self._entrants) >= (limit := MAX_BOTS_IN_LOBBY):
            raise Busy("lobby_full", f"{limit} bots are waiting or playing", limit=limit)

    def _place(self, entrant: Entrant) -> None:
        terms = entrant.terms
        if terms.opponent not in (None, SELF):
            self._begin(entrant)
        elif rival := next((one for one in self._waiting if _suits(one, entrant)), None):
            self._begin(rival, entrant)
        elif terms.opponent == SELF:
            self._waiting[entrant] = None
        else:
            loop = asyncio.get_running_loop()
            self._waiting[entrant] = loop.call_later(terms.house_after, self._begin, entrant)

    def _begin(self, *entrants: Entrant) -> None:
        self._stop_waiting(entrants)
        # A context of its own, since the caller's may hold an idempotency key.
        pairing = asyncio.create_task(self._play(entrants), context=contextvars.Context())
        self._pairings.add(pairing)
        pairing.add_done_callback(self._pairings.discard)

    async def _play(self, entrants: Sequence[Entrant]) -> None:
        terms = entrants[0].terms
        failure: ArenaError | None = None
        contenders: list[Contender] = [*entrants]
        try:
            if len(contenders) == 1:
                name = terms.opponent or secrets.choice(house_bots.names())
                contenders.append(await house_bots.contender(self._write, name))
            await self._games.pairing(
                contenders,
                Clock.lockstep(terms.deadline_ms) if terms.deadline_ms else CLOCKS[terms.clock],
                games=terms.games,
                seed=terms.seed,
                rated=terms.opponent is None,
            )
        except StorageError as error:
            failure = Unavailable(error.code, f"the game is void: {error.message}")
        except Exception:
            log.exception("a duel failed")
            failure = ArenaError("internal_error", "the server failed, so the game is void")
        self._dismiss(entrants, failure)

    def _stop_waiting(self, entrants: Sequence[Entrant]) -> None:
        for entrant in entrants:
            if timer := self._waiting.pop(entrant, None):
                timer.cancel()

    def _dismiss(self, entrants: Sequence[Entrant], failure: ArenaError | None) -> None:
        self._stop_waiting(entrants)
        for entrant in entrants:
            self._entrants.remove(entrant)
            if not entrant.done.done():
                entrant.done.set_result(failure)


def _suits(one: Entrant, other: Entrant) -> bool:
    same_player = one.caller.player_id == other.caller.player_id
    if one.terms.opponent or other.terms.opponent:
        return same_player and one.terms == other.terms
    return not same_player and one.terms.clock == other.terms.clock


def _check(terms: Terms) -> None:
    if terms.opponent is None:
        for name in ("seed", "games", "deadline_ms"):
            if getattr(terms, name) != Terms.model_fields[name].default:
                message = (
                    f"the server chooses {name} for a rated game: omit it, or name an opponent"
                )
                raise Invalid("invalid_arguments", message)
    elif terms.opponent not in (known := [*house_bots.names(), SELF]):
        message = f"there is no opponent {quoted(terms.opponent)}; there are {', '.join(known)}"
        raise NotFound("unknown_opponent", message, known=known)
    if terms.deadline_ms and terms.clock == "timed":
        raise Invalid("invalid_arguments", "deadline_ms is for lockstep, not the timed clock")


def assemble_warrior(caller: Caller, source: str) -> corewars.Warrior:
    try:
        return corewars.assemble(source, rules=RULES.engine)
    except corewars.AssemblyError as error:
        lead = "the warrior does not assemble (lines count from the start of its Redcode)"
        raise mistakes.refusal(Gate(caller), error, lead) from None


def _shutting_down() -> ArenaError:
    return Unavailable("shutting_down", "the server is stopping; an unfinished game is void")
