"""Who lives on a hill, and in what order."""

from dataclasses import dataclass
from fractions import Fraction

from sqlalchemy import ColumnElement
from sqlmodel import Session, and_, col, func, or_, select

from . import matches
from .tables import Contestant, Entry, Hill, Kind, Match, Status


@dataclass(frozen=True)
class Standing:
    entry: Entry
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


def residents(session: Session, hill: Hill) -> list[Entry]:
    query = select(Entry).filter_by(hill_id=hill.id, seated=True).order_by(col(Entry.id))
    return list(session.exec(query))


def table(session: Session, hill: Hill, challenger: Entry | None = None) -> list[Standing]:
    """The residents, best first; with them a challenger, on its qualifying matches."""
    measure = _in_melee if hill.melee else _in_duels
    standings = measure(session, residents(session, hill), challenger)
    return sorted(standings, key=lambda row: (-row.share, -row.wins, row.entry.id))


def _in_melee(session: Session, entries: list[Entry], challenger: Entry | None) -> list[Standing]:
    """The newest entry's latest melee is one in which all the others fought too."""
    entries = [*entries, challenger] if challenger else entries
    fought = matches.of_entry(session, entries[-1].id) if entries else []
    fought = [match for match in fought if match.kind is entries[-1].stage]
    outcomes = matches.outcomes(session, fought[-1]) if fought else None
    if outcomes is None:
        return [Standing(entry) for entry in entries]
    melee = fought[-1]
    sides = {side.warrior_id: side for side in melee.contestants}
    standings = []
    for entry in entries:
        side = sides[entry.warrior_id]
        ties = sum(seats >> side.seat & 1 for seats in outcomes.survivors) - side.wins
        standings.append(Standing(entry, side.wins, ties, melee.played, side.score, len(sides)))
    return standings


def _in_duels(session: Session, entries: list[Entry], challenger: Entry | None) -> list[Standing]:
    seated = [entry.id for entry in entries]
    played_by = _standing_set_of(seated)
    if challenger is not None:
        entries.append(challenger)
        played_by = or_(played_by, Match.entry_id == challenger.id)
    totals = (
        select(
            Contestant.warrior_id,
            func.sum(Contestant.wins),
            func.sum(Match.ties),
            func.sum(Match.played),
        )
        .join(Match)
        .where(played_by, _counts_against(seated))
        .group_by(col(Contestant.warrior_id))
    )
    records = {warrior_id: record for warrior_id, *record in session.exec(totals)}
    standings = []
    for entry in entries:
        wins, ties, rounds = records.get(entry.warrior_id, (0, 0, 0))
        standings.append(Standing(entry, wins, ties, rounds, points=3 * wins + ties))
    return standings


def cross_table(session: Session, hill: Hill) -> dict[tuple[int, int], Meeting]:
    """How each resident fared against each other, by warrior ids."""
    seated = [entry.id for entry in residents(session, hill)]
    query = (
        select(Contestant.warrior_id, Contestant.wins, Match.ties, Match.id)
        .join(Match)
        .where(_standing_set_of(seated), _counts_against(seated))
        .order_by(col(Match.id))
    )
    sides = session.exec(query).all()
    cells = {}
    for (one, won, ties, id), (other, lost, *_) in zip(sides[::2], sides[1::2], strict=True):
        cells[one, other] = Meeting(id, (won, ties, lost))
        cells[other, one] = Meeting(id, (lost, ties, won))
    return cells


def title_match_id(session: Session, hill: Hill, ranked: list[Standing]) -> int | None:
    """The match between the best two, or the melee that ranks them all."""
    ids = [row.entry.id for row in ranked]
    which: ColumnElement[bool]
    if hill.melee:
        which = col(Match.entry_id).in_(sorted(ids)[-1:])
    else:
        which = and_(_standing_set_of(ids[:2]), col(Match.resident_entry_id).in_(ids[:2]))
    # Not `==`, or a planner may take the index on status.
    done = col(Match.status).not_in([one for one in Status if one is not Status.DONE])
    return max(session.exec(select(Match.id).where(which, done)), default=None)


def _standing_set_of(entry_ids: list[int]) -> ColumnElement[bool]:
    return and_(col(Match.entry_id).in_(entry_ids), Match.kind == Kind.STANDING)


def _counts_against(entry_ids: list[int]) -> ColumnElement[bool]:
    return and_(col(Match.resident_entry_id).in_(entry_ids), col(Match.counts))
