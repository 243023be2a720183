"""Wipes the core from behind an imp gate, and keeps a spare process to rebuild after a hit."""

import corewars

SHELL = [
    "dat 0, 12",  # the wipe's pointer, and the gate
    "dat 0, 0",
    "dat <2667, 12",  # the bomb, which starts the wipe again when it lands on the pointer
    "spl #0, #0",  # the way in
    "mov -2, >-4",
    "djn.f -1, >-5",
]
ENTRY = 3
SIZE = 12  # the shell, and then some cells that the wipe skips


class Turtle(corewars.Bot):
    warrior = "\n".join([";name Shell", f"org {ENTRY}", *SHELL, *["dat 0, 0"] * 6])

    def on_start(self, game: corewars.Game) -> None:
        self.home = 0

    def on_tick(self, game: corewars.Game) -> None:
        engine = range(self.home + ENTRY, self.home + len(SHELL))
        working = [process for process in game.processes if process.address in engine]
        spares = [process for process in game.processes if process.address not in engine]
        if not working or not all(map(game.owns, engine)):
            self.rebuild(game)
        elif not spares:
            nook = max(game.my_cells, key=lambda cell: game.distance(self.home, cell.address))
            game.write(nook.address, "jmp 0")
            game.redirect(working[-1], nook.address)

    def rebuild(self, game: corewars.Game) -> None:
        home = room(game, SIZE)
        if home is None:
            # An imp owns its trail, so there will be room in the next tick.
            game.write(game.processes[0].address, "mov 0, 1")
            return
        self.home = home
        for address, line in enumerate(SHELL, home):
            game.write(address, line)
        for process in game.processes[: game.orders_left]:
            game.redirect(process, home + ENTRY)


def room(game: corewars.Game, size: int) -> int | None:
    """The start of the first row of `size` own cells."""
    start = end = 0
    for cell in game.my_cells:
        if cell.address != end:
            start = cell.address
        end = cell.address + 1
        if end - start == size:
            return start
    return None
