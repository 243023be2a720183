"""A duel as an agent reads it: what its seat can see, in few tokens."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple

from pydantic import BaseModel, Field

from corewars.internal.duel import Cell, Game

from .stored import optional

# In characters, for each of the two sides' listings.
LISTING_SIZE = 480
MAX_PROCESSES_LISTED = 12


class Sight(BaseModel):
    """Addresses count from your own load address. A range includes both ends."""

    radius: int
    visible: str
    kills: int
    processes: str = Field(description="Yours, as id@address, oldest first.")
    enemy_processes: str | None = optional("The addresses of those in view, nearest first.")
    enemy_cells: list[str] | None = optional("`address: instruction; the next; ...`, code first.")
    my_cells: list[str] | None = optional("Likewise.")
    cells: list[str] | None = optional("Instead of those two, the cells that were asked for.")


class Briefing(BaseModel):
    status: Literal["your_turn", "waiting", "over"] = Field(
        description="your_turn: call give_orders. waiting: call observe_duel."
    )
    duel_id: int | None = optional("Of the game in hand.")
    results: list[str] | None = optional("How each finished game of the pairing ended.")
    tick: int | None = optional("The tick that awaits your orders.")
    seconds_left: int | None = optional("For those orders.")
    note: str | None = optional("What has happened, or what to do.")
    refused: list[str] | None = optional("Your last orders that were not carried out, and why.")
    sight: Sight | None = optional("What you see now.")
    rules: str | None = optional("How to play.")


class _Run(NamedTuple):
    """Neighbouring cells that are all alike."""

    start: int
    stop: int
    owner: str | None
    text: str

    @property
    def words(self) -> str:
        text = self.text.replace("$", "").replace(", ", ",")
        return text if self.stop - self.start == 1 else f"{text} x{self.stop - self.start}"


def sight(game: Game, window: range | None = None) -> Sight:
    """The gist of what `game` shows, or with a `window` every cell of that."""
    own = [process.address for process in game.processes]
    from_own = _distance_from(own, game.core_size)
    enemies = sorted(set(game.enemies), key=lambda address: (from_own(address), address))
    seen = Sight(
        radius=game.radius,
        visible=" ".join(f"{span.start}-{span.stop - 1}" for span in game.visible),
        kills=game.kills,
        processes=_first([f"{process.id}@{process.address}" for process in game.processes]),
        enemy_processes=_first(list(map(str, enemies))) or None,
    )
    if window is None:
        seen.enemy_cells = _gist(game.enemy_cells, _distance_from(enemies or own, game.core_size))
        seen.my_cells = _gist(game.my_cells, from_own)
    else:
        seen.cells = _window(game, window)
    return seen


def _first(items: Sequence[str]) -> str:
    more = len(items) - MAX_PROCESSES_LISTED
    return " ".join(items[:MAX_PROCESSES_LISTED]) + (f" and {more} more" if more > 0 else "")


def _distance_from(places: Iterable[int], core_size: int) -> Callable[[int], int]:
    """Gives how far round the core an address is from the nearest of `places`."""
    ring = sorted(places) or [0]
    ring = [ring[-1] - core_size, *ring, ring[0] + core_size]

    def distance(address: int) -> int:
        after = bisect_left(ring, address)
        return min(ring[after] - address, address - ring[after - 1])

    return distance


def _runs(cells: Iterable[Cell]) -> list[_Run]:
    runs: list[_Run] = []
    for address, owner, text in cells:
        if runs and runs[-1][1:] == (address, owner, text):
            runs[-1] = _Run(runs[-1].start, address + 1, owner, text)
        else:
            runs.append(_Run(address, address + 1, owner, text))
    return runs


def _gist(cells: Sequence[Cell], distance: Callable[[int], int]) -> list[str] | None:
    """As much as fits: code and the data beside it ahead of stray bombs, and near ahead of far."""
    runs = _runs(cells)
    code = {edge for run in runs if not run.text.startswith("DAT") for edge in run[:2]}

    def rank(run: _Run) -> tuple[bool, int]:
        return code.isdisjoint(run[:2]), min(distance(run.start), distance(run.stop - 1))

    shown, room = [], LISTING_SIZE
    for run in sorted(runs, key=rank):
        room -= len(run.words) + len('"0000: ",')
        if room < 0:
            break
        shown.append(run)
    blocks: list[list[_Run]] = []
    for run in sorted(shown):
        if blocks and blocks[-1][-1].stop == run.start:
            blocks[-1].append(run)
        else:
            blocks.append([run])
    blocks.sort(key=lambda block: min(map(rank, block)))
    lines = [f"{block[0].start}: {'; '.join(run.words for run in block)}" for block in blocks]
    if rest := set(runs).difference(shown):
        bombs = sum(run.stop - run.start for run in rest if run.text.startswith("DAT"))
        lines.append(f"and {sum(run.stop - run.start for run in rest)} more, {bombs} of them DAT")
    return lines or None


def _window(game: Game, window: range) -> list[str]:
    addresses = (address % game.core_size for address in window)
    runs = _runs(game.cell(address) or Cell(address, "fog", "?") for address in addresses)
    return [f"{run.start} {run.owner or 'nobody'}: {run.words}" for run in runs]
