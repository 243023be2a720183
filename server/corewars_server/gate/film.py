"""A reel of film, which shows what a replay does: every address, and no hidden warrior's lines."""

import struct
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass

import corewars

from ..errors import Conflict, Forbidden
from ..forensics.film import shoot
from ..store.tables import Visibility, Warrior
from ..views.film import FilmEnd, FilmLabel, FilmMoment, FilmWarrior
from ..views.workbench import Example
from .streams import DIVERGED, Viewing
from .trial import Trial

# Of each warrior, at the end of a reel.
MAX_QUEUED = 8192


@dataclass(frozen=True)
class Screening:
    """What one caller may see of one round."""

    names: Sequence[str]
    open: Sequence[bool]
    # How the stored round ended.
    expected: FilmEnd | None = None
    again: Example | None = None

    @classmethod
    def of_match(cls, viewing: Viewing, expected: FilmEnd) -> "Screening":
        return cls(viewing.names, viewing.open, expected)

    @classmethod
    def of_trial(
        cls, trial: Trial, field: Sequence[corewars.Warrior], again: Example | None
    ) -> "Screening":
        if trial.closed:
            raise Forbidden("replay_closed", "the opponent is closed, so only results are shown")
        names, open = [field[0].name], [True]
        for opponent, code in zip(trial.opponents, field[1:], strict=True):
            names.append(opponent.name if isinstance(opponent, Warrior) else code.name)
            open.append(trial.level(opponent) is Visibility.OPEN)
        return cls(names, open, again=again)

    def reel(
        self, simulation: corewars.Simulation, after_cycle: int, leash: Callable[..., None]
    ) -> bytes:
        """Blocking. The layout is in docs/streams.md."""
        readable = [seat for seat, open in enumerate(self.open) if open]
        reel = shoot(simulation, after_cycle, readable, leash)
        queues = simulation.heads(MAX_QUEUED)
        warriors = [
            FilmWarrior(
                name=self.names[seat],
                position=simulation.positions[seat],
                length=len(lines),
                lines=list(lines) if self.open[seat] else [],
                queued=len(queues[seat]),
            )
            for seat, lines in enumerate(simulation.lines)
        ]
        label = FilmLabel(
            core_size=simulation.rules.core_size,
            warriors=warriors,
            steps=len(reel),
            writes=len(reel.writes) // 2,
            cycle=simulation.cycle if simulation.over else simulation.cycle - 1,
            moments=[FilmMoment(**asdict(moment)) for moment in reel.moments],
            end=self._end(simulation),
            again=self.again,
        )
        text = label.model_dump_json().encode()
        # So that the 16-bit numbers can be read in place.
        text += b" " * (len(text) % 2)
        queued = (struct.pack(f"<{len(queue)}H", *queue) for queue in queues)
        arrays = reel.pcs, reel.offsets, reel.writes, *queued, reel.seats, reel.marks
        return b"".join((struct.pack("<I", len(text)), text, *arrays))

    def _end(self, simulation: corewars.Simulation) -> FilmEnd | None:
        end, expected = None, self.expected
        if simulation.over:
            alive = [seat for seat, count in enumerate(simulation.process_counts) if count]
            end = FilmEnd(winner=simulation.winner, survivors=alive, cycles=simulation.cycle)
        if expected and end != expected and (end or simulation.cycle > expected.cycles):
            raise Conflict("cannot_replay", DIVERGED)
        return end
