"""What the turns ask of the council and of diplomacy, each of which keeps its own state."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from pydantic import BaseModel

from .changes import Change, Scheduled
from .events import Event, Part

if TYPE_CHECKING:
    from .state import Season


class CouncilSeam(BaseModel):
    def apply(self, season: "Season", event: Event) -> None:
        """Sees every event, once the season has."""

    def schedule(self) -> Sequence[Scheduled]:
        """Every temporary change that has been approved, oldest first."""
        return ()

    def wanted(self, season: "Season") -> Sequence[tuple[Part, str]]:
        """In the council and evolution phases: who has yet to act, in order, and what to do.

        Only the first is woken. Once there is none, the Director is, to close the phase.
        """
        return ()

    def at_close(self, season: "Season") -> Sequence[Event]:
        """Just before a council or evolution phase closes: an unjudged proposal lapses."""
        return ()

    def permanent_change(self) -> Change | None:
        """What the next generation inherits."""
        return None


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
