import time
from collections.abc import Callable
from pathlib import Path

import corewars


def load(folder: Path, rules: corewars.Rules, half: int | None) -> list[corewars.Warrior]:
    """The folder's warriors that assemble under the rules; with `half`, from every other file."""
    paths = sorted(folder.glob("*.red"))
    warriors = []
    for path in paths if half is None else paths[half::2]:
        try:
            warriors.append(corewars.load(path, rules))
        except corewars.AssemblyError:
            continue
    # Another simulator is given the listing as it stands, which for these depends on the match.
    return [warrior for warrior in warriors if not warrior.reads_match]


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def best(*works: Callable[[], object], repeat: int = 5) -> list[float]:
    """The best time of each, taken in turn so that all meet the same noise."""
    passes = [[seconds(work) for work in works] for _ in range(repeat)]
    return [min(times) for times in zip(*passes, strict=True)]
