"""Duels, as a caller may see them."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, Field

from corewars.internal.duel import Scene

from ..store.tables import Status
from .stored import optional


class DuelSide(BaseModel):
    bot_id: int
    name: str
    player: str
    kills: int | None = optional("Once done.")
    passes: int | None = optional("Once done: ticks with a late, missing or malformed reply.")


class DuelBrief(BaseModel):
    id: int
    status: Status = Field(description="running, done, or error for a game that is void.")
    sides: list[DuelSide] = Field(description="By seat.")
    result: Literal["win", "draw"] | None = optional("Once done.")
    winner: int | None = optional("With a win: an index into sides.")
    end_reason: str | None = optional("Once done.")
    ticks: int | None = optional("Once done: how many were played.")
    rated: bool = Field(description="Whether it counts on the ladder.")
    created_at: datetime


class DuelView(DuelBrief):
    rules: dict[str, Any]
    clock: Literal["lockstep", "timed"]
    first_leg_id: int | None = optional("The game in which these bots had each other's sides.")
    seed: int | None = optional("Once done, if you played or may read both warriors.")
    engine_version: int | None = optional("Once done.")
    error: str | None = optional("Why the game is void.")


class DuelScenes(BaseModel):
    duel_id: int
    core_size: int
    scenes: list[Scene] = Field(
        description="One for each tick that took orders, and one for the end. The instruction of "
        "a write is (hidden) unless that side is yours, or both are yours or the house's."
    )
