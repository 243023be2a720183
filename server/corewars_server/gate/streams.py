"""A replay, with addresses and process counts but no text of a hidden warrior."""

import corewars

from ..errors import Conflict, Forbidden
from ..forensics.playback import Frame, Logged
from ..store.tables import Match, Outcomes, Visibility
from ..text import one_line
from ..views.stored import HIDDEN
from ..views.streams import ReplayEnd, ReplayEvent, ReplayFrame, ReplayLog, ReplayMeta
from .stored import Gate

DIVERGED = "this replay did not end as the stored round did"


class Viewing:
    """One caller's view of a finished match. Refuses one that they may not or cannot watch."""

    def __init__(self, gate: Gate, match: Match) -> None:
        if reason := gate.why_no_forensics(match):
            if gate.match_level(match) is Visibility.CLOSED:
                raise Forbidden("replay_closed", reason)
            raise Conflict("cannot_replay", reason)
        self._gate, self._match = gate, match
        self.open = [gate.is_open(warrior, match.ruleset) for warrior in match.warriors]
        self.names = [warrior.name for warrior in match.warriors]

    def meta(self, positions: tuple[int, ...]) -> ReplayMeta:
        ruleset = self._match.ruleset
        return ReplayMeta(
            core_size=ruleset.rules.core_size,
            names=self.names,
            positions=list(positions),
            rules=ruleset.settings,
        )

    def frame(self, frame: Frame) -> list[ReplayEvent]:
        shown = ReplayFrame(
            cycle=frame.cycle,
            writes=frame.writes,
            heads=[list(heads) for heads in frame.heads],
            processes=list(frame.processes),
        )
        lines = [self._line(logged) for logged in frame.log]
        return [shown, ReplayLog(cycle=frame.cycle, lines=lines)] if lines else [shown]

    def end(self, outcomes: Outcomes, replayed: corewars.Round) -> ReplayEnd:
        view = self._gate.round(self._match, outcomes, replayed.index, replayed, detail=False)
        return ReplayEnd(
            winner=view.winner,
            survivors=view.survivors,
            cycles=view.cycles,
            forensics=view.forensics or [],
        )

    def _line(self, logged: Logged) -> str:
        step = logged.step
        hands = {step.warrior, step.code_of, logged.written_by}
        # The engine knows that text came from another warrior, but not from which.
        readable = all(self.open) or (
            not step.foreign and all(self.open[seat] for seat in hands if seat is not None)
        )
        name = one_line(self.names[step.warrior], 40)
        text = step.instruction if readable else HIDDEN
        return f"{step.cycle} {name} {step.pc} {text}{' dies' if step.effect == 'die' else ''}"
