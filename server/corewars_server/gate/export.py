"""A match as the export shows it: as `get_match` does, with nothing recomputed."""

from ..store.tables import Match, Outcomes
from ..views.export import ExportedMatch
from .stored import Gate


def exported(gate: Gate, match: Match, outcomes: Outcomes | None, sources: bool) -> ExportedMatch:
    view = ExportedMatch(**dict(gate.match(match, None, outcomes)))
    view.forensics = view.note = None
    if sources:
        view.sources = [
            warrior.source if gate.is_open(warrior, match.ruleset) else None
            for warrior in match.warriors
        ]
    return view
