"""Rulesets: what they are, how to write for them, and how much they reveal."""

from contextlib import suppress
from importlib.resources import files
from string import Template
from typing import Any

from pydantic import BaseModel, Field
from sqlmodel import Session

import corewars

from ..settings import DEFAULT_RULESET
from ..store.lookup import by_name, every
from ..store.tables import SEAT_ROLES, Ruleset, Visibility
from ..store.warriors import assembled
from .arguments import Arguments, Name
from .registry import ADMINS, ANYONE, Call, operation
from .seasons.seat import look, ruleset_of

EXAMPLES = ("bomber.red", "imp.red")


class RulesetBrief(BaseModel):
    name: str
    dialect: str
    core_size: int
    max_processes: int
    max_length: int
    visibility: Visibility


class Rulesets(BaseModel):
    default: str
    rulesets: list[RulesetBrief]


class GetRules(Arguments):
    ruleset: Name = Field(default=DEFAULT_RULESET, description="A name from list_rulesets.")


class RulesView(BaseModel):
    name: str
    visibility: Visibility
    settings: dict[str, Any]
    primer: str = Field(description="How to write Redcode for this ruleset.")
    examples: list[str] = Field(description="Complete warriors, ready to submit.")


class SetVisibility(Arguments):
    ruleset: Name
    visibility: Visibility


@operation("GET /api/rulesets", ANYONE)
async def list_rulesets(call: Call, args: Arguments) -> Rulesets:
    """List the rulesets that a warrior can be written for. cw88lite is the one to learn first."""
    rulesets = await call.arena.read(lambda session: every(session, Ruleset))
    return Rulesets(default=DEFAULT_RULESET, rulesets=[brief(ruleset) for ruleset in rulesets])


@operation("GET /api/rulesets/{ruleset}", ANYONE | SEAT_ROLES)
async def get_rules(call: Call, args: GetRules) -> RulesView:
    """Call this first. Gives a ruleset's settings, a primer on its dialect of Redcode and example
    warriors: all that you need to write one for check. Default: cw88lite, or your season's."""
    if call.caller.role in SEAT_ROLES:
        ruleset = ruleset_of(*await look(call))
    else:
        ruleset = await call.arena.read(lambda session: by_name(session, Ruleset, args.ruleset))
    rules = ruleset.rules
    pages = ["game.md", f"{rules.dialect}.md", *(["pspace.md"] if rules.has_pspace else [])]
    return RulesView(
        name=ruleset.name,
        visibility=ruleset.visibility,
        settings={key: value for key, value in ruleset.settings.items() if value and key != "name"},
        primer="".join(_page(page, ruleset) for page in pages) + _restrictions(rules),
        examples=_examples(ruleset),
    )


@operation("PUT /api/rulesets/{ruleset}/visibility", ADMINS)
async def set_visibility(call: Call, args: SetVisibility) -> RulesetBrief:
    """Set what players see of each other's warriors in a ruleset: open (everything), forensics
    (only their own side of a fight) or closed (only results). It applies at once, to warriors
    and matches already stored too."""

    def change(session: Session) -> RulesetBrief:
        ruleset = by_name(session, Ruleset, args.ruleset)
        ruleset.visibility = args.visibility
        return brief(ruleset)

    return await call.arena.write(change)


def brief(ruleset: Ruleset) -> RulesetBrief:
    facts = {"name": ruleset.name, "visibility": ruleset.visibility}
    return RulesetBrief.model_validate(ruleset.settings | facts)


def _restrictions(rules: corewars.Rules) -> str:
    """What the pages on its dialect would not lead one to expect."""
    lines = []
    # The primer leaves out p-space when both its opcodes are banned.
    unmentioned = set() if rules.has_pspace else {"LDP", "STP"}
    for what, banned in (
        ("opcodes", rules.banned_opcodes - unmentioned),
        ("addressing modes", rules.banned_modes),
    ):
        if banned:
            lines.append(f"This ruleset bans these {what}: {' '.join(sorted(banned))}\n")
    for what, limit in (("read or jump", rules.read_limit), ("write", rules.write_limit)):
        if limit is not None and limit < rules.core_size:
            lines.append(
                f"An instruction can {what} only from {limit // 2 + 1 - limit} to {limit // 2} "
                f"cells away: further addresses fold into that range, modulo {limit}.\n"
            )
    return "".join(lines)


def _examples(ruleset: Ruleset) -> list[str]:
    """Those that assemble: a custom ruleset may ban what one of them uses."""
    legal = []
    for source in (_page(page, ruleset) for page in EXAMPLES):
        with suppress(corewars.AssemblyError):
            assembled(source, ruleset.rules)
            legal.append(source)
    return legal


def _page(name: str, ruleset: Ruleset) -> str:
    text = files("corewars_server").joinpath("primers", name).read_text(encoding="utf-8")
    # Redcode uses `$` too, so whatever is not a setting's name must be left alone.
    return Template(text).safe_substitute(ruleset.settings, name=ruleset.name)
