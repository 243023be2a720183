"""The queue of matches, and their results."""

from collections.abc import Sequence

from sqlalchemy import bindparam
from sqlmodel import Session, col, insert, or_, select, update

import corewars

from ..errors import Busy
from ..settings import MAX_PENDING_CHALLENGES, MAX_PENDING_CHALLENGES_PER_PLAYER
from . import ratings
from .tables import (
    PENDING,
    Contestant,
    Kind,
    Match,
    Outcomes,
    Ruleset,
    Status,
    Warrior,
    now,
)


def new(
    kind: Kind,
    ruleset: Ruleset,
    warriors: Sequence[Warrior],
    rounds: int | None,
    seed: int | None = None,
) -> Match:
    """A match asked for by the first warrior's owner, with all that a worker needs to play it."""
    return Match(
        kind=kind,
        player_id=warriors[0].player_id,
        ruleset_id=ruleset.id,
        ruleset=ruleset,
        rounds=rounds,
        seed=corewars.random_seed() if seed is None else seed,
        contestants=[
            Contestant(seat=seat, warrior_id=one.id, warrior=one, player_id=one.player_id)
            for seat, one in enumerate(warriors)
        ],
    )


def queue_challenge(session: Session, match: Match) -> int:
    pending = select(Match.player_id).where(
        col(Match.status).in_(PENDING), Match.kind == Kind.CHALLENGE
    )
    waiting = session.exec(pending).all()
    if waiting.count(match.player_id) >= (limit := MAX_PENDING_CHALLENGES_PER_PLAYER):
        raise Busy("too_many_challenges", f"you have {limit} unfinished challenges", limit=limit)
    if len(waiting) >= (limit := MAX_PENDING_CHALLENGES):
        raise Busy("queue_full", f"{limit} challenges are waiting", limit=limit, retry_after=5)
    session.add(match)
    session.flush()
    return match.id


# Built once, and run without the ORM, which would cost a short match more than playing it.
_UPDATE_PENDING = update(Match).where(
    col(Match.id) == bindparam("match"), or_(*(Match.status == one for one in PENDING))
)
_UPDATE_SIDE = update(Contestant).where(
    col(Contestant.match_id) == bindparam("match"), col(Contestant.seat) == bindparam("side")
)
_ADD_OUTCOMES = insert(Outcomes)


def mark_running(session: Session, match_id: int) -> None:
    session.connection().execute(_UPDATE_PENDING, {"match": match_id, "status": Status.RUNNING})


def requeue(session: Session) -> None:
    """Put back the matches that an earlier server was playing."""
    session.exec(update(Match).filter_by(status=Status.RUNNING).values(status=Status.QUEUED))


def unfinished(session: Session) -> list[Match]:
    return list(session.exec(select(Match).where(col(Match.status).in_(PENDING))).unique())


def record(session: Session, match: Match, result: corewars.Match) -> bool:
    """Also enters the result in `match`, which is in no session. False if it was stored before."""
    sides = []
    for side, wins, score in zip(match.contestants, result.wins, result.scores, strict=True):
        side.wins, side.score = wins, score
        sides.append({"match": match.id, "side": side.seat, "wins": wins, "score": score})
    totals = {"played": len(result.rounds), "ties": result.ties}
    if not _end(session, match, Status.DONE, engine_version=corewars.ENGINE_VERSION, **totals):
        return False
    rounds = list(result.rounds)
    outcomes = {
        "match_id": match.id,
        "survivors": [sum([1 << seat for seat in one.survivors]) for one in rounds],
        "cycles": [one.cycles for one in rounds],
    }
    session.connection().execute(_UPDATE_SIDE, sides)
    session.connection().execute(_ADD_OUTCOMES, outcomes)
    ratings.rate(session, match, result.warriors)
    return True


def record_failure(session: Session, match: Match, reason: str) -> bool:
    return _end(session, match, Status.ERROR, error=reason)


def _end(session: Session, match: Match, status: Status, **values: object) -> bool:
    """False if it has ended already: a commit whose reply was lost may have landed all the same."""
    values |= {"status": status, "finished_at": now()}
    match.sqlmodel_update(values)
    return bool(
        session.connection().execute(_UPDATE_PENDING, values | {"match": match.id}).rowcount
    )


def outcomes(session: Session, match: Match) -> Outcomes | None:
    return session.get(Outcomes, match.id)


def of_entry(session: Session, entry_id: int) -> list[Match]:
    query = select(Match).where(Match.entry_id == entry_id).order_by(col(Match.id))
    return list(session.exec(query).unique())
