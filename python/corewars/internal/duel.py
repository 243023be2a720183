"""What a server needs to referee duels: the protocol, the table, records and the sandbox."""

from .._duel import messages, sandbox
from .._duel.bot import Bot, Cell, Driver, Game, load
from .._duel.house import house_bots
from .._duel.messages import VERSION, Act, Action, End, Pass, Write, encode
from .._duel.record import Record, RecordError, Scene, json_lines, scenes
from .._duel.referee import Referee
from .._duel.rules import DuelRules
from .._duel.script import BotError, Script
from .._duel.table import Clock, Mailbox, Seat, play, series_game

__all__ = [
    "VERSION",
    "Act",
    "Action",
    "Bot",
    "BotError",
    "Cell",
    "Clock",
    "Driver",
    "DuelRules",
    "End",
    "Game",
    "Mailbox",
    "Pass",
    "Record",
    "RecordError",
    "Referee",
    "Scene",
    "Script",
    "Seat",
    "Write",
    "encode",
    "house_bots",
    "json_lines",
    "load",
    "messages",
    "play",
    "sandbox",
    "scenes",
    "series_game",
]
