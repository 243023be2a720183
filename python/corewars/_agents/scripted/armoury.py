"""How a scripted contender picks a warrior: by trying out those that this turn's rules allow."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from random import Random
from typing import NamedTuple

from ..._batch import gauntlet
from ..._errors import AssemblyError
from ..._rules import Rules
from ..._warrior import Warrior, assemble
from .designs import DESIGNS

TRIAL_ROUNDS = 6


class Choice(NamedTuple):
    warrior: Warrior
    style: str


def legal(sources: Iterable[str], rules: Rules) -> list[Warrior]:
    warriors = []
    for source in sources:
        with suppress(AssemblyError):
            warriors.append(assemble(source, rules))
    return warriors


def draft(rules: Rules, random: Random) -> list[Choice]:
    """One of each design that is short enough and uses nothing banned."""
    return [
        Choice(warrior, design.style)
        for design in DESIGNS
        for warrior in legal([design.draw(rules, random)], rules)
    ]


def stand_ins(styles: Iterable[str], choices: Sequence[Choice]) -> list[Warrior]:
    """For each style that a rival has shown, the first design like it."""
    first = {choice.style: choice.warrior for choice in reversed(choices)}
    return [first[style] for style in styles if style in first]


def ranked(
    choices: Sequence[Choice],
    rivals: Sequence[Warrior],
    tie_value: float,
    taste: Mapping[str, float],
    random: Random,
) -> list[Choice]:
    """Best first, by the score against the rivals, each weighed by the taste for its style."""
    warriors = [choice.warrior for choice in choices]
    weights = Counter(rivals)
    trial = gauntlet(warriors, weights, rounds=TRIAL_ROUNDS, seed=random.getrandbits(48))
    worth = [
        sum(n * (3 * w + tie_value * t) for n, w, t in zip(weights.values(), *row, strict=True))
        * taste.get(choice.style, 1)
        for choice, *row in zip(choices, trial.wins, trial.ties, strict=True)
    ]
    return [choices[n] for n in sorted(range(len(choices)), key=lambda n: -worth[n])]
