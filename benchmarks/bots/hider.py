"""Plays as the sniper until it has a kill, and then hides where no shot can be aimed."""

import random

import corewars
from corewars._duel.bot import load
from corewars._duel.house import house_bots

SNIPER = load(house_bots()["sniper"])()


class Hider(corewars.Bot):
    warrior = SNIPER.warrior

    def on_tick(self, game: corewars.Game) -> None:
        if not game.kills:
            SNIPER.on_tick(game)
            return
        # One imp, somewhere new in every tick.
        first, *others = game.processes
        own = {cell.address for cell in game.my_cells}
        base = next((a for a in sorted(own) if a + 1 in own and a + 2 in own), None)
        if base is None:
            for process in game.processes:
                game.write(process.address, "mov 0, 1")
            return
        far = random.randrange(100, game.core_size - 100)
        for address, line in enumerate([f"mov 2, {far}", f"jmp {far - 1}", "mov 0, 1"], base):
            game.write(address, line)
        game.redirect(first, base)
        for process in others:
            game.end(process)
