"""HTTP to an arena: credentials, and turning every failure into one of two errors."""

import json
import re
import secrets
import time
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any, TypeVar, cast
from urllib.parse import quote

import httpx

from .._errors import SettingsError
from .errors import RefusedError, UnreachableError

Reply = TypeVar("Reply")
# Before each further try of a call whose connection dropped, in seconds.
_PAUSES = (0.05, 0.5, 2)
_DROPPED = (httpx.ReadError, httpx.WriteError, httpx.RemoteProtocolError)


class Connection:
    def __init__(self, url: str, token: str | None, player: str | None, timeout: float) -> None:
        address = arena_address(url)
        self.url = str(address).rstrip("/")
        self._token = token.strip() if token else None
        self._timeout = timeout
        headers = {}
        if self._token:
            headers["Authorization"] = f"Bearer {_header_value('token', self._token)}"
        elif player:
            headers["X-Player"] = _header_value("player's name", player)
        secure = address.scheme == "https"
        try:
            self.http = httpx.Client(
                base_url=address,
                headers=headers,
                # A proxy from the environment would see the token, unless TLS hides it.
                trust_env=secure,
                # Redirects are not followed, so plain HTTP need not spend time on certificates.
                verify=secure,
            )
        except (OSError, ValueError, ImportError, httpx.InvalidURL):
            raise SettingsError("cannot use the environment's proxy or certificates") from None

    def close(self) -> None:
        self.http.close()

    def call(
        self, kind: type[Reply], route: str, /, *, busy_for: float = 0, **arguments: Any
    ) -> Reply:
        """`route` is as in "GET /api/hills/{hill}". Arguments that are None are left out.

        `busy_for` is how many seconds the server may rightly say nothing.
        """
        reply = self._reply(route, arguments, busy_for or arguments.get("timeout", 0))
        if not cast(Any, kind).__required_keys__ <= reply.keys():
            raise self._no_arena()
        return cast(Reply, reply)

    def _reply(self, route: str, arguments: dict[str, Any], busy_for: float) -> dict[str, Any]:
        with self._reaching():
            request = self._request(route, arguments, busy_for)
            # Each try carries the same Idempotency-Key, so the server acts on only one.
            retried: tuple[type[Exception], ...] = _DROPPED
            for pause in _PAUSES:
                with suppress(*retried):
                    return self._answer(request)
                # It was there a moment ago, so it may be restarting.
                retried = (*_DROPPED, httpx.ConnectError)
                time.sleep(pause)
            return self._answer(request)

    def events(self, route: str, /, **arguments: Any) -> Generator[Any, None, None]:
        """Server-sent events as far as `end`, each with its name under "event"."""
        with self._reaching(), self._open(self._request(route, arguments)) as response:
            name = ""
            for line in _lines(response.iter_bytes()):
                field, _, value = line.partition(": ")
                if field == "event":
                    name = value
                elif field == "data":
                    if name == "error":
                        raise self.refusal(response.status_code, value)
                    yield {"event": name, **self.json_object(value)}
                    if name == "end":
                        return
        raise UnreachableError(f"the stream from {self.url} stopped before its end")

    def lines(self, route: str, /, **arguments: Any) -> Generator[Any, None, None]:
        """JSON Lines, where a failure on the way is a last line like a refusal's body."""
        with self._reaching(), self._open(self._request(route, arguments)) as response:
            if not response.headers.get("Content-Type", "").startswith("application/x-ndjson"):
                raise self._no_arena()
            for line in _lines(response.iter_bytes()):
                value = self.json_object(line)
                if value.keys() == {"error"}:
                    raise self.refusal(response.status_code, line)
                yield value

    def _request(self, route: str, arguments: dict[str, Any], busy_for: float = 0) -> httpx.Request:
        method, path = route.split()
        path = re.sub(r"{(\w+)}", lambda name: _segment(arguments.pop(name[1])), path)
        given = {name: value for name, value in arguments.items() if value is not None}
        timeout = httpx.Timeout(self._timeout, read=self._timeout + busy_for)
        if method == "GET":
            return self.http.build_request(method, path, params=given, timeout=timeout)
        headers = {"Content-Type": "application/json", "Idempotency-Key": secrets.token_hex(16)}
        return self.http.build_request(
            method, path, content=json.dumps(given), headers=headers, timeout=timeout
        )

    def _answer(self, request: httpx.Request) -> dict[str, Any]:
        with self._open(request) as response:
            return self.json_object(response.read())

    @contextmanager
    def _open(self, request: httpx.Request) -> Iterator[httpx.Response]:
        with closing(self.http.send(request, stream=True)) as response:
            if not response.is_success:
                raise self.refusal(response.status_code, _text(response.read()))
            yield response

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except (httpx.HTTPError, UnicodeError) as error:
            reason = str(error) or type(error).__name__
            raise UnreachableError(self._masked(f"cannot reach {self.url}: {reason}")) from None
        except httpx.InvalidURL:
            raise SettingsError("an argument is too long for a URL") from None

    def json_object(self, text: str | bytes, status: int = 200) -> dict[str, Any]:
        try:
            value = json.loads(text)
        except (ValueError, RecursionError):
            value = None
        if not isinstance(value, dict):
            raise self._no_arena(status)
        return value

    def refusal(self, status: int, body: str) -> Exception:
        # A refusal may quote an argument, and a token may have been pasted in its place.
        match self.json_object(self._masked(body), status):
            case {"error": {"code": str(code), "message": str(text), "details": dict(details)}}:
                return RefusedError(status, code, text, details)
        return self._no_arena(status)

    def _no_arena(self, status: int = 200) -> UnreachableError:
        message = f"{self.url} did not answer as a corewars server does (HTTP {status})"
        return UnreachableError(self._masked(message))

    def _masked(self, text: str) -> str:
        # Anything much shorter is no token, and would match ordinary words.
        return text.replace(self._token, "(token)") if self._token and self._token[15:] else text


def _text(data: bytes) -> str:
    return data.decode(errors="replace")


def _lines(chunks: Iterable[bytes]) -> Iterator[str]:
    """httpx's `iter_lines` also splits at U+2028, which a player's text may hold."""
    rest = b""
    for chunk in chunks:
        *lines, rest = (rest + chunk).split(b"\n")
        yield from map(_text, lines)


def arena_address(url: str) -> httpx.URL:
    """Without the /mcp of an invitation."""
    advice = "the server's URL must look like http://HOST:PORT or https://HOST"
    return base_address(url, b"/mcp", advice)


def base_address(url: str, suffix: bytes, advice: str) -> httpx.URL:
    """A plain HTTP address, less `suffix`. An error does not quote a URL: it may hold a secret."""
    with suppress(httpx.InvalidURL, UnicodeError):
        address = httpx.URL(url)
        plain = address.host and not (address.userinfo or address.query or address.fragment)
        if plain and address.scheme in ("http", "https") and 0 <= (address.port or 0) < 2**16:
            return address.copy_with(raw_path=address.raw_path.rstrip(b"/").removesuffix(suffix))
    raise SettingsError(advice)


def _header_value(what: str, value: str) -> str:
    """Checked here because httpx's own complaint would quote the value."""
    if not (value.isascii() and value.isprintable()):
        raise SettingsError(f"the {what} must be one line of ASCII")
    return value.strip()


def _segment(value: object) -> str:
    """Dots too, or a name of ".." would lead to another route."""
    return quote(str(value), safe="", errors="replace").replace(".", "%2E")
