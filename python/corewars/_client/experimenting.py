"""A client's methods for the arena's workbench, which can fight warriors that you may not read.

Each takes the arguments of the operation of its name, and gives that operation's reply.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from .. import replies
from .._source import as_text
from ..replies import Rounds
from .calls import Calls, Reply

# The server stops a workbench call after this long.
_WORK_SECONDS = 60
Source = str | bytes


class Experimenting(Calls):
    def check(
        self,
        source: Source | None = None,
        *,
        warrior_id: int | None = None,
        ruleset: str | None = None,
        detail: bool = False,
    ) -> replies.CheckReport:
        """What a warrior does when it runs alone, and its likely mistakes."""
        return self._experiment(
            replies.CheckReport,
            "POST /api/check",
            source=source,
            warrior_id=warrior_id,
            ruleset=ruleset,
            detail=detail,
        )

    def benchmark(
        self,
        source: Source | None = None,
        *,
        warrior_id: int | None = None,
        ruleset: str | None = None,
        hill: str | None = None,
        opponent_ids: Sequence[int] | None = None,
        opponent_sources: Sequence[Source] | None = None,
        seed: int | None = None,
        rounds: Rounds | None = None,
        detail: bool = False,
    ) -> replies.BenchmarkReport:
        """A warrior's score against the house, a hill's residents or chosen opponents."""
        return self._experiment(
            replies.BenchmarkReport,
            "POST /api/benchmark",
            source=source,
            warrior_id=warrior_id,
            ruleset=ruleset,
            hill=hill,
            opponent_ids=opponent_ids,
            opponent_sources=opponent_sources,
            seed=seed,
            rounds=rounds,
            detail=detail,
        )

    def compare(
        self,
        old_source: Source | None = None,
        new_source: Source | None = None,
        *,
        old_warrior_id: int | None = None,
        new_warrior_id: int | None = None,
        ruleset: str | None = None,
        hill: str | None = None,
        opponent_ids: Sequence[int] | None = None,
        opponent_sources: Sequence[Source] | None = None,
        seed: int | None = None,
        max_rounds: int | None = None,
    ) -> replies.ComparisonReport:
        """Whether a new version of a warrior is better than the old."""
        return self._experiment(
            replies.ComparisonReport,
            "POST /api/compare",
            old_source=old_source,
            new_source=new_source,
            old_warrior_id=old_warrior_id,
            new_warrior_id=new_warrior_id,
            ruleset=ruleset,
            hill=hill,
            opponent_ids=opponent_ids,
            opponent_sources=opponent_sources,
            seed=seed,
            max_rounds=max_rounds,
        )

    def explain(
        self,
        source: Source | None = None,
        *,
        warrior_id: int | None = None,
        ruleset: str | None = None,
        hill: str | None = None,
        opponent_ids: Sequence[int] | None = None,
        opponent_sources: Sequence[Source] | None = None,
        seed: int | None = None,
        rounds: int | None = None,
        detail: bool = False,
    ) -> replies.ExplanationReport:
        """Why a warrior loses."""
        return self._experiment(
            replies.ExplanationReport,
            "POST /api/explain",
            source=source,
            warrior_id=warrior_id,
            ruleset=ruleset,
            hill=hill,
            opponent_ids=opponent_ids,
            opponent_sources=opponent_sources,
            seed=seed,
            rounds=rounds,
            detail=detail,
        )

    def tune(
        self,
        source: Source | None = None,
        *,
        warrior_id: int | None = None,
        ranges: Mapping[str, tuple[int, int] | list[int]],
        ruleset: str | None = None,
        hill: str | None = None,
        opponent_ids: Sequence[int] | None = None,
        opponent_sources: Sequence[Source] | None = None,
        seed: int | None = None,
        budget: int | None = None,
        detail: bool = False,
    ) -> replies.TuningReport:
        """The best values for EQU constants, each from (low, high) or a list of three or more."""
        return self._experiment(
            replies.TuningReport,
            "POST /api/tune",
            source=source,
            warrior_id=warrior_id,
            ranges=dict(ranges),
            ruleset=ruleset,
            hill=hill,
            opponent_ids=opponent_ids,
            opponent_sources=opponent_sources,
            seed=seed,
            budget=budget,
            detail=detail,
        )

    def trace(
        self,
        source: Source | None = None,
        *,
        warrior_id: int | None = None,
        ruleset: str | None = None,
        replay: str | None = None,
        opponent_id: int | None = None,
        opponent_source: Source | None = None,
        seed: int | None = None,
        rounds: Rounds | None = None,
        match_id: int | None = None,
        index: int | None = None,
        at: int | Literal["start", "damage", "end"] | None = None,
        steps: int | None = None,
        own_only: bool = False,
    ) -> replies.TraceReport:
        """The steps around a moment of a round."""
        return self._experiment(
            replies.TraceReport,
            "POST /api/trace",
            source=source,
            warrior_id=warrior_id,
            ruleset=ruleset,
            replay=replay,
            opponent_id=opponent_id,
            opponent_source=opponent_source,
            seed=seed,
            rounds=rounds,
            match_id=match_id,
            index=index,
            at=at,
            steps=steps,
            own_only=own_only,
        )

    def _experiment(self, kind: type[Reply], route: str, /, **arguments: Any) -> Reply:
        sent = {name: _decoded(value) for name, value in arguments.items()}
        return self._call(kind, route, busy_for=_WORK_SECONDS, **sent)


def _decoded(value: object) -> object:
    """Sources may be a file's bytes."""
    if isinstance(value, bytes):
        return as_text(value)
    if isinstance(value, Sequence) and not isinstance(value, str):
        return [_decoded(item) for item in value]
    return value
