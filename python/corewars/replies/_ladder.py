"""Ratings."""

from typing import Literal, NotRequired, TypedDict

Board = Literal["warriors", "bots", "players", "models"]


class Rating(TypedDict):
    rank: int
    warrior_id: NotRequired[int]
    bot_id: NotRequired[int]
    name: str
    player: NotRequired[str]
    rating: float
    mu: float
    sigma: float
    games: int
    provisional: bool


class Ladder(TypedDict):
    warriors: NotRequired[list[Rating]]
    bots: NotRequired[list[Rating]]
    players: NotRequired[list[Rating]]
    models: NotRequired[list[Rating]]
    next_before_ids: dict[str, int]


class RatedGame(TypedDict):
    match_id: NotRequired[int]
    duel_id: NotRequired[int]
    at: str
    opponent: str
    result: Literal["win", "draw", "loss"]
    rating: float
    mu: float
    sigma: float


class Rated(TypedDict):
    name: str
    bot_id: NotRequired[int]
    warrior_id: NotRequired[int]
    player: NotRequired[str]


class HeadToHead(TypedDict):
    opponent: Rated
    wins: int
    draws: int
    losses: int
    provisional: bool


class RatingHistory(Rating):
    ruleset: str
    head_to_head: NotRequired[HeadToHead]
    history: list[RatedGame]
