"""A line of the export."""

from .stored import MatchView, optional


class ExportedMatch(MatchView):
    sources: list[str | None] | None = optional("With sources: null for a hidden warrior.")
