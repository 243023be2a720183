"""A turn's scores, from how the rounds of its matches ended. A turn is worth up to 100 points."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import combinations
from math import fsum
from random import Random
from typing import NamedTuple

from pydantic import BaseModel

from .changes import Terms

WIN = 3


class Bout(NamedTuple):
    """A match that was played."""

    seats: Sequence[str]
    survivors: Sequence[int]
    """For each round, a bit for each of `seats` that survived it."""


class Record(BaseModel):
    """A seat's rounds against one rival."""

    wins: int = 0
    ties: int = 0
    losses: int = 0
    forfeit: bool = False


class Score(BaseModel):
    """A seat's turn. `points` is the sum of `pairs`, `melee` and `bounty`."""

    points: float = 0.0
    pairs: float = 0.0
    melee: float = 0.0
    bounty: float = 0.0
    timeout: bool = False
    against: dict[str, Record] = {}


def lineups(entrants: Sequence[str], seed: int) -> list[tuple[str, ...]]:
    """A turn's matches in seeded order: every pair, then a melee if there are more than two."""
    random = Random(seed)
    order = random.sample(entrants, len(entrants))
    pairs: list[tuple[str, ...]] = list(combinations(order, 2))
    random.shuffle(pairs)
    return [*pairs, tuple(order)] if len(order) > 2 else pairs


def leader_of(totals: Mapping[str, float]) -> str | None:
    """Who has the most points, unless that is shared."""
    best = max(totals.values(), default=0.0)
    leaders = [seat for seat, total in totals.items() if round(best - total, 2) == 0]
    return leaders[0] if len(leaders) == 1 else None


def score_turn(
    terms: Terms,
    seats: Sequence[str],
    entrants: Collection[str],
    bouts: Iterable[Bout],
    *,
    alliances: Iterable[Collection[str]] = (),
    leader: str | None = None,
) -> dict[str, Score]:
    """Score the `lineups` of `entrants`. The other `seats` timed out.

    `leader` led the season before this turn, and pays the bounty.
    """
    played = {frozenset(bout.seats): bout for bout in bouts}
    # The match of only two entrants is their melee too.
    melee = _melee_shares(entrants, played.get(frozenset(entrants)), alliances)
    scores = {}
    for seat in seats:
        against = {
            rival: _record(seat, rival, entrants, played, terms.rounds)
            for rival in seats
            if rival != seat
        }
        share = fsum(_pair_share(record, terms.tie_value) for record in against.values())
        scores[seat] = Score(
            pairs=round((100 - terms.melee_weight) * share / max(len(against), 1), 2),
            melee=round(terms.melee_weight * melee.get(seat, 0.0), 2),
            timeout=seat not in entrants,
            against=against,
        )
    if leader is not None:
        _pay_bounty(scores, leader, terms.bounty)
    for score in scores.values():
        score.points = round(score.pairs + score.melee + score.bounty, 2)
    return scores


def _record(
    seat: str,
    rival: str,
    entrants: Collection[str],
    played: Mapping[frozenset[str], Bout],
    rounds: int,
) -> Record:
    if seat not in entrants:
        return Record(losses=rounds, forfeit=True)
    if rival not in entrants:
        return Record(wins=rounds, forfeit=True)
    bout = played[frozenset((seat, rival))]
    own = 1 << bout.seats.index(seat)
    wins, ties = bout.survivors.count(own), bout.survivors.count(0b11)
    return Record(wins=wins, ties=ties, losses=len(bout.survivors) - wins - ties)


def _pair_share(record: Record, tie_value: float) -> float:
    rounds = record.wins + record.ties + record.losses
    return (WIN * record.wins + tie_value * record.ties) / (WIN * rounds)


def _melee_shares(
    entrants: Collection[str], bout: Bout | None, alliances: Iterable[Collection[str]]
) -> dict[str, float]:
    """Each entrant's melee points, as a share of surviving every round alone."""
    if len(entrants) < 2:
        return dict.fromkeys(entrants, 1.0)
    if bout is None:
        raise ValueError("the melee is missing")
    side_of = {seat: frozenset({seat}) for seat in entrants}
    for allies in alliances:
        side = frozenset(seat for seat in allies if seat in entrants)
        side_of |= dict.fromkeys(side, side)
    prize = len(entrants) ** 2 - 1
    points: Counter[frozenset[str]] = Counter()
    for alive, rounds in Counter(bout.survivors).items():
        sides = {side_of[seat] for bit, seat in enumerate(bout.seats) if alive >> bit & 1}
        for side in sides:
            points[side] += rounds * (prize // len(sides))
    most = prize * len(bout.survivors)
    return {seat: points[side] / len(side) / most for seat, side in side_of.items()}


def _pay_bounty(scores: Mapping[str, Score], leader: str, percent: int) -> None:
    target = scores[leader]
    hunters = [rival for rival, record in target.against.items() if record.losses > record.wins]
    if not hunters:
        return
    each = round((target.pairs + target.melee) * percent / 100 / len(hunters), 2)
    for hunter in hunters:
        scores[hunter].bounty = each
    target.bounty = round(0 - each * len(hunters), 2)
