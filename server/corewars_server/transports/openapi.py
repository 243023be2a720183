"""The OpenAPI 3.1 document, derived from the registry."""

from functools import cache
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

import corewars

from ..errors import ErrorReply
from ..operations import REGISTRY, Operation
from ..store.tables import Role
from ..views.streams import ReplayEnd, ReplayFrame, ReplayLog, ReplayMeta
from .replay import REPLAY

SCHEMAS = "#/components/schemas/{model}"
ROUTES = (*REGISTRY.values(), REPLAY)
REPLAY_EVENTS = (ReplayMeta, ReplayFrame, ReplayLog, ReplayEnd)


@cache
def openapi() -> dict[str, Any]:
    results: list[type[BaseModel]] = [
        ErrorReply,
        *REPLAY_EVENTS,
        *(operation.result for operation in REGISTRY.values()),
    ]
    _, definitions = models_json_schema(
        [(model, "serialization") for model in results], ref_template=SCHEMAS
    )
    schemas = definitions["$defs"]
    paths: dict[str, dict[str, Any]] = {}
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
    described = {
        "operationId": operation.name,
        "description": operation.description,
        "parameters": parameters,
        "security": [{"token": []}, *([{}] if Role.SPECTATOR in operation.roles else [])],
        "responses": {
            "200": _events() if operation is REPLAY else _response("The result.", operation.result),
            "default": _response("A refusal.", ErrorReply),
        },
    }
    if body:
        needed = [name for name in required if name in body]
        schema = arguments | {"properties": body, "required": needed}
        content = {"application/json": {"schema": schema}}
        described["requestBody"] = {"required": bool(needed), "content": content}
    return described


def _events() -> dict[str, Any]:
    """OpenAPI 3.1 has no way to type a stream's items, so their schemas are named in words."""
    kinds = ", ".join(f"{model.event} ({model.__name__})" for model in REPLAY_EVENTS)
    return {
        "description": f"Events whose data is JSON: {kinds}, error (ErrorReply).",
        "content": {"text/event-stream": {"schema": {"type": "string"}}},
    }


def _response(description: str, model: type) -> dict[str, Any]:
    schema = {"$ref": SCHEMAS.format(model=model.__name__)}
    return {"description": description, "content": {"application/json": {"schema": schema}}}
