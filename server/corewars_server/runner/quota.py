"""Bounds what each caller holds open. Spectators count as one caller."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from ..errors import Busy
from ..identity import SPECTATOR, Caller


class Quota:
    def __init__(self, things: str, *, per_player: int, for_spectators: int) -> None:
        self._things = things
        self._per_player, self._for_spectators = per_player, for_spectators
        self._open: Counter[Caller] = Counter()

    @contextmanager
    def __call__(self, caller: Caller) -> Iterator[None]:
        limit = self._for_spectators if caller == SPECTATOR else self._per_player
        if self._open[caller] >= limit:
            message = f"{limit} of your {self._things} are still open"
            raise Busy(f"too_many_{self._things}", message, limit=limit)
        self._open[caller] += 1
        try:
            yield
        finally:
            self._open[caller] -= 1
