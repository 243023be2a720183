"""An arena with a history: reading it, copying it and starting on it."""

import time

import mcp
from arena import COREWARS, served
from history import BUSY_HILL

from .interfaces import command, timed
from .stage import Stage, Ways, feature

USUAL_ROWS = 20


def listing(stage: Stage, rows: int, ways: Ways, path: str, link: str) -> Ways:
    """The browser's pages have one size."""
    if rows == USUAL_ROWS:
        ways["browser"] = stage.archivist.opens(path, f"main a[href^='{link}']")
    return ways


@feature(USUAL_ROWS, "rows")
def ladder(stage: Stage, rows: int) -> Ways:
    reader = stage.archivist
    assert len(reader.client.ladder(BUSY_HILL, limit=rows)) == rows
    ways = {
        "CLI": timed(reader.cli, "ladder", BUSY_HILL, "--limit", rows),
        **reader.calls("get_ladder", ruleset=BUSY_HILL, board="warriors", limit=rows),
    }
    return listing(stage, rows, ways, f"/ladder/{BUSY_HILL}?board=warriors", "/warriors/")


@feature(USUAL_ROWS, "rows")
def lists(stage: Stage, rows: int) -> Ways:
    reader = stage.archivist
    ways = {
        "CLI": timed(reader.cli, "matches", "--limit", rows),
        **reader.calls("list_matches", limit=rows),
    }
    return listing(stage, rows, ways, "/", "/matches/")


@feature(500, "matches")
def export(stage: Stage, matches: int) -> Ways:
    reader = stage.archivist
    after = reader.client.matches(1)[0]["id"] - matches
    return {
        "CLI": timed(reader.cli, "export", "--after-id", after),
        "REST": timed(lambda: list(reader.client.export_matches(after_id=after))),
    }


@feature(1000, "matches")
def backup(stage: Stage, matches: int) -> Ways:
    data = stage.archive(matches)
    return {
        "CLI": lambda: timed(
            command, "backup", stage.scratch / f"{next(stage.serial)}.db", "--data", data
        )()
    }


@feature(1000, "matches")
def restore(stage: Stage, matches: int) -> Ways:
    command(
        "backup",
        file := stage.scratch / f"{next(stage.serial)}.db",
        "--data",
        stage.archive(matches),
    )
    return {
        "CLI": lambda: timed(
            command, "restore", file, "--data", stage.scratch / str(next(stage.serial))
        )()
    }


@feature(1000, "matches")
def start(stage: Stage, matches: int) -> Ways:
    """`corewars serve` until it answers, and `corewars mcp` until it has listed its tools."""
    data = stage.scratch / f"start{matches}"
    data.mkdir()
    command("backup", data / "arena.db", "--data", stage.archive(matches))

    def serve() -> float:
        began = time.perf_counter()
        with served(data) as server:
            server.admin.health()
            return time.perf_counter() - began

    async def over_stdio() -> float:
        began = time.perf_counter()
        launch = mcp.StdioServerParameters(command=COREWARS, args=["mcp", "--data", str(data)])
        async with mcp.Client(launch) as client:
            await client.list_tools()
            return time.perf_counter() - began

    return {"REST": serve, "MCP": lambda: stage.portal.call(over_stdio)}
