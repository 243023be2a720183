"""Lets a chat model act through an MCP server's tools."""

import json
import secrets
from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass
from typing import Any, Literal

from mcp import Client, types

from .._errors import SettingsError
from .conversation import Conversation, clipped
from .endpoint import ContextOverflowError, Endpoint, Json, ModelError

__all__ = ["ChatAgent", "Ending", "Event", "ModelError"]

Ending = Literal["done", "stopped", "out_of_steps"]

MAX_CALLS = 16
MAX_RESULT = 16_000
# How many replies in a row may call no tool while there is still something to do.
_IDLE_REPLIES = 3
_NUDGE = "You have not finished. Go on by calling one of your tools."


@dataclass(frozen=True, slots=True)
class Event:
    """Something to show of a wake. `text` is free of the key, but is not yet safe to print."""

    kind: Literal["said", "call", "result", "error", "note"]
    text: str


@dataclass(frozen=True, slots=True)
class _Call:
    id: str
    name: str
    arguments: Json
    mistake: str | None

    def as_sent(self) -> Json:
        # Endpoints parse the history too, so broken arguments must not go back as they came.
        function = {"name": self.name, "arguments": json.dumps(self.arguments)}
        return {"id": self.id, "type": "function", "function": function}


class ChatAgent:
    """A model and its conversation, which lasts from one wake to the next.

    `key_variable` names the environment variable that holds the key, if one is needed.
    `tools` narrows what the model is offered, and `memory` is in characters.
    `force_calls` has the endpoint make every reply a tool call, which not all of them can.
    """

    def __init__(
        self,
        endpoint: str,
        model: str,
        key_variable: str | None = None,
        *,
        system: str = "",
        tools: Collection[str] | None = None,
        force_calls: bool = False,
        memory: int = 100_000,
        timeout: float = 300,
        backoff: float = 1,
        on_event: Callable[[Event], None] = lambda event: None,
    ) -> None:
        self.endpoint = Endpoint(endpoint, model, key_variable, timeout, backoff)
        self._conversation = Conversation(system, memory)
        self._tools = tools
        self._choice = {"tool_choice": "required"} if force_calls else {}
        self._on_event = on_event

    async def wake(
        self,
        client: Client,
        prompt: str,
        *,
        done: Callable[[], Awaitable[bool]] | None = None,
        steps: int = 12,
    ) -> Ending:
        """Asks the model up to `steps` times, and runs the tools that it calls.

        It ends as soon as `await done()` holds; with no `done`, once the model answers in words
        alone. After a `ModelError` or a cancellation, the agent can be woken again.
        """
        functions = await self._functions(client)
        self._conversation.begin(prompt)
        idle = 0
        for _ in range(steps):
            reply = await self._ask(list(functions.values()))
            text = _text(reply.get("content"))
            calls = self._calls(reply.get("tool_calls"), functions)
            if text:
                self._on_event(Event("said", text))
            elif not calls:
                self._note("the model's reply was empty")
            idle = 0 if calls else idle + 1
            if calls:
                await self._act(client, text, calls)
            finished = await done() if done else bool(text and not calls)
            if not calls:
                said = {"role": "assistant", "content": text or "(no reply)"}
                last = finished or idle == _IDLE_REPLIES
                self._conversation.add(
                    said, *([] if last else [{"role": "user", "content": _NUDGE}])
                )
            if finished:
                return "done"
            if idle == _IDLE_REPLIES:
                return "stopped"
        return "out_of_steps"

    async def _functions(self, client: Client) -> dict[str, Json]:
        listed = {tool.name: tool for tool in (await client.list_tools()).tools}
        for name in self._tools or ():
            if name not in listed:
                raise SettingsError(f"{name!r:.40} is not one of the tools: {', '.join(listed)}")
        return {name: _function(listed[name]) for name in self._tools or listed}

    async def _ask(self, functions: list[Json]) -> Json:
        while True:
            question = {"messages": self._conversation.messages(), "tools": functions}
            try:
                return await self.endpoint.complete(question | self._choice, self._note)
            except ContextOverflowError as error:
                if not self._conversation.shrink():
                    raise ModelError(
                        f"{error} (offer fewer tools, or enlarge the context)"
                    ) from None
                self._note("the model's context is full; shortening the conversation")

    def _calls(self, requested: Any, offered: Collection[str]) -> list[_Call]:
        if not isinstance(requested, list):
            requested = [requested] if requested else []
        if len(requested) > MAX_CALLS:
            self._note(f"only the first {MAX_CALLS} of {len(requested)} calls are run")
        calls: dict[str, _Call] = {}
        for request in requested[:MAX_CALLS]:
            match request:
                case {"id": str(call_id)} if call_id and call_id not in calls:
                    pass
                case _:
                    call_id = secrets.token_hex(5)[:9]
            calls[call_id] = self._call(call_id, request, offered)
        return list(calls.values())

    def _call(self, call_id: str, request: Any, offered: Collection[str]) -> _Call:
        match request:
            case {"function": {"name": str(name)} as function}:
                given = function.get("arguments") or {}
            case _:
                name, given = "", {}
        if name not in offered:
            mistake = f"There is no tool named {name!r:.60}. Use one of: {', '.join(offered)}."
            # Endpoints refuse a history with a name that no function could have.
            return _Call(call_id, "unknown_tool", {}, mistake)
        try:
            arguments = json.loads(given) if isinstance(given, str) else given
            # Python reads NaN and half a surrogate pair, which MCP cannot carry.
            json.dumps(arguments, allow_nan=False, ensure_ascii=False).encode()
            if isinstance(arguments, dict):
                return _Call(call_id, name, self.endpoint.without_key(arguments), None)
            fault = "they are some other value"
        except (ValueError, RecursionError) as error:
            fault = str(error)
        return _Call(call_id, name, {}, f"The arguments must be one JSON object: {fault}.")

    async def _act(self, client: Client, text: str, calls: list[_Call]) -> None:
        # Every call has an answer from the start, in case the wake is cancelled half way.
        answers = [
            {"role": "tool", "tool_call_id": call.id, "content": "Interrupted; outcome unknown."}
            for call in calls
        ]
        sent = [call.as_sent() for call in calls]
        self._conversation.add({"role": "assistant", "content": text, "tool_calls": sent}, *answers)
        for call, answer in zip(calls, answers, strict=True):
            arguments = json.dumps(call.arguments, ensure_ascii=False)
            self._on_event(Event("call", f"{call.name} {arguments}"))
            if call.mistake:
                content, failed = call.mistake, True
            else:
                result = await client.call_tool(call.name, call.arguments)
                content, failed = result_text(result), result.is_error
            answer["content"] = clipped(content, MAX_RESULT)
            self._on_event(Event("error" if failed else "result", content))

    def _note(self, text: str) -> None:
        self._on_event(Event("note", text))


def result_text(result: types.CallToolResult) -> str:
    return "\n".join(part.text for part in result.content if isinstance(part, types.TextContent))


def _function(tool: types.Tool) -> Json:
    # Models reuse a key that they once made up, and the arena then refuses the call.
    properties = dict(tool.input_schema.get("properties", {}))
    properties.pop("idempotency_key", None)
    parameters = tool.input_schema | {"properties": properties}
    function = {"name": tool.name, "description": tool.description or "", "parameters": parameters}
    return {"type": "function", "function": function}


def _text(content: Any) -> str:
    """A message's words, which some endpoints give as a list of parts."""
    match content:
        case str(text) | {"type": "text", "text": str(text)}:
            return text.strip().encode(errors="replace").decode()
        case list():
            return "\n".join(filter(None, map(_text, content)))
    return ""
