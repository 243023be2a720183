"""What can be made of a duel's record: the game again, training data, and scenes to show."""

from collections.abc import Iterator
from typing import Any

import pydantic_core
from pydantic import TypeAdapter, ValidationError
from typing_extensions import TypedDict

from .. import _core
from .._errors import CorewarsError
from .messages import Action, Pass, Refusal
from .referee import SEATS, Move, Record, Referee
from .rules import DuelRules

__all__ = ["Record", "RecordError", "Scene", "SideScene", "json_lines", "replay", "scenes"]

_RECORD = TypeAdapter(Record)


class RecordError(CorewarsError):
    """Not the record of a game that this version can replay."""


class SideScene(TypedDict):
    """One side in a scene, with the orders that it gave on seeing it."""

    origin: int
    processes: list[tuple[int, int]]
    kills: int
    visible: list[tuple[int, int]]
    actions: list[Action]
    refused: list[Refusal]
    passed: Pass | None


class Scene(TypedDict):
    """The whole truth once `tick` ticks have run. Every address counts from the core's start.

    `owners` has a character for each cell: `0` or `1` for a seat, `.` for nobody. By seat,
    `origin` is the load address, `processes` are [id, address] and `visible` [start, stop).
    """

    tick: int
    cycle: int
    radius: int
    owners: str
    sides: list[SideScene]


def replay(record: Record) -> Referee:
    """Play a game again. Raises RecordError unless it comes out as recorded."""
    *_, referee = _stages(record)
    return referee


def json_lines(record: Record) -> Iterator[str]:
    """A line, newline included, for each tick that took orders, between a `game` and an `outcome`.

    A `tick` line has by seat the `observations` as they were sent (less the deadline), `actions`,
    `passed` and `refused`, and the game's `outcome`.
    """
    stages = _stages(record)
    referee = next(stages)
    settings = {key: value for key, value in record.items() if key not in ("moves", "outcome")}
    yield _line({"type": "game", **settings})
    for moves in record["moves"]:
        tick, observations = referee.tick, [dict(referee.observation(seat)) for seat in SEATS]
        for observation in observations:
            del observation["deadline_ms"]
        next(stages)
        yield _line(
            {
                "type": "tick",
                "tick": tick,
                "observations": observations,
                "actions": [_actions(move) for move in moves],
                "passed": [_passed(move) for move in moves],
                "refused": referee.refused,
                "outcome": record["outcome"],
            }
        )
    yield _line({"type": "outcome", **(record["outcome"] or {})})


def scenes(record: Record) -> list[Scene]:
    """A scene for each tick that took orders, and one for the end."""
    shown: list[Scene] = []
    for number, referee in enumerate(_stages(record)):
        if number:
            moves, size = record["moves"][number - 1], referee.rules.core_size
            for side, move, refused in zip(shown[-1]["sides"], moves, referee.refused, strict=True):
                side["actions"] = [_shifted(a, side["origin"], size) for a in _actions(move)]
                side["refused"], side["passed"] = refused, _passed(move)
        shown.append(_scene(referee))
    return shown


def _stages(record: Record) -> Iterator[Referee]:
    """One referee, before the first moves and after each tick's."""
    try:
        record = _RECORD.validate_python(record)
    except ValidationError as invalid:
        first = invalid.errors(include_input=False)[0]
        place = ".".join(map(str, first["loc"])) or "record"
        raise RecordError(f"not a duel's record: {place}: {first['msg']}") from None
    if record["engine_version"] != _core.ENGINE_VERSION:
        raise RecordError(
            f"the game was played on engine version {record['engine_version']}, "
            f"and this is {_core.ENGINE_VERSION}"
        )
    rules = DuelRules.from_dict(record["rules"])
    referee = Referee(record["warriors"], rules, record["seed"], record["side"])
    for moves in record["moves"]:
        if referee.over or len(moves) != len(SEATS):
            raise RecordError(f"the recorded moves do not fit the game at tick {referee.tick}")
        yield referee
        referee.play(moves)
    if referee.record["outcome"] != record["outcome"]:
        raise RecordError("the recorded moves do not lead to the recorded outcome")
    yield referee


def _scene(referee: Referee) -> Scene:
    duel, rules = referee.duel, referee.rules
    sides = [
        SideScene(
            origin=duel.positions[seat],
            processes=sorted(duel.processes(seat)),
            kills=referee.kills[seat],
            visible=referee.visions[seat].absolute_ranges(),
            actions=[],
            refused=[],
            passed=None,
        )
        for seat in SEATS
    ]
    return Scene(
        tick=referee.tick,
        cycle=referee.outcome.cycle if referee.outcome else referee.tick * rules.tick_cycles,
        radius=rules.radius_at(referee.tick),
        owners=duel.owners(),
        sides=sides,
    )


def _shifted(action: Action, origin: int, core_size: int) -> Action:
    action = action.copy()
    if action["op"] != "end":
        action["address"] = (action["address"] + origin) % core_size
    return action


def _actions(move: Move) -> list[Action]:
    return [] if isinstance(move, str) else move


def _passed(move: Move) -> Pass | None:
    return move if isinstance(move, str) else None


def _line(fields: dict[str, Any]) -> str:
    return pydantic_core.to_json(fields).decode() + "\n"
