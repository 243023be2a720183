"""A trace, without the steps or the text of a hidden opponent."""

from dataclasses import replace

import corewars
from corewars.internal.workbench import describe

from ..text import one_line
from ..views.stored import HIDDEN
from ..views.workbench import TraceView
from .trial import Trial

_RESULTS = {0: "win", None: "tie"}


def trace(trial: Trial, result: corewars.Trace) -> TraceView:
    view = TraceView(
        ruleset=trial.ruleset.name,
        result=_RESULTS.get(result.winner, "loss") if trial.opponents else None,
        cycles=result.cycles,
    )
    if trial.closed:
        view.note = "an opponent is closed, so only the result is shown"
        return view
    steps = list(result.steps)
    if trial.hidden:
        steps = [_redacted(step) for step in steps if step.warrior == 0]
        view.note = "an opponent is hidden, so only your own steps and cells are shown"
    view.cycle, view.event, view.positions = result.cycle, result.event, list(result.positions)
    view.steps = ["cycle warrior address instruction"]
    view.steps += [one_line(describe(step), 200) for step in steps]
    own = {step.line: step.source_line for step in steps if step.code_of == 0}
    view.lines = {line: one_line(text, 200) for line, text in own.items() if line and text}
    return view


def _redacted(step: corewars.Step) -> corewars.Step:
    if step.code_of not in (None, 0):
        step = replace(step, foreign=True, code_of=None, line=None, label=None, source_line=None)
    if not (step.foreign or step.used_foreign):
        return step
    # What an instruction did spells out its opcode and fields, and those of its pointers.
    step = replace(
        step, instruction=HIDDEN if step.foreign else step.instruction, wrote=(), next=None
    )
    return step if step.effect == "die" else replace(step, effect="next")
