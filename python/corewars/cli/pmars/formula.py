"""The score formula of `-=`. It is a Redcode expression, so the assembler evaluates it."""

import re

from corewars import PRESETS, SettingsError, _core
from corewars._results import _prizes

# Numbers, operators and registers: nothing that could end the line or name a constant.
_EXPRESSION = re.compile(r"(?:[0-9 \t()+\-*/%<>=!&|]|[A-Za-z](?!\w))+")
_TOLERATED_IN_CODE = {"joined_numbers", "missing_operand"}


def prizes(formula: str | None, warriors: int) -> list[int]:
    """The points for surviving a round with 1, 2, ... warriors alive."""
    if formula is None:
        return _prizes(warriors)
    if not _EXPRESSION.fullmatch(formula):
        raise _bad(formula, "it takes W, S, whole numbers and operators")
    return [_evaluate(formula, warriors, alive) for alive in range(1, warriors + 1)]


def _evaluate(formula: str, warriors: int, alive: int) -> int:
    # W starts as the number of warriors, a FOR count runs first, and only PIN keeps all 64 bits.
    source = f"for (s={alive})*0\nrof\npin {formula}\ndat 0"
    program = _core.assemble(source, PRESETS["94"].native, 1, warriors)
    if isinstance(program, list):
        raise _bad(formula, f"{program[0][1]}, with W={warriors} and S={alive}")
    if program.pin is None or any(code in _TOLERATED_IN_CODE for code, *_ in program.warnings()):
        raise _bad(formula, "it must be one expression")
    return program.pin


def _bad(formula: str, why: str) -> SettingsError:
    return SettingsError(f"bad score formula {formula!r:.60}: {why}")
