"""What a host chooses, and the limits that every arena enforces."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from .datadir import DATABASE
from .errors import StartupError

DEFAULT_RULESET = "cw88lite"
# Stands where a ruleset's name would.
DUEL_LADDER = "duel"

# JSON can spend six bytes on one byte of a 256 KB source.
MAX_BODY_BYTES = 2 * 1024 * 1024
MAX_ROUNDS = 10_000
MAX_MATCH_CYCLES = 200_000_000
# Every round clears the core, which the limits on cycles do not count.
MAX_CORE_SIZE = 65_536
MAX_WAIT_SECONDS = 60
# How long a call waits for the database.
MAX_READ_SECONDS = 10
MAX_WRITE_SECONDS = 30
# For one workbench call, over all its opponents and versions.
MAX_WORKBENCH_ROUNDS = 200_000
MAX_WORKBENCH_CYCLES = 8_000_000_000
MAX_WORKBENCH_SECONDS = 60
MAX_LISTED_OPPONENTS = 100
MAX_WARRIORS_PER_PLAYER = 10_000
MAX_PENDING_CHALLENGES_PER_PLAYER = 20
MAX_PENDING_ENTRIES_PER_PLAYER = 8
MAX_PENDING_CHALLENGES = 1000
MAX_PENDING_ENTRIES = 200
# In one tournament. A round robin of this many is 496 matches.
MAX_ENTRANTS = 32
MAX_SEASON_TURNS = 100
MAX_SEASON_ROUNDS = 1000
MAX_WINDOW_SECONDS = 24 * 3600
MAX_OPEN_CALLS_PER_PLAYER = 64
MAX_OPEN_CALLS_FOR_SPECTATORS = 512
# Replays and live feeds together.
MAX_STREAMS_PER_PLAYER = 16
MAX_STREAMS_FOR_SPECTATORS = 1000
# How long a client may leave a reply or a stream unread.
MAX_STALL_SECONDS = 10
# Longer than clients and proxies keep a spare connection, so that none is closed as it is used.
MAX_IDLE_SECONDS = 75
# Of the live feed, for one client.
MAX_UNSENT_BYTES = 256 * 1024
# How often an open stream looks again at its token.
RECHECK_SECONDS = 1
MAX_SIGNUPS = 1000
MAX_SIGNUPS_PER_MINUTE = 30
IDEMPOTENCY_KEY_HOURS = 24
# Of any websocket. A `join` holds a warrior's source.
MAX_MESSAGE_BYTES = 512 * 1024
# Waiting and playing together.
MAX_BOTS_IN_LOBBY_PER_PLAYER = 8
MAX_BOTS_IN_LOBBY = 128
MAX_BOTS_PER_PLAYER = 1000
MAX_DUEL_GAMES = 200
MAX_DUEL_DEADLINE_MS = 600_000
SLOW_DUEL_DEADLINE_MS = 120_000
HOUSE_BOT_AFTER_SECONDS = 5
# How long a game waits for a bot that has lost its connection.
DUEL_RECONNECT_SECONDS = 5
# Between the same two players, so that a friend who loses on purpose is worth little.
MAX_RATED_PAIRINGS_PER_DAY = 10
MAX_ACTIVE_BOTS_PER_PLAYER = 8
# For each player, those that fail included.
MAX_UPLOADS_PER_MINUTE = 30
MAX_UPLOADS_AT_ONCE = 4
# The length of the game at an upload.
UPLOAD_TICKS = 8
# A log is one game's output: the most that a bot may print, and room for tracebacks.
MAX_LOG_CHARACTERS = 80 * 1024
MAX_LOGS_PER_BOT = 20
MAX_LOGS_PER_PLAYER = 200
HOSTED_GAMES_PER_PAIR = 20
# Two bots whose sigmas are both below this need not meet again.
SETTLED_SIGMA = 3


@dataclass(frozen=True, kw_only=True)
class Settings:
    data: Path
    host: str = "127.0.0.1"
    port: int = 0
    database: str | None = None
    cluster: str | None = None
    public_url: str | None = None
    trusted: bool = False
    player: str | None = None
    open_registration: bool = False
    audit_days: int = 90
    audit_rows: int = 100_000
    log_format: str = "auto"
    log_level: str = "info"
    metrics_token: str | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if self.public_url is not None and not is_origin(self.public_url):
            raise StartupError(
                "--public-url must be a scheme and a host, such as https://arena.example.org"
            )
        if self.metrics_token is not None and not re.fullmatch("[!-~]{16,}", self.metrics_token):
            raise StartupError("--metrics-token must be 16 or more ASCII characters, with no space")

    @property
    def database_url(self) -> str:
        return self.database or f"sqlite:///{self.data.resolve() / DATABASE}"

    @property
    def local_url(self) -> str:
        """Where a program on this machine reaches the server."""
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host)
        return f"http://[{host}]:{self.port}" if ":" in host else f"http://{host}:{self.port}"

    @property
    def url(self) -> str:
        """Where players reach the server."""
        return (self.public_url or self.local_url).rstrip("/")


def is_origin(url: str) -> bool:
    try:
        parts = urlsplit(url)
        addressed = bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    bare = not (parts.path.strip("/") or parts.query or parts.fragment or parts.username)
    return parts.scheme in ("http", "https") and addressed and bare
