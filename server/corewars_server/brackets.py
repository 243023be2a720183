"""Who meets whom in a tournament, and who ranks where. Pure functions.

Entrants are their numbers in the draw, from 0. A stage is a set of games in which nobody plays
twice; a "round" is always part of a match.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

WIN, DRAW = 3, 1

# No second entrant means a bye.
Pair = tuple[int, int | None]


class Format(StrEnum):
    ROUND_ROBIN = "round_robin"
    ELIMINATION = "elimination"
    SWISS = "swiss"


@dataclass(frozen=True)
class Game:
    stage: int
    first: int
    second: int | None
    # None for a bye, and for a match that failed.
    scores: tuple[int, int] | None = None

    @property
    def survivor(self) -> int:
        """Who goes on in an elimination: with no winner, the earlier in the draw."""
        if self.second is None:
            return self.first
        ours, theirs = self.scores or (0, 0)
        return min((-ours, self.first), (-theirs, self.second))[1]


@dataclass
class Record:
    entrant: int
    wins: int = 0
    draws: int = 0
    losses: int = 0
    byes: int = 0
    survived: int = 0
    buchholz: int = 0
    sonneborn_berger: int = 0
    score: int = 0

    @property
    def points(self) -> int:
        return WIN * (self.wins + self.byes) + DRAW * self.draws


def stages(format: Format, entrants: int) -> int:
    if format is Format.ROUND_ROBIN:
        return entrants - 1 + entrants % 2
    return (entrants - 1).bit_length()


def pairs(format: Format, entrants: int, stage: int, games: Sequence[Game]) -> list[Pair]:
    """The pairs of `stage`, from 1, given every earlier game in the order of its pairing."""
    if format is Format.ROUND_ROBIN:
        return _circle(entrants, stage)
    if format is Format.SWISS:
        return _swiss(entrants, games)
    if stage == 1:
        places = _bracket(stages(format, entrants))
    else:
        places = [game.survivor for game in games if game.stage == stage - 1]
    return [_pair(a, b, entrants) for a, b in zip(places[::2], places[1::2], strict=True)]


def standings(format: Format, entrants: int, games: Sequence[Game]) -> list[Record]:
    """Best first."""
    records = [Record(entrant) for entrant in range(entrants)]
    meetings: list[tuple[Record, Record, int]] = []
    for game in games:
        if format is Format.ELIMINATION:
            records[game.survivor].survived += 1
        if game.second is None:
            records[game.first].byes += 1
        elif game.scores is not None:
            sides = records[game.first], records[game.second]
            for seat, record in enumerate(sides):
                lead = game.scores[seat] - game.scores[1 - seat]
                record.wins += lead > 0
                record.draws += lead == 0
                record.losses += lead < 0
                record.score += game.scores[seat]
                meetings.append((record, sides[1 - seat], WIN * (lead > 0) + DRAW * (lead == 0)))
    for record, opponent, earned in meetings:
        record.buchholz += opponent.points
        record.sonneborn_berger += earned * opponent.points
    return sorted(
        records,
        key=lambda r: (-r.survived, -r.points, -r.buchholz, -r.sonneborn_berger, -r.score),
    )


def _pair(one: int, other: int, entrants: int) -> Pair:
    """Numbers past the last entrant are empty places."""
    first, second = sorted((one, other))
    return first, second if second < entrants else None


def _circle(entrants: int, stage: int) -> list[Pair]:
    """One place stays put while the others turn past it."""
    turning = stages(Format.ROUND_ROBIN, entrants)
    ring = [(stage + step) % turning for step in range(turning)] + [turning]
    return [_pair(ring[i], ring[-1 - i], entrants) for i in range(len(ring) // 2)]


def _bracket(depth: int) -> list[int]:
    """The first in the draw meets the last, so that no two empty places meet."""
    places = [0]
    for _ in range(depth):
        last = 2 * len(places) - 1
        places = [place for one in places for place in (one, last - one)]
    return places


def _swiss(entrants: int, games: Sequence[Game]) -> list[Pair]:
    met = {(game.first, game.second) for game in games}

    def complete(waiting: list[int]) -> list[Pair] | None:
        if not waiting:
            return []
        head, *rest = waiting
        # The empty place looks for its partner from the bottom of the table.
        for other in reversed(rest) if head == entrants else rest:
            pair = _pair(head, other, entrants)
            if pair not in met:
                others = complete([one for one in rest if one != other])
                if others is not None:
                    return [pair, *others]
        return None

    ranked = [record.entrant for record in standings(Format.SWISS, entrants, games)]
    found = complete([entrants] * (entrants % 2) + ranked)
    # Everyone has yet to meet half the field, so by Dirac's theorem there is a pairing.
    assert found is not None
    return found
