"""A Dask cluster beside local threads, on the same cores: what the trip costs.

python benchmarks/cluster.py
"""

import os
import time
from collections.abc import Callable
from functools import partial

from distributed import Client, LocalCluster

import corewars

STEPPER = "step equ 4\nadd #step, 3\nmov 2, @2\njmp -2\ndat 0"
REPEAT = 3


def cases() -> dict[str, Callable[..., object]]:
    big, nano = corewars.house("94nop"), corewars.house("nano")
    return {
        "battle, nano, 100 rounds": partial(corewars.battle, *nano[:2]),
        "battle, 94nop, 250 rounds": partial(corewars.battle, *big[:2], rounds=250),
        "benchmark, 94nop": partial(corewars.benchmark, big[0]),
        "tune, 94nop, 10,000 rounds": partial(
            corewars.tune, STEPPER, {"step": (1, 3999)}, rules="94nop", budget=10_000
        ),
        "round_robin, 200 nano": partial(corewars.round_robin, (nano * 200)[:200], rounds="all"),
        "round_robin, 16 94nop": partial(corewars.round_robin, (big * 16)[:16]),
    }


def measure(work: Callable[[], object], client: Client) -> tuple[float, float]:
    """Seconds by the clock, and of processor time here (with the scheduler) and on the workers."""

    def used() -> float:
        on_workers: dict[str, float] = client.run(time.process_time)
        return sum(on_workers.values())

    there, here, started = used(), time.process_time(), time.perf_counter()
    work()
    elapsed, here = time.perf_counter() - started, time.process_time() - here
    return elapsed, here + used() - there


def main() -> None:
    with (
        LocalCluster(
            n_workers=os.cpu_count(), threads_per_worker=1, dashboard_address="127.0.0.1:0"
        ) as cluster,
        Client(cluster) as client,
    ):
        print(f"{'':28}{'threads':>10}{'cluster':>10}{'ratio':>8}{'processor':>11}")
        for name, call in cases().items():
            works = partial(call, seed=1), partial(call, seed=1, cluster=client)
            passes = [[measure(work, client) for work in works] for _ in range(REPEAT)]
            (local, local_used), (remote, remote_used) = map(min, zip(*passes, strict=True))
            print(
                f"{name:28}{local * 1000:8.1f}ms{remote * 1000:8.1f}ms"
                f"{remote / local:8.2f}{remote_used / local_used:11.2f}"
            )


if __name__ == "__main__":
    main()
