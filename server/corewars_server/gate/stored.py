"""How much a caller may see of each warrior, and the views of what the arena stores."""

from collections.abc import Iterable
from dataclasses import asdict, replace

import corewars

from ..errors import Forbidden, Invalid
from ..forensics.summary import Pattern, Summary
from ..identity import Caller
from ..store.scorelines import Scoreline
from ..store.tables import Match, Outcomes, Ruleset, Status, Visibility, Warrior, rounds_or_all
from ..store.warriors import assembled
from ..text import clipped
from ..views.stored import (
    HIDDEN,
    WITH_DETAIL,
    DeathView,
    DiagnosticView,
    Hidden,
    LossView,
    MatchBrief,
    MatchForensics,
    MatchView,
    RoundForensics,
    RoundView,
    WarriorRef,
    WarriorView,
    Withheld,
)

BRIEF_ERRORS = 8
BRIEF_LOSSES = 3
BRIEF_DEATHS_AT_EACH_END = 2
_STRICTNESS = list(Visibility).index


class Gate:
    def __init__(self, caller: Caller) -> None:
        self._caller = caller

    def level(self, warrior: Warrior, context: Ruleset | None = None) -> Visibility:
        """How much the caller may see of a warrior, on its own or fighting under `context`."""
        if warrior.player.is_house or warrior.player_id == self._caller.player_id:
            return Visibility.OPEN
        own = warrior.ruleset.visibility
        return max(own, context.visibility if context else own, key=_STRICTNESS)

    def match_level(self, match: Match) -> Visibility:
        levels = (self.level(warrior, match.ruleset) for warrior in match.warriors)
        return max(levels, key=_STRICTNESS)

    def is_open(self, warrior: Warrior, context: Ruleset | None = None) -> bool:
        return self.level(warrior, context) is Visibility.OPEN

    def require_own(self, warrior: Warrior) -> None:
        if warrior.player_id != self._caller.player_id:
            message = f"warrior {warrior.id} is not yours: you fight only with your own"
            raise Forbidden("not_your_warrior", message)

    def require_readable(self, warrior: Warrior) -> None:
        if not self.is_open(warrior):
            message = f"warrior {warrior.id} is hidden from you, so it can only be an opponent"
            raise Forbidden("warrior_hidden", message)

    def seat_to_watch(self, match: Match, warrior_id: int | None) -> int:
        """That warrior's seat; by default the caller's own, else the first that is open."""
        seats = [seat for seat, one in enumerate(match.warriors) if warrior_id in (None, one.id)]
        if not seats:
            raise Invalid("invalid_arguments", f"warrior {warrior_id} is not in match {match.id}")
        seats.sort(key=lambda seat: match.warriors[seat].player_id != self._caller.player_id)
        for seat in seats:
            if self.is_open(match.warriors[seat], match.ruleset):
                return seat
        raise Forbidden("warrior_hidden", "a trace follows a warrior whose source you may read")

    def require_open_to_place(
        self, opponent: Warrior, argument: str, context: Ruleset | None = None
    ) -> None:
        """With a chosen placement, a four-line probe reads one field of its opponent a round."""
        if not self.is_open(opponent, context):
            message = f"the server chooses placements against a hidden warrior: omit {argument}"
            raise Invalid("placement_not_allowed", message)

    def assembly_error(
        self, error: corewars.AssemblyError, lead: str, stored: Warrior | None = None
    ) -> Invalid:
        """`stored` is None for source that the caller has just sent."""
        if stored is not None and not self.is_open(stored):
            return Invalid("assembly_failed", lead)
        first, *others = error.errors
        more = f" (and {len(others)} more)" if others else ""
        return Invalid(
            "assembly_failed",
            f"{lead}: line {first.line}: {first.message}{more}",
            errors=[view.model_dump() for view in self.mistakes(error.errors)],
        )

    def mistakes(self, errors: Iterable[corewars.Diagnostic]) -> list[DiagnosticView]:
        views = self.diagnostics(errors)
        return _without_repeats(views) if len(views) > BRIEF_ERRORS else views

    def diagnostics(self, found: Iterable[corewars.Diagnostic]) -> list[DiagnosticView]:
        """Of source that the caller may read."""
        return [
            DiagnosticView(**asdict(replace(one, source_line=clipped(one.source_line, 200))))
            for one in found
        ]

    def ref(self, warrior: Warrior) -> WarriorRef:
        return WarriorRef(id=warrior.id, name=warrior.name, player=warrior.player.name)

    def warrior(self, warrior: Warrior, *, detail: bool) -> WarriorView:
        """Assembles, so call it off the event loop."""
        view = WarriorView(
            **dict(self.ref(warrior)),
            author=warrior.author,
            ruleset=warrior.ruleset.name,
            created_at=warrior.created_at,
            visibility=self.level(warrior),
        )
        if self.is_open(warrior):
            code = assembled(warrior.source, warrior.ruleset.rules)
            view.hash, view.source = warrior.hash, warrior.source
            view.length = len(code.instructions)
            if detail:
                view.strategy, view.listing = code.strategy, code.listing
                view.warnings = self.diagnostics(code.warnings)
        return view

    def why_no_forensics(self, match: Match) -> str | None:
        """None if some forensics of this finished match may and can be shown."""
        if self.match_level(match) is Visibility.CLOSED:
            return "a warrior in this match is closed, so only results are shown"
        if match.engine_version != corewars.ENGINE_VERSION:
            return f"engine version {match.engine_version} played this, so it cannot be replayed"
        return None

    def brief(self, match: Match | Scoreline) -> MatchBrief:
        line = Scoreline.of(match) if isinstance(match, Match) else match
        done = line.status is Status.DONE
        return MatchBrief(
            id=line.id,
            status=line.status,
            kind=line.kind,
            ruleset=line.ruleset,
            warriors=[
                WarriorRef(id=side.warrior_id, name=side.name, player=side.player)
                for side in line.sides
            ],
            wins=[side.wins for side in line.sides] if done else None,
            ties=line.ties if done else None,
        )

    def wants_summaries(self, match: Match) -> bool:
        """Whether recomputing a match's forensics would show the caller anything."""
        return (
            match.status is Status.DONE
            and self.why_no_forensics(match) is None
            and any(self.is_open(warrior, match.ruleset) for warrior in match.warriors)
        )

    def match(
        self, match: Match, summaries: list[Summary] | None, outcomes: Outcomes | None
    ) -> MatchView:
        """With `outcomes`, in full detail."""
        view = MatchView(
            **dict(self.brief(match)),
            rounds=match.played or rounds_or_all(match.rounds),
            entry_id=match.entry_id,
            engine_version=match.engine_version,
            error=match.error,
            created_at=match.created_at,
        )
        # A seed gives every placement, and lets a guess at a hidden source be checked offline.
        if self.match_level(match) is Visibility.OPEN:
            view.seed = match.seed
        if match.status is not Status.DONE:
            return view
        view.scores = [contestant.score for contestant in match.contestants]
        view.note = self.why_no_forensics(match)
        if view.note is None:
            shown = None if outcomes else BRIEF_LOSSES
            view.forensics = [
                self._summary(match, summaries[seat], shown)
                if summaries and self.is_open(warrior, match.ruleset)
                else HIDDEN
                for seat, warrior in enumerate(match.warriors)
            ]
            if match.is_melee and not outcomes:
                self._abridge(match, view.forensics)
        if outcomes:
            view.winners = [outcomes.winner(index) for index in range(match.played)]
            view.cycles = outcomes.cycles
        return view

    def _abridge(self, match: Match, forensics: list[MatchForensics | Withheld]) -> None:
        """Ten summaries are too dear for a default reply, which keeps the caller's own."""
        seats = [seat for seat, one in enumerate(forensics) if one != HIDDEN]
        seats.sort(key=lambda seat: match.warriors[seat].player_id != self._caller.player_id)
        for seat in seats[1:]:
            forensics[seat] = WITH_DETAIL

    def round(
        self,
        match: Match,
        outcomes: Outcomes,
        index: int,
        replayed: corewars.Round | None,
        *,
        detail: bool,
    ) -> RoundView:
        winner = outcomes.winner(index)
        view = RoundView(
            match_id=match.id,
            index=index,
            winner=winner,
            cycles=outcomes.cycles[index],
            end_reason="cycle_limit" if winner is None else "last_survivor",
            survivors=outcomes.alive(index) if match.is_melee else None,
            note=self.why_no_forensics(match),
        )
        if view.note is None and replayed and replayed.forensics:
            view.first, view.positions = replayed.first, list(replayed.positions)
            view.forensics = [
                self._forensics(match, warrior, record, detail)
                for warrior, record in zip(match.warriors, replayed.forensics, strict=True)
            ]
        return view

    def _forensics(
        self, match: Match, warrior: Warrior, record: corewars.Forensics, detail: bool
    ) -> RoundForensics | Hidden:
        if not self.is_open(warrior, match.ruleset):
            return HIDDEN
        deaths = list(record.deaths)
        if not detail and match.is_melee:
            del deaths[:-1]
        elif not detail:
            del deaths[BRIEF_DEATHS_AT_EACH_END:-BRIEF_DEATHS_AT_EACH_END]
        return RoundForensics(
            max_processes=record.max_processes,
            cells_written=record.cells_written,
            cells_lost_to_opponent=record.cells_lost_to_opponent,
            died=record.died,
            death_count=record.death_count,
            deaths=[
                DeathView(
                    cycle=death.cycle,
                    pc=death.pc,
                    instruction=self._instruction(match, death),
                    cell_written_by=death.cell_written_by,
                    written_at=death.written_at,
                    line=death.line,
                )
                for death in deaths
            ],
        )

    def _summary(self, match: Match, summary: Summary, shown: int | None) -> MatchForensics:
        return MatchForensics(
            mean_max_processes=summary.max_processes,
            mean_cells_written=summary.cells_written,
            mean_cells_lost_to_opponent=summary.cells_lost_to_opponent,
            mean_processes_died=summary.processes_died,
            median_win_cycle=summary.median_win_cycle,
            median_loss_cycle=summary.median_loss_cycle,
            example_win=summary.example_win,
            example_tie=summary.example_tie,
            losses_by_writer=summary.losses_by_writer,
            losses=[self._loss(match, pattern) for pattern in summary.patterns[:shown]],
        )

    def _loss(self, match: Match, pattern: Pattern) -> LossView:
        death = pattern.death
        return LossView(
            rounds=pattern.rounds,
            cause=pattern.cause,
            example_round=pattern.example_round,
            cycle=death.cycle,
            written_at=death.written_at,
            instruction=self._instruction(match, death),
            line=death.line,
            source_line=pattern.source_line,
        )

    def _instruction(self, match: Match, death: corewars.Death) -> str:
        theirs = death.foreign or death.cell_written_by == "opponent"
        if theirs and self.match_level(match) is not Visibility.OPEN:
            return HIDDEN
        return str(death.instruction)


def _without_repeats(errors: list[DiagnosticView]) -> list[DiagnosticView]:
    """Under the wrong dialect nearly every line fails, and all for the same few reasons."""
    kept: dict[tuple[str, str | None], DiagnosticView] = {}
    for error in errors:
        first = kept.setdefault((error.message, error.fix), error)
        others = first.also_on_lines or []
        if error.line != first.line and error.line not in others:
            first.also_on_lines = [*others, error.line]
    return list(kept.values())
