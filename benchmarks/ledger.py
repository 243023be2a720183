"""What a server has acknowledged, and whether its database bears that out."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations

from crowd import Reply
from sqlalchemy import text
from sqlmodel import Session, select

import corewars
from corewars_server.store import standings
from corewars_server.store.tables import (
    Entry,
    Hill,
    Match,
    Outcomes,
    Registration,
    SeasonEvent,
    Status,
    Warrior,
    rounds_or_all,
)

# Each finds rows that should not be there.
_NEVER = {
    "a game rated twice": """
        SELECT match_id FROM ratingchange WHERE match_id IS NOT NULL
        GROUP BY match_id, rating_id HAVING count(*) > 1""",
    "a rating that its games do not add up to": """
        SELECT id FROM rating
        WHERE games != (SELECT count(*) FROM ratingchange WHERE rating_id = rating.id)""",
    "a rated game that has not been played": """
        SELECT match_id FROM ratingchange JOIN match ON match.id = match_id
        WHERE status != 'done'""",
    "a hill match drawn twice": """
        SELECT entry_id FROM match WHERE entry_id IS NOT NULL
        GROUP BY entry_id, kind, resident_entry_id HAVING count(*) > 1""",
    "a running entry with nothing to wait for": """
        SELECT id FROM entry WHERE status = 'running' AND id NOT IN (
            SELECT entry_id FROM match
            WHERE entry_id IS NOT NULL AND status IN ('queued', 'running'))""",
    "a match that failed": "SELECT id FROM match WHERE status = 'error'",
}


@dataclass
class Ledger:
    """Replies, by the id of what they are about."""

    sources: dict[int, str] = field(default_factory=dict)
    matches: dict[int, Reply] = field(default_factory=dict)
    entries: dict[int, Reply] = field(default_factory=dict)
    registrations: set[tuple[int, int]] = field(default_factory=set)
    # For each season.
    submissions: Counter[int] = field(default_factory=Counter)

    def note(self, operation: str, arguments: Reply, reply: Reply) -> None:
        if operation == "submit_warrior":
            self.sources[reply["id"]] = arguments["source"]
        elif operation in ("challenge", "wait_for_match"):
            self.matches[reply["id"]] = reply
        elif operation in ("enter_hill", "wait_for_entry"):
            self.entries[reply["entry_id"]] = reply
        elif operation == "enter_tournament":
            self.registrations.add((arguments["tournament_id"], arguments["warrior_id"]))

    def missing_from(self, session: Session) -> Iterator[str]:
        sources = dict(session.exec(select(Warrior.id, Warrior.source)).all())
        yield from (f"warrior {id}" for id, said in self.sources.items() if sources.get(id) != said)
        for id, said in self.matches.items():
            match = session.get(Match, id)
            wins = match and [side.wins for side in match.contestants]
            if not match or (said["status"] == "done" and wins != said["wins"]):
                yield f"match {id}"
        for id, said in self.entries.items():
            entry = session.get(Entry, id)
            if not entry or said.get("verdict") not in (None, entry.verdict):
                yield f"entry {id}"
        registered = session.exec(select(Registration.tournament_id, Registration.warrior_id))
        yield from (f"registration {one}" for one in self.registrations - {*map(tuple, registered)})
        events = session.exec(select(SeasonEvent.season_id, SeasonEvent.data))
        stored = Counter(season for season, event in events if event["type"] == "submitted")
        yield from (f"submissions to season {season}" for season in self.submissions - stored)


def flaws(session: Session, replayed: set[int]) -> Iterator[str]:
    """What is half written or counted twice. Plays again each match that is not in `replayed`."""
    for flaw, query in _NEVER.items():
        yield from (f"{flaw}: {id}" for id in session.connection().scalars(text(query)))
    for id in set(session.exec(select(Match.id))) - replayed:
        match, outcomes = session.get_one(Match, id), session.get(Outcomes, id)
        if match.status is Status.DONE and outcomes and _is_as_played(match, outcomes):
            replayed.add(id)
        elif match.status is Status.DONE or outcomes or match.played:
            yield f"match {id} is not whole"
    for hill in session.exec(select(Hill).filter_by(melee=False)):
        ranked = standings.table(session, hill)
        met = standings.cross_table(session, ranked)
        if len(ranked) > hill.size or any(
            one.player != other.player and (one.warrior_id, other.warrior_id) not in met
            for one, other in combinations((row.entry for row in ranked), 2)
        ):
            yield f"hill {hill.name} is not whole"
    events = session.exec(select(SeasonEvent.season_id, SeasonEvent.turn, SeasonEvent.data))
    scorings = Counter((id, turn) for id, turn, event in events if event["type"] == "turn_scored")
    yield from (f"season and turn {turn} scored twice" for turn, n in scorings.items() if n > 1)


def _is_as_played(match: Match, outcomes: Outcomes) -> bool:
    rules = match.ruleset.rules
    warriors = [corewars.assemble(warrior.source, rules=rules) for warrior in match.warriors]
    played = corewars.battle(*warriors, rounds=rounds_or_all(match.rounds), seed=match.seed)
    stored = [side.wins for side in match.contestants], match.ties, outcomes.cycles
    return stored == (list(played.wins), played.ties, [one.cycles for one in played.rounds])
