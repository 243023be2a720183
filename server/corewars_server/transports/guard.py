"""The checks that every request passes before any transport sees it."""

import asyncio
from collections.abc import Awaitable, Callable, Container
from contextlib import suppress
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from ..errors import ArenaError, Forbidden, Invalid, TooLarge
from ..operations.registry import masked
from ..settings import MAX_BODY_BYTES, Settings
from ..text import quoted
from .http import error_headers

# Quart, Uvicorn and the MCP SDK each have their own, incompatible, types for ASGI.
Scope = Any
Receive = Callable[[], Awaitable[Any]]
Send = Callable[[Any], Awaitable[None]]
App = Callable[[Scope, Receive, Send], Awaitable[None]]

BODY_SECONDS = 20
DRAIN_SECONDS = 0.5


def header(scope: Scope, name: str) -> str | None:
    """Repeated headers are joined, and so match nothing that is allowed."""
    values = [value.decode("latin-1") for key, value in scope["headers"] if key == name.encode()]
    return ", ".join(values) if values else None


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class Guard:
    """Checks Host, Origin and body size, and answers for any `ArenaError` that `app` raises.

    The whole body is left in `scope["body"]`, and can still be received in the usual way.
    Other sites' pages may call `open_paths`.
    """

    def __init__(self, app: App, settings: Settings, open_paths: Container[str] = ()) -> None:
        self._app = app
        self._open_paths = open_paths
        self._settings = settings
        self._public = urlsplit(settings.url.lower())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        try:
            self._check_host_and_origin(scope)
            if scope["type"] == "http":
                scope["body"] = await _read_body(receive)
                receive = _replaying(scope["body"], receive)
            await self._app(scope, receive, send)
        except Exception as error:
            await _refuse(scope, send, error if isinstance(error, ArenaError) else masked(error))

    def _check_host_and_origin(self, scope: Scope) -> None:
        """Host stops DNS rebinding; Origin stops other sites' pages from using a browser."""
        host = (header(scope, "host") or "").lower()
        if not self._is_ours(host):
            message = (
                f"this server does not answer to {quoted(host)}; its host can set --public-url"
            )
            raise Forbidden("host_not_allowed", message)
        if scope["type"] == "http" and scope["path"] in self._open_paths:
            return
        origin = header(scope, "origin")
        own = (f"http://{host}", f"https://{host}", self._public.geturl())
        if origin is not None and origin.lower() not in own:
            raise Forbidden("origin_not_allowed", f"pages at {quoted(origin)} may not call here")

    def _is_ours(self, host: str) -> bool:
        try:
            parts = urlsplit(f"//{host}")
            if parts.netloc != host or parts.username is not None or parts.port == 0:
                return False
            name = parts.hostname or ""
            if is_loopback(name) or name in (self._public.hostname, self._settings.host.lower()):
                return True
            # Rebinding needs a name, so an exposed server can answer to any of its addresses.
            return bool(ip_address(name)) and not is_loopback(self._settings.host)
        except ValueError:
            return False


async def _read_body(receive: Receive) -> bytes:
    body = bytearray()
    more = True
    try:
        async with asyncio.timeout(BODY_SECONDS):
            while more and len(body) <= MAX_BODY_BYTES:
                message = await receive()
                if message["type"] == "http.disconnect":
                    raise Invalid("incomplete_body", "the connection closed before the body ended")
                body += message.get("body", b"")
                more = message.get("more_body", False)
    except TimeoutError:
        raise Invalid("incomplete_body", f"the body took over {BODY_SECONDS} s to arrive") from None
    if len(body) <= MAX_BODY_BYTES:
        return bytes(body)
    # A client that is still sending would see a reset connection instead of the refusal.
    with suppress(TimeoutError):
        async with asyncio.timeout(DRAIN_SECONDS):
            while more:
                more = (await receive()).get("more_body", False)
    message = f"a request's body may be at most {MAX_BODY_BYTES} bytes, and a source 256 KB"
    raise TooLarge("body_too_large", message, limit=MAX_BODY_BYTES)


def _replaying(body: bytes, receive: Receive) -> Receive:
    unread = [{"type": "http.request", "body": body, "more_body": False}]

    async def replay() -> Any:
        return unread.pop() if unread else await receive()

    return replay


async def _refuse(scope: Scope, send: Send, error: ArenaError) -> None:
    kind = "http.response" if scope["type"] == "http" else "websocket.http.response"
    body = error.reply().model_dump_json().encode()
    fields = {**error_headers(error), "Content-Length": str(len(body))}
    headers = [(name.lower().encode(), value.encode()) for name, value in fields.items()]
    await send({"type": f"{kind}.start", "status": error.status, "headers": headers})
    await send({"type": f"{kind}.body", "body": body})
