"""Bots, as a caller may see them."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from .stored import optional


class BotBrief(BaseModel):
    id: int
    name: str
    version: int = Field(description="From 1, for each name. 0 is a bot that connects.")
    player: str
    status: Literal["active", "retired", "remote"] = Field(
        description="The server plays active bots. A remote one is not hosted: it connects."
    )
    games: int = Field(description="How many have moved its rating.")
    rating: float | None = optional("On the ladder duel, once it has a game.")
    created_at: datetime


class BotView(BotBrief):
    source: str | None = optional("Of a hosted bot of yours.")


class UploadedBot(BotBrief):
    created: bool = Field(description="False if you had uploaded this source before.")


class BotList(BaseModel):
    bots: list[BotBrief] = Field(description="Newest first.")
    next_before_id: int | None


class BotLogView(BaseModel):
    id: int
    duel_id: int | None = optional("Absent for the game at its upload.")
    created_at: datetime
    output: str = Field(description="Prints, tracebacks and the limits that it hit, in order.")
    faults: int = Field(description="How many tracebacks and limits there were.")


class BotLogs(BaseModel):
    bot_id: int
    logs: list[BotLogView] = Field(description="One for each game with output, newest first.")
    next_before_id: int | None
