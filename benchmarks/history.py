"""Give an arena a long past, by bulk insert, in the shape that real use leaves.

No match is played: results are drawn from each warrior's made-up strength.
"""

import json
import random
from collections import Counter, defaultdict
from contextlib import closing
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from typing import Any

from sqlalchemy import Connection, Table, create_engine, func, select, update
from sqlmodel import SQLModel

import corewars
from corewars._duel.rules import DuelRules
from corewars_server.store import bands, tables

TABLES = SQLModel.metadata.tables
BUSY_HILL = "cw88lite"
# Had a quarter of the arena's matches, all before the busy hill's.
FADED_HILL = "tiny"
# Entered only in the first days, by the player who then left.
QUIET_HILL = "lp"
BUSY_PLAYER, GONE_PLAYER = "busy", "gone"
HILL_SIZE = 10
ROUNDS = 20
# Of everything that is listed, even the shortest past has more than a page.
PLENTY = 12
BATCH = 20_000
SOURCE = "loop add #4, bomb\n mov bomb, @bomb\n jmp loop\nbomb dat #0, #0\n" + ";strategy\n" * 60
OUTCOMES = {"survivors": json.dumps([1, 2, 3, 1] * 5), "cycles": json.dumps([1234] * ROUNDS)}

Row = dict[str, Any]


@dataclass
class Landmarks:
    """The ids worth asking about."""

    busy_warrior: int
    busy_bot: int
    gone_warrior: int = 0
    gone_bot: int = 0
    tournament: int = 0
    # The rating with just a page of warriors below it.
    low_rating: int = 0
    last_warrior: str = ""
    # By table: an id that has most of the past after it, and a page of everything before it.
    deep: dict[str, int] = field(default_factory=dict)


def fill(url: str, matches: int) -> Landmarks:
    """Bring a stopped arena's database up to about this many matches."""
    engine = create_engine(url)
    with engine.begin() as connection:
        landmarks = _Past(connection, matches).write()
    if engine.dialect.name == "postgresql":
        # What autovacuum would have done meanwhile. Nothing does it for SQLite.
        with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            connection.exec_driver_sql("VACUUM ANALYZE")
    engine.dispose()
    return landmarks


class _Loader:
    """Rows in any order, straight to the driver: foreign keys go unchecked."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._postgres = connection.dialect.name == "postgresql"
        connection.exec_driver_sql(
            "SET session_replication_role = replica"
            if self._postgres
            else "PRAGMA cache_size = -1000000"
        )
        self._blank = {name: _defaults(table) for name, table in TABLES.items()}
        self._unwritten: dict[str, list[tuple[Any, ...]]] = defaultdict(list)
        self.last_id = {
            name: connection.scalar(select(func.max(table.c.id))) or 0
            for name, table in TABLES.items()
            if "id" in table.c
        }

    def new(self, table: str, **values: Any) -> Row:
        """A row to `put` once it has stopped changing."""
        row = self._blank[table] | values
        if table in self.last_id:
            row["id"] = self.last_id[table] = self.last_id[table] + 1
        return row

    def put(self, table: str, row: Row) -> Row:
        self._unwritten[table].append(tuple(row.values()))
        if len(self._unwritten[table]) == BATCH:
            self._write(table)
        return row

    def add(self, table: str, **values: Any) -> Row:
        return self.put(table, self.new(table, **values))

    def finish(self) -> None:
        for table in list(self._unwritten):
            self._write(table)
        for table, last in self.last_id.items():
            if self._postgres and last:
                serial = func.pg_get_serial_sequence(f'"{table}"', "id")
                self._connection.execute(select(func.setval(serial, last)))

    def _write(self, table: str) -> None:
        rows, columns = self._unwritten.pop(table), self._blank[table]
        target = f'"{table}" ({", ".join(map(json.dumps, columns))})'
        cursor: Any
        with closing(self._connection.connection.cursor()) as cursor:
            if self._postgres:
                with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                    for row in rows:
                        copy.write_row(row)
            else:
                marks = ", ".join("?" * len(columns))
                cursor.executemany(f"INSERT INTO {target} VALUES ({marks})", rows)


def _defaults(table: Table) -> Row:
    row = {column.name: getattr(column.default, "arg", None) for column in table.columns}
    if "created_at" in row:
        row["created_at"] = f"{datetime.now(UTC) - timedelta(days=2):%F %T.%f}"
    return {name: str(value) if isinstance(value, str) else value for name, value in row.items()}


class _Past:
    def __init__(self, connection: Connection, matches: int) -> None:
        self._connection, self._matches = connection, matches
        self._random = random.Random(1)
        self._rows = _Loader(connection)
        self._players = {row["id"]: row for row in self._stored(tables.Player)}
        self._warriors = {row["id"]: row for row in self._stored(tables.Warrior)}
        self._hills = {row["name"]: row for row in self._stored(tables.Hill)}
        self._house_seats = self._stored(tables.Entry)
        self._residents = {
            hill["id"]: [one for one in self._house_seats if one["hill_id"] == hill["id"]]
            for hill in self._hills.values()
        }
        self._strength: dict[int, float] = defaultdict(lambda: self._random.gauss(0, 1))
        self._ratings: dict[tuple[int | None, str, str], Row] = {}
        self._records: dict[tuple[int, int], list[int]] = defaultdict(lambda: [0, 0, 0])
        self._bots: dict[int, Row] = {}
        self._crowd = [self._player(f"player{number}") for number in range(2 * PLENTY)]
        self._busy = self._player(BUSY_PLAYER)
        self._champion = self._warrior(self._busy, BUSY_HILL)

    def write(self) -> Landmarks:
        marks = Landmarks(self._champion["id"], self._bots[self._busy["id"]]["id"])
        self._first_days(marks)
        faded_at = self._played + self._matches // 4
        while self._played < faded_at:
            self._enter(self._warrior(self._someone(), FADED_HILL), FADED_HILL)
        while self._played < self._matches:
            self._visit()
        marks.tournament = self._rows.last_id["tournament"]
        self._settle(marks)
        self._rows.finish()
        return marks

    @property
    def _played(self) -> int:
        return self._rows.last_id["match"]

    def _stored(self, table: type[SQLModel]) -> list[Row]:
        return [dict(row) for row in self._connection.execute(select(table)).mappings()]

    def _first_days(self, marks: Landmarks) -> None:
        gone = self._player(GONE_PLAYER)
        theirs = [self._warrior(gone, QUIET_HILL) for _ in range(PLENTY)]
        marks.gone_warrior, marks.gone_bot = theirs[0]["id"], self._bots[gone["id"]]["id"]
        self._enter(self._champion, BUSY_HILL)
        for warrior, player in zip(theirs, self._crowd, strict=False):
            self._enter(warrior, QUIET_HILL)
            self._enter(self._warrior(player, BUSY_HILL), BUSY_HILL)
            self._match("challenge", self._warrior(self._busy, BUSY_HILL), theirs[0])
            self._duel(gone, self._busy)
            self._tournament()
            self._log(gone, "get_rules", code="unknown_ruleset")
        marks.deep = {table: id + 1 for table, id in self._rows.last_id.items()}

    def _visit(self) -> None:
        """One player's round of submitting, challenging and entering."""
        draw = self._random.random
        if draw() < 0.1:
            self._crowd.append(self._player(f"player{len(self._crowd)}"))
        player = self._busy if draw() < 0.15 else self._someone()
        warrior = self._warrior(player, BUSY_HILL)
        for rival in self._random.sample(self._residents[self._hills[BUSY_HILL]["id"]], 4):
            self._match("challenge", warrior, self._warriors[rival["warrior_id"]])
        self._enter(warrior, BUSY_HILL)
        self._duel(self._busy, self._someone())
        for operation in ("submit_warrior", "challenge", "enter_hill", "get_hill_standings"):
            self._log(player, operation)
        if draw() < 0.01:
            self._tournament()
        if draw() < 0.1:
            # Each turn of a season leaves one.
            name = f"season {self._played}"
            self._rows.add("ruleset", name=name, settings="{}", visibility="closed", listed=False)

    def _someone(self) -> Row:
        return self._random.choice(self._crowd)

    def _player(self, name: str) -> Row:
        model = f"model-{len(self._players) % PLENTY}"
        player = self._rows.add("player", name=name, folded_name=name, role="player", model=model)
        self._rows.add("token", player_id=player["id"], digest=_digest(name))
        self._players[player["id"]] = player
        self._bots[player["id"]] = self._rows.add("bot", player_id=player["id"], name="bot")
        return player

    def _warrior(self, player: Row, hill: str) -> Row:
        name = f"Warrior {len(self._warriors)}"
        warrior = self._rows.add(
            "warrior",
            player_id=player["id"],
            ruleset_id=self._hills[hill]["ruleset_id"],
            name=name,
            author=player["name"],
            hash=_digest(name),
            source=SOURCE,
            model=player["model"],
        )
        self._warriors[warrior["id"]] = warrior
        return warrior

    def _enter(self, warrior: Row, name: str) -> None:
        hill = self._hills[name]
        residents, owner = self._residents[hill["id"]], warrior["player_id"]
        entry = self._rows.new("entry", hill_id=hill["id"], warrior_id=warrior["id"])
        entry.update(player_id=owner, hash=warrior["hash"], status="done", verdict="rejected")
        entry.update(rank=len(residents) + 1, score=25.0)
        self._set(entry, residents)
        full = len(residents) >= HILL_SIZE
        capped = sum(one["player_id"] == owner for one in residents) >= hill["player_cap"]
        if capped or (full and self._random.random() > 0.3):
            self._rows.put("entry", entry)
            return
        if full:
            weak = [one for one in residents if one["warrior_id"] != self._champion["id"]]
            residents.remove(evicted := self._random.choice(weak))
            evicted["seated"], entry["evicts_entry_id"] = False, evicted["id"]
            self._retire(evicted)
        entry.update(stage="standing", verdict="admitted", seated=True, rank=len(residents))
        self._set(entry, residents)
        for resident in residents:
            resident["age"] += 1
        residents.append(entry)

    def _retire(self, entry: Row) -> None:
        if entry["id"] > len(self._house_seats):
            self._rows.put("entry", entry)
        elif not entry["seated"]:
            self._connection.execute(
                update(tables.Entry).filter_by(id=entry["id"]).values(seated=False)
            )

    def _set(self, entry: Row, residents: list[Row]) -> None:
        for resident in residents:
            counts = resident["player_id"] != entry["player_id"]
            if counts or entry["stage"] == "qualifying":
                self._match(
                    entry["stage"],
                    self._warriors[entry["warrior_id"]],
                    self._warriors[resident["warrior_id"]],
                    hill_id=entry["hill_id"],
                    entry_id=entry["id"],
                    resident_entry_id=resident["id"],
                    counts=counts,
                )

    def _match(self, kind: str, one: Row, other: Row, **more: Any) -> int:
        edge = self._strength[one["id"]] - self._strength[other["id"]] + self._random.gauss(0, 1)
        ties = 4
        won = max(0, min(ROUNDS - ties, round(8 + 3 * edge)))
        lost, ruleset_id = ROUNDS - ties - won, other["ruleset_id"]
        match = self._rows.new("match", kind=kind, status="done", player_id=one["player_id"])
        match.update(more, ruleset_id=ruleset_id, rounds=ROUNDS, played=ROUNDS, ties=ties, seed=1)
        match.update(engine_version=corewars.ENGINE_VERSION, finished_at=match["created_at"])
        id: int = self._rows.put("match", match)["id"]
        for seat, (warrior, wins) in enumerate(((one, won), (other, lost))):
            side = {"warrior_id": warrior["id"], "player_id": warrior["player_id"], "wins": wins}
            self._rows.add("contestant", match_id=id, seat=seat, score=3 * wins + ties, **side)
        self._rows.add("outcomes", match_id=id, **OUTCOMES)
        if kind in ("qualifying", "tournament") and one["player_id"] != other["player_id"]:
            self._rows.add("pairing", ruleset_id=ruleset_id, digest=_digest(id), match_id=id)
            self._rate(ruleset_id, "warriors", one, other, won - lost, match_id=id)
        return id

    def _rate(
        self, ruleset_id: int | None, board: str, one: Row, other: Row, lead: int, **game: int
    ) -> None:
        owners = self._players[one["player_id"]], self._players[other["player_id"]]
        for on, first, second in (
            (board, str(one["id"]), str(other["id"])),
            ("players", owners[0]["name"], owners[1]["name"]),
            ("models", owners[0]["model"], owners[1]["model"]),
        ):
            if first and second and first != second:
                pair = self._rating(ruleset_id, on, first), self._rating(ruleset_id, on, second)
                self._change(*pair, lead, game)
                self._change(pair[1], pair[0], -lead, game)

    def _rating(self, ruleset_id: int | None, board: str, subject: str) -> Row:
        if (key := (ruleset_id, board, subject)) not in self._ratings:
            rating = self._rows.new("rating", ruleset_id=ruleset_id, board=board, subject=subject)
            if board in ("warriors", "bots"):
                rating[f"{board[:-1]}_id"] = int(subject)
            self._ratings[key] = rating
        return self._ratings[key]

    def _change(self, rating: Row, opponent: Row, lead: int, game: dict[str, int]) -> None:
        """Elo's update, which moves ratings much as the real one does at a fraction of the cost."""
        outcome = (lead <= 0) + (lead < 0)
        expected = 1 / (1 + 1.1 ** (opponent["mu"] - rating["mu"]))
        rating["mu"] += rating["sigma"] * (1 - outcome / 2 - expected) / 2
        rating["sigma"] = max(1.0, rating["sigma"] * 0.97)
        rating["rating"] = rating["mu"] - 3 * rating["sigma"]
        rating["games"] += 1
        record = self._records[rating["id"], opponent["id"]]
        record[outcome] += 1
        self._rows.add(
            "ratingchange",
            rating_id=rating["id"],
            opponent_id=opponent["id"],
            lead=lead,
            mu=rating["mu"],
            sigma=rating["sigma"],
            wins=record[0],
            draws=record[1],
            losses=record[2],
            **game,
        )

    def _duel(self, *players: Row) -> None:
        winner, rules = self._random.randrange(2), json.dumps(DuelRules().to_dict())
        duel = self._rows.new("duel", status="done", rules=rules, timed=True, rated=True, seed=1)
        duel.update(winner=winner, end_reason="last_survivor", ticks=100)
        id = self._rows.put("duel", duel)["id"]
        one, other = bots = [self._bots[player["id"]] for player in players]
        for seat, bot in enumerate(bots):
            side = {"bot_id": bot["id"], "player_id": bot["player_id"]}
            self._rows.add("duelist", duel_id=id, seat=seat, **side)
        self._rate(None, "bots", one, other, 1 - 2 * winner, duel_id=id)

    def _tournament(self) -> None:
        """A knockout of two: the shortest, so that a short past has room for a page of them."""
        entrants = [self._warrior(one, BUSY_HILL) for one in self._random.sample(self._crowd, 2)]
        cup = {"name": "Cup", "format": "elimination", "status": "done", "stage": 1}
        ruleset_id = entrants[0]["ruleset_id"]
        id = self._rows.add("tournament", ruleset_id=ruleset_id, rounds=ROUNDS, **cup)["id"]
        for draw, warrior in enumerate(entrants):
            entrant = {"player_id": warrior["player_id"], "warrior_id": warrior["id"]}
            self._rows.add("registration", tournament_id=id, draw=draw, **entrant)
        match_id = self._match("tournament", *entrants)
        self._rows.add("fixture", tournament_id=id, stage=1, first=0, second=1, match_id=match_id)

    def _log(self, player: Row, operation: str, code: str | None = None) -> None:
        call = self._rows.new("loggedcall", player_id=player["id"], operation=operation, code=code)
        shelf = ("changes", "signed", "anonymous")[call["id"] % 3]
        outcome = "refused" if code else "accepted"
        call.update(shelf=shelf, role="player", outcome=outcome, latency_ms=1.0)
        self._rows.put("loggedcall", call)

    def _settle(self, marks: Landmarks) -> None:
        """Write what was still changing."""
        for name in (BUSY_HILL, FADED_HILL, QUIET_HILL):
            self._connection.execute(
                update(tables.Hill).filter_by(name=name).values(size=HILL_SIZE, rounds=ROUNDS)
            )
            for resident in self._residents[self._hills[name]["id"]]:
                self._retire(resident)
        sizes: bands.Census = Counter()
        for (ruleset_id, board, _), rating in self._ratings.items():
            self._rows.put("rating", rating)
            sizes[ruleset_id or 0, board, bands.number(rating["rating"])] += 1
        for (ladder, board, number), size in sizes.items():
            self._rows.add("band", ladder=ladder, board=board, number=number, size=size)
        busiest = (self._champion["ruleset_id"], "warriors")
        ranked = [rating for key, rating in self._ratings.items() if key[:2] == busiest]
        ranked.sort(key=lambda rating: (rating["rating"], rating["id"]))
        marks.low_rating, marks.last_warrior = ranked[PLENTY]["id"], ranked[0]["subject"]


def _digest(value: object) -> str:
    return sha256(str(value).encode()).hexdigest()
