"""An imp spiral, hard to kill, that is launched again when thin and fires from its trail."""

import corewars

LAUNCHER = [*["spl 1"] * 4, "spl 2", "jmp 3", "add.a #2667, -1", "dat 0, 0", "mov.i #0, 2667"]
THIN = 12


class Spiral(corewars.Bot):
    warrior = "\n".join(LAUNCHER)

    def on_tick(self, game: corewars.Game) -> None:
        busy = {process.address + step for process in game.processes for step in range(-2, 3)}
        free = {cell.address for cell in game.my_cells} - busy
        if len(game.processes) < THIN:
            rows = (range(address, address + len(LAUNCHER)) for address in sorted(free))
            if row := next(filter(free.issuperset, rows), None):
                for address, line in zip(row, LAUNCHER, strict=True):
                    game.write(address, line)
                game.spawn(row.start)
                free -= set(row)
        nests = sorted(address for address in free if address % 2 and address + 1 in free)
        targets = dict.fromkeys(game.enemies)
        for nest, target in zip(nests[: game.orders_left // 3], targets, strict=False):
            # The process fires once, and ends on its own bomb.
            game.write(nest, f"mov 1, {target - nest}")
            game.write(nest + 1, "dat 0, 0")
            game.spawn(nest)
