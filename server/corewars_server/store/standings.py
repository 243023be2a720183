"""Who lives on a hill, and in what order."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from operator import itemgetter
from typing import NamedTuple

from sqlalchemy import bindparam, or_, select, true
from sqlmodel import Session, col, func

from .lookup import rows
from .tables import Contestant, Entry, Hill, Kind, Match, Outcomes, Player, Status, Warrior


class Contender(NamedTuple):
    """What a table shows of an entry, whose own row brings its source and rules with it."""

    id: int
    hill_id: int
    stage: Kind
    age: int
    warrior_id: int
    name: str
    author: str
    player_id: int
    player: str


@dataclass(frozen=True)
class Standing:
    entry: Contender
    wins: int = 0
    ties: int = 0
    rounds: int = 0
    points: int = 0
    # In one core.
    warriors: int = 2

    @property
    def share(self) -> Fraction:
        """Points as a share of the most possible; exact, so that equal records compare equal."""
        return Fraction(self.points, (self.warriors**2 - 1) * self.rounds or 1)

    @property
    def score(self) -> float:
        return round(float(100 * self.share), 2)


@dataclass(frozen=True)
class Meeting:
    match_id: int
    # Rounds won, tied and lost.
    record: tuple[int, int, int]


# Built once: building a statement costs more than running it.
_SEATED = col(Entry.seated) == true()
_ON_HILLS = _SEATED & col(Entry.hill_id).in_(bindparam("hills"))
_ENTRY = col(Entry.id), col(Entry.hill_id), col(Entry.stage), col(Entry.age)
_WARRIOR = col(Warrior.id), col(Warrior.name), col(Warrior.author)
_CONTENDERS = (
    select(*_ENTRY, *_WARRIOR, col(Player.id), col(Player.name))
    .join_from(Entry, Warrior)
    .join(Player, col(Player.id) == Entry.player_id)
)
_RESIDENTS = _CONTENDERS.where(_ON_HILLS)
_CHALLENGER = _CONTENDERS.where(col(Entry.id) == bindparam("id"))
_HEADCOUNTS = select(col(Entry.hill_id), func.count()).where(_ON_HILLS).group_by(col(Entry.hill_id))
# The matches that rank `entries`: against residents, in a standing set or by the challenger.
_RANKING = (
    col(Match.entry_id).in_(bindparam("entries")),
    col(Match.resident_entry_id).in_(bindparam("entries")),
    col(Match.counts),
    or_(col(Match.kind) == Kind.STANDING, col(Match.entry_id) == bindparam("challenger")),
)
_TOTALS = (
    select(col(Match.hill_id), col(Contestant.warrior_id))
    .add_columns(func.sum(Contestant.wins), func.sum(Match.ties), func.sum(Match.played))
    .join_from(Match, Contestant)
    .where(*_RANKING)
    .group_by(col(Contestant.warrior_id), col(Match.hill_id))
)
_SIDES = (
    select(col(Contestant.warrior_id), col(Contestant.wins), col(Match.ties), col(Match.id))
    .join_from(Match, Contestant)
    .where(*_RANKING)
)
_MELEES = (
    select(col(Match.kind), col(Match.id), col(Outcomes.survivors))
    .outerjoin_from(Match, Outcomes)
    .where(col(Match.entry_id) == bindparam("entry"))
)
_MELEE_SIDES = select(
    col(Contestant.warrior_id), col(Contestant.seat), col(Contestant.wins), col(Contestant.score)
).where(col(Contestant.match_id) == bindparam("match"))
_TITLES = select(col(Match.id), col(Match.hill_id), col(Match.status)).where(
    col(Match.entry_id).in_(bindparam("entries")),
    or_(
        col(Match.resident_entry_id).is_(None),
        col(Match.resident_entry_id).in_(bindparam("entries")) & (col(Match.kind) == Kind.STANDING),
    ),
)


def residents(session: Session, hill: Hill) -> list[Entry]:
    query = select(Entry).where(_SEATED, col(Entry.hill_id) == hill.id)
    return sorted(session.scalars(query), key=lambda entry: entry.id)


def headcounts(session: Session, hills: Sequence[Hill]) -> Counter[int]:
    """By hill id."""
    return Counter(dict(rows(session, _HEADCOUNTS, hills=[hill.id for hill in hills])))


def table(session: Session, hill: Hill, challenger: Entry | None = None) -> list[Standing]:
    """The residents, best first; with them a challenger, on its qualifying matches."""
    return tables(session, [hill], challenger)[hill.id]


def tables(
    session: Session, hills: Sequence[Hill], challenger: Entry | None = None
) -> dict[int, list[Standing]]:
    """By hill id."""
    found = [*rows(session, _RESIDENTS, hills=[hill.id for hill in hills])]
    if challenger:
        found += rows(session, _CHALLENGER, id=challenger.id)
    fields: dict[int, list[Contender]] = {hill.id: [] for hill in hills}
    for entry in sorted(map(Contender._make, found)):
        fields[entry.hill_id].append(entry)
    duelling = [entry for hill in hills if not hill.melee for entry in fields[hill.id]]
    standings = _in_duels(session, duelling, challenger)
    for hill in hills:
        if hill.melee:
            standings += _in_melee(session, fields[hill.id])
    ranked: dict[int, list[Standing]] = {hill.id: [] for hill in hills}
    for row in standings:
        ranked[row.entry.hill_id].append(row)
    for each in ranked.values():
        each.sort(key=lambda row: (row.share, row.wins, -row.entry.id), reverse=True)
    return ranked


def _in_melee(session: Session, entries: list[Contender]) -> list[Standing]:
    """The newest entry's latest melee is one in which all the others fought too."""
    fought = rows(session, _MELEES, entry=entries[-1].id) if entries else []
    melee = next((match for match in fought if match.kind is entries[-1].stage), None)
    if melee is None or melee.survivors is None:
        return [Standing(entry) for entry in entries]
    sides = {id: side for id, *side in rows(session, _MELEE_SIDES, match=melee.id)}
    rounds = Counter(melee.survivors)
    standings = []
    for entry in entries:
        seat, wins, score = sides[entry.warrior_id]
        ties = sum(times for seats, times in rounds.items() if seats >> seat & 1) - wins
        standings.append(Standing(entry, wins, ties, rounds.total(), score, len(sides)))
    return standings


def _in_duels(
    session: Session, entries: list[Contender], challenger: Entry | None
) -> list[Standing]:
    ids = [entry.id for entry in entries]
    totals = rows(session, _TOTALS, entries=ids, challenger=challenger.id if challenger else 0)
    records = {(hill_id, warrior_id): record for hill_id, warrior_id, *record in totals}
    standings = []
    for entry in entries:
        wins, ties, rounds = records.get((entry.hill_id, entry.warrior_id), (0, 0, 0))
        standings.append(Standing(entry, wins, ties, rounds, points=3 * wins + ties))
    return standings


def cross_table(session: Session, ranked: list[Standing]) -> dict[tuple[int, int], Meeting]:
    """How each resident fared against each other, by warrior ids."""
    found = rows(session, _SIDES, entries=[row.entry.id for row in ranked], challenger=0)
    sides = sorted(found, key=itemgetter(3))
    cells = {}
    for (one, won, ties, id), (other, lost, *_) in zip(sides[::2], sides[1::2], strict=True):
        cells[one, other] = Meeting(id, (won, ties, lost))
        cells[other, one] = Meeting(id, (lost, ties, won))
    return cells


def title_match_ids(
    session: Session, hills: Sequence[Hill], ranked: dict[int, list[Standing]]
) -> dict[int, int]:
    """By hill id: the match between the best two, or the melee that ranks them all."""
    entries = []
    for hill in hills:
        ids = [row.entry.id for row in ranked[hill.id]]
        entries += sorted(ids)[-1:] if hill.melee else ids[:2]
    matches = sorted(rows(session, _TITLES, entries=entries))
    return {hill_id: id for id, hill_id, status in matches if status is Status.DONE}
