"""Posts scouts round the core, moves them until one sees the enemy, and shoots what they see."""

import random

import corewars

SCOUTS = 7  # with the gunner, as many as can see
SHOTS = 10


class Sniper(corewars.Bot):
    warrior = """
        ;name Broom
        ;strategy Sweeps the core with DAT, from just past its own end.
                org     sweep
        bomb    dat     0, last+1
        sweep   mov     bomb, >bomb
                jmp     sweep
                for     16              ; spare cells, for a bot to write in
                dat     0, 0
                rof
        last    dat     0, 0
    """

    def on_tick(self, game: corewars.Game) -> None:
        gunner, *scouts = game.processes
        base = room(game, SHOTS + 2)
        if base is None:
            # An imp owns its trail, so there will be room in the next tick.
            for process in game.processes:
                game.write(process.address, "mov 0, 1")
            return
        if game.enemies:
            code = gun(base, sorted(set(game.enemies))[:SHOTS])
            # A scout on an enemy's cell has been captured, and may be made to breed and die.
            recalled = [scout for scout in scouts if not game.owns(scout.address)]
        else:
            code, recalled = patrol(game.core_size), scouts
        for address, line in enumerate(code, base):
            game.write(address, line)
        game.redirect(gunner, base)
        for scout in recalled[: game.orders_left]:
            game.end(scout)


def gun(base: int, targets: list[int]) -> list[str]:
    """Code that bombs each target, over and over. The bomb is its last line."""
    bomb = len(targets) + 1
    shots = [f"mov {bomb - line}, {target - base - line}" for line, target in enumerate(targets)]
    return [*shots, f"jmp {-len(shots)}", "dat 0, 0"]


def patrol(core_size: int) -> list[str]:
    """Code that posts the scouts. Orders cannot reach into the fog, but Redcode can."""
    stride = core_size // SCOUTS
    return [
        f"mov 4, {random.randrange(20, stride - 20)}",  # copy the post out there
        "spl @-1",  # send a scout to it
        f"add #{stride}, -2",
        f"djn -3, #{SCOUTS}",
        "jmp 0",  # the post
    ]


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
