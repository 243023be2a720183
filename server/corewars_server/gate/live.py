"""The live feed's events. Everyone gets the same text, so it is what a spectator may see."""

from ..identity import SPECTATOR
from ..store.tables import Duel, Hill, Match
from ..views.live import DuelFinished, HillUpdated, MatchFinished, SeasonUpdated, TournamentUpdated
from .duels import DuelGate
from .stored import Gate


def match_finished(match: Match) -> str:
    return MatchFinished(match=Gate(SPECTATOR).brief(match)).model_dump_json()


def duel_finished(duel: Duel) -> str:
    return DuelFinished(duel=DuelGate(SPECTATOR, duel).brief()).model_dump_json()


def hill_updated(hill: Hill) -> str:
    return HillUpdated(hill=hill.name).model_dump_json()


def tournament_updated(tournament_id: int) -> str:
    return TournamentUpdated(tournament_id=tournament_id).model_dump_json()


def season_updated(season_id: int) -> str:
    return SeasonUpdated(season_id=season_id).model_dump_json()
