"""What a caller may see of a duel."""

from ..identity import Caller
from ..store.tables import Duel, Duelist, Status
from ..views.duels import DuelBrief, DuelSide, DuelView


class DuelGate:
    def __init__(self, caller: Caller, duel: Duel) -> None:
        self._duel = duel
        self._done = duel.status is Status.DONE
        self._own = [side.player_id == caller.player_id for side in duel.sides]
        self._open = [
            own or side.bot.player.is_house for own, side in zip(self._own, duel.sides, strict=True)
        ]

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
            # Those who played were told it at the end.
            seed=duel.seed if any(self._own) or all(self._open) else None,
            engine_version=duel.engine_version,
            error=duel.error,
        )

    def _side(self, side: Duelist) -> DuelSide:
        view = DuelSide(bot_id=side.bot_id, name=side.bot.name, player=side.bot.player.name)
        if self._done:
            view.kills, view.passes = side.kills, side.passes
        return view
