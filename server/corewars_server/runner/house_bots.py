"""The house bots. They are the project's own code, so they may run in the server."""

import random
from functools import cache

import corewars
from corewars.internal.duel import Bot, Driver, Pass, Seat, house_bots, load

from ..bootstrap import HOUSE
from ..store import duels, players
from .pairing import RULES, Contender
from .writer import Transaction


@cache
def names() -> tuple[str, ...]:
    return tuple(house_bots())


async def contender(write: Transaction, name: str) -> Contender:
    return seated(await bot_id(write, name), name)


async def bot_id(write: Transaction, name: str) -> int:
    return await write(lambda session: duels.bot_id(session, players.get(session, HOUSE).id, name))


def seated(bot_id: int, name: str) -> Contender:
    return Contender(bot_id=bot_id, warrior=warrior(name), seat=seat(name))


def seat(name: str) -> Seat:
    return _HouseSeat(_loaded(name)[0])


def warrior(name: str) -> corewars.Warrior:
    return _loaded(name)[1]


@cache
def _loaded(name: str) -> tuple[type[Bot], corewars.Warrior]:
    bot = load(house_bots()[name], f"{name}.py")
    return bot, corewars.assemble(bot.warrior, rules=RULES.engine)


class _HouseSeat:
    def __init__(self, bot: type[Bot]) -> None:
        self._driver = Driver(bot)
        self._dice = random.getstate()

    def send(self, message: str) -> None:
        self._handle(message)

    async def ask(self, tick: int, obs: str) -> str | Pass:
        return self._handle(obs) or "missing"

    def _handle(self, message: str) -> str | None:
        # Games run side by side, and each bot takes the seeded `random` for its own.
        others = random.getstate()
        random.setstate(self._dice)
        try:
            return self._driver.handle(message)
        finally:
            self._dice = random.getstate()
            random.setstate(others)
