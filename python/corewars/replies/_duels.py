"""Duels and bots."""

from typing import Any, Literal, NotRequired, TypedDict

from ._words import Status


class DuelSide(TypedDict):
    bot_id: int
    name: str
    player: str
    kills: NotRequired[int]
    passes: NotRequired[int]


class DuelBrief(TypedDict):
    id: int
    status: Status
    sides: list[DuelSide]
    result: NotRequired[Literal["win", "draw"]]
    winner: NotRequired[int]
    end_reason: NotRequired[str]
    ticks: NotRequired[int]
    rated: bool
    created_at: str


class Duels(TypedDict):
    duels: list[DuelBrief]


class StoredDuel(DuelBrief):
    rules: dict[str, Any]
    clock: Literal["lockstep", "timed"]
    first_leg_id: NotRequired[int]
    seed: NotRequired[int]
    engine_version: NotRequired[int]
    error: NotRequired[str]


class DuelScenes(TypedDict):
    scenes: list[dict[str, Any]]


class BotBrief(TypedDict):
    id: int
    name: str
    version: int
    player: str
    status: Literal["active", "retired", "remote"]
    games: int
    rating: NotRequired[float]
    created_at: str


class Bots(TypedDict):
    bots: list[BotBrief]


class StoredBot(BotBrief):
    source: NotRequired[str]


class UploadedBot(BotBrief):
    created: bool


class BotLog(TypedDict):
    id: int
    duel_id: NotRequired[int]
    created_at: str
    output: str
    faults: int


class BotLogs(TypedDict):
    logs: list[BotLog]
