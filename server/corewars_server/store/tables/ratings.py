"""The ladder."""

from enum import StrEnum

from sqlalchemy import Index, UniqueConstraint, text
from sqlmodel import Field, SQLModel

from corewars.internal.ratings import Skill

from .base import Row, joined, words
from .duels import Bot
from .warriors import Warrior


class Board(StrEnum):
    """What a ladder ranks."""

    WARRIORS = "warriors"
    BOTS = "bots"
    PLAYERS = "players"
    MODELS = "models"


class Pairing(SQLModel, table=True):
    """Two listings, each with its owner, whose one rated game has been played."""

    ruleset_id: int = Field(foreign_key="ruleset.id", primary_key=True)
    # Made from hashes, so it is as secret as they are.
    digest: str = Field(primary_key=True)
    match_id: int = Field(foreign_key="match.id")


class Skilled(Row):
    mu: float = Skill().mu
    sigma: float = Skill().sigma

    @property
    def skill(self) -> Skill:
        return Skill(self.mu, self.sigma)


_OF_DUELS = text("ruleset_id IS NULL")


class Rating(Skilled, table=True):
    __table_args__ = (
        UniqueConstraint("ruleset_id", "board", "subject"),
        Index(None, "ruleset_id", "board", "rating", "id"),
        # The constraint above lets nulls repeat.
        Index(
            None,
            "board",
            "subject",
            unique=True,
            sqlite_where=_OF_DUELS,
            postgresql_where=_OF_DUELS,
        ),
    )

    # None on the ladder of live duels.
    ruleset_id: int | None = Field(foreign_key="ruleset.id")
    board: Board = Field(sa_type=words(Board))
    # A warrior's or bot's id, or a player's or model's name.
    subject: str
    warrior_id: int | None = Field(default=None, foreign_key="warrior.id")
    bot_id: int | None = Field(default=None, foreign_key="bot.id")
    # `skill.rating`, stored for the index.
    rating: float = Skill().rating
    games: int = 0

    warrior: Warrior | None = joined()
    bot: Bot | None = joined()


class Band(SQLModel, table=True):
    """How many of a board's ratings lie in one narrow range, so that a rank is a short sum."""

    # A ruleset's id, or 0 for live duels.
    ladder: int = Field(primary_key=True)
    board: Board = Field(sa_type=words(Board), primary_key=True)
    number: int = Field(primary_key=True)
    size: int


class RatingChange(Skilled, table=True):
    """One side of a game, with the skill that it led to."""

    __table_args__ = (
        Index(None, "rating_id", "id"),
        Index(None, "rating_id", "opponent_id", "id"),
    )

    rating_id: int = Field(foreign_key="rating.id")
    opponent_id: int = Field(foreign_key="rating.id")
    match_id: int | None = Field(default=None, foreign_key="match.id")
    duel_id: int | None = Field(default=None, foreign_key="duel.id")
    # This side's score less the other's.
    lead: int
    # Running totals against this opponent, so that a head-to-head record is one row.
    wins: int
    draws: int
    losses: int

    opponent: Rating = joined(foreign_keys="RatingChange.opponent_id")
