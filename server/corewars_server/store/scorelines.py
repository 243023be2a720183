"""Matches as lists show them: who fought and who won, without sources or rules."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import groupby
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Executable, bindparam, select
from sqlalchemy.orm import aliased
from sqlmodel import Session, col

from .lookup import rows
from .tables import PENDING, Contestant, Hill, Kind, Match, Player, Ruleset, Status, Warrior

_NO_CURSOR = 2**31 - 1


class Side(NamedTuple):
    warrior_id: int
    name: str
    player: str
    wins: int
    score: int


class Scoreline(NamedTuple):
    id: int
    status: Status
    kind: Kind
    ruleset: str
    ties: int
    sides: Sequence[Side]

    @classmethod
    def of(cls, match: Match) -> "Scoreline":
        sides = [
            Side(one.warrior_id, one.warrior.name, one.warrior.player.name, one.wins, one.score)
            for one in match.contestants
        ]
        return cls(match.id, match.status, match.kind, match.ruleset.name, match.ties, sides)


def with_ids(session: Session, ids: Iterable[int]) -> dict[int, Scoreline]:
    return {line.id: line for line in _read(session, _WITH_IDS, ids=list(ids))}


def of_player(
    session: Session, player_id: int, limit: int, before_id: int | None
) -> list[Scoreline]:
    """Newest first, finished or not."""
    query = _page(Player, ended=False)
    return _read(session, query, key=player_id, limit=limit, before=before_id or _NO_CURSOR)


def finished(
    session: Session, of: Player | Warrior | Hill | None, limit: int, before_id: int | None
) -> list[Scoreline]:
    """Newest first."""
    table: type = type(of)
    query, key = _page(table, ended=True), of.id if of else None
    return _read(session, query, key=key, limit=limit, before=before_id or _NO_CURSOR)


def _read(session: Session, query: Executable, **parameters: object) -> list[Scoreline]:
    found = groupby(rows(session, query, **parameters), lambda row: row[:5])
    return [Scoreline._make((*match, [Side(*row[5:]) for row in sides])) for match, sides in found]


def _lines(which: ColumnElement[bool]) -> Executable:
    match = col(Match.id), col(Match.status), col(Match.kind), col(Ruleset.name), col(Match.ties)
    warrior = col(Warrior.id), col(Warrior.name), col(Player.name)
    return (
        select(*match, *warrior, col(Contestant.wins), col(Contestant.score))
        .select_from(Match)
        .join(Ruleset, col(Ruleset.id) == Match.ruleset_id)
        .join(Contestant, col(Contestant.match_id) == Match.id)
        .join(Warrior, col(Warrior.id) == Contestant.warrior_id)
        .join(Player, col(Player.id) == Warrior.player_id)
        .where(which)
        .order_by(col(Match.id).desc(), col(Contestant.seat))
    )


_WITH_IDS = _lines(col(Match.id).in_(bindparam("ids")))


@cache
def _page(of: type, *, ended: bool) -> Executable:
    """Each case walks one index backwards, and stops when the page is full."""
    side, match, same = aliased(Contestant), aliased(Match), aliased(Match)
    keys: dict[type, Any] = {Player: side.player_id, Warrior: side.warrior_id, Hill: match.hill_id}
    fighter = of in (Player, Warrior)
    id = col(side.match_id if fighter else match.id)
    ids = select(id).where(id < bindparam("before")).order_by(id.desc()).limit(bindparam("limit"))
    if of in keys:
        ids = ids.where(keys[of] == bindparam("key"))
    if ended:
        # A subquery leaves the planner no other index to prefer.
        status = select(col(same.status)).where(col(same.id) == id).scalar_subquery()
        ids = ids.where(status.not_in(PENDING))
    return _lines(col(Match.id).in_(ids.distinct() if fighter else ids))
