"""Shares the cores and the interpreter: the more a player asks for at once, the less each gets.

A player who is alone on the server still gets all of both.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from corewars.internal import give_way

from ..identity import SERVER, SPECTATOR, Caller

# Even a modest player's matches give way to the threads that answer calls. Only a little, since
# they then give way to the machine's other programs too.
LEAST_NICE = 4
NICEST = 19
# For each further thing that a player asks for at once.
DEMAND_STEP = 5
# For each player beyond two who has a match waiting or being played.
CROWD_STEP = 8
# A player with more than this going on rests between turns while others are about.
MODEST_DEMAND = 4
REST_FOR_EACH_SECOND = 9
# All that one call waits for the rests of its caller's others.
MAX_REST_SECONDS = 4
ABOUT_SECONDS = 2
# The longest that one write waits for reads, in all.
COURTESY_SECONDS = 0.03


class Shares:
    def __init__(self, demand: Callable[[int], int], players: Callable[[], int]) -> None:
        """`demand` counts what a player has open or waiting; `players`, those with matches."""
        self._demand, self._players = demand, players
        # The two callers seen last, and when.
        self._latest = self._previous = (SPECTATOR, float("-inf"))
        self._reads = 0
        self._no_reads = threading.Event()
        self._no_reads.set()

    @contextmanager
    def reading(self) -> Iterator[None]:
        """On the event loop."""
        self._reads += 1
        self._no_reads.clear()
        try:
            yield
        finally:
            self._reads -= 1
            if not self._reads:
                self._no_reads.set()

    def courtesy(self) -> Callable[..., None]:
        """For a write to call before each statement: it waits for a gap between reads.

        A read gives up the GIL at each row, and beside a busy thread is slow to regain it.
        """
        left = COURTESY_SECONDS

        def let_reads_pass(*_statement: object) -> None:
            nonlocal left
            if self._reads and left > 0:
                began = time.monotonic()
                self._no_reads.wait(left)
                left -= time.monotonic() - began

        return let_reads_pass

    def give_way(self, player_id: int | None) -> None:
        """Rank the engine work that this thread goes on to do. None is work that many wait for."""
        extra = 0 if player_id is None else max(0, self._demand(player_id) - 1)
        crowd = max(0, self._players() - 2)
        give_way(min(NICEST, LEAST_NICE + DEMAND_STEP * extra + CROWD_STEP * crowd))

    def rest(self, caller: Caller, spent: float) -> float:
        """Seconds to wait after spending so many in the interpreter, which has no priorities."""
        if caller == SERVER:
            return 0
        now = time.monotonic()
        if self._latest[0] != caller:
            self._previous = self._latest
        self._latest = caller, now
        alone = now > self._previous[1] + ABOUT_SECONDS
        if alone or caller == SPECTATOR:
            return 0
        demand = self._demand(caller.player_id)
        if demand <= MODEST_DEMAND:
            return 0
        return min(REST_FOR_EACH_SECOND * spent, MAX_REST_SECONDS / demand)
