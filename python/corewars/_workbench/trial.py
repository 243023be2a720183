"""Versions of a warrior, played on the same placements so that luck cancels between them."""

from collections.abc import Sequence
from itertools import islice
from operator import sub

from .._arguments import RoundsArgument
from .._execution.executor import Executor
from .._execution.jobs import Fixture
from .._results import Match
from .._warrior import Warrior
from .sampling import Deck, Meter, branch, decks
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
        executor: Executor,
        meter: Meter,
    ) -> None:
        self._versions, self._depth = versions, depth
        self._executor, self._meter = executor, meter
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
        due = [self._due(*pair, depth) for pair in zip(self._decks, self.scores[0], strict=True)]
        fixtures = [one for of_deck in due for of_version in of_deck for one in of_version]
        played = self._meter.play(self._executor, fixtures)
        for k, (deck, of_deck) in enumerate(zip(self._decks, due, strict=True)):
            rows = [_points(deck, [*islice(played, len(of_version))]) for of_version in of_deck]
            for scores, gains, row in zip(self.scores, self.gains, rows, strict=True):
                scores[k].extend(row)
                gains[k].extend(map(sub, row, rows[0]))

    def _due(self, deck: Deck, sample: Sample, depth: int) -> list[list[Fixture]]:
        """For each version, the matches that take it to `depth` against the deck's opponent."""
        plans: list[tuple[RoundsArgument, int | None]] = []
        if deck.uses_pspace:
            indices = range(sample.count, max(MIN_MATCHES, depth // sample.unit))
            plans = [(sample.unit, branch(deck.seed, i)) for i in indices]
        elif placements := deck.deal(depth - sample.count):
            plans = [(placements, None)]
        return [
            [Fixture((version, deck.opponent), version.rules, *plan) for plan in plans]
            for version in self._versions
        ]


def _points(deck: Deck, matches: list[Match]) -> list[float]:
    """Of each round, or with p-space of each match."""
    if deck.uses_pspace:
        return [mean_points(match.wins[0], match.ties, len(match.rounds)) for match in matches]
    return [POINTS[one.winner] for match in matches for one in match.rounds]
