"""The SDK's provider interface, on the arena's database."""

import asyncio
import re

from mcp.server.auth.provider import (
    AccessToken,
    AuthorizationCode,
    AuthorizationParams,
    AuthorizeError,
    OAuthAuthorizationServerProvider,
    RefreshToken,
    TokenError,
)
from mcp.shared.auth import OAuthClientInformationFull, OAuthToken

from ...arena import Arena
from ...identity import SPECTATOR
from ...store import grants
from .clients import PlayerClient, RegisteredClient, vetted
from .discovery import SCOPE
from .pending import CONSENT_PATH, Notary, Pending

MAX_STATE = 2048
_CHALLENGE = re.compile(r"[A-Za-z0-9_-]{43}")


class Provider(OAuthAuthorizationServerProvider[AuthorizationCode, RefreshToken, AccessToken]):
    """The loaders find spent codes and tokens too: an exchange decides, in one transaction."""

    def __init__(self, arena: Arena, notary: Notary) -> None:
        self._arena = arena
        self._notary = notary
        # Anyone may register, so a player's write must never queue behind more than one.
        self._registering = asyncio.Lock()

    async def get_client(self, client_id: str) -> RegisteredClient | None:
        row = await self._arena.read(lambda session: grants.registrant(session, client_id))
        return RegisteredClient.of(row) if row else None

    async def register_client(self, client_info: OAuthClientInformationFull) -> None:
        registration = client_info.client_id, client_info.client_secret, vetted(client_info)
        with self._arena.open_call(SPECTATOR):
            async with self._registering:
                await self._arena.write(lambda session: grants.register(session, *registration))

    async def authorize(
        self, client: OAuthClientInformationFull, params: AuthorizationParams
    ) -> str:
        if not _CHALLENGE.fullmatch(params.code_challenge):
            raise AuthorizeError("invalid_request", "code_challenge must be a base64url SHA-256")
        if len((params.state or "").encode()) > MAX_STATE:
            raise AuthorizeError("invalid_request", f"state may be at most {MAX_STATE} bytes")
        pending = Pending(client_id=client.client_id, **dict(params))
        return f"{CONSENT_PATH}?request={self._notary.sign(pending)}"

    async def load_authorization_code(
        self, client: OAuthClientInformationFull, authorization_code: str
    ) -> AuthorizationCode | None:
        grant = await self._arena.read(lambda session: grants.by_code(session, authorization_code))
        if grant is None:
            return None
        return AuthorizationCode(
            code=authorization_code,
            client_id=grant.client_id,
            scopes=[SCOPE],
            expires_at=grant.expires_at.timestamp(),
            **grant.terms,
        )

    async def exchange_authorization_code(
        self, client: OAuthClientInformationFull, authorization_code: AuthorizationCode
    ) -> OAuthToken:
        code, refreshable = authorization_code.code, "refresh_token" in client.grant_types
        return _reply(
            await self._arena.write(
                lambda session: grants.redeem(session, code, refreshable=refreshable)
            )
        )

    async def load_refresh_token(
        self, client: OAuthClientInformationFull, refresh_token: str
    ) -> RefreshToken | None:
        grant = await self._arena.read(lambda session: grants.by_refresh(session, refresh_token))
        if grant is None:
            return None
        return RefreshToken(token=refresh_token, client_id=grant.client_id, scopes=[SCOPE])

    async def exchange_refresh_token(
        self, client: OAuthClientInformationFull, refresh_token: RefreshToken, scopes: list[str]
    ) -> OAuthToken:
        token = refresh_token.token
        return _reply(await self._arena.write(lambda session: grants.rotate(session, token)))

    async def exchange_client_credentials(self, client: PlayerClient) -> OAuthToken:
        return _reply(
            await self._arena.write(
                lambda session: grants.issue_access(session, client.token, client.client_id)
            )
        )

    async def load_access_token(self, token: str) -> AccessToken | None:
        grant = await self._arena.read(lambda session: grants.by_access(session, token))
        if grant is None:
            return None
        return AccessToken(token=token, client_id=grant.client_id, scopes=[SCOPE])

    async def revoke_token(self, token: AccessToken | RefreshToken) -> None:
        await self._arena.write(lambda session: grants.revoke(session, token.token))


def _reply(issued: grants.Issued | None) -> OAuthToken:
    if issued is None:
        raise TokenError("invalid_grant", "this was used before, so its grant has ended")
    return OAuthToken(
        access_token=issued.access,
        refresh_token=issued.refresh,
        expires_in=int(grants.ACCESS_LIFE.total_seconds()),
        scope=SCOPE,
    )
