"""Time what the server adds to the engine, on loopback.

python benchmarks/latency.py FOLDER_OF_94NOP_WARRIORS
"""

import argparse
import asyncio
import os
import random
import time
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import httpx
import mcp
from arena import Arena, arena
from common import load, seconds
from mcp.client.oauth import BearerAuth

import corewars
from corewars import PRESETS, Warrior
from corewars.replies import ExportedMatch


def disk_sync(folder: Path) -> float:
    with (folder / "sync").open("wb", buffering=0) as file:

        def sync() -> None:
            file.write(bytes(4096))
            os.fsync(file.fileno())

        return median(seconds(sync) for _ in range(50))


async def challenges(server: Arena) -> None:
    token = server.invite("challenger")
    house = {warrior.name: warrior for warrior in corewars.house("cw88lite")}
    rivals = [(row["warrior_id"], house[row["name"]]) for row in server.admin.standings("cw88lite")]
    with corewars.Client(server.url, token) as player:
        mine = [(player.submit(one.source, "cw88lite")["id"], one) for one in house.values()]
    extra, engine = [], []
    async with mcp.Client(f"{server.url}/mcp", auth=BearerAuth(token)) as client:
        for seed in range(200):
            (my_id, ours), (their_id, theirs) = random.choice(mine), random.choice(rivals)
            arguments = {"warrior_id": my_id, "opponent_id": their_id, "rounds": 20, "seed": seed}
            started = time.perf_counter()
            reply: Any = await client.call_tool("challenge", arguments)
            whole = time.perf_counter() - started
            assert reply.structured_content["forensics"]
            play = partial(corewars.battle, ours, theirs, rounds=20, seed=seed, forensics=True)
            engine.append(seconds(play))
            extra.append(whole - engine[-1])
    print(
        f"a 20-round cw88lite challenge over MCP: {median(extra) * 1e3:.1f} ms over the engine's "
        f"{median(engine) * 1e3:.1f} ms; a disk sync takes {disk_sync(server.data) * 1e3:.1f} ms"
    )


def entries(server: Arena, warriors: list[Warrior]) -> None:
    """Entries to a full hill, each against the same matches played by the library."""
    server.admin.set_visibility("94nop", "open")
    ratios, seen = [], None
    for number, warrior in enumerate(warriors[:30]):
        full = len(server.admin.standings("94nop")) == 20
        with corewars.Client(server.url, server.invite(f"entrant{number}")) as player:
            warrior_id = player.submit(warrior.source, "94nop")["id"]
            whole = seconds(partial(player.enter, warrior_id, "94nop"))
        played = list(server.admin.export_matches(hill="94nop", after_id=seen, sources=True))
        seen = played[-1]["id"]
        if full:
            ratios.append(whole / sum(map(_replayed, played)))
    print(f"an entry to a full 94nop hill: {median(ratios):.2f}x the engine's time")


def _replayed(match: ExportedMatch) -> float:
    warriors = [corewars.assemble(source or "", match["ruleset"]) for source in match["sources"]]
    return seconds(lambda: corewars.battle(*warriors, rounds=match["rounds"], seed=match["seed"]))


def first_frames(server: Arena) -> None:
    with httpx.Client(base_url=server.url) as http:

        def first_frame(match_id: int, cycle: int) -> float:
            started = time.perf_counter()
            path = f"/api/matches/{match_id}/rounds/249/replay?from_cycle={cycle}"
            with http.stream("GET", path) as stream:
                next(line for line in stream.iter_lines() if line == "event: frame")
                return time.perf_counter() - started

        for hill in ("94nop", "94", "94x"):
            matches = http.get("/api/matches/recent", params={"hill": hill}).json()["matches"]
            for cycle in (0, 80_000):
                times = [first_frame(match["id"], cycle) for match in matches]
                print(
                    f"first frame of round 249 in {hill}, from cycle {cycle}: "
                    f"median {median(times) * 1e3:.0f} ms, worst {max(times) * 1e3:.0f} ms"
                )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", choices=("challenges", "frames", "entries"))
    args = parser.parse_args()
    warriors = load(args.folder, PRESETS["94nop"], None)
    random.seed(1)
    random.shuffle(warriors)
    with arena() as server:
        if args.only in (None, "challenges"):
            asyncio.run(challenges(server))
        if args.only in (None, "frames"):
            first_frames(server)
        if args.only in (None, "entries"):
            entries(server, warriors)


if __name__ == "__main__":
    main()
