"""Rulesets and warriors."""

from typing import Any, NotRequired, TypedDict

from ._words import Visibility


class RulesetBrief(TypedDict):
    name: str
    dialect: str
    core_size: int
    max_processes: int
    max_length: int
    visibility: Visibility


class Rulesets(TypedDict):
    rulesets: list[RulesetBrief]


class Ruleset(TypedDict):
    name: str
    visibility: Visibility
    settings: dict[str, Any]
    primer: str
    examples: list[str]


class Remark(TypedDict):
    """An error or a warning from the assembler."""

    code: str
    message: str
    line: int
    column: int
    source_line: str
    fix: NotRequired[str]
    also_on_lines: NotRequired[list[int]]


class Submitted(TypedDict):
    id: int
    created: bool
    name: str
    ruleset: str
    ruleset_reason: str
    length: int
    warnings: list[Remark]
    more_warnings: NotRequired[int]


class WarriorBrief(TypedDict):
    id: int
    name: str
    ruleset: str


class Warriors(TypedDict):
    warriors: list[WarriorBrief]
    next_before_id: int | None


class WarriorRef(TypedDict):
    id: int
    name: str
    player: str


class StoredWarrior(WarriorRef):
    author: str
    ruleset: str
    created_at: str
    visibility: Visibility
    hash: NotRequired[str]
    length: NotRequired[int]
    source: NotRequired[str]
    strategy: NotRequired[str]
    listing: NotRequired[str]
    warnings: NotRequired[list[Remark]]
