"""A REST route for each operation, and the few pages that describe the server."""

import gzip
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any

from quart import Quart, Response, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed

from ..arena import Arena
from ..errors import ArenaError, Invalid
from ..identity import Caller
from ..operations import Operation, invoke
from ..operations.registry import IDEMPOTENCY_KEY, masked
from ..runner.audit import UNKNOWN
from ..text import quoted
from . import dashboard, discovery, duel_socket, monitoring, reference
from .film import Packed
from .http import PLAYER_HEADER, bearer_token, error_headers, json_object
from .openapi import INDEX_PATH, KEY_HEADER, ROUTES, openapi
from .replay import REPLAY
from .stream import Stream


def create(arena: Arena) -> Quart:
    app = Quart(__name__, static_folder=None)
    app.url_map.merge_slashes = False
    app.register_error_handler(Exception, partial(_error_response, arena))
    for operation in ROUTES:
        rule = operation.path.replace("{", "<").replace("}", ">")
        app.add_url_rule(rule, operation.name, _view(arena, operation), methods=[operation.method])

    dashboard.add_routes(app)
    monitoring.add_routes(app, arena)

    @app.get(INDEX_PATH)
    async def index() -> dict[str, Any]:
        return discovery.index(arena.settings).model_dump()

    @app.get("/llms.txt")
    async def llms_txt() -> Response:
        return Response(discovery.llms_txt(arena.settings), mimetype="text/plain")

    @app.get("/strategy.md")
    async def strategy() -> Response:
        return Response(discovery.page("strategy.md"), mimetype="text/plain")

    @app.get("/api/docs")
    async def docs() -> Response:
        return Response(reference.html(), headers={"Content-Security-Policy": reference.POLICY})

    @app.get("/api/openapi.json")
    async def describe() -> dict[str, Any]:
        return openapi()

    @app.get(duel_socket.SCHEMA_PATH)
    async def duel_schema() -> dict[str, Any]:
        return duel_socket.schema()

    @app.after_request
    async def protect(response: Response) -> Response:
        # Replies hold users' text, and differ by caller.
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    return app


def _view(arena: Arena, operation: Operation) -> Callable[..., Awaitable[Response]]:
    async def view(**in_path: str) -> Response:
        with arena.audit.refusals(operation.name):
            token = _token()
        caller = await arena.authenticate(token, operation.name)
        with arena.audit.refusals(operation.name, caller):
            arguments = await _arguments(operation, in_path)
        claimed = request.headers.get(PLAYER_HEADER)
        result = await invoke(arena, operation, caller, arguments, claimed)
        if isinstance(result, Packed):
            return await _packed(arena, caller, result)
        if not isinstance(result, Stream):
            return Response(result.model_dump_json(), content_type="application/json")
        text = result.text(arena.token_check(token, operation.name))
        # The header asks a proxy to pass each chunk on at once.
        response = Response(text, 200, {"X-Accel-Buffering": "no"}, result.media_type)
        response.timeout = None
        return response

    return view


async def _packed(arena: Arena, caller: Caller, packed: Packed) -> Response:
    body, headers = packed.body, {"Vary": "Accept-Encoding"}
    if request.accept_encodings["gzip"]:
        body = await arena.compute(caller, partial(gzip.compress, body, compresslevel=1))
        headers["Content-Encoding"] = "gzip"
    return Response(body, 200, headers, packed.media_type)


def _token() -> str | None:
    return bearer_token(request.headers.get("authorization"))


async def _arguments(operation: Operation, in_path: dict[str, str]) -> dict[str, Any]:
    in_body = json_object(await request.body)
    given = [*in_path.items(), *request.args.items(multi=True), *in_body.items()]
    if not operation.read_only:
        given += [(IDEMPOTENCY_KEY, key) for key in request.headers.getlist(KEY_HEADER)]
    arguments: dict[str, Any] = {}
    for name, value in given:
        if arguments.setdefault(name, value) != value:
            raise Invalid("invalid_arguments", f"{quoted(name)} is given two different values")
    # A browser reconnects to the same URL, so the header has the last word.
    if operation is REPLAY and (seen := request.headers.get("last-event-id")):
        arguments["from_cycle"] = seen
    return arguments


async def _error_response(arena: Arena, cause: Exception) -> Response:
    if isinstance(cause, HTTPException):
        message = f"{cause.name}: /api/openapi.json lists the routes, and MCP is at /mcp"
        error = ArenaError(cause.name.lower().replace(" ", "_"), message)
        status = cause.code
        with suppress(ArenaError):
            arena.audit.refused(UNKNOWN, await arena.authenticate(_token(), UNKNOWN), error.code)
    else:
        error = cause if isinstance(cause, ArenaError) else masked(cause)
        status = error.status
    response = Response(error.reply().model_dump_json(), status, dict(error_headers(error)))
    if isinstance(cause, MethodNotAllowed):
        response.headers["Allow"] = ", ".join(sorted(cause.valid_methods or ()))
    return response
