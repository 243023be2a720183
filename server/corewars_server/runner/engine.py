"""Plays stored matches with the library, for the first time or again."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from typing import cast

import corewars
from corewars.internal import Rounds
from corewars.internal.execution import Fixture

from ..errors import Unavailable
from ..forensics.playback import Playback
from ..forensics.summary import Summary, summarise
from ..store.tables import Match, rounds_or_all
from ..store.warriors import assembled
from .venue import Venue

CACHED_SUMMARIES = 2048
# A hill's worth of matches, so that one entry keeps a cluster busy.
AHEAD = 32

# Called now and then during a match that is not over in an instant.
Lasting = Callable[[], None] | None
# Gives up to so many of the matches that are due after this one.
Upcoming = Callable[[int], Iterable[Match]]


class Stopping(Unavailable):
    def __init__(self) -> None:
        super().__init__("shutting_down", "the server is shutting down; try again shortly")


class Engine:
    """Blocking, and safe from any thread."""

    def __init__(self, stopping: threading.Event, venue: Venue) -> None:
        self._stopping = stopping
        self.venue = venue
        # By id and seed: results that came from the cluster before their turn.
        self._early: dict[tuple[int, int], corewars.Match] = {}
        self._summaries: OrderedDict[int, list[Summary]] = OrderedDict()
        self._lock = threading.Lock()

    def play(self, match: Match, lasting: Lasting, upcoming: Upcoming) -> corewars.Match:
        """A hill, tournament or season waits on this, so it is played here if the cluster fails."""
        self._check_running()
        if early := self._early.pop((match.id, match.seed), None):
            return early
        fixtures = {(match.id, match.seed): self._fixture(match, forensics=False)}
        for later in upcoming(AHEAD) if self.venue.is_remote else ():
            with suppress(corewars.CorewarsError):  # It will be raised again in its turn.
                fixtures[later.id, later.seed] = self._fixture(later, forensics=False)
        results = self.venue.play_anywhere([*fixtures.values()], self._progress(lasting))
        self._early.update(zip(fixtures, results, strict=False))
        return self._early.pop((match.id, match.seed))

    def observe(self, match: Match, lasting: Lasting) -> corewars.Match:
        """Play with forensics. Raises ClusterDown: a challenge can simply be made again."""
        (result,) = self.venue.play([self._fixture(match, forensics=True)], self._progress(lasting))
        return self._remember(match, result)[0]

    def _remember(
        self, match: Match, result: corewars.Match
    ) -> tuple[corewars.Match, list[Summary]]:
        """Keep what a match's forensics add up to for each seat."""
        # The library unpacks a round each time it is read.
        result = replace(result, rounds=cast(Rounds, result.rounds).tersely())
        summaries = [summarise(result, c.seat, c.warrior.source) for c in match.contestants]
        with self._lock:
            self._summaries[match.id] = summaries
            if len(self._summaries) > CACHED_SUMMARIES:
                self._summaries.popitem(last=False)
        return result, summaries

    def remembered(self, match: Match) -> list[Summary] | None:
        with self._lock:
            return self._summaries.get(match.id)

    def summaries(self, match: Match) -> list[Summary]:
        if summaries := self.remembered(match):
            return summaries
        fixture = self._fixture(match, forensics=True)
        (result,) = self.venue.play_anywhere([fixture], self._progress(None))
        return self._remember(match, result)[1]

    def replay(self, match: Match, index: int, progress: Callable[..., None]) -> corewars.Round:
        rules = match.ruleset.rules
        return corewars.replay(
            *self._warriors(match, rules),
            rules=rules,
            rounds=rounds_or_all(match.rounds),
            seed=match.seed,
            index=index,
            progress=progress,
        )

    def simulation(self, match: Match, index: int) -> corewars.Simulation:
        rules = match.ruleset.rules
        return corewars.Simulation(
            *self._warriors(match, rules),
            rules=rules,
            rounds=rounds_or_all(match.rounds),
            seed=match.seed,
            index=index,
        )

    def playback(self, match: Match, index: int) -> Playback:
        return Playback(self.simulation(match, index))

    def _fixture(self, match: Match, *, forensics: bool) -> Fixture:
        rules = match.ruleset.rules
        warriors = tuple(self._warriors(match, rules))
        return Fixture(warriors, rules, rounds_or_all(match.rounds), match.seed, forensics)

    def _progress(self, lasting: Lasting) -> Callable[[int, int], None]:
        def progress(done: int, total: int) -> None:
            self._check_running()
            if lasting and done < total:
                lasting()

        return progress

    def _warriors(self, match: Match, rules: corewars.Rules) -> list[corewars.Warrior]:
        self._check_running()
        return [assembled(warrior.source, rules) for warrior in match.warriors]

    def _check_running(self) -> None:
        if self._stopping.is_set():
            raise Stopping
