"""Live duels, and the bots that play them."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON, BigInteger, Index, UniqueConstraint
from sqlmodel import Field, SQLModel

from .base import Row, Status, joined, words
from .players import Player


class Bot(Row, table=True):
    """What the duel ladder rates. One that connects is known by its player and its name."""

    __table_args__ = (UniqueConstraint("player_id", "name", "version"),)

    player_id: int = Field(foreign_key="player.id")
    name: str
    # 0 for a bot whose code the server does not hold.
    version: int = 0
    # Of a hosted bot's source, and as secret.
    digest: str | None = None
    retired: bool = False

    player: Player = joined()


class BotCode(SQLModel, table=True):
    """What a hosted bot is made of: apart, so that no view of a duel or a ladder loads it."""

    bot_id: int = Field(foreign_key="bot.id", primary_key=True)
    source: str
    # The Redcode that it named at its upload.
    warrior: str


class BotLog(Row, table=True):
    """A hosted bot's output in one game."""

    __table_args__ = (Index(None, "bot_id", "id"), Index(None, "player_id", "id"))

    bot_id: int = Field(foreign_key="bot.id")
    player_id: int = Field(foreign_key="player.id")
    # None for the game at its upload.
    duel_id: int | None = Field(foreign_key="duel.id")
    output: str
    faults: int


class Duelist(SQLModel, table=True):
    __table_args__ = (Index(None, "player_id", "duel_id"), Index(None, "bot_id", "duel_id"))

    duel_id: int = Field(default=None, foreign_key="duel.id", primary_key=True)
    seat: int = Field(primary_key=True)
    bot_id: int = Field(foreign_key="bot.id")
    player_id: int = Field(foreign_key="player.id")
    kills: int = 0
    passes: int = 0

    bot: Bot = joined()


class Duel(Row, table=True):
    """One game. Nothing that the fog hides is stored until it is over."""

    __table_args__ = (Index(None, "status", "id"), Index(None, "rated", "created_at"))

    status: Status = Field(default=Status.RUNNING, sa_type=words(Status))
    rules: dict[str, Any] = Field(sa_type=JSON)
    timed: bool
    rated: bool = False
    # Paired by the ladder of hosted bots, not by the lobby.
    hosted: bool = False
    # The game in which the same bots had each other's sides.
    first_leg_id: int | None = Field(default=None, foreign_key="duel.id")
    seed: int | None = Field(default=None, sa_type=BigInteger)
    engine_version: int | None = None
    winner: int | None = None
    end_reason: str | None = None
    ticks: int | None = None
    error: str | None = None
    finished_at: datetime | None = None

    sides: list[Duelist] = joined(order_by="Duelist.seat")


class DuelRecord(SQLModel, table=True):
    """What replays a duel: apart, since a list has no use for it."""

    duel_id: int = Field(foreign_key="duel.id", primary_key=True)
    # Compressed JSON.
    packed: bytes
