"""The browser's part: a client's request, and the player's answer."""

import json
from urllib.parse import parse_qsl, urlsplit

from mcp.server.auth.handlers.authorize import AuthorizationHandler
from mcp.server.auth.provider import construct_redirect_uri
from sqlmodel import Session
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from ...arena import Arena
from ...errors import Unauthorized
from ...identity import SPECTATOR, Caller
from ...operations.registry import audited
from ...store import grants, players
from ...store.lookup import by_id
from ...store.tables import Player, Token
from . import page
from .discovery import is_our_resource, issuer_of
from .pending import CONSENT_PATH, Notary, Pending
from .provider import Provider

OPERATION = audited("oauth_consent")
_TERMS = {"code_challenge", "redirect_uri", "redirect_uri_provided_explicitly"}


class Consent:
    def __init__(self, arena: Arena, provider: Provider, notary: Notary) -> None:
        self._arena = arena
        self._provider = provider
        self._notary = notary

    async def authorize(self, request: Request) -> Response:
        """A bad request is shown, not sent back: anyone can register an address, and a link to
        this server would then lead there unasked (RFC 9700, 4.11.2)."""
        issuer = issuer_of(request)
        if not is_our_resource(issuer, request.query_params.get("resource")):
            return page.failure(f"invalid_target: the resource here is {issuer}/mcp")
        reply = await AuthorizationHandler(self._provider).handle(request)
        location = reply.headers.get("location", "")
        if location.startswith(CONSENT_PATH):
            return reply
        refusal = dict(parse_qsl(urlsplit(location).query)) or json.loads(bytes(reply.body))
        return page.failure(f"{refusal['error']}: {refusal['error_description']}")

    async def ask(self, request: Request) -> Response:
        form = await request.form() if request.method == "POST" else None
        signed = str((form or request.query_params).get("request", ""))
        pending = self._notary.verify(signed)
        client = await self._provider.get_client(pending.client_id) if pending else None
        if pending is None or client is None:
            return page.failure("The request has expired, or the server has restarted since.")
        if form is None:
            return page.question(client.client_name, pending.redirect_uri, signed)
        if form.get("decision") == "deny":
            return _answer(request, pending, error="access_denied")
        try:
            code = await self._allow(pending, str(form.get("token", "")).strip())
        except Unauthorized as refusal:
            return page.question(client.client_name, pending.redirect_uri, signed, refusal.message)
        return _answer(request, pending, code=code)

    async def _allow(self, pending: Pending, secret: str) -> str:
        """Only a player's own token will do, so no grant can beget another."""
        with self._arena.audit.call(OPERATION, SPECTATOR, changes=True) as note:
            token, note.caller = await self._arena.read(lambda session: _own(session, secret))
            terms = pending.model_dump(mode="json", include=_TERMS)
            return await self._arena.write(
                lambda session: grants.issue_code(session, token, pending.client_id, terms)
            )


def _own(session: Session, secret: str) -> tuple[Token, Caller]:
    token = players.live_token(session, secret)
    if token is None:
        message = "That token is unknown or revoked. Use the one that the host gave you."
        raise Unauthorized("invalid_token", message)
    return token, Caller.of(by_id(session, Player, token.player_id))


def _answer(request: Request, pending: Pending, **answer: str) -> Response:
    url = construct_redirect_uri(
        str(pending.redirect_uri), **answer, state=pending.state, iss=issuer_of(request)
    )
    # 303, so that the browser does not post the token again, to the client.
    return RedirectResponse(url, 303, page.HEADERS)
