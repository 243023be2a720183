"""A round's steps, packed so that a viewer can show any cycle without an engine."""

from dataclasses import dataclass, field
from typing import Literal

from .. import _core


@dataclass(frozen=True)
class Moment:
    """A turning point of a round.

    `contact`: `seat` is the first to run or write a cell that `by` was the last to write.
    `death`: its last process dies. `fatal_write`: `by` writes the cell that it will die on.
    """

    kind: Literal["contact", "fatal_write", "death"]
    cycle: int
    seat: int
    address: int
    by: int | None


@dataclass(frozen=True)
class Reel:
    """Whole cycles of a round. All but `writes` and `moments` have an item for each step."""

    seats: bytes = field(repr=False)
    pcs: bytes = field(repr=False)
    """Little-endian 16-bit numbers, as are `offsets` and `writes`."""
    offsets: bytes = field(repr=False)
    """1 more than the offset in the warrior's own listing of what it ran, or 0."""
    marks: bytes = field(repr=False)
    """The count of cells written (0 to 3), plus 4 if it split, 8 if it died, 16 if it is the first
    step of a cycle."""
    writes: bytes = field(repr=False)
    moments: tuple[Moment, ...]
    """A death comes with its fatal write, though that may have been in an earlier reel."""

    def __len__(self) -> int:
        return len(self.seats)


def reel(row: "_core._Reel") -> Reel:
    (seats, pcs, offsets, marks, writes), contact, demises = row
    moments = [Moment("contact", *contact)] if contact else []
    for cycle, seat, pc, written in demises:
        if written:
            moments.append(Moment("fatal_write", written[1], seat, pc, written[0]))
        moments.append(Moment("death", cycle, seat, pc, written[0] if written else None))
    moments.sort(key=lambda moment: moment.cycle)
    return Reel(seats, pcs, offsets, marks, writes, tuple(moments))
