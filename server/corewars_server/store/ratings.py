"""Rating a match or a duel, in the transaction that records it."""

import hashlib
from collections.abc import Container, Sequence
from typing import Any

from sqlmodel import Session, col, select

import corewars

from . import bands, ladder
from .tables import Board, Bot, Duel, Kind, Match, Pairing, Rating, RatingChange, Warrior


def rate(session: Session, match: Match, codes: Sequence[corewars.Warrior]) -> None:
    """Count a finished match as a game, if it is one. `codes` are the warriors as they fought."""
    # In a melee a third warrior can decide who of two does better, so it says little about either.
    if match.kind in (Kind.CHALLENGE, Kind.SEASON) or match.is_melee:
        return
    first, second = match.contestants
    if first.player_id == second.player_id or not _claim_pairing(session, match, codes):
        return
    seats = [_subjects(warrior) for warrior in match.warriors]
    ratings = _ratings(session, match.ruleset_id, seats)
    _count(session, ratings, first.score - second.score, match_id=match.id)


def rate_duel(session: Session, duel: Duel, at_stake: Sequence[Container[Board]]) -> None:
    """`at_stake` has, for each seat, the boards on which its ratings move."""
    ratings = _ratings(session, None, [_subjects(side.bot) for side in duel.sides])
    lead = 0 if duel.winner is None else -1 if duel.winner else 1
    _count(session, ratings, lead, at_stake, duel_id=duel.id)


def _count(
    session: Session,
    ratings: list[dict[Board, Rating]],
    lead: int,
    at_stake: Sequence[Container[Board]] = (set(Board), set(Board)),
    **game: int,
) -> None:
    ours, theirs = ratings
    # Every change is worked out before any is applied, so that seating cannot matter.
    changes = [
        *_changes(session, game, ours, theirs, lead, at_stake[0]),
        *_changes(session, game, theirs, ours, -lead, at_stake[1]),
    ]
    moving = [rating for rating, _ in changes]
    before = bands.census(moving)
    for rating, change in changes:
        rating.mu, rating.sigma, rating.rating = change.mu, change.sigma, change.skill.rating
        rating.games += 1
        session.add(change)
    bands.move(session, before, bands.census(moving))


def _claim_pairing(session: Session, match: Match, codes: Sequence[corewars.Warrior]) -> bool:
    """False if these players have been rated on these two listings before.

    A listing is compared only with its owner's others. Were it compared with everyone's, a game
    that went uncounted would tell all onlookers that a hidden warrior is a copy of a known one.
    """
    sides = (f"{one.player_id}:{codes[one.seat].hash}" for one in match.contestants)
    digest = hashlib.sha256(" ".join(sorted(sides)).encode()).hexdigest()
    if session.get(Pairing, (match.ruleset_id, digest)):
        return False
    session.add(Pairing(ruleset_id=match.ruleset_id, digest=digest, match_id=match.id))
    return True


def _subjects(fighter: Warrior | Bot) -> dict[Board, str]:
    board, model = (
        (Board.BOTS, None) if isinstance(fighter, Bot) else (Board.WARRIORS, fighter.model)
    )
    subjects = {board: str(fighter.id), Board.PLAYERS: fighter.player.name}
    if model := model or fighter.player.model:
        subjects[Board.MODELS] = model
    return subjects


def _ratings(
    session: Session, ruleset_id: int | None, seats: list[dict[Board, str]]
) -> list[dict[Board, Rating]]:
    """The ratings at stake for each seat, with new ones for a first game."""
    # A model learns nothing about itself by playing itself.
    if len({seat.get(Board.MODELS) for seat in seats}) == 1:
        for seat in seats:
            seat.pop(Board.MODELS, None)
    wanted = [key for seat in seats for key in seat.items()]
    query = select(Rating).where(
        Rating.ruleset_id == ruleset_id,
        col(Rating.board).in_({board for board, _ in wanted}),
        col(Rating.subject).in_({subject for _, subject in wanted}),
    )
    known = {(row.board, row.subject): row for row in session.exec(query)}
    before = bands.census(known.values())
    for board, subject in wanted:
        if (board, subject) not in known:
            new = Rating(ruleset_id=ruleset_id, board=board, subject=subject)
            new.warrior_id = int(subject) if board is Board.WARRIORS else None
            new.bot_id = int(subject) if board is Board.BOTS else None
            known[board, subject] = new
            session.add(new)
    session.flush()
    bands.move(session, before, bands.census(known.values()))
    return [{board: known[board, subject] for board, subject in seat.items()} for seat in seats]


def _changes(
    session: Session,
    game: dict[str, Any],
    ours: dict[Board, Rating],
    theirs: dict[Board, Rating],
    lead: int,
    at_stake: Container[Board],
) -> list[tuple[Rating, RatingChange]]:
    changes = []
    for board, rating in ours.items():
        if board not in at_stake:
            continue
        # A player with no model, such as HOUSE, stands in for one.
        opponent = theirs.get(board, theirs[Board.PLAYERS])
        skill = rating.skill.after(opponent.skill, lead)
        wins, draws, losses = ladder.head_to_head(session, rating, opponent)
        change = RatingChange(
            rating_id=rating.id,
            opponent_id=opponent.id,
            **game,
            lead=lead,
            mu=skill.mu,
            sigma=skill.sigma,
            wins=wins + (lead > 0),
            draws=draws + (lead == 0),
            losses=losses + (lead < 0),
        )
        changes.append((rating, change))
    return changes
