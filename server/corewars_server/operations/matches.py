"""Challenges, and reading how a match went."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field
from sqlmodel import Session

import corewars

from ..errors import Conflict, Invalid, NotFound
from ..gate.trial import imposed_ruleset
from ..settings import MAX_MATCH_CYCLES, MAX_ROUNDS
from ..store import matches, players, scorelines
from ..store.lookup import by_id, by_name
from ..store.scorelines import Scoreline
from ..store.tables import Hill, Kind, Match, Outcomes, Player, Ruleset, Status, Warrior
from ..views.stored import MatchBrief, MatchView, RoundView
from .arguments import A_MOMENT, MAX_MELEE, Arguments, Id, Index, Name, Page, Rounds, Seed, Timeout
from .registry import ANYONE, PLAYERS, Call, operation
from .warriors import assemble

# For a melee under a ruleset whose duels play every placement.
MELEE_ROUNDS = 200


class Challenge(Arguments):
    warrior_id: Id = Field(description="One of your own.")
    opponent_id: Id | None = Field(
        default=None, description="Any warrior, such as one from get_hill_standings."
    )
    opponent_ids: Annotated[list[Id], Field(min_length=1, max_length=MAX_MELEE - 1)] | None = Field(
        default=None, description="Instead of opponent_id: a melee, with all in one core."
    )
    rounds: Rounds | None = Field(
        default=None,
        description='Default: as on the ruleset\'s hill (20 in cw88lite). "all" plays every '
        "placement of two warriors, in small cores.",
    )
    seed: Seed | None = Field(
        default=None,
        description="Repeats placements. Only against warriors whose source you may read.",
    )
    timeout: Timeout = A_MOMENT


class GetMatch(Arguments):
    match_id: Id
    detail: bool = Field(
        default=False, description="Add each round's result and more ways of losing."
    )


class WaitForMatch(Arguments):
    match_id: Id
    timeout: Timeout = 30


class GetRound(Arguments):
    match_id: Id
    index: Index = Field(description="From 0.")
    detail: bool = Field(default=False, description="List more of the processes that died.")


class ListMatches(Page):
    player: Name | None = Field(default=None, description="Give at most one of these three.")
    warrior_id: Id | None = None
    hill: Name | None = None


class Matches(BaseModel):
    matches: list[MatchBrief]
    next_before_id: int | None


@operation("POST /api/matches", PLAYERS)
async def challenge(call: Call, args: Challenge) -> MatchView:
    """Test your warrior against any other, or in a melee with up to 9 opponent_ids, under the
    opponents' ruleset; no hill is affected. Waits up to timeout seconds (default 10) and
    returns what get_match does. If it is still queued or running, call wait_for_match."""
    if (args.opponent_id is None) == (args.opponent_ids is None):
        raise Invalid("invalid_arguments", "give either opponent_id or opponent_ids")
    ids = [id for id in (args.warrior_id, args.opponent_id, *(args.opponent_ids or ())) if id]
    field = await call.arena.read(lambda session: [by_id(session, Warrior, id) for id in ids])
    warrior, *opponents = field
    call.gate.require_own(warrior)
    ruleset = imposed_ruleset(call.gate, opponents, None) or opponents[0].ruleset
    rounds = _rounds(args.rounds, ruleset, len(field))
    for opponent in opponents:
        if args.seed is not None:
            call.gate.require_open_to_place(opponent, "seed", ruleset)
        if rounds is None and ruleset.rounds is not None:
            call.gate.require_open_to_place(opponent, 'rounds="all"', ruleset)
    check_work(ruleset, rounds, len(field))
    for guest in field:
        if guest.ruleset_id != ruleset.id:
            await assemble(call, guest, ruleset, "the opponent's ruleset")
    match = matches.new(Kind.CHALLENGE, ruleset, field, rounds, args.seed)
    match_id = await call.arena.write(lambda session: matches.queue_challenge(session, match))
    return await wait_for_match(call, WaitForMatch(match_id=match_id, timeout=args.timeout))


@operation("GET /api/matches/{match_id}", ANYONE)
async def get_match(call: Call, args: GetMatch) -> MatchView:
    """Get a match's status, wins (challenger first) and ties, and for each warrior that you may
    see, forensics: its commonest ways of losing, with the source line, who wrote the fatal cell
    and an example round for get_round. Times are in cycles; means are per round."""

    def load(session: Session) -> tuple[Match, Outcomes | None]:
        match = by_id(session, Match, args.match_id)
        return match, matches.outcomes(session, match) if args.detail else None

    match, outcomes = await call.arena.read(load)
    engine, summaries = call.arena.engine, None
    if call.gate.wants_summaries(match):
        summaries = engine.remembered(match) or await call.arena.compute(
            call.caller, lambda: engine.summaries(match)
        )
    return call.gate.match(match, summaries, outcomes)


@operation("GET /api/matches/{match_id}/wait", ANYONE)
async def wait_for_match(call: Call, args: WaitForMatch) -> MatchView:
    """Wait until a match is done, for up to timeout seconds (default 30, at most 60), and return
    what get_match does. Use it instead of polling."""
    await call.arena.wait_for(Match, args.match_id, args.timeout)
    return await get_match(call, GetMatch(match_id=args.match_id))


@operation("GET /api/matches", PLAYERS)
async def list_my_matches(call: Call, args: Page) -> Matches:
    """List the matches that your warriors have fought, as challenger or opponent, newest first,
    10 at a time by default."""
    rows = await call.arena.read(
        lambda session: scorelines.of_player(
            session, call.caller.player_id, args.limit + 1, args.before_id
        )
    )
    return _page(call, args, rows)


@operation("GET /api/matches/recent", ANYONE)
async def list_matches(call: Call, args: ListMatches) -> Matches:
    """List finished matches, newest first: everyone's, or one player's, warrior's or hill's."""
    if sum(one is not None for one in (args.player, args.warrior_id, args.hill)) > 1:
        raise Invalid("invalid_arguments", "give at most one of player, warrior_id and hill")

    def load(session: Session) -> list[Scoreline]:
        of: Player | Warrior | Hill | None = None
        if args.player is not None:
            of = players.get(session, args.player)
        elif args.warrior_id is not None:
            of = by_id(session, Warrior, args.warrior_id)
        elif args.hill is not None:
            of = by_name(session, Hill, args.hill)
        return scorelines.finished(session, of, args.limit + 1, args.before_id)

    return _page(call, args, await call.arena.read(load))


@operation("GET /api/matches/{match_id}/rounds/{index}", ANYONE)
async def get_round(call: Call, args: GetRound) -> RoundView:
    """Look into one round of a finished match: the winner (an index into its warriors; null is a
    tie), its length in cycles, load addresses, and when and on what the first and last processes
    died. Call it on an example_round from get_match."""
    match, outcomes = await with_round(call, args.match_id, args.index)
    replayed = None
    if call.gate.why_no_forensics(match) is None:
        replayed = await call.arena.replay(call.caller, match, args.index)
    return call.gate.round(match, outcomes, args.index, replayed, detail=args.detail)


async def with_round(call: Call, match_id: int, index: int) -> tuple[Match, Outcomes]:
    """The match, if it has played that round."""

    def load(session: Session) -> tuple[Match, Outcomes | None]:
        match = by_id(session, Match, match_id)
        return match, matches.outcomes(session, match)

    match, outcomes = await call.arena.read(load)
    if outcomes is None:
        advice = match.error if match.status is Status.ERROR else "call wait_for_match first"
        raise Conflict("match_not_done", f"match {match.id} has no rounds to show: {advice}")
    if index >= match.played:
        raise NotFound("round_not_found", f"match {match.id} has rounds 0 to {match.played - 1}")
    return match, outcomes


def usual_rounds(ruleset: Ruleset, warriors: int) -> int | None:
    """The ruleset's; for a melee, shrunk to fit the limit on work."""
    if warriors == 2:
        return ruleset.rounds
    return max(1, min(ruleset.rounds or MELEE_ROUNDS, _most_rounds(ruleset, warriors)))


def check_work(ruleset: Ruleset, rounds: int | None, warriors: int = 2) -> None:
    try:
        ruleset.rules.check_fit(warriors)
    except corewars.SettingsError as error:
        raise Invalid("too_many_warriors", f"under {ruleset.name}, {error}") from None
    if rounds is None and warriors > 2:
        raise Invalid("invalid_arguments", 'rounds="all" is for two warriors: give a number')
    limit = _most_rounds(ruleset, warriors)
    # "all" plays each placement twice, and there are fewer placements than cells.
    if (rounds or 2 * ruleset.rules.core_size) > limit:
        what = "a match" if warriors == 2 else f"a melee of {warriors}"
        message = f"{what} under {ruleset.name} may have at most {limit} rounds"
        raise Invalid("too_many_rounds", message, limit=limit)


def _most_rounds(ruleset: Ruleset, warriors: int) -> int:
    """The limits are stated for two warriors, and each warrior takes a step in every cycle."""
    return min(MAX_ROUNDS, MAX_MATCH_CYCLES // ruleset.rules.max_cycles) * 2 // warriors


def _rounds(asked: int | Literal["all"] | None, ruleset: Ruleset, warriors: int) -> int | None:
    return None if asked == "all" else asked or usual_rounds(ruleset, warriors)


def _page(call: Call, args: Page, rows: list[Scoreline]) -> Matches:
    return Matches(
        matches=[call.gate.brief(row) for row in rows[: args.limit]],
        next_before_id=args.next_before_id(rows),
    )
