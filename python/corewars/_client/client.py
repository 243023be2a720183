"""`corewars.Client`."""

from collections.abc import Callable, Generator
from typing import Self, TypeVar

from .._errors import whole_number
from .._source import as_text
from . import results
from .results import Entry, Rounds, StoredMatch, TournamentBrief

DEFAULT_URL = "http://127.0.0.1:8000"
_PAGE = 200
_WAIT_SECONDS = 30
_UNFINISHED = ("queued", "running")
Row = TypeVar("Row")


class Client:
    """A connection to an arena. Without a token it is a spectator, who can only read.

    `player` names the caller to a `--trusted` server instead. `timeout` is how many seconds of
    silence make a server unreachable. Calls raise `RefusedError` or `UnreachableError`.
    """

    def __init__(
        self,
        url: str = DEFAULT_URL,
        token: str | None = None,
        *,
        player: str | None = None,
        timeout: float = 30,
    ) -> None:
        from .connection import Connection

        self._connection = Connection(url, token, player, timeout)
        self._call = self._connection.call

    def __repr__(self) -> str:
        return f"Client({self._connection.url!r})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.close()

    def health(self) -> results.Health:
        """The server's version, once it is ready."""
        return self._call(results.Health, "GET /api/health")

    def hills(self) -> list[results.Hill]:
        """Every hill, with its size and its limits on entering."""
        return self._call(results.Hills, "GET /api/hills")["hills"]

    def standings(self, hill: str) -> list[results.Standing]:
        """A hill's residents, best first."""
        reply = self._call(results.Standings, "GET /api/hills/{hill}", hill=hill, detail=True)
        return reply["standings"]

    def submit(self, source: str | bytes, ruleset: str | None = None) -> results.Submitted:
        """Store a warrior, by default under the ruleset that its `;redcode-NAME` line names."""
        return self._call(
            results.Submitted, "POST /api/warriors", source=as_text(source), ruleset=ruleset
        )

    def warriors(self, limit: int | None = None) -> list[results.WarriorBrief]:
        """Your warriors, newest first: all of them, or the first `limit`."""

        def page(**cursor: int | None) -> tuple[list[results.WarriorBrief], int | None]:
            reply = self._call(results.Warriors, "GET /api/warriors", **cursor)
            return reply["warriors"], reply["next_before_id"]

        return _paged(page, limit)

    def warrior(self, warrior_id: int) -> results.StoredWarrior:
        """A warrior's name and owner, and its source and listing if you may see them."""
        return self._call(
            results.StoredWarrior, "GET /api/warriors/{id}", id=warrior_id, detail=True
        )

    def enter(self, warrior_id: int, hill: str | None = None, *, wait: bool = True) -> Entry:
        """Enter a hill, by default the one named after the warrior's ruleset."""
        hill = self.warrior(warrior_id)["ruleset"] if hill is None else hill
        entry = self._call(
            Entry, "POST /api/hills/{hill}/entries", hill=hill, warrior_id=warrior_id, timeout=0
        )
        return self.entry(entry["entry_id"], wait=True) if wait else entry

    def entry(self, entry_id: int, *, wait: bool = False) -> Entry:
        """A hill entry as it stands or, with `wait`, once it has ended."""
        timeout = _WAIT_SECONDS if wait else 0
        while True:
            entry = self._call(
                Entry, "GET /api/entries/{id}/wait", id=entry_id, timeout=timeout, detail=True
            )
            if not wait or entry["status"] not in _UNFINISHED:
                return entry

    def challenge(
        self,
        warrior_id: int,
        opponent_id: int,
        *,
        rounds: Rounds | None = None,
        seed: int | None = None,
        wait: bool = True,
    ) -> StoredMatch:
        """Play one of your warriors against any other, under the opponent's ruleset."""
        match = self._call(
            StoredMatch,
            "POST /api/matches",
            warrior_id=warrior_id,
            opponent_id=opponent_id,
            rounds=rounds,
            seed=seed,
            timeout=_WAIT_SECONDS if wait else 0,
        )
        if wait and match["status"] in _UNFINISHED:
            return self.match(match["id"], wait=True)
        return match

    def match(self, match_id: int, *, wait: bool = False, detail: bool = False) -> StoredMatch:
        """A match as it stands or, with `wait`, once it has ended. `detail` adds each round."""
        while wait:
            match = self._call(
                StoredMatch, "GET /api/matches/{id}/wait", id=match_id, timeout=_WAIT_SECONDS
            )
            wait = match["status"] in _UNFINISHED
            if not (wait or detail):
                return match
        return self._call(StoredMatch, "GET /api/matches/{id}", id=match_id, detail=detail)

    def replay(
        self, match_id: int, index: int = 0, *, cps: int = 0, from_cycle: int = 0
    ) -> Generator[results.Event, None, None]:
        """A round's events, at `cps` cycles a second or, with 0, as fast as they are read."""
        route = "GET /api/matches/{id}/rounds/{index}/replay"
        return self._connection.events(
            route, id=match_id, index=index, cps=cps, from_cycle=from_cycle
        )

    def ladder(
        self, ruleset: str, board: results.Board = "warriors", *, limit: int | None = None
    ) -> list[results.Rating]:
        """A ruleset's warriors, players or models, best first: all, or the first `limit`."""

        def page(**cursor: int | None) -> tuple[list[results.Rating], int | None]:
            reply = self._call(
                results.Ladder, "GET /api/ladder/{ruleset}", ruleset=ruleset, board=board, **cursor
            )
            return reply[board], reply["next_before_ids"].get(board)

        return _paged(page, limit)

    def tournaments(self, limit: int | None = None) -> list[TournamentBrief]:
        """The tournaments, newest first: all of them, or the first `limit`."""

        def page(**cursor: int | None) -> tuple[list[TournamentBrief], int | None]:
            reply = self._call(results.Tournaments, "GET /api/tournaments", **cursor)
            return reply["tournaments"], reply["next_before_id"]

        return _paged(page, limit)

    def tournament(self, tournament_id: int, stage: int | None = None) -> results.Tournament:
        """A tournament's standings and, with `stage`, the games of that stage."""
        route = "GET /api/tournaments/{id}"
        return self._call(results.Tournament, route, id=tournament_id, stage=stage, detail=True)

    def enter_tournament(self, tournament_id: int, warrior_id: int) -> TournamentBrief:
        """Register a warrior, in place of any that you entered before."""
        route = "POST /api/tournaments/{id}/entries"
        return self._call(TournamentBrief, route, id=tournament_id, warrior_id=warrior_id)

    def create_tournament(
        self,
        name: str,
        format: results.Format,
        ruleset: str | None = None,
        *,
        rounds: int | None = None,
    ) -> TournamentBrief:
        """For the admin: open a tournament for entries."""
        route = "POST /api/tournaments"
        return self._call(
            TournamentBrief, route, name=name, format=format, ruleset=ruleset, rounds=rounds
        )

    def start_tournament(self, tournament_id: int) -> TournamentBrief:
        """For the admin: close registration and begin play."""
        return self._call(TournamentBrief, "POST /api/tournaments/{id}/start", id=tournament_id)

    def create_player(self, name: str) -> results.Invitation:
        """For the admin: a new player and their token, which is shown only once."""
        return self._call(results.Invitation, "POST /api/players", name=name)


def _paged(page: Callable[..., tuple[list[Row], int | None]], limit: int | None) -> list[Row]:
    wanted = 2**63 if limit is None else whole_number("limit", limit, 0, 2**63)
    rows: list[Row] = []
    before_id = None
    while size := min(_PAGE, wanted - len(rows)):
        more, before_id = page(limit=size, before_id=before_id)
        rows += more
        if before_id is None:
            break
    return rows
