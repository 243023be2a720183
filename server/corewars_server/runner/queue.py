"""Whose match is played next. The `match` table has the same matches, so a crash loses none.

A player has at most one match being played, and the player served longest ago goes next: a
backlog delays only its owner. Of a player's matches, those that hold up other players go first.
"""

import heapq
import itertools
import threading
from collections.abc import Iterable
from dataclasses import dataclass

from ..store.tables import Entry, Kind, Match, Status
from .engine import Stopping


@dataclass(frozen=True, eq=False)
class Ticket:
    match_id: int
    player_id: int
    hill_id: int | None
    is_challenge: bool
    # Saves reading it back. Not kept for a waiting challenge, each of which has its own sources.
    match: Match | None


class Queue:
    """Safe from any thread."""

    def __init__(self) -> None:
        lock = threading.RLock()
        self._changed, self._emptied = threading.Condition(lock), threading.Condition(lock)
        self._tickets: dict[int, list[Ticket]] = {}
        self._playing: set[int] = set()
        # With the entry that each is for.
        self._unrecorded: dict[int, int | None] = {}
        # By hill, the entries that have not started and whose they are.
        self._lines: dict[int | None, dict[int, int]] = {}
        self._last_served: dict[int, int] = {}
        self._turns = itertools.count(1)
        self._closed = False

    def add(self, matches: Iterable[Match]) -> None:
        """Call after committing them. One that is already here is passed over."""
        with self._changed:
            for match in matches:
                if match.id in self._unrecorded:
                    continue
                self._unrecorded[match.id] = match.entry_id
                tickets = self._tickets.setdefault(match.player_id, [])
                is_challenge = match.kind is Kind.CHALLENGE
                kept = None if is_challenge and tickets else match
                tickets.append(Ticket(match.id, match.player_id, match.hill_id, is_challenge, kept))
                self._changed.notify()

    def line_up(self, entries: Iterable[Entry]) -> None:
        """Call after committing a change to them."""
        with self._changed:
            for entry in entries:
                line = self._lines.setdefault(entry.hill_id, {})
                if entry.status is Status.QUEUED:
                    line[entry.id] = entry.player_id
                else:
                    line.pop(entry.id, None)

    def holds_up_others(self, ticket: Ticket) -> bool:
        with self._changed:
            waiting = self._lines.get(ticket.hill_id, {}).values()
            return any(player_id != ticket.player_id for player_id in waiting)

    def challenges(self, player_id: int) -> int:
        with self._changed:
            return sum(ticket.is_challenge for ticket in self._tickets.get(player_id, ()))

    def players(self) -> int:
        """How many have a match that is waiting or being played."""
        with self._changed:
            return len(self._tickets.keys() | self._playing)

    def take(self) -> Ticket:
        """Waits for a match. Its player gets no other until `release`."""
        with self._changed:
            self._changed.wait_for(lambda: self._closed or self._tickets.keys() - self._playing)
            if self._closed:
                raise Stopping
            player_id = min(self._tickets.keys() - self._playing, key=self._turn)
            ticket = min(self._tickets[player_id], key=self._rank)
            self._tickets[player_id].remove(ticket)
            if not self._tickets[player_id]:
                del self._tickets[player_id]
            self._playing.add(player_id)
            self._last_served[player_id] = next(self._turns)
            return ticket

    def upcoming(self, player_id: int, limit: int) -> list[Match]:
        """A player's next matches, short of their challenges. They stay in the queue."""
        with self._changed:
            tickets = heapq.nsmallest(limit, self._tickets.get(player_id, ()), key=self._rank)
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
            self._unrecorded.pop(ticket.match_id, None)

    def ends_a_set(self, match: Match) -> bool:
        """Whether it is the last that its entry waits for."""
        with self._changed:
            return match.entry_id is not None and not any(
                entry_id == match.entry_id and id != match.id
                for id, entry_id in self._unrecorded.items()
            )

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

    def _turn(self, player_id: int) -> tuple[int, int]:
        return self._last_served.get(player_id, 0), self._tickets[player_id][0].match_id

    def _rank(self, ticket: Ticket) -> tuple[bool, bool, int]:
        return not self.holds_up_others(ticket), ticket.is_challenge, ticket.match_id
