"""Reaching an arena's MCP tools."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from typing import Any

import httpx2
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client

from .._client.connection import arena_address
from .._client.errors import UnreachableError


def open_http(url: str, headers: Mapping[str, str], **options: Any) -> httpx2.AsyncClient:
    # A proxy from the environment would see the token, unless TLS hides it.
    secure = arena_address(url).scheme == "https"
    return httpx2.AsyncClient(headers=headers, trust_env=secure, verify=secure, **options)


@asynccontextmanager
async def open_tools(
    url: str, http: httpx2.AsyncClient, if_lost: str, **options: Any
) -> AsyncIterator[Client]:
    """Failures come out of it one at a time, not in the groups of the SDK's tasks."""
    try:
        async with Client(streamable_http_client(url, http_client=http), **options) as client:
            yield client
    except* Exception as group:
        error: Exception = group
        while isinstance(error, ExceptionGroup):
            error = error.exceptions[0]
        if isinstance(error, httpx2.HTTPError | MCPError):
            raise UnreachableError(f"{if_lost}: {str(error) or type(error).__name__}") from None
        raise error from None
