"""Plays stored matches with the library, for the first time or again."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import replace

import corewars

from ..errors import Unavailable
from ..forensics.playback import Playback
from ..forensics.summary import Summary, summarise
from ..store.tables import Match, rounds_or_all
from ..store.warriors import assembled

CACHED_SUMMARIES = 2048

# Called now and then during a match that is not over in an instant.
Lasting = Callable[[], None] | None


class Stopping(Unavailable):
    def __init__(self) -> None:
        super().__init__("shutting_down", "the server is shutting down; try again shortly")


class Engine:
    """Blocking, and safe from any thread."""

    def __init__(self, stopping: threading.Event) -> None:
        self._stopping = stopping
        self._summaries: OrderedDict[int, list[Summary]] = OrderedDict()
        self._lock = threading.Lock()

    def play(self, match: Match, lasting: Lasting = None) -> corewars.Match:
        return self._battle(match, lasting, forensics=False)

    def observe(
        self, match: Match, lasting: Lasting = None
    ) -> tuple[corewars.Match, list[Summary]]:
        """Play with forensics, and remember what they add up to for each seat."""
        result = self._battle(match, lasting, forensics=True)
        # The library unpacks a round each time it is read.
        result = replace(result, rounds=tuple(result.rounds))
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
        return self.remembered(match) or self.observe(match)[1]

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

    def _battle(self, match: Match, lasting: Lasting, *, forensics: bool) -> corewars.Match:
        def progress(done: int, total: int) -> None:
            self._check_running()
            if lasting and done < total:
                lasting()

        rules = match.ruleset.rules
        return corewars.battle(
            *self._warriors(match, rules),
            rules=rules,
            rounds=rounds_or_all(match.rounds),
            seed=match.seed,
            forensics=forensics,
            progress=progress,
        )

    def _warriors(self, match: Match, rules: corewars.Rules) -> list[corewars.Warrior]:
        self._check_running()
        return [assembled(warrior.source, rules) for warrior in match.warriors]

    def _check_running(self) -> None:
        if self._stopping.is_set():
            raise Stopping
