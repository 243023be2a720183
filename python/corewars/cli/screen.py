"""A replay's state, as lines for a terminal of a given size."""

from collections import deque
from itertools import accumulate, groupby
from math import ceil
from string import ascii_lowercase

from corewars.replies import ReplayFrame, ReplayMeta

from .output import printable, text_width

_LOG_LINES = 6
# From the 256-colour palette: for each warrior, its cells and its processes.
_COLOURS = [
    (31, 123),
    (166, 222),
    (64, 156),
    (127, 219),
    (136, 229),
    (61, 153),
    (124, 217),
    (29, 121),
    (95, 181),
    (244, 255),
]
_EMPTY = 235
# A warrior, and whether one of its processes is here.
_Mark = tuple[int, bool] | None


class Screen:
    def __init__(self, meta: ReplayMeta, *, colour: bool) -> None:
        self.names = meta["names"]
        self.max_cycles: int = meta["rules"]["max_cycles"]
        self.log: deque[str] = deque(maxlen=_LOG_LINES)
        self._core_size = meta["core_size"]
        self._colour = colour
        # In the order of writing, so that the latest wins where cells share a mark.
        self._writers: dict[int, int] = {}

    def show(self, frame: ReplayFrame) -> None:
        self._frame = frame
        for address, warrior in frame["writes"]:
            self._writers.pop(address, None)
            self._writers[address] = warrior

    def lines(self, columns: int, rows: int) -> list[str]:
        """The core as last shown, then the cycle, the warriors and the log."""
        text = [_fitted(f"cycle {self._frame['cycle']:,} of {self.max_cycles:,}", columns)]
        for warrior, count in enumerate(self._frame["processes"]):
            key = self._row([(warrior, False)], [(warrior, False)])
            label = f" {self.names[warrior]}: {count:,} process{'es' * (count != 1)}"
            text.append(key + _fitted(label, columns - 1))
        core = self._core(columns, max(1, rows - len(text) - _LOG_LINES - 2))
        return [*core, *text, *(_fitted(line, columns) for line in self.log)][:rows]

    def _core(self, columns: int, rows: int) -> list[str]:
        # In colour, a character holds two marks: one above the other.
        stacked = 2 if self._colour else 1
        scale = ceil(self._core_size / (columns * rows * stacked))
        marks: list[_Mark] = [None] * ceil(self._core_size / scale)
        for address, warrior in self._writers.items():
            marks[address // scale] = warrior, False
        for warrior, heads in enumerate(self._frame["heads"]):
            for address in heads:
                marks[address // scale] = warrior, True
        return [
            self._row(marks[at : at + columns], marks[at + columns : at + 2 * columns])
            for at in range(0, len(marks), columns * stacked)
        ]

    def _row(self, upper: list[_Mark], lower: list[_Mark]) -> str:
        if not self._colour:
            return "".join(map(_letter, upper))
        inks = (f"38;5;{_shade(mark)}" for mark in upper)
        papers = [f"48;5;{_shade(mark)}" for mark in lower] + ["49"] * (len(upper) - len(lower))
        runs = groupby(zip(inks, papers, strict=True))
        return "".join(f"\x1b[{a};{b}m{'▀' * len([*run])}" for (a, b), run in runs) + "\x1b[m"


def _shade(mark: _Mark) -> int:
    return _EMPTY if mark is None else _COLOURS[mark[0] % len(_COLOURS)][mark[1]]


def _letter(mark: _Mark) -> str:
    if mark is None:
        return "."
    letter = ascii_lowercase[mark[0] % len(ascii_lowercase)]
    return letter.upper() if mark[1] else letter


def _fitted(text: str, columns: int) -> str:
    text = printable(text)
    return text[: sum(width <= columns for width in accumulate(map(text_width, text)))]
