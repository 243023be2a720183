"""The events of a replay."""

from typing import Any, ClassVar

from pydantic import BaseModel, Field

from .stored import Hidden, RoundForensics, optional


class ReplayEvent(BaseModel):
    event: ClassVar[str]


class ReplayMeta(ReplayEvent):
    event = "meta"
    core_size: int
    names: list[str]
    positions: list[int] = Field(description="Load addresses.")
    rules: dict[str, Any]


class ReplayFrame(ReplayEvent):
    event = "frame"
    cycle: int = Field(description="The frame shows the core after this cycle; 0 is loading.")
    writes: list[tuple[int, int]] = Field(
        description="[address, warrior] for each cell written since the last frame."
    )
    heads: list[list[int]] = Field(description="For each warrior, its next 32 processes.")
    processes: list[int] = Field(description="For each warrior, how many are alive.")


class ReplayLog(ReplayEvent):
    event = "log"
    cycle: int
    lines: list[str] = Field(description="The last six steps since the previous frame.")


class ReplayEnd(ReplayEvent):
    event = "end"
    winner: int | None = Field(description="An index into the names; null is a tie.")
    survivors: list[int] | None = optional("In a melee: the warriors alive at the end.")
    cycles: int
    forensics: list[RoundForensics | Hidden]
