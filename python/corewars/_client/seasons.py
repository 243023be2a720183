"""A client's methods for hosting and watching seasons. Seats play over MCP."""

from collections.abc import Generator, Mapping, Sequence
from typing import Any

from .. import replies
from .calls import Calls


class Seasons(Calls):
    def create_season(
        self,
        name: str,
        players: Sequence[str | Mapping[str, Any]] | None = None,
        *,
        council_scripted: bool | Sequence[str] | None = None,
        turns: int | None = None,
        window_seconds: float | None = None,
        council_seconds: float | None = None,
        rounds: int | None = None,
        seed: int | None = None,
        after_season_id: int | None = None,
    ) -> replies.NewSeason:
        """For the admin: a season, and its seats' tokens, which are shown only now.

        A player is a name, or a dictionary of `name` and any of `bias`, `scripted` and `model`.
        """
        return self._call(
            replies.NewSeason,
            "POST /api/seasons",
            name=name,
            players=players and [{"name": p} if isinstance(p, str) else dict(p) for p in players],
            council_scripted=council_scripted,
            turns=turns,
            window_seconds=window_seconds,
            council_seconds=council_seconds,
            rounds=rounds,
            seed=seed,
            after_season_id=after_season_id,
        )

    def seasons(self, limit: int | None = None) -> list[replies.SeasonBrief]:
        """Seasons, newest first: all, or the first `limit`."""
        return self._pages(replies.Seasons, "GET /api/seasons", "seasons", limit)["seasons"]

    def season(self, season_id: int) -> replies.Season:
        """All that is public of a season: seats, rules, proposals, alliances and every turn."""
        return self._call(replies.Season, "GET /api/seasons/{id}", id=season_id)

    def season_events(self, season_id: int, limit: int | None = None) -> list[replies.SeasonEvent]:
        """A season's events, newest first: all, or the first `limit`."""
        route = "GET /api/seasons/{id}/events"
        return self._pages(replies.SeasonEvents, route, "events", limit, id=season_id)["events"]

    def constitution(self) -> list[replies.Article]:
        """The ten rules by which a season's Judge decides."""
        return self._call(replies.Constitution, "GET /api/constitution")["rules"]

    def export_season(self, season_id: int) -> Generator[replies.SeasonEvent, None, None]:
        """A season's events, oldest first, as they arrive."""
        return self._connection.lines("GET /api/seasons/{id}/export", id=season_id)
