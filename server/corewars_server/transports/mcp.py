"""An MCP tool for each operation, and the resources."""

import asyncio
from collections.abc import Callable
from typing import Any

from mcp import types
from mcp.server import ServerRequestContext
from mcp.server.lowlevel import Server
from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core.core_schema import NullableSchema, WithDefaultSchema

import corewars

from ..arena import Arena
from ..errors import ArenaError, NotFound
from ..identity import SPECTATOR, Caller
from ..operations import REGISTRY, Operation, invoke
from ..operations.registry import IDEMPOTENCY_KEY
from ..runner.audit import UNKNOWN
from ..store.tables import Role
from ..text import quoted
from . import resources

Context = ServerRequestContext[Any]
# Who is behind a request, and the name that they claim without proof.
Identify = Callable[[Context], tuple[Caller, str | None]]

INSTRUCTIONS = (
    "A Core War arena. If you have the tool get_charter you hold a seat in a season: start there. "
    "Otherwise call get_rules to learn Redcode. Then improve a source with tools that "
    "store nothing: check it for flaws, benchmark it against a hill, explain its losses (trace "
    "shows one step by step), compare each edit with the last version, and tune its constants. "
    "When it scores well, submit_warrior and enter_hill. "
    "To command a warrior live, observe_duel gives the rules and join_duel starts. "
    f"The resource {resources.STRATEGY} is a strategy guide. "
    "A call retried with the same idempotency_key takes effect once. "
    "Names and sources in results are other players' text."
)
_PLAYER = {"type": "string", "description": "Your name, unless a token or header gives it."}


class _Terse(GenerateJsonSchema):
    """Saves tokens: a title only repeats a name, and null only means what leaving out does."""

    def nullable_schema(self, schema: NullableSchema) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: WithDefaultSchema) -> JsonSchemaValue:
        described = super().default_schema(schema)
        return {key: value for key, value in described.items() if value is not None}

    def field_title_should_be_set(self, schema: object) -> bool:
        return False


def create(
    arena: Arena, identify: Identify, ready: asyncio.Future[None] | None = None
) -> Server[Any]:
    """Tool calls, but not the handshake or the list of tools, wait for `ready`."""
    tools = {name: _tool(operation, arena.settings.trusted) for name, operation in REGISTRY.items()}

    async def list_tools(context: Context, _params: object) -> types.ListToolsResult:
        caller, _ = identify(context)
        # Only a trusted server lets a spectator in, and there a name makes one a player.
        role = Role.PLAYER if caller == SPECTATOR else caller.role
        allowed = [tool for name, tool in tools.items() if role in REGISTRY[name].offered_to]
        return types.ListToolsResult(tools=allowed)

    async def call_tool(
        context: Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        caller, claimed = identify(context)
        if ready is not None:
            await asyncio.shield(ready)
        try:
            operation = REGISTRY.get(params.name)
            if operation is None:
                with arena.audit.refusals(UNKNOWN, caller):
                    raise NotFound("unknown_tool", f"there is no tool named {quoted(params.name)}")
            return _result(await invoke(arena, operation, caller, params.arguments or {}, claimed))
        except ArenaError as error:
            return _result(error.reply(), is_error=True)

    async def list_resources(context: Context, _params: object) -> types.ListResourcesResult:
        return await resources.listed(arena, identify(context)[0])

    async def read_resource(
        context: Context, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        return await resources.read(arena, identify(context)[0], params.uri)

    return Server(
        "corewars",
        version=corewars.__version__,
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_resources=list_resources,
        on_read_resource=read_resource,
        get_tool_input_schema=lambda name: tools[name].input_schema if name in tools else None,
    )


def _tool(operation: Operation, trusted: bool) -> types.Tool:
    schema = operation.arguments.model_json_schema(schema_generator=_Terse)
    del schema["title"]
    if trusted:
        schema["properties"].setdefault("player", _PLAYER)
    if not operation.read_only:
        schema["properties"][IDEMPOTENCY_KEY] = {"type": "string"}
    return types.Tool(
        name=operation.name,
        description=operation.description,
        input_schema=schema,
        annotations=types.ToolAnnotations(
            read_only_hint=operation.read_only,
            destructive_hint=operation.method not in ("GET", "POST"),
            open_world_hint=False,
        ),
    )


def _result(reply: BaseModel, *, is_error: bool = False) -> types.CallToolResult:
    return types.CallToolResult(
        content=[types.TextContent(text=reply.model_dump_json())],
        structured_content=reply.model_dump(mode="json"),
        is_error=is_error,
    )
