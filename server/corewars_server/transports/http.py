"""What REST and MCP share: credentials in headers, JSON bodies and error responses."""

from collections.abc import Mapping
from typing import Any

from pydantic_core import from_json

from ..errors import ArenaError, Invalid, Unauthorized

PLAYER_HEADER = "x-player"


def bearer_token(authorization: str | None) -> str | None:
    if authorization is None:
        return None
    scheme, _, token = authorization.partition(" ")
    if scheme.lower() != "bearer" or not token.strip():
        raise Unauthorized("invalid_token", "the Authorization header must be 'Bearer TOKEN'")
    return token.strip()


def json_object(body: bytes) -> dict[str, Any]:
    """Unlike the standard library's, this parser refuses deep nesting and lone surrogates."""
    try:
        parsed = from_json(body or b"{}", allow_inf_nan=False)
    except ValueError as error:
        raise Invalid("invalid_json", f"the body is not valid JSON: {error}") from None
    if not isinstance(parsed, dict):
        raise Invalid("invalid_json", "the body must be a JSON object")
    return parsed


def error_headers(error: ArenaError) -> Mapping[str, str]:
    headers = {"Content-Type": "application/json"}
    if isinstance(error, Unauthorized):
        headers["WWW-Authenticate"] = _challenge(error)
    if "retry_after" in error.details:
        headers["Retry-After"] = str(error.details["retry_after"])
    return headers


def _challenge(error: Unauthorized) -> str:
    challenge = 'Bearer realm="corewars"'
    if error.code == "invalid_token":
        challenge += ', error="invalid_token"'
    if metadata := error.details.get("resource_metadata"):
        challenge += f', resource_metadata="{metadata}"'
    return challenge
