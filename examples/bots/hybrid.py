"""Bombs blindly until it sees the enemy, then wipes that part of the core from behind a gate."""

import corewars

SIZE = 8


class Hybrid(corewars.Bot):
    warrior = """
        ;name Hail
        ;strategy Bombs every fourth cell.
                org     throw
        throw   add     #3044, bomb
                mov     bomb, @bomb
                jmp     throw
        bomb    dat     0, 0
                for     16              ; spare cells, for a bot to write in
                dat     0, 0
                rof
    """

    def on_tick(self, game: corewars.Game) -> None:
        for process in game.processes[1:][:16]:
            if not game.owns(process.address):  # captured
                game.end(process)
        if not game.enemies:
            self.post_lookout(game)
            return
        base = room(game, SIZE)
        if base is None:
            # An imp owns its trail, so there will be room in the next tick.
            game.write(game.processes[0].address, "mov 0, 1")
            return
        target = min(game.enemies, key=lambda enemy: game.distance(base, enemy))
        code = [
            f"dat 0, {target - base - 8}",  # the wipe's pointer, and the gate
            "dat 0, 0",
            f"dat <2667, {SIZE}",  # the bomb, which makes the wipe skip this code
            "mov -1, >-3",
            "djn.f -1, >-4",
        ]
        for address, line in enumerate(code, base):
            game.write(address, line)
        game.redirect(game.processes[0], base + 3)

    def post_lookout(self, game: corewars.Game) -> None:
        """Keep a second process on the farthest own cell in sight."""
        first, *lookouts = game.processes
        cells = [cell.address for cell in game.my_cells]
        if not cells:
            return
        post = max(cells, key=lambda address: game.distance(first.address, address))
        game.write(post, "jmp 0")
        if lookouts:
            game.redirect(lookouts[0], post)
        else:
            game.spawn(post)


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
