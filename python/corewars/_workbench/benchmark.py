"""A warrior's score against a field, and how sure it is."""

from dataclasses import dataclass
from itertools import islice
from typing import Literal

from .._arguments import Progress, match_plan, match_seed
from .._errors import SettingsError
from .._execution.executor import ClusterArgument, executor_for
from .._execution.jobs import Fixture
from .._results import Match
from .._rules import Rules
from .explain import LossGroup, main_loss
from .opponents import Opponents, Subject, as_opponents, as_warrior, names
from .sampling import FEW_PLACEMENTS, Meter, branch, decks
from .statistics import (
    MIN_MATCHES,
    TIE,
    WIN,
    Interval,
    Sample,
    describe,
    estimate_score,
    mean_points,
)
from .style import style

DEFAULT_ROUNDS = FEW_PLACEMENTS


@dataclass(frozen=True)
class Matchup:
    """The results against one opponent, from our side."""

    name: str
    wins: int
    losses: int
    ties: int
    score: float
    style: str
    """The opponent's, as inferred from what it does."""
    main_loss: LossGroup | None
    """The commonest way of losing, in a few of the lost rounds."""


@dataclass(frozen=True)
class Benchmark:
    """A score out of 300: 3 for a win and 1 for a tie, per 100 rounds, averaged over opponents."""

    score: float
    interval: Interval | None
    """95%. None if the score is exact."""
    exact: bool
    rounds: int
    """Over all opponents."""
    seed: int
    opponents: tuple[Matchup, ...]

    def __str__(self) -> str:
        width = max(len("Opponent"), *(len(one.name[:24]) for one in self.opponents))
        row = f"{{:{width}.24}}  {{:10}}  {{:>5}}  {{:>6}}  {{:>5}}  {{:>5}}  {{}}".format
        lines = [row("Opponent", "Style", "Wins", "Losses", "Ties", "Score", "Main loss")]
        for one in self.opponents:
            loss = one.main_loss.message if one.main_loss else ""
            counts = one.wins, one.losses, one.ties, round(one.score)
            lines.append(row(one.name, one.style, *counts, loss).rstrip())
        score = describe(self.score, self.interval)
        return "\n".join([*lines, f"\nscore {score}, {self.rounds:,} rounds, seed {self.seed}"])


def benchmark(
    warrior: Subject,
    opponents: Opponents = None,
    *,
    rounds: int | Literal["all"] | None = None,
    rules: Rules | str | None = None,
    seed: int | None = None,
    threads: int | None = None,
    cluster: ClusterArgument = None,
    progress: Progress | None = None,
) -> Benchmark:
    """Score a warrior against each opponent, and say how it mostly loses.

    Args:
        opponents: Warriors, files or folders. By default the house.
        rounds: For each opponent; or "all", for the exact score. By default 250, or every
            placement if there are no more than that. A pair that uses p-space plays five such
            matches, since its rounds are not independent.
    """
    warrior = as_warrior(warrior, rules)
    rivals = [as_warrior(one, warrior.rules) for one in as_opponents(opponents, warrior.rules)]
    seed = match_seed(seed)
    field = decks([warrior], rivals, seed)
    if rounds is None:
        rounds = "all" if all(deck.size <= DEFAULT_ROUNDS for deck in field) else DEFAULT_ROUNDS
    plan = match_plan(2, warrior.rules, rounds, seed)
    if isinstance(plan, list):
        raise SettingsError('rounds must be a whole number or "all"')
    counts = [MIN_MATCHES if deck.uses_pspace else 1 for deck in field]
    fixtures = []
    for deck, count in zip(field, counts, strict=True):
        pair, length = (warrior, deck.opponent), deck.size if plan is None else plan[1]
        fixtures.append(Fixture(pair, None, rounds, deck.seed))
        fixtures += [Fixture(pair, None, length, branch(deck.seed, n)) for n in range(1, count)]
    meter = Meter(progress, sum(fixture.rounds for fixture in fixtures))

    # Examining a lost round costs about as much as playing ten, so a large field gets fewer each.
    examined = min(5, max(2, 40 // len(field)))
    matchups, samples = [], []
    with executor_for(threads, cluster) as executor:
        played = meter.play(executor, fixtures)
        for name, count in zip(names(rivals), counts, strict=True):
            matches = [*islice(played, count)]
            matchups.append(_matchup(name, matches, examined, threads))
            samples.append(_sample(matches))
    score = estimate_score(samples)
    interval = None if score.exact else score.interval
    return Benchmark(score.mean, interval, score.exact, meter.done, seed, tuple(matchups))


def _sample(matches: list[Match]) -> Sample:
    """The rounds of one match, or the means of several."""
    first, length = matches[0], len(matches[0].rounds)
    if len(matches) > 1:
        sample = Sample(unit=length)
        sample.extend(mean_points(match.wins[0], match.ties, length) for match in matches)
        return sample
    sample = Sample(population=length) if first.exact else Sample()
    for points, times in (WIN, first.wins[0]), (TIE, first.ties), (0, first.wins[1]):
        sample.add(points, times)
    return sample


def _matchup(name: str, matches: list[Match], examined: int, threads: int | None) -> Matchup:
    opponent = matches[0].warriors[1]
    wins, losses = (sum(match.wins[side] for match in matches) for side in (0, 1))
    ties = sum(match.ties for match in matches)
    score = mean_points(wins, ties, wins + losses + ties)
    loss = main_loss(matches[0], examined, threads)
    return Matchup(name, wins, losses, ties, score, style(opponent), loss)
