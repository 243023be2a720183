"""Cuts a round into frames."""

from collections import deque
from dataclasses import dataclass

import corewars

MAX_HEADS = 32
LOG_LINES = 6


@dataclass(frozen=True)
class Logged:
    step: corewars.Step
    # Who last wrote the cell that it ran.
    written_by: int | None


@dataclass(frozen=True)
class Frame:
    cycle: int
    writes: list[tuple[int, int]]
    heads: tuple[tuple[int, ...], ...]
    processes: tuple[int, ...]
    log: list[Logged]


class Playback:
    """Blocking, and for one thread at a time."""

    def __init__(self, simulation: corewars.Simulation) -> None:
        self.simulation = simulation
        self._unsent_from = 0
        self.positions = simulation.positions

    def frame(self, cycle: int) -> Frame:
        """Run to the end of `cycle`. The first frame has every cell written so far."""
        simulation = self.simulation
        # Single steps are slow. Each cycle but a round's last has at least two.
        simulation.run(max(0, cycle - LOG_LINES // 2 - 1))
        log: deque[Logged] = deque(maxlen=LOG_LINES)
        while (upcoming := simulation.upcoming) and simulation.cycle <= cycle:
            written_by = simulation.cell(upcoming[1]).written_by
            if step := simulation.step():
                log.append(Logged(step, written_by))
        writes = simulation.written_since(self._unsent_from)
        self._unsent_from = cycle + 1
        heads = simulation.heads(MAX_HEADS)
        return Frame(cycle, writes, heads, simulation.process_counts, list(log))

    def ended_as(self, winner: int | None, cycles: int) -> bool:
        simulation = self.simulation
        return simulation.over and (simulation.winner, simulation.cycle) == (winner, cycles)
