"""What a season's play looks like, from behaviour and scores alone.

Nothing here reads a source or its hash, and behaviour comes in broad classes that many warriors
share, so that no figure can confirm a guess at a hidden source.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import pairwise
from math import log
from statistics import fmean
from typing import Literal, NamedTuple

from pydantic import BaseModel, ConfigDict

import corewars

from .changes import Terms
from .scoring import Score

STYLES = 7
WINDOW = 5
"""The turns that predictability looks back on."""
FORM_TURNS = 3
RECOVERED = 0.9
"""A seat has recovered once it scores this much of its mean over the `FORM_TURNS` before."""


class Behaviour(BaseModel):
    """What a warrior does with the core to itself."""

    model_config = ConfigDict(frozen=True)

    style: str
    processes: Literal["one", "few", "many"]
    reach: Literal["narrow", "partial", "wide"]
    survives_alone: bool


class Played(NamedTuple):
    """A scored turn."""

    terms: Terms
    scores: Mapping[str, Score]
    behaviours: Mapping[str, Behaviour]
    """Of the seats that submitted."""
    alliances: Iterable[Collection[str]] = ()


class Telemetry(BaseModel):
    """A season as of one turn. Every figure but `recovery` is from 0 to 1."""

    diversity: float
    repetition: float
    predictability: float
    score_spread: float
    leader_advantage: float
    tie_rate: float
    alliance_concentration: float
    recovery: dict[str, int | None] = {}
    """Turns that each seat spent below its form after the rules last changed; None if still so."""


def behaviour_of(warrior: corewars.Warrior) -> Behaviour:
    """This runs the warrior, for some tens of milliseconds."""
    found = corewars.check(warrior)
    most = found.max_processes
    return Behaviour(
        style=found.style or "idle",
        processes="one" if most <= 1 else "few" if most <= 64 else "many",
        reach="narrow" if found.reach < 0.1 else "partial" if found.reach < 0.6 else "wide",
        survives_alone=found.died_at is None,
    )


def measure(history: Sequence[Played]) -> Telemetry:
    """The telemetry as of the last of a season's turns so far."""
    now = history[-1]
    points = {seat: score.points for seat, score in now.scores.items()}
    totals = sorted(sum(turn.scores[seat].points for turn in history) for seat in points)
    allied = {seat for allies in now.alliances for seat in allies}
    return Telemetry(
        diversity=_diversity([behaviour.style for behaviour in now.behaviours.values()]),
        repetition=_repetition(history[-2:]),
        predictability=_predictability(history[-WINDOW - 1 :]),
        score_spread=_share(max(points.values()) - min(points.values()), 100),
        leader_advantage=_share(totals[-1] - totals[-2], totals[-1]),
        tie_rate=tie_rate(now.scores),
        alliance_concentration=_share(sum(points[seat] for seat in allied), sum(points.values())),
        recovery=_recovery(history),
    )


def mean_of(telemetry: Sequence[Telemetry]) -> dict[str, float]:
    """Each figure's mean over a season, by which generations are compared."""
    rows = [one.model_dump(exclude={"recovery"}) for one in telemetry]
    return {name: round(fmean(row[name] for row in rows), 3) for name in (rows[0] if rows else ())}


def tie_rate(scores: Mapping[str, Score]) -> float:
    """The share of the rounds fought between pairs that were ties."""
    fought = [r for score in scores.values() for r in score.against.values() if not r.forfeit]
    return _share(sum(r.ties for r in fought), sum(r.wins + r.ties + r.losses for r in fought))


def _share(part: float, whole: float) -> float:
    return round(min(part / whole, 1.0), 3) if whole else 0.0


def _diversity(styles: Sequence[str]) -> float:
    """The entropy of the styles, against the most that so many warriors could have."""
    count = len(styles)
    entropy = sum(n / count * log(count / n) for n in Counter(styles).values())
    return _share(entropy, log(min(count, STYLES)) if count else 0)


def _repetition(turns: Sequence[Played]) -> float:
    same = [
        behaviour == before.behaviours[seat]
        for before, now in pairwise(turns)
        for seat, behaviour in now.behaviours.items()
        if seat in before.behaviours
    ]
    return _share(sum(same), len(same))


def _predictability(turns: Sequence[Played]) -> float:
    """The chance of guessing a seat's style by drawing one of those that it played lately."""
    *earlier, now = turns
    hits = [
        turn.behaviours[seat].style == behaviour.style
        for seat, behaviour in now.behaviours.items()
        for turn in earlier
        if seat in turn.behaviours
    ]
    return _share(sum(hits), len(hits))


def _recovery(history: Sequence[Played]) -> dict[str, int | None]:
    changed = [n for n in range(1, len(history)) if history[n].terms != history[n - 1].terms]
    if not changed:
        return {}
    before, after = history[: changed[-1]][-FORM_TURNS:], history[changed[-1] :]
    recovery: dict[str, int | None] = {}
    for seat in after[0].scores:
        # A timeout says nothing about form, and is no recovery.
        form = [turn.scores[seat].points for turn in before if not turn.scores[seat].timeout]
        goal = RECOVERED * fmean(form or [0])
        scores = enumerate(turn.scores[seat] for turn in after)
        recovery[seat] = next((n for n, s in scores if not s.timeout and s.points >= goal), None)
    return recovery
