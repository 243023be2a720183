"""Adding rulesets and hills to an arena, and taking a resident off a hill."""

from typing import Annotated, Any

from pydantic import Field
from sqlmodel import Session

import corewars

from ..errors import Conflict, Invalid, NotFound
from ..settings import DEFAULT_RULESET, DUEL_LADDER, MAX_CORE_SIZE, MAX_ROUNDS
from ..store import entries, standings
from ..store.lookup import by_name, count
from ..store.tables import Hill, Ruleset, Visibility
from .arguments import MAX_MELEE, Arguments, Id, Name, NewName, Number
from .hills import HillSize, HillView, hill_view, in_one_core
from .matches import check_work, usual_rounds
from .registry import ADMINS, Call, operation
from .rulesets import RulesetBrief, brief

USUAL_SIZE = 20

MatchLength = Annotated[int, Field(ge=1, le=MAX_ROUNDS), Number]


class CreateRuleset(Arguments):
    name: NewName
    preset: Name = Field(default=DEFAULT_RULESET, description="The ruleset to start from.")
    overrides: dict[str, Any] = Field(
        default_factory=dict, description='Settings to change, such as {"core_size": 4000}.'
    )
    rounds: MatchLength | None = Field(
        default=None, description="In a challenge. Default: as in the preset."
    )
    visibility: Visibility = Visibility.FORENSICS


class CreateHill(Arguments):
    name: NewName
    ruleset: Name
    rounds: MatchLength | None = Field(
        default=None, description="In each match. Default: as in the ruleset's challenges."
    )
    size: HillSize | None = Field(default=None, description="Default: 20, or 9 with melee.")
    melee: bool = Field(default=False, description="A challenger fights all residents at once.")


class RemoveResident(Arguments):
    hill: Name
    warrior_id: Id


@operation("POST /api/rulesets", ADMINS)
async def create_ruleset(call: Call, args: CreateRuleset) -> RulesetBrief:
    """Add a ruleset: a preset with some settings overridden. Its settings can never be changed.
    It has no house warriors, and no hill until create_hill."""

    def create(session: Session) -> RulesetBrief:
        _require_unused(session, Ruleset, args.name)
        if args.name == DUEL_LADDER:
            raise Conflict("name_taken", f"{DUEL_LADDER} is the name of the duels' ladder")
        preset = by_name(session, Ruleset, args.preset)
        ruleset = Ruleset(
            name=args.name,
            settings=_overridden(preset.rules, args).to_dict(),
            visibility=args.visibility,
            rounds=args.rounds or preset.rounds,
        )
        check_work(ruleset, ruleset.rounds)
        session.add(ruleset)
        return brief(ruleset)

    return await call.arena.write(create)


@operation("POST /api/hills", ADMINS)
async def create_hill(call: Call, args: CreateHill) -> HillView:
    """Add an empty hill. Set its cooldown and its cap on one player with configure_hill."""

    def create(session: Session) -> HillView:
        _require_unused(session, Hill, args.name)
        ruleset = by_name(session, Ruleset, args.ruleset)
        size = args.size or (MAX_MELEE - 1 if args.melee else USUAL_SIZE)
        warriors = in_one_core(size, melee=args.melee)
        rounds = args.rounds or usual_rounds(ruleset, warriors)
        check_work(ruleset, rounds, warriors)
        hill = Hill.new(args.name, ruleset, rounds, size, melee=args.melee)
        session.add(hill)
        session.flush()
        return hill_view(session, hill)

    return await call.arena.write(create)


@operation("DELETE /api/hills/{hill}/residents/{warrior_id}", ADMINS)
async def remove_resident(call: Call, args: RemoveResident) -> HillView:
    """Take a warrior off a hill. The others are then ranked without their matches against it.
    Its matches and ratings stay, and its owner may enter it again."""

    def remove(session: Session) -> HillView:
        hill = by_name(session, Hill, args.hill)
        seated = {entry.warrior_id: entry for entry in standings.residents(session, hill)}
        if args.warrior_id not in seated:
            message = f"warrior {args.warrior_id} is not on the hill {hill.name}"
            raise NotFound("resident_not_found", message)
        # An entry under way has been paired with the residents, and may have chosen whom to evict.
        if entries.pending_on(session, hill.id):
            raise Conflict("hill_busy", "a resident cannot be removed while entries are unfinished")
        seated[args.warrior_id].seated = False
        return hill_view(session, hill)

    return await call.arena.write(remove)


def _require_unused(session: Session, table: type[Hill] | type[Ruleset], name: str) -> None:
    if count(session, table, table.name == name):
        raise Conflict("name_taken", f"there is already a {table.__name__.lower()} named {name}")


def _overridden(preset: corewars.Rules, args: CreateRuleset) -> corewars.Rules:
    if "name" in args.overrides:
        raise Invalid("invalid_rules", "overrides: the name is an argument of its own")
    try:
        rules = preset.replace(**args.overrides | {"name": args.name})
    except (corewars.SettingsError, TypeError) as error:
        raise Invalid("invalid_rules", f"overrides: {error}") from None
    if rules.core_size > MAX_CORE_SIZE:
        message = f"overrides: core_size may be at most {MAX_CORE_SIZE} in an arena"
        raise Invalid("invalid_rules", message, limit=MAX_CORE_SIZE)
    return rules
