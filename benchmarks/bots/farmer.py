"""Scouts as the sniper does, makes what it finds breed and die, and hides with the lead."""

import random

import corewars
from corewars._duel.bot import load
from corewars._duel.house import house_bots

SNIPER = load(house_bots()["sniper"])()
ENOUGH = 8


class Farmer(corewars.Bot):
    warrior = SNIPER.warrior

    def on_tick(self, game: corewars.Game) -> None:
        if game.kills >= ENOUGH:
            hide(game)
        elif game.enemies and (nests := rows(game, 4)):
            for nest, target in zip(nests[:6], dict.fromkeys(game.enemies), strict=False):
                # The target becomes `spl 0`, with a bomb behind it: a kill every other cycle.
                aim = target - nest
                write(game, nest, [f"mov 2, {aim + 1}", f"mov 2, {aim - 1}", "dat 0, 0", "spl 0"])
                game.spawn(nest)
        else:
            SNIPER.on_tick(game)


def hide(game: corewars.Game) -> None:
    """Four imps, somewhere new in every tick."""
    if not (bases := rows(game, 5)):
        for process in game.processes:
            game.write(process.address, "mov 0, 1")
        return
    base, far = random.choice(bases), random.randrange(100, game.core_size - 100)
    write(game, base, [f"mov 4, {far}", "spl @-1", "add #1931, -2", "djn -3, #3", "mov 0, 1"])
    first, *others = game.processes
    game.redirect(first, base)
    for process in others:
        game.end(process)


def rows(game: corewars.Game, size: int) -> list[int]:
    """The starts of separate rows of own cells, clear of the processes."""
    busy = {process.address + step for process in game.processes for step in range(-3, 4)}
    free = {cell.address for cell in game.my_cells} - busy
    return [a for a in range(0, game.core_size, size) if free.issuperset(range(a, a + size))]


def write(game: corewars.Game, base: int, code: list[str]) -> None:
    for address, line in enumerate(code, base):
        game.write(address, line)
