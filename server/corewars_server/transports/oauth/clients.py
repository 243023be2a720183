"""Who an OAuth client is, and where it may have a browser sent."""

import hmac
from base64 import b64decode
from urllib.parse import unquote

from mcp.server.auth.middleware.client_auth import AuthenticationError, ClientAuthenticator
from mcp.server.auth.provider import RegistrationError
from mcp.shared.auth import DEFAULT_GRANT_TYPES, OAuthClientInformationFull
from pydantic import AnyUrl
from sqlmodel import Session
from starlette.requests import Request

from ...arena import Arena
from ...store import grants, players
from ...store.lookup import by_id
from ...store.tables import Player, Token
from ...store.tables.grants import Registrant
from ...text import one_line, quoted
from ..guard import is_loopback
from .discovery import SCOPE

MAX_NAME = 80
MAX_REDIRECTS = 8
MAX_REDIRECT_LENGTH = 512
# Any scheme that a browser does not handle itself belongs to an installed application.
_BROWSER_SCHEMES = {
    *("about", "blob", "data", "file", "filesystem", "ftp", "http"),
    *("javascript", "vbscript", "view-source", "ws", "wss"),
}


class RegisteredClient(OAuthClientInformationFull):
    @classmethod
    def of(cls, row: Registrant) -> "RegisteredClient":
        return cls(client_id=row.client_id, **row.details)

    def validate_scope(self, requested_scope: str | None) -> list[str]:
        return [SCOPE]

    def validate_redirect_uri(self, redirect_uri: AnyUrl | None) -> AnyUrl:
        """A program on the player's machine listens on whichever port is free (RFC 8252)."""
        if redirect_uri and is_local(redirect_uri):
            registered = map(_without_port, self.redirect_uris or ())
            if _without_port(redirect_uri) in registered:
                return redirect_uri
        return super().validate_redirect_uri(redirect_uri)


class PlayerClient(OAuthClientInformationFull):
    """A player's name and token, used as a client's id and secret."""

    token: Token


class Authenticator(ClientAuthenticator):
    """In place of the SDK's, which needs secrets stored in clear."""

    def __init__(self, arena: Arena) -> None:
        self._arena = arena

    async def authenticate_request(self, request: Request) -> OAuthClientInformationFull:
        client_id, secret = await _credentials(request)
        client = await self._arena.read(lambda session: _client(session, client_id, secret))
        if client is None:
            raise AuthenticationError(
                "the client is unknown or has expired, or its secret is wrong"
            )
        return client


def vetted(client: OAuthClientInformationFull) -> dict[str, object]:
    """What is kept of a registration. `client` is changed to match, as the reply is made of it."""
    redirects = client.redirect_uris or []
    if len(redirects) > MAX_REDIRECTS:
        message = f"a client may have at most {MAX_REDIRECTS} redirect URIs"
        raise RegistrationError("invalid_redirect_uri", message)
    for uri in redirects:
        if problem := _problem(uri):
            raise RegistrationError("invalid_redirect_uri", f"{quoted(str(uri))} {problem}")
    client.client_name = one_line(client.client_name or "", MAX_NAME) or None
    client.grant_types = [kind for kind in DEFAULT_GRANT_TYPES if kind in client.grant_types]
    client.scope = SCOPE
    return client.model_dump(mode="json", include={"client_name", "redirect_uris", "grant_types"})


def is_local(uri: AnyUrl) -> bool:
    return uri.scheme == "http" and is_loopback((uri.host or "").strip("[]"))


def _without_port(uri: AnyUrl) -> tuple[str | None, ...]:
    return uri.scheme, uri.username, uri.password, uri.host, uri.path, uri.query, uri.fragment


def _problem(uri: AnyUrl) -> str | None:
    if len(str(uri)) > MAX_REDIRECT_LENGTH:
        return f"is over {MAX_REDIRECT_LENGTH} characters"
    if uri.fragment is not None or uri.username or uri.password:
        return "may have neither a fragment nor a user name"
    if uri.scheme in _BROWSER_SCHEMES and not is_local(uri):
        return "must use https, http on loopback, or an application's own scheme"
    return None


async def _credentials(request: Request) -> tuple[str, str]:
    scheme, _, encoded = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "basic":
        form = await request.form()
        return str(form.get("client_id", "")), str(form.get("client_secret", ""))
    try:
        client_id, secret = b64decode(encoded).decode().split(":", 1)
    except ValueError:
        raise AuthenticationError("the Basic credentials are malformed") from None
    return unquote(client_id), unquote(secret)


def _client(session: Session, client_id: str, secret: str) -> OAuthClientInformationFull | None:
    if row := grants.registrant(session, client_id):
        if row.secret_digest and not hmac.compare_digest(row.secret_digest, players.digest(secret)):
            return None
        return RegisteredClient.of(row)
    token = players.live_token(session, secret)
    if token is None or by_id(session, Player, token.player_id).folded_name != client_id.lower():
        return None
    return PlayerClient(client_id=f"player:{token.player_id}", grant_types=[], token=token)
