"""What the turns ask of the council and of diplomacy, each of which keeps its own state."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from pydantic import BaseModel

from .events import Event

if TYPE_CHECKING:
    from .state import Season


class DiplomacySeam(BaseModel):
    def apply(self, season: "Season", event: Event) -> None:
        """Sees every event, once the season has."""

    def extra_length(self, season: "Season", seat: str) -> int:
        """Instructions above, or if negative below, this turn's limit."""
        return 0

    def allies_in(self, turn: int) -> Sequence[tuple[str, str]]:
        """The alliances that stand in that turn's melee."""
        return ()

    def wanted(self, season: "Season") -> Sequence[tuple[str, str]]:
        """Contenders who have an offer to answer, by name, and what to do."""
        return ()

    def at_lock(self, season: "Season") -> Sequence[Event]:
        """Just after `TurnLocked`: what was sealed with the submissions takes effect."""
        return ()

    def at_turn_end(self, season: "Season") -> Sequence[Event]:
        """Just after `CouncilClosed`, before the next turn opens: offers and alliances expire."""
        return ()
