"""The steps around a moment in a round of a melee."""

from collections.abc import Sequence

from .._arguments import Progress, RoundsArgument
from .._battle import replay
from .._errors import whole_number
from .._warrior import Warrior
from .simulation import Simulation
from .trace import Event, Trace, _around


def trace_melee(
    warriors: Sequence[Warrior],
    *,
    seed: int | None = None,
    rounds: RoundsArgument,
    index: int,
    at: int | Event,
    steps: int,
    own_only: bool,
    progress: Progress | None = None,
) -> Trace:
    """As `trace`, following the first warrior. "damage" is the write of the cell that it died on,
    and "end" is its death or else the round's end."""
    simulation = Simulation(*warriors, seed=seed, rounds=rounds, index=index)
    simulation.catch_up(progress)
    played = replay(*warriors, seed=seed, rounds=rounds, index=index)
    assert played.forensics
    ours = played.forensics[0]
    if at == "start":
        cycle, event = 1, "the round starts"
    elif not isinstance(at, str):
        cycle, event = whole_number("at, a cycle of this round,", at, 1, played.cycles), "as asked"
    elif not ours.died:
        cycle, event = played.cycles, "the round ends"
    elif at == "damage" and (written_at := ours.deaths[-1].written_at):
        cycle, event = written_at, f"the cell that kills A in cycle {ours.survival_time} is written"
    else:
        cycle, event = ours.survival_time, "A's last process dies"
    # Once most have died a cycle has only two steps, and the window must still reach back.
    shown = _around(simulation, cycle, steps, 1 if own_only else 2, own_only)
    return Trace(event, cycle, played.winner, played.cycles, played.positions, seed, (*shown,))
