"""Hills: their standings, and entering them."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field
from sqlmodel import Session

import corewars
from corewars.internal import program_for

from ..errors import Conflict, Invalid
from ..settings import DEFAULT_RULESET
from ..store import entries, matches, standings
from ..store.lookup import by_id, by_name, every
from ..store.standings import Standing
from ..store.tables import Entry, Hill, Kind, Match, Status, Verdict, Warrior, rounds_or_all
from ..text import clipped
from ..views.stored import WarriorRef, optional
from .arguments import A_MOMENT, MAX_MELEE, Arguments, Id, Name, Number, Page, Timeout
from .matches import check_work
from .registry import ADMINS, ANYONE, PLAYERS, Call, operation
from .warriors import assemble

BRIEF_RESULTS = 5
BRIEF_NAME_LENGTH = 24
TITLE_MATCH = "the match between the best two, or the melee that ranks them all."

HillSize = Annotated[int, Field(ge=2, le=100), Number]


class HillView(BaseModel):
    name: str
    ruleset: str
    rounds: int | Literal["all"] = Field(description="In each match.")
    size: int
    residents: int
    cooldown_seconds: int = Field(description="Between one player's entries.")
    player_cap: int = Field(description="The most residents that one player may have.")
    melee: bool = Field(description="Whether an entry is one fight with all the residents at once.")


class ListHills(Arguments):
    leaders: Annotated[int, Field(ge=0, le=10), Number] = Field(
        default=0, description="Add this many of each hill's best."
    )


class GetStandings(Arguments):
    hill: Name = Field(default=DEFAULT_RULESET, description="A name from list_hills.")
    detail: bool = Field(
        default=False, description="Add full names, authors, ages, wins, ties and losses."
    )
    cross_table: bool = Field(default=False, description="Add each one's record against each.")


class StandingView(BaseModel):
    rank: int
    warrior_id: int
    name: str
    player: str
    score: float = Field(
        description="Points (in duels, 3 * wins + ties) as a percentage of the most possible."
    )
    author: str | None = optional("With detail.")
    wins: int | None = optional("With detail.")
    ties: int | None = optional("With detail.")
    losses: int | None = optional("With detail.")
    entry_id: int | None = optional("With detail: the entry that seated it.")
    age: int | None = optional("With detail: how many later admissions it has survived.")
    against: list[list[int] | None] | None = optional(
        "With cross_table: wins, ties and losses against each rank; null if no match counts."
    )
    match_ids: list[int | None] | None = optional("With cross_table and detail: those matches.")


class ListedHill(HillView):
    leaders: list[StandingView] | None = optional("With leaders: best first.")
    title_match_id: int | None = optional(f"With leaders: {TITLE_MATCH}")


class Hills(BaseModel):
    hills: list[ListedHill]


class Standings(HillView):
    standings: list[StandingView]
    title_match_id: int | None = optional(f"With detail: {TITLE_MATCH}")


class GetHistory(Page):
    hill: Name = DEFAULT_RULESET


class Entrant(WarriorRef):
    age: int | None = optional("If admitted: how many later admissions it has survived.")


class PastEntry(BaseModel):
    entry_id: int
    at: datetime = Field(description="When it was entered.")
    warrior: Entrant
    verdict: Verdict | None
    rank: int | None = optional("Its place at the verdict.")
    resident: bool = Field(description="Whether it is on the hill now.")
    evicted: Entrant | None = optional("The resident that it pushed off.")


class HillHistory(BaseModel):
    hill: str
    entries: list[PastEntry]
    next_before_id: int | None


class EnterHill(Arguments):
    warrior_id: Id = Field(description="One of your own.")
    hill: Name | None = Field(
        default=None, description="Default: the hill named after its ruleset."
    )
    timeout: Timeout = A_MOMENT


class WaitForEntry(Arguments):
    entry_id: Id
    timeout: Timeout = 30
    detail: bool = Field(default=False, description="List the result against every resident.")


class ResultView(BaseModel):
    match_id: int
    opponent: str
    opponent_id: int
    wins: int
    ties: int
    losses: int


class EntryView(BaseModel):
    entry_id: int
    hill: str
    warrior_id: int
    status: Status
    entries_ahead: int | None = optional("While queued.")
    verdict: Verdict | None = optional("Once done.")
    reason: str | None = optional("Why it was rejected, or failed.")
    rank: int | None = optional("Its place at the verdict.")
    score: float | None = optional("Its score at the verdict, as a percentage.")
    evicted: WarriorRef | None = optional("The resident that it pushed off.")
    match_ids: list[int] = Field(
        description="Once started: a qualifying match per resident, or one melee."
    )
    standing_match_ids: list[int] = Field(description="If admitted: the matches that rank it.")
    worst_results: list[ResultView] | None = optional(
        "Once done, if not a melee: from its last set, worst first."
    )


class ConfigureHill(Arguments):
    hill: Name
    size: HillSize | None = None
    cooldown_seconds: Annotated[int, Field(ge=0, le=86_400), Number] | None = None
    player_cap: Annotated[int, Field(ge=1, le=100), Number] | None = None


@operation("GET /api/hills", ANYONE)
async def list_hills(call: Call, args: ListHills) -> Hills:
    """List the hills, with their rulesets, sizes and limits on entering."""

    def load(session: Session) -> Hills:
        hills = every(session, Hill)
        sizes = standings.headcounts(session, hills)
        views = {hill.id: ListedHill(**_facts(hill, sizes[hill.id])) for hill in hills}
        if args.leaders:
            tables = standings.tables(session, hills)
            titles = standings.title_match_ids(session, hills, tables)
            for id, view in views.items():
                best = enumerate(tables[id][: args.leaders], start=1)
                view.leaders = [_standing(rank, row, detail=False) for rank, row in best]
                view.title_match_id = titles.get(id)
        return Hills(hills=list(views.values()))

    return await call.arena.read(load)


@operation("GET /api/hills/{hill}", ANYONE)
async def get_hill_standings(call: Call, args: GetStandings) -> Standings:
    """Get a hill's residents, best first (default hill: cw88lite). score is 3 * wins + ties as a
    percentage of the most possible. Use a warrior_id from here as a challenge's opponent_id."""

    def load(session: Session) -> Standings:
        hill = by_name(session, Hill, args.hill)
        table = standings.table(session, hill)
        rows = [_standing(rank, row, args.detail) for rank, row in enumerate(table, start=1)]
        if args.cross_table:
            cells = standings.cross_table(session, table)
            for row in rows:
                met = [cells.get((row.warrior_id, other.warrior_id)) for other in rows]
                row.against = [list(one.record) if one else None for one in met]
                if args.detail:
                    row.match_ids = [one.match_id if one else None for one in met]
        view = Standings(**_facts(hill, len(rows)), standings=rows)
        if args.detail:
            titles = standings.title_match_ids(session, [hill], {hill.id: table})
            view.title_match_id = titles.get(hill.id)
        return view

    return await call.arena.read(load)


@operation("GET /api/hills/{hill}/history", ANYONE)
async def get_hill_history(call: Call, args: GetHistory) -> HillHistory:
    """List a hill's verdicts, newest first, with whom each entry evicted. A warrior's age is the
    number of later admissions that it survived."""

    def load(session: Session) -> HillHistory:
        hill = by_name(session, Hill, args.hill)
        rows = entries.judged_on(session, hill, args.limit + 1, args.before_id)
        evicted = entries.evicted_by(session, rows)
        return HillHistory(
            hill=hill.name,
            entries=[
                _past_entry(call, row, evicted.get(row.evicts_entry_id))
                for row in rows[: args.limit]
            ],
            next_before_id=args.next_before_id(rows),
        )

    return await call.arena.read(load)


@operation("POST /api/hills/{hill}/entries", PLAYERS)
async def enter_hill(call: Call, args: EnterHill) -> EntryView:
    """Compete: your warrior fights every resident (on a melee hill, all at once) under the hill's
    rules, and is admitted unless it comes last on a full hill or is the weakest of too many of
    yours. Waits up to timeout seconds (default 10) for the verdict; if there is none yet, call
    wait_for_entry. A hill has a cooldown (10 s by default), so try ideas with challenge first."""

    def load(session: Session) -> tuple[Warrior, Hill]:
        warrior = by_id(session, Warrior, args.warrior_id)
        return warrior, by_name(session, Hill, args.hill or warrior.ruleset.name)

    warrior, hill = await call.arena.read(load)
    call.gate.require_own(warrior)
    code = await assemble_for(call, warrior, hill)

    def enter(session: Session) -> int | None:
        twin = entries.resident_with(session, hill, code.hash)
        if twin and call.gate.is_open(twin.warrior, hill.ruleset):
            raise entries.already_resident()
        # Matching a hidden resident confirms a guess at its code, so it uses up the cooldown.
        entries.check_allowed(session, hill, warrior.player_id, code.hash)
        entry_id = entries.add(session, hill, warrior, code.hash)
        return None if twin else entry_id

    if (entry_id := await call.arena.write(enter)) is None:
        raise entries.already_resident()
    return await wait_for_entry(call, WaitForEntry(entry_id=entry_id, timeout=args.timeout))


@operation("GET /api/entries/{entry_id}/wait", ANYONE)
async def wait_for_entry(call: Call, args: WaitForEntry) -> EntryView:
    """Wait for a hill entry's verdict, for up to timeout seconds (default 30, at most 60; 0 just
    looks). Then call get_match on its worst_results to learn why it loses."""
    await call.arena.wait_for(Entry, args.entry_id, args.timeout)
    return await call.arena.read(lambda session: _entry(call, session, args))


@operation("PATCH /api/hills/{hill}", ADMINS)
async def configure_hill(call: Call, args: ConfigureHill) -> HillView:
    """Change a hill's size, its cooldown in seconds, or its cap on one player's residents.
    What you leave out stays as it is. No resident is removed."""

    def change(session: Session) -> HillView:
        hill = by_name(session, Hill, args.hill)
        if args.size is not None:
            check_work(hill.ruleset, hill.rounds, in_one_core(args.size, melee=hill.melee))
        if args.size is not None and args.size < hill.size:
            if entries.pending_on(session, hill.id):
                raise Conflict("hill_busy", "a hill cannot shrink while entries are unfinished")
            if args.size < (residents := hill_view(session, hill).residents):
                raise Conflict(
                    "hill_too_full", f"the hill has {residents} residents: remove some first"
                )
        hill.sqlmodel_update(args.model_dump(exclude={"hill"}, exclude_none=True))
        return hill_view(session, hill)

    return await call.arena.write(change)


async def assemble_for(call: Call, source: str | Warrior, hill: Hill) -> corewars.Warrior:
    code = await assemble(call, source, hill.ruleset, "the hill's ruleset")
    if hill.melee:
        await call.arena.compute(call.caller, lambda: _require_any_melee(call, code, hill))
    return code


def _require_any_melee(call: Call, code: corewars.Warrior, hill: Hill) -> None:
    """A resident that failed to assemble in a larger melee would fail every later entry."""
    rules = hill.ruleset.rules
    for count in range(2, min(MAX_MELEE, rules.core_size // rules.min_separation) + 1):
        try:
            program_for(code, rules, hill.rounds or 1, count)
        except corewars.AssemblyError as error:
            lead = f"on a melee hill, code must also assemble in a match with WARRIORS = {count}"
            raise call.gate.assembly_error(error, lead) from None


def in_one_core(size: int, *, melee: bool) -> int:
    if melee and size >= MAX_MELEE:
        message = f"a melee hill holds at most {MAX_MELEE - 1} warriors"
        raise Invalid("too_many_warriors", message, limit=MAX_MELEE - 1)
    return size + 1 if melee else 2


def hill_view(session: Session, hill: Hill) -> HillView:
    return HillView(**_facts(hill, standings.headcounts(session, [hill])[hill.id]))


def _facts(hill: Hill, residents: int) -> dict[str, Any]:
    return {
        "name": hill.name,
        "ruleset": hill.ruleset.name,
        "rounds": rounds_or_all(hill.rounds),
        "size": hill.size,
        "residents": residents,
        "cooldown_seconds": hill.cooldown_seconds,
        "player_cap": hill.player_cap,
        "melee": hill.melee,
    }


def _standing(rank: int, row: Standing, detail: bool) -> StandingView:
    entry = row.entry
    view = StandingView(
        rank=rank,
        warrior_id=entry.warrior_id,
        name=entry.name if detail else clipped(entry.name, BRIEF_NAME_LENGTH),
        player=entry.player,
        score=row.score,
    )
    if detail:
        view.author, view.entry_id, view.age = entry.author, entry.id, entry.age
        view.wins, view.ties, view.losses = row.wins, row.ties, row.rounds - row.wins - row.ties
    return view


def _past_entry(call: Call, entry: Entry, evicted: Entry | None) -> PastEntry:
    return PastEntry(
        entry_id=entry.id,
        at=entry.created_at.replace(microsecond=0),
        warrior=_entrant(call, entry),
        verdict=entry.verdict,
        rank=entry.rank,
        resident=entry.seated,
        evicted=_entrant(call, evicted) if evicted else None,
    )


def _entrant(call: Call, entry: Entry) -> Entrant:
    view = Entrant(**dict(call.gate.ref(entry.warrior)))
    view.name = clipped(view.name, BRIEF_NAME_LENGTH)
    view.age = entry.age if entry.verdict is Verdict.ADMITTED else None
    return view


def _entry(call: Call, session: Session, args: WaitForEntry) -> EntryView:
    entry = by_id(session, Entry, args.entry_id)
    fought = matches.of_entry(session, entry.id)
    view = EntryView(
        entry_id=entry.id,
        hill=entry.hill.name,
        warrior_id=entry.warrior_id,
        status=entry.status,
        verdict=entry.verdict,
        reason=entry.reason,
        rank=entry.rank,
        score=entry.score,
        match_ids=[match.id for match in fought if match.kind is Kind.QUALIFYING],
        standing_match_ids=[match.id for match in fought if match.kind is Kind.STANDING],
    )
    if entry.status is Status.QUEUED:
        view.entries_ahead = entries.pending_on(session, entry.hill_id, before_id=entry.id)
    if entry.status is Status.DONE:
        results = [_result(match) for match in fought if match.kind is entry.stage and match.counts]
        results.sort(key=lambda result: 3 * result.wins + result.ties)
        if not entry.hill.melee:
            view.worst_results = results if args.detail else results[:BRIEF_RESULTS]
        if entry.evicts_entry_id is not None:
            view.evicted = call.gate.ref(by_id(session, Entry, entry.evicts_entry_id).warrior)
    return view


def _result(match: Match) -> ResultView:
    challenger, resident = match.contestants
    return ResultView(
        match_id=match.id,
        opponent=resident.warrior.name,
        opponent_id=resident.warrior_id,
        wins=challenger.wins,
        ties=match.ties,
        losses=resident.wins,
    )
