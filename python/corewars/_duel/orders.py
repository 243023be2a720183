"""One side's actions for a tick: which of them count, and carrying those out."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, TypeAlias

from .. import _core
from .messages import Action, Refusal
from .rules import DuelRules
from .vision import Vision

MAX_INSTRUCTION_LENGTH = 100

Reason: TypeAlias = Literal[
    "not_visible",
    "not_owned",
    "no_such_process",
    "bad_instruction",
    "superseded",
    "process_limit",
    "last_process",
    "cut_off",
]


class Orders:
    """Judged by the side's own vision alone, so no refusal can tell of anything beyond it.

    Attributes:
        actions: As they were sent, but bounded in size. Judged again, they come to the same.
        refused: Of the actions past the allowance, only the first is listed.
        accepted: The rest, by their place in `actions`.
    """

    def __init__(
        self, actions: Sequence[Action], allowance: int, vision: Vision, rules: DuelRules
    ) -> None:
        self._vision, self._rules = vision, rules
        self.actions = [_bounded(action, rules.core_size) for action in actions[: allowance + 1]]
        self._reasons: dict[int, Reason] = {}
        if len(self.actions) > allowance:
            self._reasons[allowance] = "cut_off"
        self._check_each(allowance)
        self._check_process_count()
        self.accepted = self._standing()
        self.refused = [Refusal(index=i, reason=why) for i, why in sorted(self._reasons.items())]

    def carry_out(self, duel: _core.Duel, seat: int) -> None:
        vision, spawned = self._vision, []
        queue = dict(vision.queue)
        for action in self.accepted.values():
            if action["op"] == "write":
                program = _assemble(action["instruction"], self._rules.engine.native)
                assert program is not None
                duel.write(seat, vision.absolute(action["address"]), program)
            elif action["op"] == "spawn":
                spawned.append(vision.absolute(action["address"]))
            elif action["op"] == "redirect":
                queue[action["process"]] = action["address"]
            else:
                del queue[action["process"]]
        if spawned or queue != vision.queue:
            duel.requeue(seat, [(id_, vision.absolute(at)) for id_, at in queue.items()], spawned)

    def _standing(self) -> dict[int, Action]:
        return {i: action for i, action in enumerate(self.actions) if i not in self._reasons}

    def _check_each(self, allowance: int) -> None:
        """Of the sound writes to a cell, spawns at a cell or orders to a process, keep the last."""
        latest: dict[tuple[str, int], int] = {}
        for index, action in enumerate(self.actions[:allowance]):
            if fault := self._fault(action):
                self._reasons[index] = fault
                continue
            if action["op"] == "write" or action["op"] == "spawn":
                subject: tuple[str, int] = (action["op"], action["address"])
            else:
                subject = ("process", action["process"])
            if subject in latest:
                self._reasons[latest[subject]] = "superseded"
            latest[subject] = index

    def _fault(self, action: Action) -> Reason | None:
        vision = self._vision
        if action["op"] != "end" and not vision.owns(action["address"]):
            return "not_owned" if vision.sees(action["address"]) else "not_visible"
        if action["op"] == "write":
            program = _assemble(action["instruction"], self._rules.engine.native)
            return "bad_instruction" if program is None else None
        if action["op"] != "spawn" and action["process"] not in vision.queue:
            return "no_such_process"
        return None

    def _check_process_count(self) -> None:
        """Spawns need room before the tick, and a side cannot end itself."""
        standing, alive = self._standing().items(), len(self._vision.queue)
        spawns = [index for index, action in standing if action["op"] == "spawn"]
        ends = [index for index, action in standing if action["op"] == "end"]
        room = self._rules.max_processes - alive
        for index in spawns[room:]:
            self._reasons[index] = "process_limit"
        if len(ends) == alive and not spawns[:room]:
            self._reasons[ends[-1]] = "last_process"


def _bounded(action: Action, core_size: int) -> Action:
    action = action.copy()
    if action["op"] != "end":
        action["address"] %= core_size
    if action["op"] == "write":
        action["instruction"] = action["instruction"][: MAX_INSTRUCTION_LENGTH + 1]
    elif action["op"] != "spawn" and not 0 <= action["process"] < 2**32:
        action["process"] = -1
    return action


@lru_cache(maxsize=1024)
def _assemble(text: str, rules: _core.Rules) -> _core.Program | None:
    # One short line has no room for a FOR block, so it cannot keep the assembler busy.
    line = text.strip().replace("\t", " ")
    if len(text) > MAX_INSTRUCTION_LENGTH or not line.isprintable():
        return None
    program = _core.assemble(line, rules, 1, 2)
    return None if isinstance(program, list) else program
