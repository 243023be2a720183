"""A seat's line to the arena's MCP tools, which outlasts a restart of the server."""

import asyncio
import secrets
import time
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from typing import Any

import httpx2
from mcp import Client

from .._client.connection import arena_address
from .._client.errors import UnreachableError
from .._errors import CorewarsError
from .connection import open_http, open_tools

Json = dict[str, Any]

# How long a server may be away before a run gives up.
PATIENCE_SECONDS = 600
# This version has no handshake, so a connection costs nothing.
_PROTOCOL = "2026-07-28"
_READS = ("get_", "wait_", "check_", "read_")
_PASSING = {"shutting_down", "storage_full", "storage_unavailable"}


class ToolError(CorewarsError):
    """The arena refused a call. `code` is its own."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class Address:
    """Where the arena is. `locate` is asked again after each failure, since a port can change."""

    def __init__(
        self, url: str, locate: Callable[[], str | None], say: Callable[[str], None]
    ) -> None:
        self.url = url
        self.outages = 0
        self.up = True
        self._locate, self._say = locate, say

    async def recover(self, reason: str) -> None:
        if self.up:
            self.up, self.outages = False, self.outages + 1
            self._say(f"{reason}; waiting up to {PATIENCE_SECONDS // 60} minutes for the server")
        await asyncio.sleep(0.25)
        self.url = self._locate() or self.url


class Link:
    def __init__(self, address: Address, token: str) -> None:
        self.address, self.token = address, token
        self._http = open_http(
            address.url,
            {"Authorization": f"Bearer {token}"},
            timeout=httpx2.Timeout(30, read=120),
            event_hooks={"response": [self._check_token]},
        )

    @property
    def url(self) -> str:
        return f"{str(arena_address(self.address.url)).rstrip('/')}/mcp"

    async def close(self) -> None:
        await self._http.aclose()

    def client(self) -> AbstractAsyncContextManager[Client]:
        lost = f"cannot reach {self.url}"
        return open_tools(self.url, self._http, lost, mode=_PROTOCOL, validate_tool_results=False)

    async def call(self, tool: str, /, **arguments: Any) -> Json:
        """Tries until the server answers. The call takes effect once, however often it is sent."""
        if not tool.startswith(_READS):
            arguments["idempotency_key"] = secrets.token_hex(16)
        give_up = time.monotonic() + PATIENCE_SECONDS
        while True:
            try:
                async with self.client() as client:
                    result = await client.call_tool(tool, arguments)
                reply: Json = result.structured_content
                if result.is_error and reply["error"]["code"] in _PASSING:
                    raise UnreachableError(reply["error"]["message"])
                break
            except UnreachableError as error:
                if time.monotonic() > give_up:
                    raise
                await self.address.recover(str(error))
        self.address.up = True
        if result.is_error:
            raise ToolError(reply["error"]["code"], f"{tool}: {reply['error']['message']}")
        return reply

    async def _check_token(self, response: httpx2.Response) -> None:
        """The SDK would report this like a server that is down, which is worth waiting for."""
        if response.status_code == 401:
            raise ToolError("unauthenticated", f"{self.url} does not know this seat's token")
