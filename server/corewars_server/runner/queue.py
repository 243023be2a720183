"""Whose match is played next. The `match` table has the same matches, so a crash loses none.

A player has at most one match being played, and the player served longest ago goes next: a
backlog delays only its owner.
"""

import heapq
import itertools
import threading
from collections.abc import Iterable
from dataclasses import dataclass, field

from ..store.tables import Kind, Match
from .engine import Stopping


@dataclass(order=True, frozen=True)
class Ticket:
    # A player's hill matches go before their challenges: other entries wait behind them.
    is_challenge: bool
    match_id: int
    player_id: int
    # Saves reading it back. Not kept for a waiting challenge, each of which has its own sources.
    match: Match | None = field(default=None, compare=False)


class Queue:
    """Safe from any thread."""

    def __init__(self) -> None:
        lock = threading.RLock()
        self._changed, self._emptied = threading.Condition(lock), threading.Condition(lock)
        self._tickets: dict[int, list[Ticket]] = {}
        self._playing: set[int] = set()
        self._unrecorded: set[int] = set()
        self._last_served: dict[int, int] = {}
        self._turns = itertools.count(1)
        self._closed = False

    def add(self, matches: Iterable[Match]) -> None:
        """Call after committing them. One that is already here is passed over."""
        with self._changed:
            for match in matches:
                if match.id in self._unrecorded:
                    continue
                self._unrecorded.add(match.id)
                tickets = self._tickets.setdefault(match.player_id, [])
                is_challenge = match.kind is Kind.CHALLENGE
                kept = None if is_challenge and tickets else match
                heapq.heappush(tickets, Ticket(is_challenge, match.id, match.player_id, kept))
                self._changed.notify()

    def take(self) -> Ticket:
        """Waits for a match. Its player gets no other until `release`."""
        with self._changed:
            self._changed.wait_for(lambda: self._closed or self._tickets.keys() - self._playing)
            if self._closed:
                raise Stopping
            player_id = min(self._tickets.keys() - self._playing, key=self._turn)
            ticket = heapq.heappop(self._tickets[player_id])
            if not self._tickets[player_id]:
                del self._tickets[player_id]
            self._playing.add(player_id)
            self._last_served[player_id] = next(self._turns)
            return ticket

    def upcoming(self, player_id: int, limit: int) -> list[Match]:
        """A player's next matches, short of their challenges. They stay in the queue."""
        with self._changed:
            tickets = heapq.nsmallest(limit, self._tickets.get(player_id, ()))
        return [ticket.match for ticket in tickets if ticket.match and not ticket.is_challenge]

    def release(self, ticket: Ticket) -> None:
        with self._changed:
            self._playing.remove(ticket.player_id)
            if ticket.player_id in self._tickets:
                self._changed.notify()
            elif self._is_idle():
                self._emptied.notify_all()

    def forget(self, ticket: Ticket) -> None:
        """Call in the transaction that ends its match: if that is lost, it can be added again."""
        with self._changed:
            self._unrecorded.discard(ticket.match_id)

    def wait_until_idle(self) -> None:
        """For work that gives way to matches. Also returns once the queue is closed."""
        with self._emptied:
            self._emptied.wait_for(lambda: self._closed or self._is_idle())

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
            self._emptied.notify_all()

    def _is_idle(self) -> bool:
        return not (self._tickets or self._playing)

    def _turn(self, player_id: int) -> tuple[int, Ticket]:
        return self._last_served.get(player_id, 0), self._tickets[player_id][0]
