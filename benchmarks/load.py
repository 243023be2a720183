"""A server under a crowd: agents that never pause, live-feed clients, replays and a reader.

Everything runs on this machine, over loopback, and stops by itself. Exits with 1 on any error.
"""

import argparse
import asyncio
import itertools
import random
import resource
import statistics
import time
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from concurrent.futures import ProcessPoolExecutor
from typing import Any

import psutil
from arena import Arena, arena
from crowd import Caller, connected, listen, play, watch

READS_PER_SECOND = 25
# Connecting 500 clients at once is not what is measured.
WARM_UP_SECONDS = 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--agents", type=int, default=100)
    parser.add_argument("--feeds", type=int, default=500)
    parser.add_argument("--replays", type=int, default=50)
    parser.add_argument("--hills", nargs="+", default=["cw88lite", "94nop", "88", "tiny", "nano"])
    parser.add_argument("--database", help="an empty one; SQLite by default")
    options = parser.parse_args()
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with arena(*(["--database", options.database] if options.database else [])) as server:
        raise SystemExit(measure(server, options))


def measure(server: Arena, options: argparse.Namespace) -> bool:
    for hill in options.hills:
        server.admin.configure_hill(hill, cooldown_seconds=0)
    tokens = [server.invite(f"agent{number}") for number in range(options.agents)]
    url, hills, end = server.url, options.hills, time.time() + WARM_UP_SECONDS + options.seconds
    # Apart, so that no client's delays are counted as the server's.
    with ProcessPoolExecutor(4) as pool:
        agents = pool.submit(_run, _agents, url, end, tokens, hills)
        listeners = pool.submit(_run, _listeners, url, end, options.feeds)
        viewers = pool.submit(_run, _viewers, url, end, options.replays)
        reader = pool.submit(_run, _reader, url, end, hills)
        time.sleep(WARM_UP_SECONDS)
        _report_server(server, end)
    tally, reads = agents.result(), reader.result()
    (heard, dropped), (gaps, cut_short) = listeners.result(), viewers.result()
    failures = dropped + cut_short
    print(", ".join(f"{count} {what}" for what, count in sorted(tally.items())))
    for name, times in [*sorted(reads.items()), ("all reads", [*itertools.chain(*reads.values())])]:
        print(f"{name:22}{_spread(times)}")
    if gaps:
        print(f"{'between replay frames':22}{_spread(gaps)}")
    if heard:
        print(f"feed clients each heard {min(heard)} to {max(heard)} events")
    print(f"streams that failed: {dict(Counter(failures)) or 'none'}")
    return bool(failures) or any("error" in what for what in tally)


def _report_server(server: Arena, end: float) -> None:
    process, start, memory = psutil.Process(server.pid), time.time(), []
    matches, cpu = _newest_match(server), sum(process.cpu_times()[:2])
    psutil.cpu_percent()
    for _ in range(10):
        time.sleep((end - start) / 10)
        memory.append(process.memory_info().rss >> 20)
    seconds = time.time() - start
    cores = (sum(process.cpu_times()[:2]) - cpu) / seconds
    print(f"machine {psutil.cpu_percent():.0f}% busy; the server took {cores:.2f} cores")
    print(f"memory at each tenth, MB: {' '.join(map(str, memory))}")
    print(f"{(_newest_match(server) - matches) / seconds:.0f} matches a second")


def _newest_match(server: Arena) -> int:
    return server.admin.matches(limit=1)[0]["id"]


def _spread(seconds: list[float]) -> str:
    cuts = statistics.quantiles(seconds, n=100, method="inclusive")
    figures = {"p50": cuts[49], "p99": cuts[98], "max": max(seconds)}
    return "".join(f"{name} {1000 * value:6.1f} ms   " for name, value in figures.items())


def _run(role: Callable[..., Coroutine[Any, Any, Any]], *arguments: Any) -> Any:
    return asyncio.run(role(*arguments))


async def _until(end: float, work: Iterable[Awaitable[None]]) -> list[str]:
    """Gives what failed before the end."""
    tasks = [asyncio.ensure_future(one) for one in work]
    await asyncio.sleep(end - time.time())
    failures = [repr(task.exception()) for task in tasks if task.done()]
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
    return failures


async def _agents(url: str, end: float, tokens: list[str], hills: list[str]) -> Counter[str]:
    tally: Counter[str] = Counter()
    async with connected(url) as http:
        agents = (
            play(Caller(http, token, mcp=number % 2 == 0), hills[number % len(hills)], tally)
            for number, token in enumerate(tokens)
        )
        tally.update([f"error: {failure}" for failure in await _until(end, agents)])
    return tally


async def _listeners(url: str, end: float, feeds: int) -> tuple[list[int], list[str]]:
    heard = [0] * feeds
    async with connected(url) as http:
        return heard, await _until(end, (listen(http, heard, index) for index in range(feeds)))


async def _viewers(url: str, end: float, replays: int) -> tuple[list[float], list[str]]:
    gaps: list[float] = []
    async with connected(url) as http:
        # Long rounds in a full-sized core.
        matches = (await Caller(http)("list_matches", hill="94nop"))["matches"]

        async def binge() -> None:
            while True:
                await watch(http, random.choice(matches)["id"], gaps)

        return gaps, await _until(end, (binge() for _ in range(replays)))


async def _reader(url: str, end: float, hills: list[str]) -> dict[str, list[float]]:
    """Reads on a timetable, so that a stall is counted once for every read that it holds up."""
    times = defaultdict(list)
    warm = time.time() + WARM_UP_SECONDS
    async with connected(url) as http, asyncio.TaskGroup() as group:
        call = Caller(http)

        async def read(operation: str, arguments: dict[str, Any]) -> None:
            started = time.perf_counter()
            await call(operation, **arguments)
            if time.time() > warm:
                times[operation].append(time.perf_counter() - started)

        while time.time() < end:
            hill = random.choice(hills)
            choices: list[tuple[str, dict[str, Any]]] = [
                ("get_hill_standings", {"hill": hill}),
                ("get_hill_history", {"hill": hill}),
                ("get_ladder", {"ruleset": hill}),
                ("get_warrior", {"warrior_id": random.randint(1, 20)}),
                ("list_hills", {}),
                ("list_matches", {}),
            ]
            group.create_task(read(*random.choice(choices)))
            await asyncio.sleep(random.expovariate(READS_PER_SECOND))
    return times


if __name__ == "__main__":
    main()
