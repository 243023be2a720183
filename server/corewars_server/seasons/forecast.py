"""What a change would have done to last turn's warriors."""

from collections.abc import Mapping
from math import comb

from pydantic import BaseModel

import corewars

from .changes import Terms
from .scoring import Bout, Score, lineups, score_turn
from .telemetry import tie_rate

MAX_ROUNDS = 100
MAX_STEPS = 300_000_000
"""The most instructions that a forecast executes, were every round to be a tie."""


class Effect(BaseModel):
    """A seat's points for the turn, without the change and with it."""

    before: float
    after: float
    assembles: bool
    """Under the change. Why not is left out, as it would quote the source."""


class Forecast(BaseModel):
    rounds: int
    seats: dict[str, Effect]
    tie_rate_before: float
    tie_rate_after: float


def forecast(
    before: Terms,
    after: Terms,
    sources: Mapping[str, str],
    *,
    seed: int,
    leader: str | None = None,
    traded: Mapping[str, int] | None = None,
) -> Forecast:
    """Play the seats' `sources` under both terms, with one seed and without alliances.

    A warrior that does not assemble, or is over its allowance with the lines that its seat
    `traded`, forfeits. This can take a second of one thread.
    """
    rounds = _affordable_rounds(before, after, len(sources))
    was, would = (
        _play(terms.model_copy(update={"rounds": rounds}), sources, seed, leader, traded or {})
        for terms in (before, after)
    )
    return Forecast(
        rounds=rounds,
        seats={
            seat: Effect(before=was[seat].points, after=score.points, assembles=not score.timeout)
            for seat, score in would.items()
        },
        tie_rate_before=tie_rate(was),
        tie_rate_after=tie_rate(would),
    )


def _affordable_rounds(before: Terms, after: Terms, warriors: int) -> int:
    cycles = sum(terms.cycles * terms.core_size for terms in (before, after))
    steps = cycles * max(2 * comb(warriors, 2) + warriors, 1)
    # An even number, so that both sides of a pair move first as often.
    return min(before.rounds, MAX_ROUNDS, MAX_STEPS // steps // 2 * 2)


def _play(
    terms: Terms,
    sources: Mapping[str, str],
    seed: int,
    leader: str | None,
    traded: Mapping[str, int],
) -> dict[str, Score]:
    allowances = {seat: terms.allowance(traded.get(seat, 0), len(sources)) for seat in sources}
    rules = terms.rules_with_room(max(allowances.values(), default=0))
    warriors = {}
    for seat, source in sources.items():
        try:
            warrior = corewars.assemble(source, rules)
        except corewars.AssemblyError:
            continue
        if len(warrior) <= allowances[seat]:
            # What fights is the code as accepted, whatever ROUNDS and WARRIORS then are.
            warriors[seat] = corewars.assemble(warrior.listing, rules)
    bouts = [
        _bout({seat: warriors[seat] for seat in seats}, terms.rounds, seed)
        for seats in lineups(list(warriors), seed)
    ]
    payer = leader if leader in sources else None
    return score_turn(terms, list(sources), warriors, bouts, leader=payer)


def _bout(warriors: Mapping[str, corewars.Warrior], rounds: int, seed: int) -> Bout:
    match = corewars.battle(*warriors.values(), rounds=rounds, seed=seed, threads=1)
    return Bout(list(warriors), [sum(1 << n for n in one.survivors) for one in match.rounds])
