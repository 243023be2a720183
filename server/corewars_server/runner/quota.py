"""Bounds what each caller holds open, and how often they call. Spectators count as one caller."""

import math
import time
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from contextlib import contextmanager

from ..errors import Busy
from ..identity import SPECTATOR, Caller


class Quota:
    def __init__(self, things: str, *, per_player: int, for_spectators: int) -> None:
        self._things = things
        self._per_player, self._for_spectators = per_player, for_spectators
        self._open: Counter[int] = Counter()

    @property
    def total(self) -> int:
        return self._open.total()

    def held_by(self, player_id: int) -> int:
        return self._open[player_id]

    @contextmanager
    def __call__(self, caller: Caller) -> Iterator[None]:
        limit = self._for_spectators if caller == SPECTATOR else self._per_player
        if self._open[caller.player_id] >= limit:
            message = f"{limit} of your {self._things} are still open"
            raise Busy(f"too_many_{self._things}", message, limit=limit)
        self._open[caller.player_id] += 1
        try:
            yield
        finally:
            self._open[caller.player_id] -= 1


class Rate:
    def __init__(self, things: str, *, per_minute: int) -> None:
        self._things, self._limit = things, per_minute
        self._times: dict[Caller, deque[float]] = defaultdict(lambda: deque(maxlen=per_minute))

    def __call__(self, caller: Caller) -> None:
        times, now, limit = self._times[caller], time.monotonic(), self._limit
        if len(times) == limit and (wait := math.ceil(times[0] + 60 - now)) > 0:
            message = f"you have made {limit} {self._things} in the last minute"
            raise Busy(f"too_many_{self._things}", message, limit=limit, retry_after=wait)
        times.append(now)
