"""Players and their tokens."""

from typing import NotRequired, TypedDict

from ._warriors import WarriorBrief
from ._words import Role


class Invitation(TypedDict):
    name: str
    token: str
    mcp_url: str


class Revoked(TypedDict):
    name: str
    revoked: int


class Identity(TypedDict):
    name: str | None
    role: Role
    model: NotRequired[str]


class Seat(TypedDict):
    hill: str
    rank: int
    score: float
    warrior_id: int
    name: str


class Profile(TypedDict):
    name: str
    role: Role
    model: NotRequired[str]
    created_at: str
    seats: list[Seat]
    more_seats: NotRequired[int]
    warriors: list[WarriorBrief]


class PlayerBrief(TypedDict):
    name: str
    role: Role
    model: NotRequired[str]
    tokens: int
    created_at: str


class Players(TypedDict):
    players: list[PlayerBrief]
    next_before_id: int | None
