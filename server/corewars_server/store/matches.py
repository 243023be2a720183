"""The queue of matches, and their results."""

from collections.abc import Sequence

from sqlmodel import Session, col, select, update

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


def mark_running(session: Session, match_id: int) -> bool:
    """False if the match has ended, or is not there."""
    pending = update(Match).filter_by(id=match_id).where(col(Match.status).in_(PENDING))
    return bool(session.connection().execute(pending.values(status=Status.RUNNING)).rowcount)


def requeue(session: Session) -> None:
    """Put back the matches that an earlier server was playing."""
    session.exec(update(Match).filter_by(status=Status.RUNNING).values(status=Status.QUEUED))


def unfinished(session: Session) -> list[Match]:
    return list(session.exec(select(Match).where(col(Match.status).in_(PENDING))).unique())


def record(session: Session, match: Match, result: corewars.Match) -> None:
    match.status = Status.DONE
    match.finished_at = now()
    match.engine_version = corewars.ENGINE_VERSION
    match.played = len(result.rounds)
    match.ties = result.ties
    for contestant in match.contestants:
        contestant.wins = result.wins[contestant.seat]
        contestant.score = result.scores[contestant.seat]
    rounds = list(result.rounds)
    survivors = [sum(1 << seat for seat in one.survivors) for one in rounds]
    cycles = [one.cycles for one in rounds]
    session.add(Outcomes(match_id=match.id, survivors=survivors, cycles=cycles))
    ratings.rate(session, match, result.warriors)


def record_failure(match: Match, reason: str) -> None:
    match.status = Status.ERROR
    match.finished_at = now()
    match.error = reason


def outcomes(session: Session, match: Match) -> Outcomes | None:
    return session.get(Outcomes, match.id)


def of_entry(session: Session, entry_id: int) -> list[Match]:
    query = select(Match).where(Match.entry_id == entry_id).order_by(col(Match.id))
    return list(session.exec(query).unique())
