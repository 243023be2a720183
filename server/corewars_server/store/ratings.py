"""Rating a match or a duel, in the transaction that records it.

Every hill match comes through here, so statements are built once and the ORM is left out.
"""

import hashlib
from collections.abc import Container, Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import bindparam, insert, select, text, update
from sqlmodel import Session, col

import corewars
from corewars.internal.ratings import Skill

from . import bands, ladder
from .lookup import rows
from .tables import Board, Bot, Duel, Kind, Match, Rating, RatingChange, Warrior

# SQLite and PostgreSQL spell this alike, but SQLAlchemy has a builder for each.
_CLAIM = text(
    "INSERT INTO pairing (ruleset_id, digest, match_id) VALUES (:ruleset, :digest, :match) "
    "ON CONFLICT DO NOTHING"
)
_FIND = select(col(Rating.id), col(Rating.mu), col(Rating.sigma), col(Rating.games)).where(
    col(Rating.board) == bindparam("board"), col(Rating.subject) == bindparam("subject")
)
_FIND_ON_RULESET = _FIND.where(col(Rating.ruleset_id) == bindparam("ruleset_id"))
_FIND_IN_DUELS = _FIND.where(col(Rating.ruleset_id).is_(None))
_ADD = insert(Rating).returning(col(Rating.id))
_UPDATE = update(Rating).where(col(Rating.id) == bindparam("rating_id"))
_ADD_CHANGE = insert(RatingChange)


class _Rated(NamedTuple):
    id: int
    skill: Skill
    games: int


_Seat = dict[Board, _Rated]


def rate(session: Session, match: Match, codes: Sequence[corewars.Warrior]) -> None:
    """Count a finished match as a game, if it is one. `codes` are the warriors as they fought."""
    # In a melee a third warrior can decide who of two does better, so it says little about either.
    if match.kind in (Kind.CHALLENGE, Kind.SEASON) or match.is_melee:
        return
    first, second = match.contestants
    if first.player_id != second.player_id and _claim_pairing(session, match, codes):
        lead = first.score - second.score
        _count(session, match.ruleset_id, match.warriors, lead, match_id=match.id)


def rate_duel(session: Session, duel: Duel, at_stake: Sequence[Container[Board]]) -> None:
    """`at_stake` has, for each seat, the boards on which its ratings move."""
    lead = 0 if duel.winner is None else -1 if duel.winner else 1
    _count(session, None, [side.bot for side in duel.sides], lead, at_stake, duel_id=duel.id)


def _count(
    session: Session,
    ruleset_id: int | None,
    fighters: Sequence[Warrior | Bot],
    lead: int,
    at_stake: Sequence[Container[Board]] = (set(Board), set(Board)),
    **game: int,
) -> None:
    moves: bands.Census = bands.Census()
    ours, theirs = (
        {
            board: _rated(session, ruleset_id, board, subject, moves)
            for board, subject in seat.items()
        }
        for seat in _subjects(fighters)
    )
    # Every change is worked out before any is applied, so that seating cannot matter.
    changes, updates = [], []
    for board, old, new, change in (
        *_changes(session, ours, theirs, lead, at_stake[0]),
        *_changes(session, theirs, ours, -lead, at_stake[1]),
    ):
        moves[bands.of(ruleset_id, board, old.skill.rating)] -= 1
        moves[bands.of(ruleset_id, board, new.rating)] += 1
        row = {"rating_id": old.id, **new._asdict()}
        changes.append(row | change | game)
        updates.append(row | {"rating": new.rating, "games": old.games + 1})
    if changes:
        session.connection().execute(_ADD_CHANGE, changes)
        session.connection().execute(_UPDATE, updates)
    bands.move(session, moves)


def _claim_pairing(session: Session, match: Match, codes: Sequence[corewars.Warrior]) -> bool:
    """False if these players have been rated on these two listings before.

    A listing is compared only with its owner's others. Were it compared with everyone's, a game
    that went uncounted would tell all onlookers that a hidden warrior is a copy of a known one.
    """
    sides = (f"{one.player_id}:{codes[one.seat].hash}" for one in match.contestants)
    digest = hashlib.sha256(" ".join(sorted(sides)).encode()).hexdigest()
    pairing = {"ruleset": match.ruleset_id, "digest": digest, "match": match.id}
    return bool(session.connection().execute(_CLAIM, pairing).rowcount)


def _subjects(fighters: Sequence[Warrior | Bot]) -> list[dict[Board, str]]:
    """What each is rated as."""
    seats, models = [], []
    for fighter in fighters:
        board, model = (
            (Board.BOTS, None) if isinstance(fighter, Bot) else (Board.WARRIORS, fighter.model)
        )
        seats.append({board: str(fighter.id), Board.PLAYERS: fighter.player.name})
        models.append(model or fighter.player.model)
    # A model learns nothing about itself by playing itself.
    if len(set(models)) > 1:
        for seat, model in zip(seats, models, strict=True):
            seat.update({Board.MODELS: model} if model else {})
    return seats


def _rated(
    session: Session, ruleset_id: int | None, board: Board, subject: str, moves: bands.Census
) -> _Rated:
    """A new rating, for a first game, is added to `moves`."""
    key = {"ruleset_id": ruleset_id, "board": board, "subject": subject}
    for id, mu, sigma, games in rows(
        session, _FIND_ON_RULESET if ruleset_id else _FIND_IN_DUELS, **key
    ):
        return _Rated(id, Skill(mu, sigma), games)
    owner = {
        "warrior_id": int(subject) if board is Board.WARRIORS else None,
        "bot_id": int(subject) if board is Board.BOTS else None,
    }
    moves[bands.of(ruleset_id, board, Skill().rating)] += 1
    return _Rated(session.connection().execute(_ADD, key | owner).scalar_one(), Skill(), 0)


def _changes(
    session: Session, ours: _Seat, theirs: _Seat, lead: int, at_stake: Container[Board]
) -> Iterator[tuple[Board, _Rated, Skill, dict[str, Any]]]:
    for board, rated in ours.items():
        if board not in at_stake:
            continue
        # A player with no model, such as HOUSE, stands in for one.
        opponent = theirs.get(board, theirs[Board.PLAYERS])
        wins, draws, losses = ladder.head_to_head(session, rated.id, opponent.id)
        change = {
            "opponent_id": opponent.id,
            "lead": lead,
            "wins": wins + (lead > 0),
            "draws": draws + (lead == 0),
            "losses": losses + (lead < 0),
        }
        yield board, rated, rated.skill.after(opponent.skill, lead), change
