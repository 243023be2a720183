"""The steps around a moment in a round."""

from collections import deque
from dataclasses import dataclass
from typing import Literal

from .._arguments import MAX_ROUNDS, Progress, RoundsArgument, match_plan
from .._errors import SettingsError, whole_number
from .._rules import Rules
from .inquest import inquire
from .lines import line_of
from .opponents import Subject, as_warrior
from .simulation import Simulation, Step
from .verdicts import judge_loss

Event = Literal["start", "damage", "end"]
MAX_STEPS = 10_000


@dataclass(frozen=True, repr=False)
class Trace:
    event: str
    """What happens at `cycle`."""
    cycle: int
    winner: int | None
    cycles: int
    positions: tuple[int, ...]
    seed: int | None
    steps: tuple[Step, ...]

    def __repr__(self) -> str:
        return f"<Trace of {len(self.steps)} steps around cycle {self.cycle}: {self.event}>"

    def __str__(self) -> str:
        loads = ", ".join(f"{SEATS[seat]} at {at}" for seat, at in enumerate(self.positions))
        result = "ends" if self.winner is None else f"is won by {SEATS[self.winner]}"
        seed = "" if self.seed is None else f" (seed {self.seed})"
        head = f"{loads}. The round {result} in cycle {self.cycles}{seed}."
        lines = [head, f"Cycle {self.cycle}: {self.event}"]
        for before, step in zip(self.steps[:1] + self.steps, self.steps, strict=False):
            lines += ["   ..."] * (step.cycle > before.cycle + 1) + [describe(step)]
        return "\n".join(lines)


SEATS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"


def describe(step: Step) -> str:
    """One line: cycle, warrior, address, instruction, whose source line it is, and its effect."""
    notes = []
    if step.code_of is not None:
        whose = "" if step.code_of == step.warrior else f"{SEATS[step.code_of]}'s "
        notes.append(f"{whose}line {step.line}" + f" ({step.label})" * bool(step.label))
    if step.wrote:
        notes.append(f"writes {', '.join(map(str, step.wrote))}")
    effect = {"jump": f"jumps to {step.next}", "split": "splits", "die": "dies"}.get(step.effect)
    notes += [effect] if effect else []
    where = f"{step.cycle:6} {SEATS[step.warrior]} {step.pc:5}"
    return f"{where}  {step.instruction:<22} {'; '.join(notes)}".rstrip()


def trace(
    warrior: Subject,
    opponent: Subject | None = None,
    *,
    rules: Rules | str | None = None,
    seed: int | None = None,
    rounds: RoundsArgument | None = None,
    index: int = 0,
    at: int | Event = "damage",
    steps: int = 24,
    own_only: bool = False,
    progress: Progress | None = None,
) -> Trace:
    """The steps around a cycle or an event, in round `index` of a match or with no opponent.

    `at` is a cycle, "start", "end", or "damage": the write that `explain` blames, and if that
    took a while to matter, the moment when it did too. A round with no such write shows its end.
    """
    steps = whole_number("steps", steps, 1, MAX_STEPS)
    index = whole_number("index", index, 0, MAX_ROUNDS - 1)
    warrior = as_warrior(warrior, rules)
    rules = warrior.rules
    field = [warrior] if opponent is None else [warrior, as_warrior(opponent, rules)]
    plan = match_plan(2, rules, index + 1 if rounds is None else rounds, seed)
    if isinstance(plan, tuple):
        seed, rounds = plan
    elif plan is not None:
        rounds = plan
    simulation = Simulation(*field, seed=seed, rounds=rounds, index=index)
    simulation.catch_up(progress)
    (inquiry,) = inquire(field, rules, plan if opponent else [([0], 0)], [index], progress=progress)

    end, ours = inquiry.cycles, inquiry.conduct[0]
    harm = judge_loss(inquiry).harm if inquiry.died[0] else ours.harm
    if at == "damage" and harm:
        by = "its opponent" if harm is ours.harm else "itself"
        moments = [harm.cycle, harm.mattered]
        event = (
            f"A's line {line_of(warrior, harm.offset)} is damaged by {by}, "
            f"which matters in cycle {harm.mattered}"
        )
    elif at in ("damage", "end"):
        moments, event = [end], "the round ends"
    elif at == "start":
        moments, event = [1], "the round starts"
    elif isinstance(at, str):
        raise SettingsError(f'at is a cycle, "start", "damage" or "end", not {at!r:.40}')
    else:
        moments, event = [whole_number("at, a cycle of this round,", at, 1, end)], "as asked"

    each = 1 if own_only else len(field)
    cycle = moments[0]
    if (moments[-1] - cycle + 1) * each <= steps:
        moments = [(cycle + moments[-1] + 1) // 2]
    shown: list[Step] = []
    for number, moment in enumerate(moments, 1):
        count = steps * number // len(moments) - len(shown)
        shown += _around(simulation, moment, count, each, own_only)
    winner = inquiry.died.index(False) if opponent and any(inquiry.died) else None
    return Trace(event, cycle, winner, end, simulation.positions, simulation.seed, (*shown,))


def _around(
    simulation: Simulation, cycle: int, count: int, each: int, own_only: bool
) -> list[Step]:
    """`count` steps: half from `cycle` on, and the rest, or more if the round ends, before it."""
    simulation.run(max(0, cycle - count // each - 2))
    window: deque[Step] = deque(maxlen=count)
    after = 0
    while (after < (count + 1) // 2 or len(window) < count) and (step := simulation.step()):
        if step.warrior == 0 or not own_only:
            window.append(step)
            after += step.cycle >= cycle
    return list(window)
