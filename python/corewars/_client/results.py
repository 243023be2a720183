"""An arena's replies: plain dictionaries, with the fields that `/api/openapi.json` describes."""

from typing import Any, Literal, NotRequired, TypedDict

Status = Literal["queued", "running", "done", "error"]
Hidden = Literal["(hidden)"]
Board = Literal["warriors", "players", "models"]
Format = Literal["round_robin", "elimination", "swiss"]
Rounds = int | Literal["all"]


class Health(TypedDict):
    status: str
    version: str
    engine_version: int
    hills: int


class Invitation(TypedDict):
    name: str
    token: str
    mcp_url: str


class Hill(TypedDict):
    name: str
    ruleset: str
    rounds: Rounds
    size: int
    residents: int
    cooldown_seconds: int
    player_cap: int


class Hills(TypedDict):
    hills: list[Hill]


class Standing(TypedDict):
    rank: int
    warrior_id: int
    name: str
    player: str
    score: float
    author: NotRequired[str]
    wins: NotRequired[int]
    ties: NotRequired[int]
    losses: NotRequired[int]
    entry_id: NotRequired[int]
    age: NotRequired[int]


class Standings(TypedDict):
    standings: list[Standing]


class Remark(TypedDict):
    """An error or a warning from the assembler."""

    code: str
    message: str
    line: int
    column: int
    source_line: str
    fix: NotRequired[str]
    also_on_lines: NotRequired[list[int]]


class Submitted(TypedDict):
    id: int
    created: bool
    name: str
    ruleset: str
    ruleset_reason: str
    length: int
    warnings: list[Remark]
    more_warnings: NotRequired[int]


class WarriorBrief(TypedDict):
    id: int
    name: str
    ruleset: str


class Warriors(TypedDict):
    warriors: list[WarriorBrief]
    next_before_id: int | None


class WarriorRef(TypedDict):
    id: int
    name: str
    player: str


class StoredWarrior(WarriorRef):
    author: str
    ruleset: str
    created_at: str
    visibility: Literal["open", "forensics", "closed"]
    hash: NotRequired[str]
    length: NotRequired[int]
    source: NotRequired[str]
    strategy: NotRequired[str]
    listing: NotRequired[str]
    warnings: NotRequired[list[Remark]]


class EntryResult(TypedDict):
    match_id: int
    opponent: str
    opponent_id: int
    wins: int
    ties: int
    losses: int


class Entry(TypedDict):
    entry_id: int
    hill: str
    warrior_id: int
    status: Status
    entries_ahead: NotRequired[int]
    verdict: NotRequired[Literal["admitted", "rejected"]]
    reason: NotRequired[str]
    rank: NotRequired[int]
    score: NotRequired[float]
    evicted: NotRequired[WarriorRef]
    match_ids: list[int]
    standing_match_ids: list[int]
    worst_results: NotRequired[list[EntryResult]]


class Loss(TypedDict):
    rounds: int
    cause: str
    example_round: int
    cycle: int
    written_at: int | None
    instruction: str
    line: NotRequired[int]
    source_line: NotRequired[str]


class MatchForensics(TypedDict):
    mean_max_processes: int
    mean_cells_written: int
    mean_cells_lost_to_opponent: int
    mean_processes_died: float
    median_win_cycle: NotRequired[int]
    median_loss_cycle: NotRequired[int]
    example_win: NotRequired[int]
    example_tie: NotRequired[int]
    losses_by_writer: dict[str, int]
    losses: list[Loss]


class StoredMatch(TypedDict):
    id: int
    status: Status
    kind: str
    ruleset: str
    warriors: list[WarriorRef]
    wins: NotRequired[list[int]]
    ties: NotRequired[int]
    rounds: Rounds
    scores: NotRequired[list[int]]
    seed: NotRequired[int]
    entry_id: NotRequired[int]
    engine_version: NotRequired[int]
    error: NotRequired[str]
    forensics: NotRequired[list[MatchForensics | Hidden]]
    note: NotRequired[str]
    winners: NotRequired[list[int | None]]
    cycles: NotRequired[list[int]]
    created_at: str


class Rating(TypedDict):
    rank: int
    warrior_id: NotRequired[int]
    name: str
    player: NotRequired[str]
    rating: float
    mu: float
    sigma: float
    games: int
    provisional: bool


class Ladder(TypedDict):
    warriors: NotRequired[list[Rating]]
    players: NotRequired[list[Rating]]
    models: NotRequired[list[Rating]]
    next_before_ids: dict[str, int]


class TournamentBrief(TypedDict):
    id: int
    name: str
    format: Format
    ruleset: str
    rounds: Rounds
    status: Literal["open", "running", "done"]
    entrants: int
    stage: NotRequired[int]
    stages: NotRequired[int]


class Tournaments(TypedDict):
    tournaments: list[TournamentBrief]
    next_before_id: int | None


class Place(TypedDict):
    rank: int
    warrior_id: int
    name: str
    player: str
    points: int
    record: list[int]
    byes: NotRequired[int]
    buchholz: NotRequired[int]
    sonneborn_berger: NotRequired[int]
    score: NotRequired[int]
    draw: NotRequired[int]


class Game(TypedDict):
    warrior_ids: list[int]
    match_id: NotRequired[int]
    status: NotRequired[Status]
    wins: NotRequired[list[int]]


class Tournament(TournamentBrief):
    standings: list[Place]
    games: NotRequired[list[Game]]


class Meta(TypedDict):
    event: Literal["meta"]
    core_size: int
    names: list[str]
    positions: list[int]
    rules: dict[str, Any]


class Frame(TypedDict):
    event: Literal["frame"]
    cycle: int
    writes: list[list[int]]
    heads: list[list[int]]
    processes: list[int]


class Log(TypedDict):
    event: Literal["log"]
    cycle: int
    lines: list[str]


class End(TypedDict):
    event: Literal["end"]
    winner: int | None
    cycles: int
    forensics: NotRequired[list[dict[str, Any] | Hidden]]


Event = Meta | Frame | Log | End
