"""The life of a tournament: registration, the draw, then one stage after another.

A stage is paired in the transaction that records the last match of the one before, so a crash can
neither skip nor repeat it.
"""

from collections import Counter
from collections.abc import Sequence
from random import SystemRandom
from typing import NamedTuple

from sqlalchemy.orm.attributes import flag_modified
from sqlmodel import Session, col, func, select

from .. import brackets
from ..errors import Conflict, NotFound
from ..settings import MAX_ENTRANTS
from . import matches, scorelines
from .lookup import by_id
from .scorelines import Scoreline
from .tables import PENDING, Fixture, Kind, Match, Phase, Registration, Status, Tournament, Warrior


class Drawn(NamedTuple):
    """A fixture with its match's scoreline."""

    stage: int
    first: int
    second: int | None
    match: Scoreline | None


def headcounts(session: Session, tournaments: Sequence[Tournament]) -> Counter[int]:
    """How many each has, by its id."""
    id = col(Registration.tournament_id)
    query = select(id, func.count()).where(id.in_([one.id for one in tournaments])).group_by(id)
    return Counter(dict(session.exec(query).all()))


def field(session: Session, tournament: Tournament) -> list[Registration]:
    """In the order of the draw, or before that, of registration."""
    query = select(Registration).filter_by(tournament_id=tournament.id)
    return list(session.exec(query.order_by(col(Registration.draw), col(Registration.id))))


def fixtures(session: Session, tournament: Tournament) -> list[Drawn]:
    columns = Fixture.stage, Fixture.first, col(Fixture.second), col(Fixture.match_id)
    query = select(*columns).filter_by(tournament_id=tournament.id)
    drawn = session.exec(query.order_by(col(Fixture.id))).all()
    lines = scorelines.with_ids(session, (id for *_, id in drawn if id))
    return [
        Drawn(stage, first, second, lines[id] if id else None) for stage, first, second, id in drawn
    ]


def games(fixtures: Sequence[Drawn]) -> list[brackets.Game]:
    """The fixtures that have ended."""
    ended = []
    for fixture in fixtures:
        match, scores = fixture.match, None
        if match and match.status in PENDING:
            continue
        if match and match.status is Status.DONE:
            scores = match.sides[0].score, match.sides[1].score
        ended.append(brackets.Game(fixture.stage, fixture.first, fixture.second, scores))
    return ended


def register(session: Session, tournament: Tournament, warrior: Warrior) -> None:
    """A player has one place, so that no warrior can feed points to its owner's other."""
    _require_open(tournament)
    entrants = field(session, tournament)
    if own := next((one for one in entrants if one.player_id == warrior.player_id), None):
        session.delete(own)
        session.flush()
    elif len(entrants) >= (limit := MAX_ENTRANTS):
        raise Conflict("tournament_full", f"a tournament holds {limit} entrants", limit=limit)
    session.add(
        Registration(
            tournament_id=tournament.id, player_id=warrior.player_id, warrior_id=warrior.id
        )
    )


def withdraw(session: Session, tournament: Tournament, player_id: int | None) -> None:
    _require_open(tournament)
    own = next((one for one in field(session, tournament) if one.player_id == player_id), None)
    if own is None:
        raise NotFound("not_entered", f"you have not entered tournament {tournament.id}")
    session.delete(own)
    # The live feed follows changed rows, not deleted ones.
    flag_modified(tournament, "status")


def cancel(tournament: Tournament) -> None:
    """The stage under way is played out, so that nobody is spared a result by a cancellation."""
    if tournament.status is Phase.DONE:
        raise Conflict("tournament_done", f"tournament {tournament.id} has already ended")
    tournament.status = Phase.CANCELLED


def start(session: Session, tournament: Tournament) -> None:
    _require_open(tournament)
    entrants = field(session, tournament)
    if len(entrants) < 2:
        message = f"a tournament needs 2 entrants, and this one has {len(entrants)}"
        raise Conflict("too_few_entrants", message)
    SystemRandom().shuffle(entrants)
    for draw, entrant in enumerate(entrants):
        entrant.draw = draw
    tournament.status = Phase.RUNNING
    _next_stage(session, tournament)


def advance(session: Session, match: Match) -> None:
    """Call on recording a tournament's match."""
    tournament_id = session.exec(
        select(Fixture.tournament_id).where(Fixture.match_id == match.id)
    ).one()
    pending = select(Fixture.id).join(Match).where(col(Match.status).in_(PENDING))
    if session.exec(pending.where(Fixture.tournament_id == tournament_id)).first() is None:
        _next_stage(session, by_id(session, Tournament, tournament_id))


def _next_stage(session: Session, tournament: Tournament) -> None:
    if tournament.status is Phase.CANCELLED:
        return
    warriors = [entrant.warrior for entrant in field(session, tournament)]
    if tournament.stage == brackets.stages(tournament.format, len(warriors)):
        tournament.status = Phase.DONE
        return
    tournament.stage += 1
    played = games(fixtures(session, tournament))
    for first, second in brackets.pairs(tournament.format, len(warriors), tournament.stage, played):
        fixture = Fixture(
            tournament_id=tournament.id, stage=tournament.stage, first=first, second=second
        )
        if second is not None:
            pair = [warriors[first], warriors[second]]
            fixture.match = matches.new(
                Kind.TOURNAMENT, tournament.ruleset, pair, tournament.rounds
            )
        session.add(fixture)


def _require_open(tournament: Tournament) -> None:
    if tournament.status is Phase.CANCELLED:
        raise Conflict("tournament_cancelled", f"tournament {tournament.id} was cancelled")
    if tournament.status is not Phase.OPEN:
        raise Conflict("tournament_started", f"tournament {tournament.id} has already started")
