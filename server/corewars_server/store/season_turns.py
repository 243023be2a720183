"""A season's rows beside its log: the seats' players, and each turn's warriors and matches.

A turn is scored in the transaction that records its last match, so a crash cannot skip it.
"""

import hashlib
import itertools
from collections.abc import Callable, Iterable
from datetime import datetime

from sqlmodel import Session, col, func, select

from ..seasons import turns
from ..seasons.events import Battle, BattlesDrawn, Event, Phase, SeasonCreated
from ..seasons.state import Season
from . import matches, players, seasons
from .lookup import by_id, count
from .seasons import Log
from .tables import (
    PENDING,
    Kind,
    Match,
    Outcomes,
    Player,
    Role,
    Ruleset,
    SeasonRow,
    Seating,
    Visibility,
    Warrior,
    now,
)

Step = Callable[[Season, datetime], Iterable[Event]]


def create(session: Session, setup: Callable[[int], SeasonCreated]) -> tuple[int, list[Player]]:
    """The new season's id, and a player for each of its seats."""
    row = SeasonRow()
    session.add(row)
    session.flush()
    created = setup(row.id)
    session.add(seasons.stored(created, Season(setup=created), 1))
    seated = []
    for seat in created.seats:
        player = players.create(session, _free_name(session, seat.name, row.id), Role(seat.role))
        player.model = seat.model
        session.add(Seating(season_id=row.id, player_id=player.id, name=seat.name))
        seated.append(player)
    return row.id, seated


def carry_out(session: Session, season_id: int, step: Step) -> list[Event]:
    """Append a step's events, and queue the matches of a turn that they lock."""
    log = Log(session, season_id)
    was_open = log.season.phase is Phase.SUBMITTING
    events = log.append(step(log.season, now()))
    if was_open and log.season.phase is Phase.FIGHTING:
        log.append([_queue_battles(session, log.season)])
        if not log.season.current.battles:
            log.append([turns.score(log.season, {})])
    return events


def advance(session: Session, match: Match) -> None:
    """Call on recording a season's match."""
    season, _ = seasons.seated(session, match.player_id)
    ids = [battle.match_id for battle in season.current.battles]
    if count(session, Match, col(Match.id).in_(ids), col(Match.status).in_(PENDING)):
        return
    outcomes = session.exec(select(Outcomes).where(col(Outcomes.match_id).in_(ids)))
    survivors = {one.match_id: one.survivors for one in outcomes}
    Log(session, season.id).append([turns.score(season, survivors)])


def next_deadline(session: Session) -> datetime | None:
    return session.exec(select(func.min(SeasonRow.deadline))).one()


def on_the_clock(session: Session, until: datetime | None = None) -> list[int]:
    """The seasons that have a deadline, or with `until`, one that is no later."""
    deadline = col(SeasonRow.deadline)
    due = deadline.is_not(None) if until is None else deadline <= until
    return list(session.exec(select(SeasonRow.id).where(due)))


def _free_name(session: Session, seat: str, season_id: int) -> str:
    """Anyone may have registered the obvious one."""
    names = (f"{seat}.s{season_id}{f'-{n}' if n > 1 else ''}" for n in itertools.count(1))
    return next(name for name in names if players.find(session, name) is None)


def _queue_battles(session: Session, season: Season) -> BattlesDrawn:
    ruleset = Ruleset(
        # No listed ruleset's name has a dot.
        name=f"s{season.id}.turn{season.turn}",
        settings=season.terms.rules_with_room(
            max(map(season.allowance, season.contenders))
        ).to_dict(),
        visibility=Visibility.FORENSICS,
        rounds=season.terms.rounds,
        listed=False,
    )
    session.add(ruleset)
    session.flush()
    warriors = {}
    for seating in session.exec(select(Seating).filter_by(season_id=season.id)).all():
        if entry := season.current.submissions.get(seating.name):
            player = by_id(session, Player, seating.player_id)
            # The source's own name and author are part of it, and stay sealed.
            label = f"{seating.name} (scripted)" if season.seat(seating.name).scripted else None
            warriors[seating.name] = Warrior(
                player_id=player.id,
                player=player,
                ruleset_id=ruleset.id,
                ruleset=ruleset,
                name=label or seating.name,
                author=seating.name,
                hash=hashlib.sha256(entry.code.encode()).hexdigest(),
                source=entry.code,
                model=player.model,
            )
    session.add_all(warriors.values())
    session.flush()
    battles = []
    for seats, seed in turns.draw(season):
        lineup = [warriors[seat] for seat in seats]
        match = matches.new(Kind.SEASON, ruleset, lineup, ruleset.rounds, seed)
        session.add(match)
        session.flush()
        battles.append(Battle(match_id=match.id, seats=seats, melee=match.is_melee))
    return BattlesDrawn(turn=season.turn, battles=tuple(battles))
