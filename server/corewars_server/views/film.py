"""What a reel of film says before its steps."""

from typing import Literal

from pydantic import BaseModel, Field

from .workbench import Example


class FilmMoment(BaseModel):
    kind: Literal["contact", "fatal_write", "death"]
    cycle: int
    seat: int
    address: int
    by: int | None = Field(description="The warrior that was the last to write the cell.")


class FilmWarrior(BaseModel):
    name: str
    position: int = Field(description="Its load address.")
    length: int
    lines: list[int] = Field(description="Each instruction's source line; empty if it is hidden.")
    queued: int = Field(description="How many of its processes follow the steps.")


class FilmEnd(BaseModel):
    winner: int | None = Field(description="An index into the warriors; null is a tie.")
    survivors: list[int]
    cycles: int


class FilmLabel(BaseModel):
    core_size: int
    warriors: list[FilmWarrior]
    steps: int
    writes: int
    cycle: int = Field(description="The reel's last; pass it as after_cycle for the next reel.")
    moments: list[FilmMoment]
    end: FilmEnd | None = Field(description="Null unless this is the last reel.")
    again: Example | None = Field(description="Names a round that the server chose.")
