"""An arena's replies: plain dictionaries, with the fields that `/api/openapi.json` describes."""

from typing import Any, Literal, NotRequired, TypedDict

Status = Literal["queued", "running", "done", "error"]
Verdict = Literal["admitted", "rejected"]
SeatRole = Literal[
    "contender", "director", "observer", "difficulty", "provocateur", "judge", "evolution"
]
Role = Literal["spectator", "player", "admin", "house", "imported", SeatRole]
CallOutcome = Literal["accepted", "refused"]
Hidden = Literal["(hidden)"]
Withheld = Literal["(hidden)", "(with detail)"]
Board = Literal["warriors", "bots", "players", "models"]
Visibility = Literal["open", "forensics", "closed"]
TournamentFormat = Literal["round_robin", "elimination", "swiss"]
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


class Revoked(TypedDict):
    name: str
    revoked: int


class Identity(TypedDict):
    name: str | None
    role: Role
    model: NotRequired[str]


class RulesetBrief(TypedDict):
    name: str
    dialect: str
    core_size: int
    max_processes: int
    max_length: int
    visibility: Visibility


class Rulesets(TypedDict):
    rulesets: list[RulesetBrief]


class Ruleset(TypedDict):
    name: str
    visibility: Visibility
    settings: dict[str, Any]
    primer: str
    examples: list[str]


class Hill(TypedDict):
    name: str
    ruleset: str
    rounds: Rounds
    size: int
    residents: int
    cooldown_seconds: int
    player_cap: int
    melee: bool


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
    against: NotRequired[list[list[int] | None]]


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


class Seat(TypedDict):
    hill: str
    rank: int
    score: float
    warrior_id: int
    name: str


class Profile(TypedDict):
    name: str
    role: Role
    model: NotRequired[str]
    created_at: str
    seats: list[Seat]
    more_seats: NotRequired[int]
    warriors: list[WarriorBrief]


class WarriorRef(TypedDict):
    id: int
    name: str
    player: str


class StoredWarrior(WarriorRef):
    author: str
    ruleset: str
    created_at: str
    visibility: Visibility
    hash: NotRequired[str]
    length: NotRequired[int]
    source: NotRequired[str]
    strategy: NotRequired[str]
    listing: NotRequired[str]
    warnings: NotRequired[list[Remark]]


class Entrant(WarriorRef):
    age: NotRequired[int]


class PastEntry(TypedDict):
    entry_id: int
    at: str
    warrior: Entrant
    verdict: Verdict | None
    rank: NotRequired[int]
    resident: bool
    evicted: NotRequired[Entrant]


class HillHistory(TypedDict):
    entries: list[PastEntry]
    next_before_id: int | None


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
    verdict: NotRequired[Verdict]
    reason: NotRequired[str]
    rank: NotRequired[int]
    score: NotRequired[float]
    evicted: NotRequired[WarriorRef]
    match_ids: list[int]
    standing_match_ids: list[int]
    worst_results: NotRequired[list[EntryResult]]


class Refusal(TypedDict):
    code: str
    message: str
    details: dict[str, Any]


class ImportedFile(TypedDict):
    name: str
    warrior_id: NotRequired[int]
    entry_id: NotRequired[int]
    created: NotRequired[bool]
    error: NotRequired[Refusal]


class Imports(TypedDict):
    files: list[ImportedFile]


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


class MatchBrief(TypedDict):
    id: int
    status: Status
    kind: str
    ruleset: str
    warriors: list[WarriorRef]
    wins: NotRequired[list[int]]
    ties: NotRequired[int]


class Matches(TypedDict):
    matches: list[MatchBrief]
    next_before_id: int | None


class StoredMatch(MatchBrief):
    rounds: Rounds
    scores: NotRequired[list[int]]
    seed: NotRequired[int]
    entry_id: NotRequired[int]
    engine_version: NotRequired[int]
    error: NotRequired[str]
    forensics: NotRequired[list[MatchForensics | Withheld]]
    note: NotRequired[str]
    winners: NotRequired[list[int | None]]
    cycles: NotRequired[list[int]]
    created_at: str


class ExportedMatch(StoredMatch):
    sources: NotRequired[list[str | None]]


class StoredDeath(TypedDict):
    cycle: int
    pc: int
    instruction: str
    cell_written_by: str
    written_at: int | None
    line: NotRequired[int]


class RoundForensics(TypedDict):
    max_processes: int
    cells_written: int
    cells_lost_to_opponent: int
    died: bool
    death_count: int
    deaths: list[StoredDeath]


class StoredRound(TypedDict):
    match_id: int
    index: int
    winner: int | None
    cycles: int
    end_reason: Literal["last_survivor", "cycle_limit"]
    survivors: NotRequired[list[int]]
    first: NotRequired[int]
    positions: NotRequired[list[int]]
    forensics: NotRequired[list[RoundForensics | Hidden]]
    note: NotRequired[str]


class Rating(TypedDict):
    rank: int
    warrior_id: NotRequired[int]
    bot_id: NotRequired[int]
    name: str
    player: NotRequired[str]
    rating: float
    mu: float
    sigma: float
    games: int
    provisional: bool


class Ladder(TypedDict):
    warriors: NotRequired[list[Rating]]
    bots: NotRequired[list[Rating]]
    players: NotRequired[list[Rating]]
    models: NotRequired[list[Rating]]
    next_before_ids: dict[str, int]


class RatedGame(TypedDict):
    match_id: NotRequired[int]
    duel_id: NotRequired[int]
    at: str
    opponent: str
    result: Literal["win", "draw", "loss"]
    rating: float
    mu: float
    sigma: float


class Rated(TypedDict):
    name: str
    bot_id: NotRequired[int]
    warrior_id: NotRequired[int]
    player: NotRequired[str]


class HeadToHead(TypedDict):
    opponent: Rated
    wins: int
    draws: int
    losses: int
    provisional: bool


class RatingHistory(Rating):
    ruleset: str
    head_to_head: NotRequired[HeadToHead]
    history: list[RatedGame]


class DuelSide(TypedDict):
    bot_id: int
    name: str
    player: str
    kills: NotRequired[int]
    passes: NotRequired[int]


class DuelBrief(TypedDict):
    id: int
    status: Status
    sides: list[DuelSide]
    result: NotRequired[Literal["win", "draw"]]
    winner: NotRequired[int]
    end_reason: NotRequired[str]
    ticks: NotRequired[int]
    rated: bool
    created_at: str


class Duels(TypedDict):
    duels: list[DuelBrief]


class StoredDuel(DuelBrief):
    rules: dict[str, Any]
    clock: Literal["lockstep", "timed"]
    first_leg_id: NotRequired[int]
    seed: NotRequired[int]
    engine_version: NotRequired[int]
    error: NotRequired[str]


class DuelScenes(TypedDict):
    scenes: list[dict[str, Any]]


class BotBrief(TypedDict):
    id: int
    name: str
    version: int
    player: str
    status: Literal["active", "retired", "remote"]
    games: int
    rating: NotRequired[float]
    created_at: str


class Bots(TypedDict):
    bots: list[BotBrief]


class StoredBot(BotBrief):
    source: NotRequired[str]


class UploadedBot(BotBrief):
    created: bool


class BotLog(TypedDict):
    id: int
    duel_id: NotRequired[int]
    created_at: str
    output: str
    faults: int


class BotLogs(TypedDict):
    logs: list[BotLog]


class TournamentBrief(TypedDict):
    id: int
    name: str
    format: TournamentFormat
    ruleset: str
    rounds: Rounds
    status: Literal["open", "running", "done", "cancelled"]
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
    survived: NotRequired[int]
    buchholz: NotRequired[int]
    sonneborn_berger: NotRequired[int]
    score: NotRequired[int]
    draw: NotRequired[int]


class Game(TypedDict):
    warrior_ids: list[int]
    match_id: NotRequired[int]
    status: NotRequired[Status]
    wins: NotRequired[list[int]]
    winner_id: NotRequired[int]


class Tournament(TournamentBrief):
    standings: list[Place]
    games: NotRequired[list[Game]]


class PlayerBrief(TypedDict):
    name: str
    role: Role
    model: NotRequired[str]
    tokens: int
    created_at: str


class Players(TypedDict):
    players: list[PlayerBrief]
    next_before_id: int | None


class QueuedEntry(TypedDict):
    id: int
    status: Status
    hill: str
    warrior: WarriorRef


class Queue(TypedDict):
    matches: list[MatchBrief]
    entries: list[QueuedEntry]
    total_matches: int
    total_entries: int


class AuditedCall(TypedDict):
    id: int
    at: str
    player: str | None
    role: Role
    operation: str
    outcome: CallOutcome
    code: NotRequired[str]
    latency_ms: float


class AuditLog(TypedDict):
    calls: list[AuditedCall]
    next_before_id: int | None


class Flaw(TypedDict):
    code: str
    line: NotRequired[int]
    message: str


class CheckReport(TypedDict):
    ruleset: str
    ok: bool
    errors: NotRequired[list[Remark]]
    warnings: NotRequired[list[Remark]]
    findings: NotRequired[list[Flaw]]
    more: NotRequired[int]
    style: NotRequired[str]
    died_at: NotRequired[int]
    max_processes: NotRequired[int]
    reach: NotRequired[float]
    never_run: NotRequired[list[int]]
    copies: NotRequired[str]


class MatchupReport(TypedDict):
    id: NotRequired[int]
    name: str
    wins: int
    losses: int
    ties: int
    score: float
    style: NotRequired[str]
    main_loss: NotRequired[str]
    main_loss_line: NotRequired[int]


class BenchmarkReport(TypedDict):
    ruleset: str
    score: float
    interval: NotRequired[list[float]]
    exact: bool
    rounds: int
    seed: NotRequired[int]
    table: NotRequired[list[str]]
    more: NotRequired[int]
    opponents: NotRequired[list[MatchupReport]]


class ComparisonReport(TypedDict):
    ruleset: str
    verdict: Literal["better", "worse", "unresolved"]
    difference: float
    interval: list[float]
    old_score: NotRequired[float]
    new_score: NotRequired[float]
    exact: bool
    rounds: int
    seed: NotRequired[int]


class ExampleRound(TypedDict):
    """Keyword arguments for `Client.trace`."""

    replay: NotRequired[str]
    opponent_id: NotRequired[int]
    seed: NotRequired[int]
    rounds: NotRequired[Rounds]
    index: NotRequired[int]


class GroupReport(TypedDict):
    rounds: int
    message: str
    line: NotRequired[int]
    source_line: NotRequired[str]
    fate: NotRequired[str]
    by: NotRequired[str]
    reason: NotRequired[str]
    cycle: NotRequired[int]
    against: list[str]
    opponent_id: NotRequired[int]
    example: ExampleRound


class ExplanationReport(TypedDict):
    ruleset: str
    wins: int
    losses: int
    ties: int
    seed: NotRequired[int]
    loss_groups: NotRequired[list[GroupReport]]
    tie_groups: NotRequired[list[GroupReport]]
    more: NotRequired[int]
    note: NotRequired[str]


class CandidateReport(TypedDict):
    constants: dict[str, int]
    score: float
    gain: float
    gain_interval: list[float]


class TuningReport(TypedDict):
    ruleset: str
    best: list[CandidateReport]
    baseline: float
    exact: bool
    candidates: int
    rounds: int
    seed: NotRequired[int]
    source: NotRequired[str]
    note: NotRequired[str]


class TraceReport(TypedDict):
    ruleset: str
    result: NotRequired[str]
    warriors: NotRequired[list[int]]
    cycles: int
    cycle: NotRequired[int]
    event: NotRequired[str]
    positions: NotRequired[list[int]]
    steps: NotRequired[list[str]]
    lines: NotRequired[dict[str, str]]
    again: NotRequired[ExampleRound]
    note: NotRequired[str]


class ReplayMeta(TypedDict):
    event: Literal["meta"]
    core_size: int
    names: list[str]
    positions: list[int]
    rules: dict[str, Any]


class ReplayFrame(TypedDict):
    event: Literal["frame"]
    cycle: int
    writes: list[list[int]]
    heads: list[list[int]]
    processes: list[int]


class ReplayLog(TypedDict):
    event: Literal["log"]
    cycle: int
    lines: list[str]


class ReplayEnd(TypedDict):
    event: Literal["end"]
    winner: int | None
    survivors: NotRequired[list[int]]
    cycles: int
    forensics: NotRequired[list[dict[str, Any] | Hidden]]


ReplayEvent = ReplayMeta | ReplayFrame | ReplayLog | ReplayEnd


SeasonPhase = Literal[
    "created", "submitting", "fighting", "council", "finished", "evolution", "closed"
]


class SeatToken(TypedDict):
    name: str
    role: SeatRole
    scripted: bool
    player: str
    token: str


class NewSeason(TypedDict):
    season_id: int
    generation: int
    mcp_url: str
    seats: list[SeatToken]


class SeasonSeat(TypedDict):
    name: str
    role: SeatRole
    scripted: bool
    bias: NotRequired[Literal["aggressive", "diplomatic", "exploratory", "adaptive"]]
    model: NotRequired[str]
    submitted: NotRequired[bool]
    score: NotRequired[float]


class SeasonBrief(TypedDict):
    season_id: int
    name: str
    phase: SeasonPhase
    turn: int
    turns: int
    generation: int
    after_season_id: int | None
    base_rules: Any
    inherited: list[Any]
    permanent_change: Any
    seats: list[SeasonSeat]
    winners: list[str]
    mean_telemetry: dict[str, float]


class Seasons(TypedDict):
    seasons: list[SeasonBrief]


class Season(SeasonBrief):
    window_seconds: float
    deadline: str | None
    rules: Any
    in_force: list[Any]
    announced: list[Any]
    rule_changes: list[Any]
    proposals: list[Any]
    alliances: list[Any]
    offers: list[Any]
    chat: list[Any]
    history: list[Any]


class Article(TypedDict):
    number: int
    text: str
    fixed: bool


class Constitution(TypedDict):
    rules: list[Article]


class SeasonEvent(TypedDict):
    id: int
    at: str
    turn: int
    type: str
    data: dict[str, Any]


class SeasonEvents(TypedDict):
    events: list[SeasonEvent]
