"""Seasons: a log of events each, and what is needed to find one."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON, UniqueConstraint
from sqlmodel import Field

from .base import Row


class SeasonRow(Row, table=True):
    """The log is the truth. The deadline follows it, for the timekeeper to find what is due."""

    __tablename__ = "season"

    deadline: datetime | None = Field(default=None, index=True)


class Seating(Row, table=True):
    season_id: int = Field(foreign_key="season.id", index=True)
    player_id: int = Field(foreign_key="player.id", unique=True)
    name: str


class SeasonEvent(Row, table=True):
    __tablename__ = "season_event"
    __table_args__ = (UniqueConstraint("season_id", "number"),)

    season_id: int = Field(foreign_key="season.id")
    # Its place in the log, from 1.
    number: int
    turn: int
    # Holds what is sealed.
    data: dict[str, Any] = Field(sa_type=JSON)
