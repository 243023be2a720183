"""The OpenAPI 3.1 document, derived from the registry."""

import json
from functools import cache
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

import corewars

from ..errors import ErrorReply
from ..operations import REGISTRY, Operation
from ..operations.registry import IDEMPOTENCY_KEY, KEY
from ..store.tables import Role
from ..views.about import Health, Index
from ..views.export import ExportedMatch
from ..views.film import FilmLabel
from ..views.live import LiveEvent
from ..views.season_events import SeasonEventView
from ..views.streams import ReplayEnd, ReplayFrame, ReplayLog, ReplayMeta
from .duels import DUEL_EXPORT, DUEL_SCENES
from .export import EXPORT
from .film import FILMS, Packed
from .replay import REPLAY
from .seasons import SEASON_EXPORT
from .stream import Stream

SCHEMAS = "#/components/schemas/{model}"
ROUTES = (*REGISTRY.values(), REPLAY, *FILMS, EXPORT, DUEL_SCENES, DUEL_EXPORT, SEASON_EXPORT)
REPLAY_EVENTS = (ReplayMeta, ReplayFrame, ReplayLog, ReplayEnd)
INDEX_PATH = "/api"
HEALTH_PATH = "/api/health"
KEY_HEADER = "Idempotency-Key"


@cache
def openapi() -> dict[str, Any]:
    results: list[type[BaseModel]] = [
        ErrorReply,
        Health,
        Index,
        LiveEvent,
        ExportedMatch,
        FilmLabel,
        DUEL_SCENES.result,
        *REPLAY_EVENTS,
        *(operation.result for operation in REGISTRY.values()),
    ]
    _, definitions = models_json_schema(
        [(model, "serialization") for model in results], ref_template=SCHEMAS
    )
    schemas = definitions["$defs"]
    paths: dict[str, dict[str, Any]] = {
        INDEX_PATH: _public("index", "Where things are, and how to sign in.", Index),
        HEALTH_PATH: _public(
            "health", "See that the server can store and play matches; else 503.", Health
        ),
    }
    for operation in ROUTES:
        arguments = operation.arguments.model_json_schema(ref_template=SCHEMAS)
        schemas |= arguments.pop("$defs", {})
        methods = paths.setdefault(operation.path, {})
        methods[operation.method.lower()] = _describe(operation, arguments)
    return {
        "openapi": "3.1.0",
        "info": {"title": "corewars", "version": corewars.__version__},
        "paths": paths,
        "components": {
            "schemas": schemas,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _describe(operation: Operation, arguments: dict[str, Any]) -> dict[str, Any]:
    has_body = operation.method not in ("GET", "DELETE")
    required = arguments.get("required", [])
    parameters, body = [], {}
    for name, schema in arguments["properties"].items():
        if f"{{{name}}}" in operation.path:
            parameters.append({"name": name, "in": "path", "required": True, "schema": schema})
        elif has_body:
            body[name] = schema
        else:
            parameters.append(
                {"name": name, "in": "query", "required": name in required, "schema": schema}
            )
    if not operation.read_only:
        key = KEY.json_schema() | {"description": "A retry with the same key takes effect once."}
        parameters.append({"name": KEY_HEADER, "in": "header", "required": False, "schema": key})
        if has_body:
            body[IDEMPOTENCY_KEY] = key | {"description": f"Instead of the {KEY_HEADER} header."}
    described = {
        "operationId": operation.name,
        "description": operation.description,
        "parameters": parameters,
        "security": [{"token": []}, *([{}] if Role.SPECTATOR in operation.roles else [])],
        "responses": {
            "200": _result(operation),
            "default": _response("A refusal.", ErrorReply),
        },
    }
    if body:
        needed = [name for name in required if name in body]
        schema = arguments | {"properties": body, "required": needed}
        content = {"application/json": {"schema": schema}}
        described["requestBody"] = {"required": bool(needed), "content": content}
    return described


def _public(name: str, description: str, result: type) -> dict[str, Any]:
    responses = {
        "200": _response("The result.", result),
        "default": _response("A refusal.", ErrorReply),
    }
    described = {"operationId": name, "description": description, "responses": responses}
    return {"get": described | {"parameters": [], "security": [{}]}}


def _result(operation: Operation) -> dict[str, Any]:
    """OpenAPI 3.1 has no way to type a stream's items, so their schemas are named in words."""
    if operation.result is Packed:
        layout = f"A 32-bit length, that many bytes of JSON (a {FilmLabel.__name__}), and arrays."
        binary = {"type": "string", "contentMediaType": Packed.media_type}
        return {"description": layout, "content": {Packed.media_type: {"schema": binary}}}
    if not issubclass(operation.result, Stream):
        return _response("The result.", operation.result)
    text: dict[str, Any] = {"type": "string"}
    if operation is REPLAY:
        kinds = ", ".join(f"{model.event} ({model.__name__})" for model in REPLAY_EVENTS)
        items = f"Events whose data is JSON: {kinds}, error (ErrorReply)."
        # Tools hold each event to this.
        names = [*(model.event for model in REPLAY_EVENTS), "error"]
        fields = {"event": {"enum": names}, "id": text, "data": text}
        schema = {"type": "object", "properties": fields, "required": ["event", "data"]}
    elif operation is DUEL_EXPORT:
        items = "Lines of JSON: a game, a tick for each that took orders, and an outcome."
        schema = text
    elif operation is SEASON_EXPORT:
        items = f"Lines of JSON, each a {SeasonEventView.__name__}."
        schema = text
    else:
        items = f"Lines of JSON, each an {ExportedMatch.__name__}."
        schema = text
    content = {operation.result.media_type: {"schema": schema}}
    return {"description": items, "content": content}


def _response(description: str, model: type) -> dict[str, Any]:
    schema = {"$ref": SCHEMAS.format(model=model.__name__)}
    return {"description": description, "content": {"application/json": {"schema": schema}}}


if __name__ == "__main__":
    print(json.dumps(openapi()))
