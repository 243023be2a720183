"""OAuth's endpoints as one ASGI application."""

import logging
from collections.abc import Awaitable, Callable

from mcp.server.auth.handlers.register import RegistrationHandler
from mcp.server.auth.handlers.revoke import RevocationHandler
from mcp.server.auth.json_response import PydanticJSONResponse
from mcp.server.auth.routes import (
    AUTHORIZATION_PATH,
    REGISTRATION_PATH,
    REVOCATION_PATH,
    TOKEN_PATH,
)
from mcp.server.auth.settings import ClientRegistrationOptions
from pydantic import BaseModel
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route, Router

from ...arena import Arena
from ...errors import NotFound
from ..guard import App, Receive, Scope, Send, header
from . import discovery
from .clients import Authenticator
from .consent import Consent
from .discovery import RESOURCE_PATH, SERVER_PATH, issuer_for, issuer_of
from .pending import CONSENT_PATH, Notary
from .provider import Provider
from .tokens import Tokens

log = logging.getLogger(__name__)

MAX_BODY_BYTES = 16 * 1024
MAX_FIELDS = 100

_RESOURCE_PATHS = (RESOURCE_PATH, f"{RESOURCE_PATH}/mcp")
# Clients that run in a browser call these from their own site. None trusts the browser itself.
OPEN_PATHS = {*_RESOURCE_PATHS, SERVER_PATH, REGISTRATION_PATH, TOKEN_PATH, REVOCATION_PATH}
PATHS = {*OPEN_PATHS, AUTHORIZATION_PATH, CONSENT_PATH}

Endpoint = Callable[[Request], Awaitable[Response]]


def create(arena: Arena) -> App:
    try:
        issuer_for(arena.settings, None)
    except NotFound as off:
        log.warning("%s", off.message)
    router = Router(_routes(arena))

    async def checked(scope: Scope, receive: Receive, send: Send) -> None:
        scope["issuer"] = issuer_for(arena.settings, header(scope, "host"))
        await (_refusal(scope) or router)(scope, receive, send)

    shared = CORSMiddleware(
        checked, allow_origins=["*"], allow_methods=["GET", "POST"], allow_headers=["*"]
    )

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        await (shared if scope["path"] in OPEN_PATHS else checked)(scope, receive, send)

    return serve


def _routes(arena: Arena) -> list[Route]:
    notary = Notary()
    provider, authenticator = Provider(arena, notary), Authenticator(arena)
    consent = Consent(arena, provider, notary)
    registration = RegistrationHandler(provider, ClientRegistrationOptions(enabled=True))
    return [
        *(Route(path, _document(discovery.resource_metadata)) for path in _RESOURCE_PATHS),
        Route(SERVER_PATH, _document(discovery.server_metadata)),
        Route(REGISTRATION_PATH, registration.handle, methods=["POST"]),
        Route(AUTHORIZATION_PATH, consent.authorize),
        Route(CONSENT_PATH, consent.ask, methods=["GET", "POST"]),
        Route(TOKEN_PATH, Tokens(provider, authenticator).handle, methods=["POST"]),
        Route(REVOCATION_PATH, RevocationHandler(provider, authenticator).handle, methods=["POST"]),
    ]


def _document(describe: Callable[[str], BaseModel]) -> Endpoint:
    async def endpoint(request: Request) -> Response:
        return PydanticJSONResponse(describe(issuer_of(request)))

    return endpoint


def _refusal(scope: Scope) -> Response | None:
    if len(scope["body"]) > MAX_BODY_BYTES:
        status, reason = 413, f"the body may be at most {MAX_BODY_BYTES} bytes"
    elif "multipart" in (header(scope, "content-type") or "").lower():
        status, reason = 400, "a form must be application/x-www-form-urlencoded"
    elif scope["path"] != REGISTRATION_PATH and scope["body"].count(b"&") >= MAX_FIELDS:
        status, reason = 400, f"a form may have at most {MAX_FIELDS} fields"
    else:
        return None
    return JSONResponse({"error": "invalid_request", "error_description": reason}, status)
