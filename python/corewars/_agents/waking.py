"""Wakes a season's seats as the Director's wake list says. It makes no move for any of them."""

import asyncio
import time
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from .._errors import CorewarsError
from .link import Json, Link
from .seat import Agent, Call

# A seat that is still wanted when it has finished, or failed, is woken once more.
WAKINGS = 2
# How long a contender may go on, to write its notes, once its turn has locked.
GRACE_SECONDS = 5
SHORTEST_PAUSE, LONGEST_PAUSE = 0.04, 3


@dataclass
class Seat:
    name: str
    role: str
    scripted: bool
    agent: Agent
    link: Link
    folder: Path
    timeout: float
    # Its latest waking.
    task: asyncio.Task[None] | None = None
    clock: asyncio.Timeout | None = None
    moment: tuple[int, str] | None = None
    # How many more times it may be woken on this occasion.
    occasion: object = None
    chances: int = 0

    @property
    def label(self) -> str:
        return f"{self.name} (scripted)" if self.scripted else self.name

    @property
    def awake(self) -> bool:
        return self.task is not None and not self.task.done()


class Waker:
    """`say` gets a line for each turn, and for each seat that fails."""

    def __init__(self, seats: Mapping[str, Seat], say: Callable[[str], None]) -> None:
        self._seats, self._say = seats, say
        self._director = next(seat for seat in seats.values() if seat.role == "director")
        # Scripted contenders take a moment each, and in a fixed order a seed repeats a season.
        self._in_order = asyncio.Lock()
        self._since = time.monotonic()

    async def run(self) -> None:
        """Until the season is closed."""
        async with asyncio.TaskGroup() as self._tasks:
            moment = (0, "")
            while True:
                # Noted first: a seat that ends meanwhile may be on a list that is already stale.
                busy = {seat.name: seat.task for seat in self._seats.values() if seat.awake}
                listing = await self._director.link.call("get_wake_list")
                self._hurry(listing)
                if listing["turn"] != moment[0]:
                    self._say(f"Turn {listing['turn']}")
                if _moment(listing) != moment:
                    moment, self._since = _moment(listing), time.monotonic()
                if listing["phase"] == "closed":
                    break
                if listing["phase"] in ("submitting", "fighting"):
                    await self._wake_contenders(listing, busy)
                else:
                    await self._wake_next(listing)

    async def _wake_contenders(
        self, listing: Json, busy: Mapping[str, asyncio.Task[None] | None]
    ) -> None:
        """All at once, so that each has the whole window. Returns when there may be news."""
        link, tasks = self._director.link, [task for task in busy.values() if task]
        if idle := [entry for entry in listing["seats"] if entry["name"] not in busy]:
            state = await link.call("get_state")
            if _moment(state) != _moment(listing):
                return
            for entry in idle:
                if task := self._start(entry["name"], entry["why"], state):
                    tasks.append(task)
        # The Director is not wanted when a turn locks or is scored, so it has to look.
        waited = time.monotonic() - self._since
        pause = min(max(waited / 4, SHORTEST_PAUSE), LONGEST_PAUSE)
        if tasks:
            await asyncio.wait(tasks, timeout=max(pause, 0.5), return_when=asyncio.FIRST_COMPLETED)
        else:
            await asyncio.sleep(pause)

    async def _wake_next(self, listing: Json) -> None:
        """One at a time, since each reads what the one before has said."""
        wanted = {entry["name"]: entry["why"] for entry in listing["seats"]}
        closing = f"close_phase with turn {listing['turn']} and phase {listing['phase']}"
        wanted.setdefault(self._director.name, closing)
        for place, (name, why) in enumerate(wanted.items()):
            aside = " (whatever get_state says: the seats before you are silent)" if place else ""
            if task := self._start(name, why + aside, listing):
                return await task
        raise CorewarsError(
            f"the Director is silent in turn {listing['turn']}, and nobody acts in its place: "
            "mend its seat, and run again to resume"
        )

    def _hurry(self, listing: Json) -> None:
        """Cut short the contenders whose turn has locked."""
        soon = asyncio.get_running_loop().time() + GRACE_SECONDS
        for seat in self._seats.values():
            if seat.clock and not seat.clock.expired() and seat.moment != _moment(listing):
                seat.clock.reschedule(min(soon, seat.clock.when() or soon))

    def _start(self, name: str, why: str, state: Json) -> asyncio.Task[None] | None:
        """None if the seat has had its chances. An extension or an outage gives it new ones."""
        seat, (turn, phase) = self._seats[name], _moment(state)
        occasion = (turn, phase, state.get("deadline"), seat.link.address.outages)
        if seat.occasion != occasion:
            seat.occasion, seat.chances = occasion, WAKINGS
        if not seat.chances:
            return None
        seat.moment, seat.chances = (turn, phase), seat.chances - 1
        has_acted = partial(self._has_acted, seat)
        call = Call(name, seat.role, turn, phase, why, seat.link, seat.folder, has_acted)
        seat.task = self._tasks.create_task(self._wake(seat, call))
        return seat.task

    async def _has_acted(self, seat: Seat) -> bool:
        listing = await self._director.link.call("get_wake_list")
        wanted = {self._director.name, *(entry["name"] for entry in listing["seats"])}
        return _moment(listing) != seat.moment or seat.name not in wanted

    async def _wake(self, seat: Seat, call: Call) -> None:
        try:
            seat.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            async with (
                self._in_order if seat.scripted else nullcontext(),
                asyncio.timeout(seat.timeout) as seat.clock,
            ):
                await seat.agent.wake(call)
        except TimeoutError:
            # One that hangs would only hang again.
            seat.chances = 0
            self._say(f"{seat.label} ran out of time in turn {call.turn}, and was stopped")
        except Exception as error:
            reason = error if isinstance(error, CorewarsError | OSError) else repr(error)
            self._say(f"{seat.label} failed in turn {call.turn}: {reason}")
        finally:
            seat.clock = None


def _moment(state: Json) -> tuple[int, str]:
    return state["turn"], state["phase"]
