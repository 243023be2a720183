"""The order in which hosted bots meet."""

from collections import Counter
from itertools import combinations

import pytest
from sqlalchemy import event

from corewars_server.settings import HOSTED_GAMES_PER_PAIR
from corewars_server.store import bots, players
from corewars_server.store.database import Database
from corewars_server.store.matchmaking import Schedule


@pytest.fixture
def session(tmp_path):
    database = Database(f"sqlite:///{tmp_path}/arena.db")
    with database.claim(), database.write() as session:
        yield session


def field(session, owners):
    ids = {name: players.create(session, name).id for name in dict.fromkeys(owners)}
    return [bots.add(session, ids[name], f"bot{n}", f"#{n}", "") for n, name in enumerate(owners)]


def meetings(session, schedule):
    while meeting := schedule.next(session):
        yield tuple(bot.id for bot in meeting.bots)


def test_rivals_meet_in_rounds_until_their_games_are_played(session):
    entrants = field(session, ["ann", "ann", "bo", "cy"])
    rivals = {(a.id, b.id) for a, b in combinations(entrants, 2) if a.player_id != b.player_id}
    met = list(meetings(session, Schedule(session, [])))
    assert Counter(met) == dict.fromkeys(rivals, HOSTED_GAMES_PER_PAIR // 2)
    assert all(set(met[at : at + 5]) == rivals for at in range(0, len(met), 5))


def test_a_bot_that_retires_gets_no_more_games(session):
    ann, bo, cy = field(session, ["ann", "bo", "cy"])
    schedule = Schedule(session, [])
    ann.retired = True
    assert set(meetings(session, schedule)) == {(bo.id, cy.id)}


def test_a_pairing_counts_no_stored_games(session):
    field(session, ["ann", "bo", "cy"])
    schedule, statements = Schedule(session, []), []
    event.listen(session, "do_orm_execute", lambda state: statements.append(str(state.statement)))
    assert schedule.next(session) and schedule.next(session)
    assert statements and not any("duel" in statement for statement in statements)
