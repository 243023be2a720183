"""The events of the live feed."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, RootModel

from .duels import DuelBrief
from .stored import MatchBrief


class Event(BaseModel):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)


class MatchFinished(Event):
    type: Literal["match_finished"] = "match_finished"
    match: MatchBrief


class HillUpdated(Event):
    type: Literal["hill_updated"] = "hill_updated"
    hill: str


class TournamentUpdated(Event):
    type: Literal["tournament_updated"] = "tournament_updated"
    tournament_id: int


class SeasonUpdated(Event):
    type: Literal["season_updated"] = "season_updated"
    season_id: int


class DuelFinished(Event):
    type: Literal["duel_finished"] = "duel_finished"
    duel: DuelBrief


class LiveEvent(
    RootModel[MatchFinished | HillUpdated | TournamentUpdated | SeasonUpdated | DuelFinished]
):
    """A message of the websocket /ws/live."""
