"""MCP resources: a Redcode primer for each ruleset, the strategy guide and the rules of duels."""

from typing import Any

from mcp import types
from mcp.shared.exceptions import MCPError

from ..arena import Arena
from ..errors import ArenaError, NotFound
from ..identity import Caller
from ..operations import REGISTRY, invoke
from ..operations.duelling import PRIMER as DUEL_PRIMER
from ..store.tables import SEAT_ROLES
from ..text import quoted
from .discovery import page

PRIMERS = "corewars://primer/"
STRATEGY = "corewars://strategy"
DUELS = "corewars://duels"
MARKDOWN = "text/markdown"


async def listed(arena: Arena, caller: Caller) -> types.ListResourcesResult:
    guide = "The kinds of warrior, with examples, and what to try after a loss."
    found = [
        (STRATEGY, "Strategy guide", guide),
        (DUELS, "Duels", "How to command a warrior live."),
    ]
    seated = caller.role in SEAT_ROLES
    for ruleset in [] if seated else (await _call(arena, caller, "list_rulesets"))["rulesets"]:
        name = ruleset["name"]
        found.append((PRIMERS + name, f"Redcode primer: {name}", f"How to write for {name}."))
    return types.ListResourcesResult(
        resources=[
            types.Resource(uri=uri, name=name, description=description, mime_type=MARKDOWN)
            for uri, name, description in found
        ]
    )


async def read(arena: Arena, caller: Caller, uri: str) -> types.ReadResourceResult:
    if uri == STRATEGY:
        text = page("strategy.md")
    elif uri == DUELS:
        text = DUEL_PRIMER
    elif uri.startswith(PRIMERS):
        rules = await _call(arena, caller, "get_rules", ruleset=uri.removeprefix(PRIMERS))
        examples = "".join(f"\n```redcode\n{source}```\n" for source in rules["examples"])
        text = f"# Redcode for {rules['name']}\n\n{rules['primer']}{examples}"
    else:
        message = f"there is no resource {quoted(uri)}: try {STRATEGY}, {DUELS} or {PRIMERS}RULESET"
        raise _refusal(NotFound("unknown_resource", message))
    contents = types.TextResourceContents(uri=uri, text=text, mime_type=MARKDOWN)
    return types.ReadResourceResult(contents=[contents])


async def _call(arena: Arena, caller: Caller, name: str, **arguments: str) -> dict[str, Any]:
    try:
        return (await invoke(arena, REGISTRY[name], caller, arguments)).model_dump()
    except ArenaError as error:
        raise _refusal(error) from None


def _refusal(error: ArenaError) -> MCPError:
    code = types.INVALID_PARAMS if error.status < 500 else types.INTERNAL_ERROR
    return MCPError(code, error.message, error.reply().model_dump())
