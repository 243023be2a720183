"""The assembler's errors, for a caller who has no choice of ruleset: in a season or a duel."""

from collections.abc import Iterable
from dataclasses import replace

import corewars

from ..errors import Invalid
from .stored import Gate


def refusal(gate: Gate, error: corewars.AssemblyError, lead: str) -> Invalid:
    """Of source that the caller has just sent."""
    return gate.assembly_error(corewars.AssemblyError(under_fixed_rules(error.errors)), lead)


def under_fixed_rules(errors: Iterable[corewars.Diagnostic]) -> tuple[corewars.Diagnostic, ...]:
    """Without the advice to move to a ruleset that allows what is banned."""
    return tuple(
        replace(
            one,
            message=one.message.partition("; the ruleset")[0],
            fix=one.fix and one.fix.partition(", or use the ruleset")[0],
        )
        if one.code == "banned"
        else one
        for one in errors
    )
