"""What a side knows as a tick begins. Its observation and its orders rest on nothing else."""

from bisect import bisect_right
from collections.abc import Iterable

from .. import _core
from .rules import DuelRules


class Vision:
    """Addresses count from the side's own load address."""

    def __init__(self, duel: _core.Duel, seat: int, rules: DuelRules, tick: int) -> None:
        self._duel, self._seat = duel, seat
        self._origin, self._size = duel.positions[seat], rules.core_size
        self.queue = {id_: self._relative(pc) for id_, pc in duel.processes(seat)}
        """The address of each own process by its id, the next to run first."""
        self.processes = sorted(self.queue.items())
        self.radius = rules.radius_at(tick)
        self._eyes = [address for _, address in self.processes[: rules.eyes]]
        self.ranges = ranges_around(self._eyes, self.radius, self._size)
        self._edges = [edge for span in self.ranges for edge in span]
        # Sorted and nameless: order and ids would tell of the rival's unseen processes.
        enemies = (self._relative(pc) for _, pc in duel.processes(1 - seat))
        self.enemies = sorted(filter(self.sees, enemies))

    def sees(self, address: int) -> bool:
        return bisect_right(self._edges, address) % 2 == 1

    def owns(self, address: int) -> bool:
        """Whether a cell is visible and the side's own."""
        return self.sees(address) and self._duel.owner(self.absolute(address)) == self._seat

    def absolute(self, address: int) -> int:
        return (address + self._origin) % self._size

    def absolute_ranges(self) -> list[tuple[int, int]]:
        return ranges_around(map(self.absolute, self._eyes), self.radius, self._size)

    def _relative(self, address: int) -> int:
        return (address - self._origin) % self._size


def ranges_around(centres: Iterable[int], radius: int, size: int) -> list[tuple[int, int]]:
    """The cells within `radius` of a centre, as ranges [start, stop) that ascend and lie apart."""
    spans = sorted(
        (max(centre + lap - radius, 0), min(centre + lap + radius + 1, size))
        for centre in set(centres)
        for lap in (-size, 0, size)
        if -radius <= centre + lap < size + radius
    )
    merged: list[tuple[int, int]] = []
    for start, stop in spans:
        if merged and start <= merged[-1][1]:
            start = merged.pop()[0]
        merged.append((start, stop))
    return merged
