"""One run of the command, from its words to its scores."""

import sys
from collections.abc import Sequence
from itertools import islice
from operator import mul
from typing import NoReturn

from corewars import AssemblyError, Diagnostic, Rules, SettingsError, _core, random_seed
from corewars._source import as_text
from corewars._warrior import _assemble

from ..output import printable, show_diagnostics
from . import formula, placement, report
from .arguments import Arguments, parse
from .inputs import Inputs

BAD_OPTIONS = 2
BAD_WARRIOR = 3


def run(words: Sequence[str]) -> None:
    inputs = Inputs()
    try:
        arguments = parse(words, inputs)
        rules = arguments.rules()
        prizes = formula.prizes(arguments.formula, len(arguments.files))
    except SettingsError as error:
        _stop(BAD_OPTIONS, str(error))
    switches = arguments.switches
    rounds = arguments.numbers.get("r", placement.count_placements(rules) if "P" in switches else 1)

    entrants = []
    for file in arguments.files:
        entrants.append(_load(file, inputs, rules, rounds, len(arguments.files)))
        if "b" not in switches:
            print(*report.listing(entrants[-1], rules), sep="\n")
    if not rounds:
        return

    survivals = _play([entrant.program for entrant in entrants], rules, rounds, arguments)
    standings = [
        report.Standing(entrant, sum(map(mul, row, prizes)), row, rounds - sum(row))
        for entrant, row in zip(entrants, survivals, strict=True)
    ]
    if "k" in switches:
        print(*report.koth_scores(standings), sep="\n")
        return
    if "o" in switches:
        standings.sort(key=lambda one: -one.score)
    print(*report.scores(standings), sep="\n")


def _load(file: str, inputs: Inputs, rules: Rules, rounds: int, warriors: int) -> report.Entrant:
    try:
        source = as_text(inputs.warrior(file))
        # Not `assemble`, for which ROUNDS is 1 and WARRIORS is 2: an `;assert` may need others.
        program = _assemble(source, rules, rounds, warriors, file)
    except OSError as error:
        _stop(BAD_WARRIOR, f"cannot read {file}: {error.strerror}")
    except AssemblyError as error:
        show_diagnostics(file, "error", error.errors)
        raise SystemExit(BAD_WARRIOR) from None
    show_diagnostics(file, "warning", (Diagnostic(*row) for row in program.warnings()))
    return report.Entrant(program, source)


def _play(
    programs: Sequence[_core.Program], rules: Rules, rounds: int, arguments: Arguments
) -> Sequence[Sequence[int]]:
    if len(programs) == 1:
        # pMARS counts every round as survived, even if the warrior dies, so none needs playing.
        return [[rounds]]
    permute = "P" in arguments.switches
    if arguments.position:
        seed = placement.position_seed(arguments.position, rules, permute)
    elif "f" in arguments.switches:
        seed = placement.code_seed(programs)
    else:
        seed = random_seed()
    plan = list(islice(placement.placements(rules, len(programs), seed, permute), rounds))
    return _core.play(rules.native, programs, plan, None, False, None, None).survivals()


def _stop(status: int, message: str) -> NoReturn:
    print(f"error: {printable(message)}", file=sys.stderr)
    raise SystemExit(status)
