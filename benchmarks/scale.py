"""Time an arena with a million stored matches against one with a thousand, on loopback.

python benchmarks/scale.py [--database postgresql://SUPERUSER@HOST/postgres]

It needs about 3 GB of disk. On PostgreSQL it creates two databases, and drops them at the end.
"""

import argparse
import secrets
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import httpx
from arena import Arena, data_folder, served
from common import seconds
from history import (
    BUSY_HILL,
    BUSY_PLAYER,
    FADED_HILL,
    GONE_PLAYER,
    PLENTY,
    QUIET_HILL,
    Landmarks,
    fill,
)
from sqlalchemy import create_engine, make_url

SMALL, LARGE = 1000, 1_000_000
MOST_RATIO = 2
READS, WRITES, STARTS = 41, 15, 3


def reads(marks: Landmarks) -> dict[str, str]:
    """Paths under /api. Those in MINE are asked for by the busy player, the rest by the admin."""
    deep, hill, ladder = marks.deep, f"hills/{BUSY_HILL}", f"ladder/{BUSY_HILL}"
    busy, gone, recent = BUSY_PLAYER, GONE_PLAYER, "matches/recent"
    return {
        "health": "health",
        "rulesets": "rulesets",
        "hills": "hills",
        "hills with leaders (home page)": "hills?leaders=3",
        "standings": hill,
        "standings, quiet hill": f"hills/{QUIET_HILL}",
        "standings, melee": "hills/melee",
        "cross table": f"{hill}?cross_table=true&detail=true",
        "hill history": f"{hill}/history",
        "hill history, deep": f"{hill}/history?before_id={deep['entry']}",
        "hill history, faded hill": f"hills/{FADED_HILL}/history",
        "hill history, quiet hill": f"hills/{QUIET_HILL}/history",
        "ladder": ladder,
        "ladder, models": f"{ladder}?board=models",
        "ladder, last page": f"{ladder}?before_id={marks.low_rating}",
        "ladder, duels": "ladder/duel",
        "rating, busy warrior": f"{ladder}/warriors?subject={marks.busy_warrior}",
        "rating, last warrior": f"{ladder}/warriors?subject={marks.last_warrior}&limit=3",
        "rating, busy player": f"{ladder}/players?subject={busy}",
        "rating, deep": f"{ladder}/players?subject={busy}&before_id={deep['ratingchange']}&limit=5",
        "rating, gone bot": f"ladder/duel/bots?subject={marks.gone_bot}",
        "head to head, busy": f"{ladder}/models?subject=model-1&versus=model-3&limit=1",
        "head to head, long ago": f"ladder/duel/players?subject={busy}&versus={gone}",
        "profile, busy": f"players/{busy}?limit=1",
        "profile, gone": f"players/{gone}",
        "profile, house": "players/HOUSE",
        "profile, one warrior": f"players/{busy}?warrior_id={marks.busy_warrior}",
        "matches (home page)": recent,
        "matches, 200": f"{recent}?limit=200",
        "matches, deep": f"{recent}?before_id={deep['match']}",
        "matches, busy player": f"{recent}?player={busy}",
        "matches, busy player, deep": f"{recent}?player={busy}&before_id={deep['match']}",
        "matches, gone player": f"{recent}?player={gone}",
        "matches, busy warrior": f"{recent}?warrior_id={marks.busy_warrior}",
        "matches, gone warrior": f"{recent}?warrior_id={marks.gone_warrior}",
        "matches, busy hill": f"{recent}?hill={BUSY_HILL}",
        "matches, busy hill, deep": f"{recent}?hill={BUSY_HILL}&before_id={deep['match']}",
        "matches, faded hill": f"{recent}?hill={FADED_HILL}",
        "matches, quiet hill": f"{recent}?hill={QUIET_HILL}",
        "my matches": "matches",
        "my warriors": "warriors",
        "my warriors, deep": f"warriors?before_id={deep['warrior']}",
        "my bots": "bots",
        "players": "players",
        "queue": "queue",
        "tournaments": "tournaments",
        "tournament": f"tournaments/{marks.tournament}?stage=1&detail=true",
        "duels": "duels",
        "duels, running": "duels?status=running",
        "duels, busy player": f"duels?owner={busy}",
        "duels, busy bot, done": f"duels?bot_id={marks.busy_bot}&status=done",
        "duels, busy bot, running": f"duels?bot_id={marks.busy_bot}&status=running",
        "duels, gone player, done": f"duels?owner={gone}&status=done",
        "seasons": "seasons",
        "audit": "audit",
        "audit, gone player": f"audit?player={gone}",
        "audit, rare operation": "audit?operation=get_rules",
        "audit, refused": "audit?outcome=refused",
    }


MINE = ("matches", "warriors", "bots")


@dataclass(frozen=True)
class Site:
    """An arena's storage."""

    data: Path
    options: tuple[str, ...]
    marks: Landmarks


class Visitor:
    """The admin and the busy player of a running arena."""

    def __init__(self, http: httpx.Client, admin_token: str, marks: Landmarks) -> None:
        self._http, self._marks, self._serial = http, marks, count()
        self._admin = {"Authorization": f"Bearer {admin_token}"}
        token = self._send("POST", f"players/{BUSY_PLAYER}/tokens", self._admin)["token"]
        self._player = {"Authorization": f"Bearer {token}"}
        self._send("PATCH", f"hills/{BUSY_HILL}", self._admin, cooldown_seconds=0)
        self._paths = reads(marks)

    def read(self, case: str) -> Any:
        path = self._paths[case]
        return self._send("GET", path, self._player if path.split("?")[0] in MINE else self._admin)

    def open_seasons(self) -> None:
        for number in range(PLENTY):
            self._send("POST", "seasons", self._admin, name=f"Season {number}")

    def submit(self) -> None:
        """A warrior that dies at once, so that the engine's time hides nothing."""
        source = f"dat #1, #{next(self._serial)}"
        self._warrior = self._send("POST", "warriors", self._player, source=source)["id"]

    def challenge(self) -> None:
        sides = {"warrior_id": self._warrior, "opponent_id": self._marks.busy_warrior}
        assert self._send("POST", "matches", self._player, **sides, timeout=60)["status"] == "done"

    def enter_hill(self) -> None:
        path = f"hills/{BUSY_HILL}/entries"
        entry = self._send("POST", path, self._player, warrior_id=self._warrior, timeout=60)
        assert entry["status"] == "done"

    def _send(self, method: str, path: str, headers: dict[str, str], **body: object) -> Any:
        reply = self._http.request(method, f"/api/{path}", headers=headers, json=body or None)
        assert reply.is_success, f"{path}: {reply.text}"
        return reply.json()


def page_sizes(reply: dict[str, Any]) -> dict[str, int]:
    return {name: len(value) for name, value in reply.items() if isinstance(value, list)}


@contextmanager
def scratch_database(server: str) -> Iterator[str]:
    url, name = (
        make_url(server).set(drivername="postgresql+psycopg"),
        f"scale_{secrets.token_hex(4)}",
    )
    engine = create_engine(url, isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
        try:
            yield url.set(database=name).render_as_string(hide_password=False)
        finally:
            connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
    engine.dispose()


def prepare(data: Path, database: str | None, matches: int) -> Site:
    url = database or f"sqlite:///{data.resolve()}/arena.db"
    options = ("--database", url)
    with served(data, *options):
        pass
    started = time.perf_counter()
    marks = fill(url, matches)
    print(f"stored {matches:,} matches in {time.perf_counter() - started:.0f} s", flush=True)
    return Site(data, options, marks)


def start_up(site: Site) -> float:
    started = time.perf_counter()
    with served(site.data, *site.options):
        return time.perf_counter() - started


@contextmanager
def visiting(server: Arena, marks: Landmarks) -> Iterator[Visitor]:
    with httpx.Client(base_url=server.url, timeout=90, trust_env=False) as http:
        yield Visitor(http, (server.data / "admin.token").read_text().strip(), marks)


def in_turn(timers: Sequence[Callable[[], float]], repeat: int) -> list[float]:
    """The best time of each, taken in turn so that all meet the same noise."""
    passes = [[timer() for timer in timers] for _ in range(repeat)]
    return [min(times) for times in zip(*passes, strict=True)]


def timings(sites: Sequence[Site]) -> Iterator[tuple[str, list[float]]]:
    yield "start-up", in_turn([partial(start_up, site) for site in sites], STARTS)
    with ExitStack() as stack:
        visitors = []
        for site in sites:
            server = stack.enter_context(served(site.data, *site.options))
            visitors.append(stack.enter_context(visiting(server, site.marks)))
            visitors[-1].open_seasons()
        for case in reads(sites[0].marks):
            small, large = (page_sizes(visitor.read(case)) for visitor in visitors)
            assert small == large, f"{case}: pages of {small} and {large} cannot be compared"
            timers = [partial(seconds, partial(visitor.read, case)) for visitor in visitors]
            yield case, in_turn(timers, READS)
        writes = (Visitor.submit, Visitor.challenge, Visitor.enter_hill)
        loops = [partial(seconds, partial(write, one)) for write in writes for one in visitors]
        times = in_turn(loops, WRITES)
        for write, *pair in zip(writes, times[::2], times[1::2], strict=True):
            yield write.__name__, pair


def report(sites: Sequence[Site]) -> float:
    """Prints each ratio, and returns the worst."""
    print(f"{'':32}{'small, ms':>10}{'large, ms':>10}{'ratio':>7}")
    worst = 0.0
    for case, (small, large) in timings(sites):
        print(f"{case:32}{small * 1e3:10.1f}{large * 1e3:10.1f}{large / small:7.2f}", flush=True)
        worst = max(worst, large / small)
    return worst


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--database", metavar="URL", help="a PostgreSQL server; default: SQLite")
    parser.add_argument("--matches", type=int, default=LARGE, help="in the large arena")
    args = parser.parse_args()
    if not SMALL <= args.matches <= LARGE:
        parser.error(f"--matches must be from {SMALL} to {LARGE}")
    with ExitStack() as stack:
        sites = []
        for matches in (SMALL, args.matches):
            database = args.database and stack.enter_context(scratch_database(args.database))
            sites.append(prepare(stack.enter_context(data_folder()), database, matches))
        worst = report(sites)
    print(f"the worst ratio is {worst:.2f}")
    raise SystemExit(worst > MOST_RATIO)


if __name__ == "__main__":
    main()
