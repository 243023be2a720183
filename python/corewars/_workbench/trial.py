"""Versions of a warrior, played on the same placements so that luck cancels between them."""

from collections.abc import Sequence
from operator import sub

from .._arguments import Placement
from .._battle import battle
from .._warrior import Warrior
from .sampling import Meter, branch, decks
from .statistics import MIN_MATCHES, TIE, WIN, Sample, mean_points

MATCH_ROUNDS = 100
"""The length of a match with p-space, unless there is no room for MIN_MATCHES of them."""
MIN_DEPTH = MIN_MATCHES
POINTS = {0: WIN, None: TIE, 1: 0}


class Trial:
    """Plays each version for up to `depth` rounds an opponent, in as many steps as wanted.

    `scores[v]` and `gains[v]` have a sample for each opponent. Gains are over the first version.
    """

    def __init__(
        self,
        versions: Sequence[Warrior],
        opponents: Sequence[Warrior],
        depth: int,
        seed: int,
        threads: int | None,
        meter: Meter,
    ) -> None:
        self._versions, self._depth = versions, depth
        self._threads, self._meter = threads, meter
        self._decks = decks(versions, opponents, seed)
        self.placements = max(deck.size for deck in self._decks)
        self.scores = [self._samples() for _ in versions]
        self.gains = [self._samples() for _ in versions]

    def _samples(self) -> list[Sample]:
        length = min(MATCH_ROUNDS, self._depth // MIN_MATCHES)
        return [
            Sample(unit=length) if deck.uses_pspace else Sample(population=deck.size)
            for deck in self._decks
        ]

    def play_to(self, depth: int) -> None:
        """Play on until each version has about `depth` rounds against each opponent."""
        for k, deck in enumerate(self._decks):
            sample = self.scores[0][k]
            if deck.uses_pspace:
                indices = range(sample.count, max(MIN_MATCHES, depth // sample.unit))
                seeds = [branch(deck.seed, i) for i in indices]
                rows = [
                    [self._match(version, deck.opponent, sample.unit, seed) for seed in seeds]
                    for version in self._versions
                ]
            elif placements := deck.deal(depth - sample.count):
                rows = [self._rounds(one, deck.opponent, placements) for one in self._versions]
            else:
                continue
            for scores, gains, row in zip(self.scores, self.gains, rows, strict=True):
                scores[k].extend(row)
                gains[k].extend(map(sub, row, rows[0]))

    def _rounds(
        self, version: Warrior, opponent: Warrior, placements: list[Placement]
    ) -> list[float]:
        match = battle(
            version,
            opponent,
            rules=version.rules,
            rounds=placements,
            threads=self._threads,
            progress=self._meter.within,
        )
        self._meter.advance(len(placements))
        return [POINTS[one.winner] for one in match.rounds]

    def _match(self, version: Warrior, opponent: Warrior, rounds: int, seed: int) -> float:
        match = battle(
            version,
            opponent,
            rules=version.rules,
            rounds=rounds,
            seed=seed,
            threads=self._threads,
            progress=self._meter.within,
        )
        self._meter.advance(rounds)
        return mean_points(match.wins[0], match.ties, rounds)
