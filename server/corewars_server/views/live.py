"""The events of the live feed."""

from typing import Literal

from pydantic import BaseModel

from .stored import MatchBrief


class MatchFinished(BaseModel):
    type: Literal["match_finished"] = "match_finished"
    match: MatchBrief


class HillUpdated(BaseModel):
    type: Literal["hill_updated"] = "hill_updated"
    hill: str


class TournamentUpdated(BaseModel):
    type: Literal["tournament_updated"] = "tournament_updated"
    tournament_id: int
