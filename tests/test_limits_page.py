"""The figures in docs/limits.md are the constants in the code."""

import math
import re
from importlib import import_module
from pathlib import Path

from corewars import _arguments, _batch, _core
from corewars._duel import bot, local, process
from corewars._duel.sandbox import limits as sandbox
from corewars.cli.pmars import arguments as pmars
from corewars_server import settings
from corewars_server.operations import REGISTRY, arguments, imports, traces
from corewars_server.store import grants
from corewars_server.transports import duel_socket, guard
from corewars_server.transports.oauth import clients, pending, provider, routes

ROOT = Path(__file__).parents[1]
UNITS = {"KB": 1024, "MB": 1024**2, "MiB": 1024**2, "minute": 60, "hour": 3600, "day": 86_400}
ASSEMBLER = "".join(path.read_text("utf-8") for path in (ROOT / "rust/redcode/src").glob("*.rs"))


def assembler(*names):
    """Python cannot see these, so they are read from the Rust."""
    products = (re.search(rf"const MAX_{name}: usize = (.*);", ASSEMBLER)[1] for name in names)
    return [math.prod(map(int, product.split("*"))) for product in products]


def server(*names):
    return [getattr(settings, f"MAX_{name}") for name in names]


def most(operation, argument):
    schema = REGISTRY[operation].arguments.model_json_schema()["properties"][argument]
    return int(re.search(r"'(?:maximum|le)': (\d+)", str(schema))[1])


def seconds(*lives):
    return [life.total_seconds() for life in lives]


LIMITS = {
    "Source": [_core.MAX_SOURCE_BYTES],
    "Line, after backslashes join it": assembler("LINE_BYTES"),
    "FOR depth": assembler("FOR_DEPTH"),
    "FOR steps in all, empty ones included": assembler("FOR_STEPS"),
    "EQU depth": assembler("EQU_DEPTH"),
    "EQU substitutions": assembler("SUBSTITUTIONS"),
    "Tokens that FOR and EQU read; that they produce": assembler("TOKENS_READ", "TOKENS_KEPT"),
    "Bracket depth": assembler("BRACKET_DEPTH"),
    "Instructions": [_core.MAX_LENGTH],
    "Errors reported": assembler("DIAGNOSTICS"),
    "Core": [_core.MAX_CORE_SIZE],
    "Cycles in a round": [_core.MAX_CYCLES],
    "Processes of a warrior": [_core.MAX_PROCESSES],
    "Warriors in a match": [_core.MAX_WARRIORS],
    "Rounds in a match; under `corewars pmars`": [_arguments.MAX_ROUNDS, pmars.MAX_ROUNDS],
    "Cells of a `round_robin` or `gauntlet`": [_batch.MAX_MATCHES],
    "Rounds of `explain`, for each opponent": [
        import_module("corewars._workbench.explain").MAX_ROUNDS_EXPLAINED
    ],
    "Steps of `trace`; on an arena": [
        import_module("corewars._workbench.trace").MAX_STEPS,
        traces.MAX_STEPS,
    ],
    "Games of `corewars duel`; on an arena": [local.MAX_GAMES, *server("DUEL_GAMES")],
    "A request's body": [*server("BODY_BYTES"), guard.BODY_SECONDS],
    "Rows in a page of a list": [most("list_matches", "limit")],
    "A wait": server("WAIT_SECONDS"),
    "A match": server("ROUNDS", "MATCH_CYCLES"),
    "Warriors in a melee": [arguments.MAX_MELEE],
    "A workbench call": server("WORKBENCH_ROUNDS", "WORKBENCH_CYCLES", "WORKBENCH_SECONDS"),
    "Opponents listed in a workbench call": server("LISTED_OPPONENTS"),
    "Files in an import": [imports.MAX_FILES],
    "Residents of a hill; of a melee hill": [most("create_hill", "size"), arguments.MAX_MELEE - 1],
    "Entrants in a tournament": server("ENTRANTS"),
    "A season": server("SEASON_TURNS", "SEASON_ROUNDS", "WINDOW_SECONDS"),
    "Warriors of a player": server("WARRIORS_PER_PLAYER"),
    "Unfinished challenges": server("PENDING_CHALLENGES_PER_PLAYER", "PENDING_CHALLENGES"),
    "Unfinished hill entries": server("PENDING_ENTRIES_PER_PLAYER", "PENDING_ENTRIES"),
    "Open registration": server("SIGNUPS", "SIGNUPS_PER_MINUTE"),
    "Open calls": server("OPEN_CALLS_PER_PLAYER", "OPEN_CALLS_FOR_SPECTATORS"),
    "Open replays, feeds and exports": server("STREAMS_PER_PLAYER", "STREAMS_FOR_SPECTATORS"),
    "Leaving a reply or a stream unread": server("STALL_SECONDS"),
    "Falling behind the live feed": server("UNSENT_BYTES"),
    "An idle connection": server("IDLE_SECONDS"),
    "A call's wait for the database": server("READ_SECONDS", "WRITE_SECONDS"),
    "A websocket message": server("MESSAGE_BYTES"),
    "A reply": [bot.MAX_REPLY_BYTES],
    "Prints in a game, and as much for tracebacks": [process.MAX_PRINTED_BYTES],
    "Loading, outside the sandbox": [process.LOAD_SECONDS],
    "Sending `join`": [duel_socket.JOIN_SECONDS],
    "Messages for each that the server sends": [duel_socket.MESSAGES_FOR_EACH],
    "A chosen `deadline_ms`": server("DUEL_DEADLINE_MS"),
    "Bots waiting or playing": server("BOTS_IN_LOBBY_PER_PLAYER", "BOTS_IN_LOBBY"),
    "Bots of a player, by name and version": server("BOTS_PER_PLAYER"),
    "Active hosted bots of a player": server("ACTIVE_BOTS_PER_PLAYER"),
    "Uploads of a player, failures included": server("UPLOADS_PER_MINUTE"),
    "Logs kept": server("LOGS_PER_BOT", "LOGS_PER_PLAYER", "LOG_CHARACTERS"),
    "A bot's source": [sandbox.MAX_SOURCE_BYTES],
    "Computation": [sandbox.TICK_FUEL, sandbox.LOAD_FUEL],
    "Memory, with the interpreter": [sandbox.MAX_MEMORY_BYTES],
    "Time for a tick": [sandbox.CPU_SECONDS, sandbox.DEADLINE_MS / 1000],
    "Consent page": [pending.LIFE_SECONDS],
    "Code": seconds(grants.CODE_LIFE),
    "Access token": seconds(grants.ACCESS_LIFE),
    "Refresh token": seconds(grants.REFRESH_LIFE),
    "A client's registration": seconds(grants.NEW_CLIENT_LIFE, grants.USED_CLIENT_LIFE),
    "Registrations that hold no grant": [grants.MAX_IDLE_CLIENTS],
    "Grants made with one token": [grants.MAX_GRANTS_PER_TOKEN],
    "Redirect URIs": [clients.MAX_REDIRECTS, clients.MAX_REDIRECT_LENGTH],
    "`state`; an OAuth request's body": [provider.MAX_STATE, routes.MAX_BODY_BYTES],
}


def figures(cell):
    found = re.findall(rf"(\d+(?:,\d\d\d)*)(?: ({'|'.join(UNITS)}))?", cell)
    return [int(digits.replace(",", "")) * UNITS.get(unit, 1) for digits, unit in found]


def test_every_figure_is_its_constant():
    page = (ROOT / "docs/limits.md").read_text("utf-8")
    rows = re.findall(r"^\| ([^|]+) \| ([^|]+) \|", page, re.M)
    assert {what: figures(limit) for what, limit in rows if figures(limit)} == LIMITS
