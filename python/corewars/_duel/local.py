"""A series of duels on this machine, each bot in its own process."""

import asyncio
import os
import sys
from collections.abc import Callable, Coroutine, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from .._arguments import Progress, match_seed
from .._errors import AssemblyError, SettingsError, whole_number
from .._warrior import Warrior, assemble
from .messages import PASSES, Pass
from .process import PYTHON_HOST, ProcessSeat
from .referee import SEATS, Record, RecordedOutcome, Referee
from .rules import DuelRules
from .sandbox import CLOCK as SANDBOX_CLOCK
from .sandbox import SandboxSeat, Workers
from .script import Script, read_script
from .table import Clock, play, series_game

MAX_GAMES = 100_000
_T = TypeVar("_T")


@dataclass(frozen=True)
class Series:
    """The games between two bots. Every pair is in the order in which the bots were given."""

    names: tuple[str, ...]
    rules: DuelRules
    seed: int
    games: tuple[Record, ...] = field(repr=False)

    @property
    def wins(self) -> tuple[int, ...]:
        return tuple(sum(end["winner"] == seat for end in self._outcomes()) for seat in SEATS)

    @property
    def draws(self) -> int:
        return len(self.games) - sum(self.wins)

    @property
    def kills(self) -> tuple[int, ...]:
        return tuple(sum(end["kills"][seat] for end in self._outcomes()) for seat in SEATS)

    @property
    def passes(self) -> tuple[dict[Pass, int], ...]:
        """How many ticks each bot passed, by kind."""
        ticks = [moves for game in self.games for moves in game["moves"]]
        return tuple(
            {kind: sum(moves[seat] == kind for moves in ticks) for kind in PASSES} for seat in SEATS
        )

    def _outcomes(self) -> list[RecordedOutcome]:
        return [game["outcome"] for game in self.games if game["outcome"]]


def duel(
    first: str | os.PathLike[str],
    second: str | os.PathLike[str],
    *,
    games: int = 20,
    seed: int | None = None,
    rules: DuelRules | None = None,
    clock: Clock | None = None,
    show: Callable[[str], object] | None = None,
    progress: Progress | None = None,
    host: Sequence[str] = PYTHON_HOST,
    sandbox: bool = False,
) -> Series:
    """Play two bots against each other. Each is a Python file, or the name of a house bot.

    Args:
        games: How many in all. They come in pairs on one placement, with the sides swapped.
        clock: By default `Clock.lockstep()`.
        show: Gets each line that a bot prints, tracebacks too. By default, standard error.
        progress: Called with the games played and the games in all.
        host: The command that runs a bot.
        sandbox: Run the bots as a server runs hosted ones, with its limits and its clock.
    """
    if sandbox and (clock or host != PYTHON_HOST):
        raise SettingsError("the sandbox counts fuel, not time: it takes no clock and no host")
    if sandbox:
        clock = SANDBOX_CLOCK
    games = whole_number("games", games, 1, MAX_GAMES)
    seed, rules, clock = match_seed(seed), rules or DuelRules(), clock or Clock.lockstep()
    if not isinstance(rules, DuelRules):
        raise SettingsError(f"rules must be DuelRules, not {type(rules).__name__}")
    scripts = [read_script(first), read_script(second)]
    labels = [Path(script.filename).name for script in scripts]
    if labels[0] == labels[1]:
        labels = [f"{label} #{number}" for number, label in enumerate(labels, 1)]
    show = show or partial(print, file=sys.stderr)
    workers = Workers()
    seat = partial(SandboxSeat, workers) if sandbox else partial(ProcessSeat, host=host)
    seats = [
        seat(script, partial(_labelled, show, label))
        for script, label in zip(scripts, labels, strict=True)
    ]
    return _run(_series(seats, workers, games, seed, rules, clock, progress))


def assemble_warrior(script: Script, warrior: str, rules: DuelRules) -> Warrior:
    """A bot's warrior. Errors point into the bot's file, if the Redcode stands there as it is."""
    try:
        return assemble(warrior, rules.engine)
    except AssemblyError as error:
        if not warrior or script.source.count(warrior) != 1:
            raise AssemblyError(error.errors, f"{script.filename}'s warrior") from None
        above = script.source.partition(warrior)[0].count("\n")
        moved = (replace(one, line=one.line + above) for one in error.errors)
        raise AssemblyError(moved, script.filename) from None


async def _series(
    seats: Sequence[ProcessSeat | SandboxSeat],
    workers: Workers,
    games: int,
    seed: int,
    rules: DuelRules,
    clock: Clock,
    progress: Progress | None,
) -> Series:
    async with AsyncExitStack() as stack:
        stack.push_async_callback(workers.close)
        for seat in seats:
            stack.push_async_callback(seat.close)
        joins, warriors, records = [], [], []
        opened = await asyncio.gather(*(seat.open() for seat in seats), return_exceptions=True)
        for seat, join in zip(seats, opened, strict=True):
            if isinstance(join, BaseException):
                raise join
            joins.append(join)
            warriors.append(assemble_warrior(seat.script, join["warrior"], rules))
        for number in range(games):
            await asyncio.gather(*(seat.prepare_game() for seat in seats))
            referee = Referee(warriors, rules, *series_game(seed, number))
            await play(referee, seats, clock)
            await asyncio.gather(*(seat.finish_game() for seat in seats))
            records.append(referee.record)
            if progress:
                progress(number + 1, games)
    return Series(tuple(join["name"] for join in joins), rules, seed, tuple(records))


def _labelled(show: Callable[[str], object], label: str, line: str) -> None:
    show(f"[{label}] {line}")


def _run(work: Coroutine[Any, Any, _T]) -> _T:
    """On a thread of its own, since the caller's may have a loop already, as a notebook's has."""
    loop = asyncio.new_event_loop()
    task = loop.create_task(work)
    try:
        with ThreadPoolExecutor(1) as thread:
            try:
                return thread.submit(loop.run_until_complete, task).result()
            finally:
                # After Ctrl-C, this ends the bots' processes before the thread is joined.
                loop.call_soon_threadsafe(task.cancel)
    finally:
        loop.close()
