"""A scripted contender's dealings with its rivals in one turn."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from random import Random
from typing import Any

from ..link import Json, Link, ToolError
from .temper import Temper

# It never spars: the server draws those seeds, so a seed would no longer repeat a season.
_WORTH = {
    "give": {"source": 3, "sparring": 0, "length": 0.1},
    "want": {"source": 3, "sparring": 1, "length": 0.1},
}
_BARGAINS = (
    ({"source": True}, {"source": True}),
    ({"sparring": 3}, {"source": True}),
    ({"source": True, "length": 10}, {"source": True}),
    ({"length": 5}, {"source": True}),
)


@dataclass
class Diplomat:
    link: Link
    name: str
    turn: int
    totals: Mapping[str, float]
    temper: Temper
    random: Random

    @property
    def leader(self) -> str:
        return max(self.totals, key=self.totals.__getitem__)

    async def negotiate(self) -> Json:
        """Answer offers and make some. Gives `get_diplomacy` as it is afterwards."""
        view = await self.link.call("get_diplomacy", limit=1)
        offers = [o for o in view["offers"] if o["status"] == "open" and o["to"] == self.name]
        for offer in offers:
            await self._try("answer_offer", offer_id=offer["offer_id"], accept=self._likes(offer))
        if offers:
            view = await self.link.call("get_diplomacy", limit=1)
        rivals = [name for name in self.totals if name != self.name]
        if self.turn > 1 and self._chance(self.temper.trades):
            give, want = self.random.choice(_BARGAINS)
            await self._try("propose_trade", to=self.random.choice(rivals), give=give, want=want)
        taken = {name for alliance in self._alliances(view) for name in alliance["members"]}
        free = [name for name in rivals if name not in taken and not self._betrayed(view, name)]
        if free and self.name not in taken and self._chance(self.temper.allies):
            friend = self.random.choice(free)
            if await self._try("propose_alliance", to=friend):
                await self._try("say", text=f"{friend}, the melee is kinder to two. Join me?")
        return view

    def betrays(self, view: Json) -> bool:
        """It is tempted by an ally who is ahead of it."""
        return any(
            self.name in alliance["members"]
            and max(self.totals[name] for name in alliance["members"]) > self.totals[self.name]
            and self._chance(self.temper.betrays)
            for alliance in self._alliances(view)
        )

    async def remark(self, view: Json, styles: Mapping[str, str]) -> None:
        """Only about what is public already."""
        traitors = [name for name in self.totals if self._betrayed(view, name)]
        if traitors:
            await self._try("say", text=f"{traitors[0]} broke our alliance. Trust them no more.")
        elif self.leader in styles and self._chance(self.temper.talks):
            gap = self.totals[self.leader] - self.totals[self.name]
            text = f"{self.leader} is {gap:.0f} ahead of me, with the {styles[self.leader]} style."
            await self._try("say", text=text if gap else f"{self.totals[self.name]:.0f}. Catch me.")

    def _likes(self, offer: Json) -> bool:
        if offer["kind"] == "alliance":
            return offer["by"] != self.leader or self._chance(self.temper.allies)
        gain, cost = (
            sum(_WORTH[side][good] * amount for good, amount in (offer.get(side) or {}).items())
            for side in ("give", "want")
        )
        return bool(gain >= cost)

    def _alliances(self, view: Json) -> list[Json]:
        return [a for a in view["alliances"] if a["last_turn"] >= self.turn and not a["broken_by"]]

    def _betrayed(self, view: Json, by: str) -> bool:
        return by != self.name and any(
            self.name in one["members"] and by in one["broken_by"] for one in view["alliances"]
        )

    def _chance(self, chance: float) -> bool:
        return self.random.random() < chance

    async def _try(self, tool: str, **arguments: Any) -> bool:
        """The server knows best what can be settled, and a refusal must not cost the turn."""
        with suppress(ToolError):
            await self.link.call(tool, **arguments)
            return True
        return False
