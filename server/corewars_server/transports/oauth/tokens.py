"""The token endpoint: the SDK's, with client credentials beside it."""

from collections.abc import Awaitable, Callable

from mcp.server.auth.handlers.token import TokenErrorResponse, TokenHandler
from mcp.server.auth.middleware.client_auth import AuthenticationError
from mcp.server.auth.provider import TokenErrorCode
from mcp.shared.auth import OAuthToken
from starlette.requests import Request
from starlette.responses import Response

from .clients import Authenticator, PlayerClient
from .discovery import is_our_resource, issuer_of
from .provider import Provider


class Tokens:
    def __init__(self, provider: Provider, authenticator: Authenticator) -> None:
        self._provider = provider
        self._authenticator = authenticator
        handler = TokenHandler(provider, authenticator)
        self._by_sdk: Callable[[Request], Awaitable[Response]] = handler.handle
        self._respond: Callable[[OAuthToken | TokenErrorResponse], Response] = handler.response

    async def handle(self, request: Request) -> Response:
        form, issuer = await request.form(), issuer_of(request)
        if not is_our_resource(issuer, str(form.get("resource", ""))):
            return self._refuse("invalid_target", f"the resource here is {issuer}/mcp")
        if form.get("grant_type") != "client_credentials":
            return await self._by_sdk(request)
        try:
            client = await self._authenticator.authenticate_request(request)
        except AuthenticationError:
            # The SDK fails in the same way, and words the 401.
            return await self._by_sdk(request)
        if not isinstance(client, PlayerClient):
            message = "for client_credentials, the id is a player's name and the secret their token"
            return self._refuse("unauthorized_client", message)
        return self._respond(await self._provider.exchange_client_credentials(client))

    def _refuse(self, error: TokenErrorCode, description: str) -> Response:
        return self._respond(TokenErrorResponse(error=error, error_description=description))
