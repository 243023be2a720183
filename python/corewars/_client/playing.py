"""A client's methods for warriors, hills and matches."""

from collections.abc import Generator

from .. import replies
from .._source import as_text
from ..replies import Entry, Rounds, StoredMatch
from . import calls
from .calls import UNFINISHED, Calls


class Playing(Calls):
    def rulesets(self) -> list[replies.RulesetBrief]:
        """Every ruleset, with its main settings and its visibility."""
        return self._call(replies.Rulesets, "GET /api/rulesets")["rulesets"]

    def ruleset(self, name: str) -> replies.Ruleset:
        """A ruleset's settings, a primer on its Redcode, and examples."""
        return self._call(replies.Ruleset, "GET /api/rulesets/{ruleset}", ruleset=name)

    def submit(self, source: str | bytes, ruleset: str | None = None) -> replies.Submitted:
        """Store a warrior, by default under the ruleset that its `;redcode-NAME` line names."""
        return self._call(
            replies.Submitted, "POST /api/warriors", source=as_text(source), ruleset=ruleset
        )

    def warriors(self, limit: int | None = None) -> list[replies.WarriorBrief]:
        """Your warriors, newest first: all of them, or the first `limit`."""
        return self._pages(replies.Warriors, "GET /api/warriors", "warriors", limit)["warriors"]

    def warrior(self, warrior_id: int) -> replies.StoredWarrior:
        """A warrior's name and owner, and its source and listing if you may see them."""
        return self._call(
            replies.StoredWarrior, "GET /api/warriors/{id}", id=warrior_id, detail=True
        )

    def hills(self) -> list[replies.Hill]:
        """Every hill, with its size and its limits on entering."""
        return self._call(replies.Hills, "GET /api/hills")["hills"]

    def standings(self, hill: str, *, cross_table: bool = False) -> list[replies.Standing]:
        """A hill's residents, best first. `cross_table` adds each one's record against each."""
        route = "GET /api/hills/{hill}"
        reply = self._call(
            replies.Standings, route, hill=hill, detail=True, cross_table=cross_table
        )
        return reply["standings"]

    def hill_history(self, hill: str, limit: int | None = None) -> list[replies.PastEntry]:
        """A hill's verdicts, newest first, with whom each entry evicted."""
        route = "GET /api/hills/{hill}/history"
        return self._pages(replies.HillHistory, route, "entries", limit, hill=hill)["entries"]

    def enter(self, warrior_id: int, hill: str | None = None, *, wait: bool = True) -> Entry:
        """Enter a hill, by default the one named after the warrior's ruleset."""
        hill = self.warrior(warrior_id)["ruleset"] if hill is None else hill
        entry = self._call(
            Entry, "POST /api/hills/{hill}/entries", hill=hill, warrior_id=warrior_id, timeout=0
        )
        return self.entry(entry["entry_id"], wait=True) if wait else entry

    def entry(self, entry_id: int, *, wait: bool = False) -> Entry:
        """A hill entry as it stands or, with `wait`, once it has ended."""
        route = "GET /api/entries/{id}/wait"
        if wait:
            return self._wait(Entry, route, UNFINISHED, id=entry_id, detail=True)
        return self._call(Entry, route, id=entry_id, timeout=0, detail=True)

    def challenge(
        self,
        warrior_id: int,
        opponent_id: int,
        *more_opponent_ids: int,
        rounds: Rounds | None = None,
        seed: int | None = None,
        wait: bool = True,
    ) -> StoredMatch:
        """Play one of your warriors against any other or, in a melee, against several."""
        match = self._call(
            StoredMatch,
            "POST /api/matches",
            warrior_id=warrior_id,
            opponent_id=None if more_opponent_ids else opponent_id,
            opponent_ids=[opponent_id, *more_opponent_ids] if more_opponent_ids else None,
            rounds=rounds,
            seed=seed,
            timeout=calls.WAIT_SECONDS if wait else 0,
        )
        if wait and match["status"] in UNFINISHED:
            return self.match(match["id"], wait=True)
        return match

    def match(self, match_id: int, *, wait: bool = False, detail: bool = False) -> StoredMatch:
        """A match as it stands or, with `wait`, once it has ended. `detail` adds each round."""
        if wait:
            match = self._wait(StoredMatch, "GET /api/matches/{id}/wait", UNFINISHED, id=match_id)
            if not detail:
                return match
        return self._call(StoredMatch, "GET /api/matches/{id}", id=match_id, detail=detail)

    def my_matches(self, limit: int | None = None) -> list[replies.MatchBrief]:
        """The matches of your warriors, newest first: all of them, or the first `limit`."""
        return self._pages(replies.Matches, "GET /api/matches", "matches", limit)["matches"]

    def matches(
        self,
        limit: int | None = None,
        *,
        player: str | None = None,
        warrior_id: int | None = None,
        hill: str | None = None,
    ) -> list[replies.MatchBrief]:
        """Finished matches, newest first: everyone's, or one player's, warrior's or hill's."""
        filters = {"player": player, "warrior_id": warrior_id, "hill": hill}
        route = "GET /api/matches/recent"
        return self._pages(replies.Matches, route, "matches", limit, **filters)["matches"]

    def export_matches(
        self,
        *,
        hill: str | None = None,
        ruleset: str | None = None,
        after_id: int | None = None,
        detail: bool = False,
        sources: bool = False,
    ) -> Generator[replies.ExportedMatch, None, None]:
        """Every match, oldest first, as it arrives. `sources` adds those that you may read."""
        return self._connection.lines(
            "GET /api/export/matches",
            hill=hill,
            ruleset=ruleset,
            after_id=after_id,
            detail=detail,
            sources=sources,
        )

    def round(self, match_id: int, index: int) -> replies.StoredRound:
        """One round of a finished match, from 0, with the forensics that you may see."""
        route = "GET /api/matches/{id}/rounds/{index}"
        return self._call(replies.StoredRound, route, id=match_id, index=index, detail=True)

    def replay(
        self, match_id: int, index: int = 0, *, cps: int = 0, from_cycle: int = 0
    ) -> Generator[replies.ReplayEvent, None, None]:
        """A round's events, at `cps` cycles a second or, with 0, as fast as they are read."""
        route = "GET /api/matches/{id}/rounds/{index}/replay"
        return self._connection.events(
            route, id=match_id, index=index, cps=cps, from_cycle=from_cycle
        )
