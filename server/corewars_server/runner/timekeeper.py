"""Keeps seasons' deadlines. They are in the database, so a restart loses none."""

import asyncio
from contextlib import suppress
from functools import partial

from ..errors import StorageError
from ..seasons import turns
from ..store import season_turns
from ..store.tables import now
from .setbacks import pause_after
from .signals import ANY_SEASON, Signals
from .writer import Transaction


class Timekeeper:
    def __init__(self, read: Transaction, write: Transaction, signals: Signals) -> None:
        self._read = read
        self._write = write
        self._signals = signals
        self._after_outage = False

    async def resume(self) -> None:
        for season_id in await self._read(season_turns.on_the_clock):
            await self._carry_out(season_id, turns.on_restart)

    async def run(self) -> None:
        """Returns once the signals are closed."""
        while not self._signals.closed:
            with self._signals.watch(ANY_SEASON) as changed, suppress(TimeoutError):
                try:
                    pause = await self._tick()
                except Exception as error:
                    self._after_outage |= isinstance(error, StorageError)
                    pause = pause_after(error, "keep a season's deadline")
                await asyncio.wait_for(changed.wait(), pause)

    async def _tick(self) -> float | None:
        """Deal with what is due, and give the seconds until anything else is."""
        if self._after_outage:
            # No seat could act either.
            await self.resume()
            self._after_outage = False
        deadline = await self._read(season_turns.next_deadline)
        if deadline is None:
            return None
        if deadline <= now():
            for season_id in await self._read(partial(season_turns.on_the_clock, until=now())):
                await self._carry_out(season_id, turns.on_deadline)
        return max(0.0, float((deadline - now()).total_seconds()))

    async def _carry_out(self, season_id: int, step: season_turns.Step) -> None:
        await self._write(lambda session: season_turns.carry_out(session, season_id, step))
