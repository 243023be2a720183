"""A model behind an OpenAI-compatible chat endpoint. Only this module sees the key."""

import asyncio
import json
import os
import random
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

import httpx

from .._client.connection import base_address
from .._errors import CorewarsError, SettingsError

Json = dict[str, Any]

TRIES = 6
LONGEST_WAIT = 120
MAX_REPLY_BYTES = 4 << 20
# A shorter key is a placeholder such as "none", and would match words in a warrior.
_SECRET_LENGTH = 8
_PASSING = {408, 409, 429}
_OVERFLOW = re.compile(r"context[ _](length|size|window)|prompt is too long|token count.*exceeds")


class ModelError(CorewarsError):
    """The endpoint gave no usable answer. The message never holds the key."""


class ContextOverflowError(ModelError):
    """The conversation is longer than the model can read."""


class _PassingError(ModelError):
    """Worth another try, after `wait` seconds if the endpoint said so."""

    def __init__(self, message: str, wait: float | None = None) -> None:
        super().__init__(message)
        self.wait = wait


class Endpoint:
    def __init__(
        self, url: str, model: str, key_variable: str | None, timeout: float, backoff: float
    ) -> None:
        self.model = model
        self.prompt_tokens = self.completion_tokens = 0
        self._address = _completions_address(url)
        self._key = "" if key_variable is None else _read_key(key_variable)
        self._timeout, self._backoff = timeout, backoff

    async def complete(self, question: Json, on_retry: Callable[[str], None]) -> Json:
        """The model's next message, which is empty if it gave none."""
        request = {"model": self.model, **question}
        tries = 0
        while True:
            try:
                return self._message(await self._post(request))
            except _PassingError as error:
                tries += 1
                if tries == TRIES:
                    raise ModelError(f"{error} (tried {TRIES} times)") from None
                if error.wait and error.wait > LONGEST_WAIT:
                    raise ModelError(f"{error} (try again in {error.wait:,.0f} s)") from None
                wait = max(error.wait or 0, self._backoff * 2**tries * random.uniform(0.4, 0.6))
                on_retry(f"{error}; trying again in {wait:.1f} s")
            await asyncio.sleep(wait)

    def without_key(self, value: Any) -> Any:
        """Decoded JSON, with the key taken out of every string."""
        match value:
            case str() if len(self._key) >= _SECRET_LENGTH:
                return value.replace(self._key, "(key)")
            case list():
                return [self.without_key(item) for item in value]
            case dict():
                return {self.without_key(k): self.without_key(v) for k, v in value.items()}
        return value

    async def _post(self, request: Json) -> httpx.Response:
        headers = {"Content-Type": "application/json"}
        if self._key:
            headers["Authorization"] = f"Bearer {self._key}"
        # A proxy from the environment would see the key, unless TLS hides it.
        secure = self._address.scheme == "https"
        try:
            async with (
                asyncio.timeout(self._timeout),
                httpx.AsyncClient(trust_env=secure, verify=secure, timeout=None) as http,
                http.stream(
                    "POST", self._address, content=json.dumps(request), headers=headers
                ) as response,
            ):
                body = bytearray()
                async for chunk in response.aiter_bytes():
                    body += chunk
                    if len(body) > MAX_REPLY_BYTES:
                        raise ModelError(f"the model's reply is over {MAX_REPLY_BYTES >> 20} MiB")
        except TimeoutError:
            raise _PassingError(f"the model did not answer in {self._timeout:g} s") from None
        except httpx.HTTPError as error:
            reason = self._quoted(str(error) or type(error).__name__)
            raise _PassingError(f"cannot reach the model's endpoint: {reason}") from None
        response.headers.pop("Content-Encoding", None)
        return httpx.Response(response.status_code, headers=response.headers, content=bytes(body))

    def _message(self, response: httpx.Response) -> Json:
        try:
            reply = self.without_key(response.json())
        except (ValueError, RecursionError):
            reply = response.text
        match reply:
            case {"choices": list(choices)} if response.is_success:
                self._count(reply.get("usage"))
                match choices:
                    case [{"message": dict(message)}, *_]:
                        return message
                return {}
        raise self._failure(response, reply)

    def _count(self, usage: object) -> None:
        match usage:
            case {"prompt_tokens": int(read), "completion_tokens": int(written)}:
                self.prompt_tokens += read
                self.completion_tokens += written

    def _failure(self, response: httpx.Response, reply: Any) -> ModelError:
        status = response.status_code
        match reply:
            case {"error": {"message": str(reason)}} | {"error": str(reason)} | str(reason):
                pass
            case _:
                reason = json.dumps(reply)
        message = f"the model's endpoint answered HTTP {status}: {self._quoted(reason)}"
        everything = str(reply).lower()
        if status == 413 or (status != 429 and _OVERFLOW.search(everything[:2000])):
            return ContextOverflowError(message)
        if status == 401 and not self._key:
            return ModelError(f"{message} (no key was sent: name the variable that holds one)")
        # Some gateways report a provider's failure under 200. No wait mends an empty account.
        passing = response.is_success or status in _PASSING or status >= 500
        if passing and "insufficient_quota" not in everything:
            return _PassingError(message, _retry_after(response.headers.get("Retry-After", "")))
        return ModelError(message)

    def _quoted(self, text: str) -> str:
        """Providers echo parts of a key too, so each word that holds a piece of it goes."""
        size = min(len(self._key), _SECRET_LENGTH)
        pieces = {self._key[at : at + size] for at in range(len(self._key) - size + 1)} - {""}
        words = self.without_key(text).split(maxsplit=60)[:60]
        safe = ("(key)" if any(piece in word for piece in pieces) else word for word in words)
        return " ".join(safe)[:300] or "no reason given"


def _retry_after(header: str) -> float | None:
    """Seconds, from a number of them or from a date."""
    if re.fullmatch(r"\d+(\.\d+)?", header):
        return float(header)
    with suppress(ValueError, TypeError, OverflowError):
        return (parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds()
    return None


def _completions_address(url: str) -> httpx.URL:
    route = b"/chat/completions"
    advice = "the endpoint must look like https://HOST/v1, with no password or query"
    base = base_address(url, route, advice)
    return base.copy_with(raw_path=base.raw_path.rstrip(b"/") + route)


def _read_key(variable: str) -> str:
    key = os.environ.get(variable, "").strip()
    if not key:
        # What does not look like a variable's name may be the key itself.
        name = variable if re.fullmatch(r"[A-Z]+(_[A-Z0-9]+)*", variable) else "that was named"
        raise SettingsError(f"the environment variable {name} holds no key")
    if not (key.isascii() and key.isprintable()):
        raise SettingsError(f"the key in {variable} must be one line of ASCII")
    return key
