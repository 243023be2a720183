"""How much longer one player waits while another sends the most that the limits allow."""

import argparse
import asyncio
import itertools
import multiprocessing
import os
import statistics
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress

from arena import Arena, arena
from crowd import Caller, Refused, challenge, connected, enter, new_source

import corewars
from corewars_server import settings
from corewars_server.bootstrap import HILLS

HILL = "94nop"
SLOW = "mov 0, 1\n"
_serial = itertools.count()

Loop = Callable[[], Awaitable[object]]


def _variant(code: str) -> str:
    number = os.getpid() % 50 * 100 + next(_serial) % 100
    return f"{code}dat #{number % 79}, #{number // 79}\n"


async def _matches(call: Caller) -> list[Loop]:
    imp = (await call("submit_warrior", source=SLOW, ruleset=HILL))["id"]

    async def entering(hill: str) -> None:
        warrior = await call("submit_warrior", source=_variant(SLOW), ruleset=hill)
        await enter(call, warrior["id"], hill)

    longest = {"warrior_id": imp, "opponent_id": imp, "rounds": 2500}
    return [
        *[lambda: challenge(call, **longest)] * settings.MAX_PENDING_CHALLENGES_PER_PLAYER,
        *(lambda hill=hill: entering(hill) for hill in HILLS),
        *[lambda: call("benchmark", source=SLOW, hill=HILL, rounds=10_000)] * 4,
    ]


async def _reads(call: Caller) -> list[Loop]:
    return [lambda: call("list_matches", limit=200)] * settings.MAX_OPEN_CALLS_PER_PLAYER


async def _sources(call: Caller) -> list[Loop]:
    padding = "; padding\n" * (corewars.MAX_SOURCE_BYTES // 11)
    return [
        lambda: call("submit_warrior", source=f";name {next(_serial)}\n{SLOW}{padding}")
    ] * settings.MAX_OPEN_CALLS_PER_PLAYER


async def _replays(call: Caller) -> list[Loop]:
    match = (await call("list_matches", hill="94x"))["matches"][0]

    async def replay() -> None:
        path = f"/api/matches/{match['id']}/rounds/0/replay?cps=0"
        async with call.http.get(path, headers=call.headers) as stream:
            async for _ in stream.content.iter_any():
                pass

    return [replay] * settings.MAX_STREAMS_PER_PLAYER


async def _everything(call: Caller) -> list[Loop]:
    reads, sources = await _reads(call), await _sources(call)
    return [*await _matches(call), *reads[:16], *sources[:16], *await _replays(call)]


HOGS = {hog.__name__[1:]: hog for hog in (_matches, _reads, _sources, _replays, _everything)}


def _hog(kind: str, url: str, token: str, seconds: int) -> None:
    # It stands for a client on another machine.
    os.nice(19)

    async def forever(loop: Loop) -> None:
        while True:
            try:
                await loop()
            except Refused:
                await asyncio.sleep(1)

    async def run() -> None:
        async with connected(url) as http, asyncio.timeout(seconds):
            await asyncio.gather(*map(forever, await HOGS[kind](Caller(http, token))))

    with suppress(TimeoutError):
        asyncio.run(run())


async def _waits(server: Arena, repeat: int) -> dict[str, float]:
    """The median of each, for players who do one thing at a time."""
    times = defaultdict(list)
    source = corewars.house(HILL)[0].source

    async def timed(name: str, work: Awaitable[dict[str, object]]) -> object:
        started = time.perf_counter()
        reply = await work
        times[name].append(time.perf_counter() - started)
        await asyncio.sleep(0.02)
        return reply.get("id")

    async with connected(server.url) as http:
        for _ in range(repeat):
            # A new one each time, for the cooldown.
            call = Caller(http, server.invite(f"player{next(_serial)}"))
            rival = (await call("submit_warrior", source=source, ruleset=HILL))["id"]
            for _ in range(10):
                await timed("standings", call("get_hill_standings", hill=HILL))
                await timed("submit", call("submit_warrior", source=new_source(HILL), ruleset=HILL))
            weak = (await call("submit_warrior", source=_variant("jmp 0\n"), ruleset=HILL))["id"]
            await timed("challenge", challenge(call, warrior_id=weak, opponent_id=rival, seed=1))
            await timed("benchmark", call("benchmark", warrior_id=weak, hill=HILL, seed=1))
            await timed("entry", enter(call, weak, HILL))
    return {name: statistics.median(values) for name, values in times.items()}


def _trials(
    options: argparse.Namespace,
) -> Iterator[tuple[str, dict[str, float], dict[str, float]]]:
    for kind in options.hogs:
        with arena() as server:
            # Full, so that the field stays the same.
            server.admin.configure_hill(HILL, size=len(corewars.house(HILL)))
            alone = asyncio.run(_waits(server, options.repeat))
            hog = multiprocessing.Process(
                target=_hog, args=(kind, server.url, server.invite("hog"), 300)
            )
            hog.start()
            try:
                time.sleep(2)
                yield kind, alone, asyncio.run(_waits(server, options.repeat))
                if not hog.is_alive():
                    raise SystemExit("the hog stopped early")
            finally:
                hog.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hogs", nargs="*", default=list(HOGS), help=", ".join(HOGS))
    parser.add_argument("--repeat", type=int, default=9)
    for kind, alone, hogged in _trials(parser.parse_args()):
        print(f"Beside a hog of {kind}:")
        for name, usual in alone.items():
            print(f"  {name:10} {1000 * usual:7.1f} ms alone, {hogged[name] / usual:5.2f}x")


if __name__ == "__main__":
    main()
