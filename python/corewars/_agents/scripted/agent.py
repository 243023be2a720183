"""The scripted agent, which plays whichever role it is woken in."""

from random import Random

from ..seat import Call
from . import council
from .contender import contend

_COUNCIL = {
    "observer": council.observe,
    "difficulty": council.rate,
    "provocateur": council.provoke,
    "judge": council.judge,
    "evolution": council.evolve,
}


class Scripted:
    def __init__(self, seed: int, bias: str) -> None:
        self._seed, self._bias = seed, bias

    async def wake(self, call: Call) -> None:
        # Drawn afresh, so that a resumed season goes on as it would have.
        random = Random(f"{self._seed} {call.name} {call.turn} {call.phase}")
        if call.role == "contender":
            await contend(call, self._bias, random)
        elif call.role == "director":
            await _direct(call)
        else:
            await _COUNCIL[call.role](call.link, random)


async def _direct(call: Call) -> None:
    if call.phase == "created":
        await call.link.call("start_season")
    elif call.phase == "finished":
        await call.link.call("open_evolution")
    else:
        await call.link.call("close_phase", turn=call.turn, phase=call.phase)
