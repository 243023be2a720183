"""A client's methods for reading live duels."""

from collections.abc import Generator
from typing import Any

from .. import replies
from .calls import Calls


class Duelling(Calls):
    def duels(
        self,
        limit: int | None = None,
        *,
        owner: str | None = None,
        bot_id: int | None = None,
        status: replies.Status | None = None,
    ) -> list[replies.DuelBrief]:
        """Duels, newest first: all, or the first `limit`. `owner` is a player's name."""
        only: dict[str, Any] = {"owner": owner, "bot_id": bot_id, "status": status}
        return self._pages(replies.Duels, "GET /api/duels", "duels", limit, **only)["duels"]

    def duel(self, duel_id: int) -> replies.StoredDuel:
        """A duel's bots and rules, and once it is done its result."""
        return self._call(replies.StoredDuel, "GET /api/duels/{id}", id=duel_id)

    def duel_scenes(self, duel_id: int) -> list[dict[str, Any]]:
        """A finished duel, tick by tick: owners, processes, and each side's vision and orders."""
        return self._call(replies.DuelScenes, "GET /api/duels/{id}/scenes", id=duel_id)["scenes"]

    def export_duel(self, duel_id: int) -> Generator[dict[str, Any], None, None]:
        """A finished duel's observations, actions and outcome, a line at a time."""
        return self._connection.lines("GET /api/duels/{id}/export", id=duel_id)
