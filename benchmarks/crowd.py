"""The callers that load a server. They use aiohttp, which leaves most of the cores to it."""

import asyncio
import itertools
import random
import time
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import aiohttp

import corewars
from corewars_server.operations import REGISTRY

Reply = dict[str, Any]

_MCP_VERSION = "2025-06-18"
_serial = itertools.count()


class Refused(Exception):
    """Its one argument is the error's code."""


class Caller:
    """Calls operations over REST or, as an agent does, over MCP."""

    def __init__(
        self, http: aiohttp.ClientSession, token: str | None = None, *, mcp: bool = False
    ) -> None:
        self.http, self._mcp = http, mcp
        self.headers = {"Authorization": f"Bearer {token}"} if token else {}

    async def __call__(self, operation: str, /, **arguments: Any) -> Reply:
        reply = await (self._by_mcp if self._mcp else self._by_rest)(operation, arguments)
        if isinstance(error := reply.get("error"), dict):
            raise Refused(error["code"])
        return reply

    async def _by_rest(self, name: str, arguments: Reply) -> Reply:
        method, path = REGISTRY[name].method, REGISTRY[name].path
        rest = {key: value for key, value in arguments.items() if f"{{{key}}}" not in path}
        if method == "GET":
            query = {key: str(value) for key, value in rest.items()}
            return await self._send(method, path.format(**arguments), self.headers, params=query)
        return await self._send(method, path.format(**arguments), self.headers, json=rest)

    async def _by_mcp(self, name: str, arguments: Reply) -> Reply:
        params = {"name": name, "arguments": arguments}
        call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        headers = {"Accept": "application/json", "MCP-Protocol-Version": _MCP_VERSION}
        reply = await self._send("POST", "/mcp", self.headers | headers, json=call)
        content: Reply = reply["result"]["structuredContent"] if "result" in reply else reply
        return content

    async def _send(self, method: str, path: str, headers: dict[str, str], **body: Any) -> Reply:
        async with self.http.request(method, path, headers=headers, **body) as response:
            reply: Reply = await response.json()
            return reply


@asynccontextmanager
async def connected(url: str) -> AsyncIterator[aiohttp.ClientSession]:
    async with aiohttp.ClientSession(url, connector=aiohttp.TCPConnector(limit=0)) as http:
        yield http


def new_source(ruleset: str) -> str:
    """A house warrior with a hash of its own."""
    warrior = random.choice(corewars.house(ruleset))
    lines, number = warrior.listing.splitlines(), next(_serial)
    # A listing starts with ORG or ends with END.
    first, last = (lines[:-1], lines[-1:]) if lines[-1].startswith("END") else (lines, [])
    mark = f"dat #{number % 79}, #{number // 79}"
    return "\n".join([f";name W{number}", *first[: warrior.rules.max_length], mark, *last])


async def challenge(call: Caller, **arguments: Any) -> Reply:
    match = await call("challenge", **arguments)
    while match["status"] in ("queued", "running"):
        match = await call("wait_for_match", match_id=match["id"])
    return match


async def enter(call: Caller, warrior_id: int, hill: str) -> Reply:
    entry = await call("enter_hill", warrior_id=warrior_id, hill=hill)
    while entry["status"] in ("queued", "running"):
        entry = await call("wait_for_entry", entry_id=entry["entry_id"])
    return entry


async def play(call: Caller, hill: str, tally: Counter[str]) -> None:
    """Submit, challenge a resident and enter the hill, with no pause, until cancelled."""
    while True:
        try:
            warrior = await call("submit_warrior", source=new_source(hill), ruleset=hill)
            rival = random.choice((await call("get_hill_standings", hill=hill))["standings"])
            match = await challenge(call, warrior_id=warrior["id"], opponent_id=rival["warrior_id"])
            tally[f"challenges {match['status']}"] += 1
            tally[f"entries {(await enter(call, warrior['id'], hill))['status']}"] += 1
        except (Refused, aiohttp.ClientError) as error:
            tally[f"error: {error!r}"] += 1
            await asyncio.sleep(0.1)


async def listen(http: aiohttp.ClientSession, heard: list[int], index: int) -> None:
    """Count the live feed's events, until cancelled or dropped."""
    async with http.ws_connect("/ws/live") as feed:
        heard[index] = 0
        async for _ in feed:
            heard[index] += 1
    raise ConnectionError(f"the feed closed with {feed.close_code}")


async def watch(http: aiohttp.ClientSession, match_id: int, gaps: list[float]) -> None:
    """Watch round 0 to its end at the default pace, noting the seconds between frames."""
    last, tail = None, b""
    async with http.get(f"/api/matches/{match_id}/rounds/0/replay") as stream:
        stream.raise_for_status()
        async for chunk in stream.content.iter_any():
            now, tail = time.perf_counter(), (tail + chunk)[-20_000:]
            gaps += [now - last] if last else []
            last = now
    if b"event: end" not in tail:
        raise ConnectionError("a replay was cut short")
