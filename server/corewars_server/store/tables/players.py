"""Players and their tokens."""

from datetime import datetime
from enum import StrEnum

from sqlmodel import Field

from .base import Row, words


class Role(StrEnum):
    SPECTATOR = "spectator"
    PLAYER = "player"
    ADMIN = "admin"
    HOUSE = "house"
    IMPORTED = "imported"
    CONTENDER = "contender"
    DIRECTOR = "director"
    OBSERVER = "observer"
    DIFFICULTY = "difficulty"
    PROVOCATEUR = "provocateur"
    JUDGE = "judge"
    EVOLUTION = "evolution"


# The seats of a season, which have no part in the rest of the arena.
SEAT_ROLES = frozenset(
    {
        Role.CONTENDER,
        Role.DIRECTOR,
        Role.OBSERVER,
        Role.DIFFICULTY,
        Role.PROVOCATEUR,
        Role.JUDGE,
        Role.EVOLUTION,
    }
)


class Player(Row, table=True):
    name: str
    folded_name: str = Field(unique=True)
    role: Role = Field(sa_type=words(Role))
    model: str | None = None

    @property
    def is_house(self) -> bool:
        return self.role is Role.HOUSE

    @property
    def is_exempt(self) -> bool:
        """From a hill's limits on one player: it stands for many authors, and nobody plays it."""
        return self.role in (Role.HOUSE, Role.IMPORTED)


class Token(Row, table=True):
    player_id: int = Field(foreign_key="player.id", index=True)
    digest: str = Field(unique=True)
    revoked_at: datetime | None = None
