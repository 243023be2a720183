"""A client's methods for the admin."""

from collections.abc import Mapping
from typing import Any

from .. import replies
from .._source import as_text
from ..replies import Hill, ImportedFile, Invitation, RulesetBrief, TournamentBrief, Visibility
from . import imports
from .calls import Calls


class Administering(Calls):
    def players(self, limit: int | None = None) -> list[replies.PlayerBrief]:
        """For the admin: the players, newest first: all of them, or the first `limit`."""
        return self._pages(replies.Players, "GET /api/players", "players", limit)["players"]

    def create_player(self, name: str) -> Invitation:
        """For the admin: a new player and their token, which is shown only once."""
        return self._call(Invitation, "POST /api/players", name=name)

    def issue_token(self, name: str) -> Invitation:
        """For the admin: another token for a player, whose others keep working."""
        return self._call(Invitation, "POST /api/players/{name}/tokens", name=name)

    def revoke_tokens(self, name: str) -> replies.Revoked:
        """For the admin: stop all of a player's tokens from working."""
        return self._call(replies.Revoked, "DELETE /api/players/{name}/tokens", name=name)

    def queue(self, limit: int = 200) -> replies.Queue:
        """For the admin: unfinished matches and entries, the running ones and then the oldest."""
        return self._call(replies.Queue, "GET /api/queue", limit=limit)

    def audit_log(
        self,
        limit: int | None = None,
        *,
        player: str | None = None,
        operation: str | None = None,
        outcome: replies.CallOutcome | None = None,
    ) -> list[replies.AuditedCall]:
        """For the admin: the calls made, newest first: all that are kept, or the first `limit`."""
        filters = {"player": player, "operation": operation, "outcome": outcome}
        return self._pages(replies.AuditLog, "GET /api/audit", "calls", limit, **filters)["calls"]

    def create_ruleset(
        self,
        name: str,
        preset: str | None = None,
        overrides: Mapping[str, Any] | None = None,
        *,
        rounds: int | None = None,
        visibility: Visibility | None = None,
    ) -> RulesetBrief:
        """For the admin: add a ruleset, which is a preset with some settings overridden."""
        return self._call(
            RulesetBrief,
            "POST /api/rulesets",
            name=name,
            preset=preset,
            overrides=dict(overrides or {}),
            rounds=rounds,
            visibility=visibility,
        )

    def set_visibility(self, ruleset: str, visibility: Visibility) -> RulesetBrief:
        """For the admin: set what players see of each other's warriors."""
        route = "PUT /api/rulesets/{ruleset}/visibility"
        return self._call(RulesetBrief, route, ruleset=ruleset, visibility=visibility)

    def create_hill(
        self,
        name: str,
        ruleset: str,
        *,
        rounds: int | None = None,
        size: int | None = None,
        melee: bool = False,
    ) -> Hill:
        """For the admin: add an empty hill. With `melee`, an entry fights all residents at once."""
        return self._call(
            Hill,
            "POST /api/hills",
            name=name,
            ruleset=ruleset,
            rounds=rounds,
            size=size,
            melee=melee,
        )

    def configure_hill(
        self,
        hill: str,
        *,
        size: int | None = None,
        cooldown_seconds: int | None = None,
        player_cap: int | None = None,
    ) -> Hill:
        """For the admin: change a hill's limits. What is left out stays as it is."""
        return self._call(
            Hill,
            "PATCH /api/hills/{hill}",
            hill=hill,
            size=size,
            cooldown_seconds=cooldown_seconds,
            player_cap=player_cap,
        )

    def import_warriors(self, hill: str, files: Mapping[str, str | bytes]) -> list[ImportedFile]:
        """For the admin: enter sources, by file name, on a hill. Each gets an entry or an error.

        Code that was imported before is left as it is, so a failed call can be made again.
        """
        sources = {name: as_text(source) for name, source in files.items()}
        refusals = {name: imports.too_large(source) for name, source in sources.items()}
        route = "POST /api/hills/{hill}/imports"
        answered = (
            file
            for batch in imports.batches({n: s for n, s in sources.items() if not refusals[n]})
            for file in self._call(replies.Imports, route, hill=hill, files=batch)["files"]
        )
        return [
            {"name": name, "error": error} if error else {**next(answered), "name": name}
            for name, error in refusals.items()
        ]

    def remove_resident(self, hill: str, warrior_id: int) -> Hill:
        """For the admin: take a warrior off a hill."""
        return self._call(Hill, "DELETE /api/hills/{hill}/residents/{id}", hill=hill, id=warrior_id)

    def create_tournament(
        self,
        name: str,
        format: replies.TournamentFormat,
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

    def cancel_tournament(self, tournament_id: int) -> TournamentBrief:
        """For the admin: end a tournament with no winner."""
        return self._call(TournamentBrief, "POST /api/tournaments/{id}/cancel", id=tournament_id)
