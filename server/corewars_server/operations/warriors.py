"""Submitting and reading warriors."""

from pydantic import BaseModel, Field

import corewars

from ..errors import Invalid, NotFound, TooLarge
from ..settings import DEFAULT_RULESET
from ..store import warriors
from ..store.lookup import by_id, by_name
from ..store.tables import Ruleset, Warrior
from ..views.stored import DiagnosticView, WarriorView, optional
from .arguments import Arguments, Id, Name, Page, Text
from .registry import ANYONE, PLAYERS, Call, operation

BRIEF_WARNINGS = 5
BY_DEFAULT = "the server's default"


class SubmitWarrior(Arguments):
    source: Text = Field(description="Redcode, at most 256 KB. A ;name line names the warrior.")
    ruleset: Name | None = Field(
        default=None, description="Default: the one named by a ;redcode-NAME line, else cw88lite."
    )


class Submitted(BaseModel):
    id: int
    created: bool = Field(description="False if you had this name and code in this ruleset.")
    name: str
    ruleset: str
    ruleset_reason: str
    length: int = Field(description="In instructions.")
    warnings: list[DiagnosticView]
    more_warnings: int | None = optional("Left out here; get_warrior with detail has them all.")


class GetWarrior(Arguments):
    warrior_id: Id
    detail: bool = Field(default=False, description="Add the assembled listing and the warnings.")


class WarriorBrief(BaseModel):
    id: int
    name: str
    ruleset: str


class Warriors(BaseModel):
    warriors: list[WarriorBrief]
    next_before_id: int | None


@operation("POST /api/warriors", PLAYERS)
async def submit_warrior(call: Call, args: SubmitWarrior) -> Submitted:
    """Assemble and store a warrior, and get its id for challenge and enter_hill. If it does not
    assemble, the error lists every mistake with its line and a fix. Warriors never change:
    submit each new version."""
    check_size(args.source)
    ruleset, reason = await choose_ruleset(call, args.ruleset, args.source)
    code = await assemble(call, args.source, ruleset, reason)
    refuse_if_ambiguous(call, code, reason)
    warrior, created = await call.arena.write(
        lambda session: warriors.save(session, call.caller.player_id, ruleset, code)
    )
    return Submitted(
        id=warrior.id,
        created=created,
        name=warrior.name,
        ruleset=ruleset.name,
        ruleset_reason=reason,
        length=len(code.instructions),
        warnings=call.gate.diagnostics(code.warnings[:BRIEF_WARNINGS]),
        more_warnings=len(code.warnings[BRIEF_WARNINGS:]) or None,
    )


@operation("GET /api/warriors", PLAYERS)
async def list_my_warriors(call: Call, args: Page) -> Warriors:
    """List your warriors, newest first, 10 at a time by default."""
    rows = await call.arena.read(
        lambda session: warriors.owned_by(
            session, call.caller.player_id, args.limit + 1, args.before_id
        )
    )
    return page_of(args, rows)


@operation("GET /api/warriors/{warrior_id}", ANYONE)
async def get_warrior(call: Call, args: GetWarrior) -> WarriorView:
    """Get a warrior's name and owner, and its source if it is yours, HOUSE's or in an open
    ruleset. HOUSE's warriors, found in get_hill_standings, are good examples to read."""
    warrior = await call.arena.read(lambda session: by_id(session, Warrior, args.warrior_id))
    return await call.arena.compute(
        call.caller, lambda: call.gate.warrior(warrior, detail=args.detail)
    )


def page_of(args: Page, rows: list[Warrior]) -> Warriors:
    return Warriors(
        warriors=[
            WarriorBrief(id=row.id, name=row.name, ruleset=row.ruleset.name)
            for row in rows[: args.limit]
        ],
        next_before_id=args.next_before_id(rows),
    )


async def assemble(
    call: Call, source: str | Warrior, ruleset: Ruleset, reason: str, what: str = "the source"
) -> corewars.Warrior:
    """Assemble off the event loop. `reason` tells the caller why this ruleset applies."""
    stored, text = (None, source) if isinstance(source, str) else (source, source.source)
    try:
        return await call.arena.compute(
            call.caller, lambda: warriors.assembled(text, ruleset.rules)
        )
    except corewars.AssemblyError as error:
        subject = what if stored is None else f"warrior {stored.id}"
        lead = f"{subject} does not assemble under {ruleset.name} ({reason})"
        raise call.gate.assembly_error(error, lead, stored) from None


def check_size(source: str) -> None:
    if (size := len(source.encode())) > (limit := corewars.MAX_SOURCE_BYTES):
        message = f"the source is {size} bytes; the limit is {limit} (256 KB)"
        raise TooLarge("source_too_large", message, limit=limit)


async def choose_ruleset(call: Call, argument: str | None, source: str) -> tuple[Ruleset, str]:
    """The ruleset for a source, and why."""
    if argument:
        name, reason = argument, "the ruleset argument"
    elif declared := corewars.declared_ruleset(source):
        name, reason = declared, "named by the ;redcode line"
    else:
        name, reason = DEFAULT_RULESET, BY_DEFAULT
    try:
        return await call.arena.read(lambda session: by_name(session, Ruleset, name)), reason
    except NotFound as error:
        message = f"{error.message}. Pass one of those as ruleset; this one was {reason}"
        raise Invalid(error.code, message, **error.details) from None


def refuse_if_ambiguous(call: Call, code: corewars.Warrior, reason: str) -> None:
    lone = [warning for warning in code.warnings if warning.code == "lone_dat_operand"]
    if lone and reason == BY_DEFAULT:
        raise Invalid(
            "ambiguous_ruleset",
            f"line {lone[0].line}: a DAT with one operand fills the A-field in cw88lite but the "
            "B-field in the other rulesets. Pass a ruleset, or give DAT both operands",
            errors=[view.model_dump() for view in call.gate.diagnostics(lone[:BRIEF_WARNINGS])],
        )
