"""Shoots one reel of a round."""

from collections.abc import Callable, Sequence

import corewars
from corewars.internal.workbench import Reel

# All of a duel of 500,000 cycles, and at most 12 MB before compression.
REEL_STEPS = 1 << 20
_SKIPPED_AT_ONCE = 50_000


def shoot(
    simulation: corewars.Simulation,
    after_cycle: int,
    readable: Sequence[int],
    leash: Callable[..., None],
) -> Reel:
    """`leash` is called now and then, and ends the work by raising."""
    simulation.catch_up(leash)
    after_cycle = min(after_cycle, simulation.rules.max_cycles)
    while not simulation.over and simulation.cycle <= after_cycle:
        simulation.run(min(after_cycle, simulation.cycle + _SKIPPED_AT_ONCE))
        leash()
    return simulation.film(REEL_STEPS, readable)
