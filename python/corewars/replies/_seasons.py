"""Seasons."""

from typing import Any, Literal, NotRequired, TypedDict

from ._words import SeatRole

SeasonPhase = Literal[
    "created", "submitting", "fighting", "council", "finished", "evolution", "closed"
]


class SeatToken(TypedDict):
    name: str
    role: SeatRole
    scripted: bool
    player: str
    token: str


class NewSeason(TypedDict):
    season_id: int
    generation: int
    mcp_url: str
    seats: list[SeatToken]


class SeasonSeat(TypedDict):
    name: str
    role: SeatRole
    scripted: bool
    bias: NotRequired[Literal["aggressive", "diplomatic", "exploratory", "adaptive"]]
    model: NotRequired[str]
    submitted: NotRequired[bool]
    score: NotRequired[float]


class SeasonBrief(TypedDict):
    season_id: int
    name: str
    phase: SeasonPhase
    turn: int
    turns: int
    generation: int
    after_season_id: int | None
    base_rules: Any
    inherited: list[Any]
    permanent_change: Any
    seats: list[SeasonSeat]
    winners: list[str]
    mean_telemetry: dict[str, float]


class Seasons(TypedDict):
    seasons: list[SeasonBrief]


class Season(SeasonBrief):
    window_seconds: float
    council_seconds: float
    deadline: str | None
    rules: Any
    in_force: list[Any]
    announced: list[Any]
    rule_changes: list[Any]
    proposals: list[Any]
    alliances: list[Any]
    offers: list[Any]
    chat: list[Any]
    history: list[Any]


class Article(TypedDict):
    number: int
    text: str
    fixed: bool


class Constitution(TypedDict):
    rules: list[Article]


class SeasonEvent(TypedDict):
    id: int
    at: str
    turn: int
    type: str
    data: Any


class SeasonEvents(TypedDict):
    events: list[SeasonEvent]
