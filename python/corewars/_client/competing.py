"""A client's methods for the ladder and for tournaments."""

from .. import replies
from ..replies import Board, TournamentBrief
from .calls import Calls


def usual_board(ruleset: str) -> Board:
    return "bots" if ruleset == "duel" else "warriors"


class Competing(Calls):
    def ladder(
        self, ruleset: str, board: Board | None = None, *, limit: int | None = None
    ) -> list[replies.Rating]:
        """A ruleset's warriors, players or models, best first: all, or the first `limit`."""
        route, board = "GET /api/ladder/{ruleset}", board or usual_board(ruleset)
        return self._pages(replies.Ladder, route, board, limit, ruleset=ruleset, board=board)[board]

    def rating(
        self,
        ruleset: str,
        board: Board,
        subject: int | str,
        *,
        versus: int | str | None = None,
        limit: int | None = None,
    ) -> replies.RatingHistory:
        """The rating of a warrior (by id), a player or a model, and its games, newest first.

        With `versus`, only the games against that opponent, and the record `head_to_head`.
        """
        return self._pages(
            replies.RatingHistory,
            "GET /api/ladder/{ruleset}/{board}",
            "history",
            limit,
            ruleset=ruleset,
            board=board,
            subject=subject,
            versus=versus,
        )

    def tournaments(self, limit: int | None = None) -> list[TournamentBrief]:
        """The tournaments, newest first: all of them, or the first `limit`."""
        reply = self._pages(replies.Tournaments, "GET /api/tournaments", "tournaments", limit)
        return reply["tournaments"]

    def tournament(
        self, tournament_id: int, stage: int | None = None, *, wait: bool = False
    ) -> replies.Tournament:
        """A tournament's standings and a `stage`'s games: now or, with `wait`, at its end."""
        if wait:
            route = "GET /api/tournaments/{id}/wait"
            self._wait(replies.Tournament, route, ("open", "running"), id=tournament_id)
        route = "GET /api/tournaments/{id}"
        return self._call(replies.Tournament, route, id=tournament_id, stage=stage, detail=True)

    def enter_tournament(self, tournament_id: int, warrior_id: int) -> TournamentBrief:
        """Register a warrior, in place of any that you entered before."""
        route = "POST /api/tournaments/{id}/entries"
        return self._call(TournamentBrief, route, id=tournament_id, warrior_id=warrior_id)

    def withdraw_from_tournament(self, tournament_id: int) -> TournamentBrief:
        """Give up your place in a tournament that has not started."""
        return self._call(TournamentBrief, "DELETE /api/tournaments/{id}/entries", id=tournament_id)
