"""The schema. A change here needs a revision in `migrations/versions`."""

from . import audit, grants
from .base import PENDING, Kind, Probe, Row, Status, now, rounds_or_all
from .duels import Bot, BotCode, BotLog, Duel, Duelist, DuelRecord
from .hills import Entry, Hill, Verdict
from .matches import Contestant, Match, Outcomes
from .players import SEAT_ROLES, Player, Role, Token
from .ratings import Band, Board, Pairing, Rating, RatingChange, Skilled
from .seasons import SeasonEvent, SeasonRow, Seating
from .tournaments import Fixture, Phase, Registration, Tournament
from .warriors import Ruleset, Visibility, Warrior

__all__ = [
    "PENDING",
    "SEAT_ROLES",
    "Band",
    "Board",
    "Bot",
    "BotCode",
    "BotLog",
    "Contestant",
    "Duel",
    "DuelRecord",
    "Duelist",
    "Entry",
    "Fixture",
    "Hill",
    "Kind",
    "Match",
    "Outcomes",
    "Pairing",
    "Phase",
    "Player",
    "Probe",
    "Rating",
    "RatingChange",
    "Registration",
    "Role",
    "Row",
    "Ruleset",
    "SeasonEvent",
    "SeasonRow",
    "Seating",
    "Skilled",
    "Status",
    "Token",
    "Tournament",
    "Verdict",
    "Visibility",
    "Warrior",
    "audit",
    "grants",
    "now",
    "rounds_or_all",
]
