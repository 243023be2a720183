"""What a caller may see of a duel.

While it runs, that is who plays. Afterwards it is what `forensics` shows of a match: addresses and
counts, but no instruction of someone else's. A side keeps all that it saw in the game.
"""

import json
from typing import Any

from pydantic_core import to_json

from corewars.internal.duel import Action, Record, Write, json_lines, scenes

from ..identity import Caller
from ..store.tables import Duel, Duelist, Status
from ..views.duels import DuelBrief, DuelScenes, DuelSide, DuelView
from ..views.stored import HIDDEN


class DuelGate:
    def __init__(self, caller: Caller, duel: Duel) -> None:
        self._duel = duel
        self._done = duel.status is Status.DONE
        own = [side.player_id == caller.player_id for side in duel.sides]
        is_open = [own[side.seat] or side.bot.player.is_house for side in duel.sides]
        self._hidden_warriors = [seat for seat, shown in enumerate(is_open) if not shown]
        # Even a house bot sees its rival's code, and may copy it into an order.
        self._hidden_sides = [seat for seat, mine in enumerate(own) if not (mine or all(is_open))]
        # Those who played were told the seed at the end.
        self._knows_seed = any(own) or all(is_open)

    def brief(self) -> DuelBrief:
        duel = self._duel
        return DuelBrief(
            id=duel.id,
            status=duel.status,
            sides=[self._side(side) for side in duel.sides],
            result=("draw" if duel.winner is None else "win") if self._done else None,
            winner=duel.winner,
            end_reason=duel.end_reason,
            ticks=duel.ticks,
            rated=duel.rated,
            created_at=duel.created_at.replace(microsecond=0),
        )

    def view(self) -> DuelView:
        duel = self._duel
        return DuelView(
            **dict(self.brief()),
            rules=duel.rules,
            clock="timed" if duel.timed else "lockstep",
            first_leg_id=duel.first_leg_id,
            seed=duel.seed if self._knows_seed else None,
            engine_version=duel.engine_version,
            error=duel.error,
        )

    def scenes(self, record: Record) -> DuelScenes:
        """Replays the game, so call it off the event loop."""
        shown = scenes(record)
        for scene in shown:
            for seat in self._hidden_sides:
                scene["sides"][seat]["actions"] = _unwritten(scene["sides"][seat]["actions"])
        return DuelScenes(
            duel_id=self._duel.id, core_size=self._duel.rules["core_size"], scenes=shown
        )

    def lines(self, record: Record) -> list[str]:
        """The export. Replays the game, so call it off the event loop."""
        if not self._hidden_sides:
            return list(json_lines(record))
        lines = (self._censored(json.loads(line)) for line in json_lines(record))
        return [to_json(line).decode() + "\n" for line in lines]

    def _censored(self, line: dict[str, Any]) -> dict[str, Any]:
        if line["type"] == "game":
            for seat in self._hidden_warriors:
                line["warriors"][seat] = HIDDEN
            if not self._knows_seed:
                del line["seed"]
        elif line["type"] == "tick":
            for seat in self._hidden_sides:
                line["actions"][seat] = _unwritten(line["actions"][seat])
                seen = line["observations"][seat]
                seen["cells"] = [(address, owner, HIDDEN) for address, owner, _ in seen["cells"]]
        return line

    def _side(self, side: Duelist) -> DuelSide:
        view = DuelSide(bot_id=side.bot_id, name=side.bot.name, player=side.bot.player.name)
        if self._done:
            view.kills, view.passes = side.kills, side.passes
        return view


def _unwritten(actions: list[Action]) -> list[Action]:
    return [
        Write(op="write", address=one["address"], instruction=HIDDEN)
        if one["op"] == "write"
        else one
        for one in actions
    ]
