"""A longer past makes no list or standing do more work, as counted in steps of SQLite's engine."""

import asyncio
import importlib
import shutil
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qsl

import pytest
from sqlalchemy import Engine, event
from starlette.routing import compile_path

from corewars_server.arena import Arena
from corewars_server.operations import REGISTRY
from corewars_server.operations.registry import invoke
from corewars_server.settings import Settings
from corewars_server.store import ladder
from corewars_server.store.database import Database
from corewars_server.store.lookup import every
from corewars_server.store.tables import Rating

SIZES = 1000, 10_000
GRAIN = 10
# For what varies with the data, such as the width of a ladder.
SLACK = 500


@pytest.fixture(scope="module")
def scale():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
        return importlib.import_module("scale")


@pytest.fixture(scope="module")
def pasts(scale, seated_data, tmp_path_factory):
    filled = []
    for matches in SIZES:
        data = shutil.copytree(seated_data, tmp_path_factory.mktemp("past") / "data")
        settings = Settings(data=data)
        filled.append((settings, scale.fill(settings.database_url, matches)))
    return filled


@contextmanager
def counting():
    """Grows by one item for every GRAIN steps, on any connection."""
    taken = []

    def watch(connection, _record):
        connection.set_progress_handler(lambda: taken.append(None), GRAIN)

    event.listen(Engine, "connect", watch)
    try:
        yield taken
    finally:
        event.remove(Engine, "connect", watch)


def route(target):
    """The operation that a GET reaches, and its arguments."""
    path, _, query = f"/api/{target}".partition("?")
    for operation in sorted(REGISTRY.values(), key=lambda one: one.path.count("{")):
        if operation.method == "GET" and (found := compile_path(operation.path)[0].match(path)):
            return operation.name, found.groupdict() | dict(parse_qsl(query))
    raise LookupError(target)


async def work(scale, settings, marks, steps):
    async with Arena.open(settings) as arena:
        # The log's batches would be counted against whichever call they met.
        arena.audit._batching.cancel()
        counted = {}

        async def call(case, caller, name, /, **arguments):
            await arena.audit.flush()
            steps.clear()
            reply = await invoke(arena, REGISTRY[name], caller, arguments)
            counted[case] = len(steps) * GRAIN
            return reply

        admin = await arena.authenticate((settings.data / "admin.token").read_text().strip())
        invitation = await call("token", admin, "issue_token", name=scale.BUSY_PLAYER)
        busy = await arena.authenticate(invitation.token)
        for case, target in scale.reads(marks).items():
            if target != "health":
                name, arguments = route(target)
                await call(case, busy if name.startswith("list_my_") else admin, name, **arguments)
        mine = await call("submit", busy, "submit_warrior", source="dat #1, #1")
        rival = marks.busy_warrior
        await call("challenge", busy, "challenge", warrior_id=mine.id, opponent_id=rival)
        entry = await call("enter", busy, "enter_hill", warrior_id=mine.id, timeout=60)
        assert entry.status == "done"
        return counted


@pytest.fixture(scope="module")
def counts(scale, pasts):
    with counting() as steps:
        return [asyncio.run(work(scale, *past, steps)) for past in pasts]


def test_ten_times_the_matches_take_no_more_steps(counts):
    small, large = counts
    assert min(small.values()) > 0
    grown = {case: (few, large[case]) for case, few in small.items()}
    assert {case: both for case, both in grown.items() if both[1] > 1.25 * both[0] + SLACK} == {}


def test_a_rank_from_the_bands_is_a_place_in_the_order(pasts, counts):
    """Taking the counts has added a rating, and moved others, by real games."""
    database = Database(pasts[0][0].database_url)
    with database.read() as session:
        boards = {}
        for rating in every(session, Rating):
            boards.setdefault((rating.ruleset_id, rating.board), []).append(rating)
        for board in boards.values():
            board.sort(key=lambda rating: (rating.rating, rating.id), reverse=True)
            assert [ladder.rank(session, one) for one in board] == list(range(1, len(board) + 1))
    database.close()
