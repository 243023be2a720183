"""Tournaments."""

from typing import Literal, NotRequired, TypedDict

from ._words import Rounds, Status

TournamentFormat = Literal["round_robin", "elimination", "swiss"]


class TournamentBrief(TypedDict):
    id: int
    name: str
    format: TournamentFormat
    ruleset: str
    rounds: Rounds
    status: Literal["open", "running", "done", "cancelled"]
    entrants: int
    stage: NotRequired[int]
    stages: NotRequired[int]


class Tournaments(TypedDict):
    tournaments: list[TournamentBrief]
    next_before_id: int | None


class Place(TypedDict):
    rank: int
    warrior_id: int
    name: str
    player: str
    points: int
    record: list[int]
    byes: NotRequired[int]
    survived: NotRequired[int]
    buchholz: NotRequired[int]
    sonneborn_berger: NotRequired[int]
    score: NotRequired[int]
    draw: NotRequired[int]


class Game(TypedDict):
    warrior_ids: list[int]
    match_id: NotRequired[int]
    status: NotRequired[Status]
    wins: NotRequired[list[int]]
    winner_id: NotRequired[int]


class Tournament(TournamentBrief):
    standings: list[Place]
    games: NotRequired[list[Game]]
