"""The OpenAPI document as one HTML page, with no script and nothing to fetch."""

import json
from collections.abc import Iterable
from functools import cache
from html import escape
from typing import Any

from .openapi import openapi

POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_STYLE = """
:root { color-scheme: light dark }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 60rem; margin: auto; padding: 1rem }
section { border-top: 1px solid #8886; overflow-x: auto }
nav { columns: 14rem }
nav a { display: block }
th, td { padding: .2rem 1rem .2rem 0; text-align: left; vertical-align: top }
"""
_BOUNDS = {"minimum": "≥", "exclusiveMinimum": ">", "maximum": "≤", "exclusiveMaximum": "<"}

Schema = dict[str, Any]
# A field's name and schema, and whether it is required.
Field = tuple[str, Schema, bool]


@cache
def html() -> str:
    document = openapi()
    routes = [
        (f"{method.upper()} {path}", described)
        for path, methods in document["paths"].items()
        for method, described in methods.items()
    ]
    models = document["components"]["schemas"]
    return f"""<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>corewars API</title><style>{_STYLE}</style>
<h1>corewars {escape(document["info"]["version"])} API</h1>
<p>Send a token as <code>Authorization: Bearer TOKEN</code>. Arguments not in the path go in
the query for GET and DELETE, else in a JSON body. A refusal is an {_link("ErrorReply")}.
For programs: <a href="/api/openapi.json">openapi.json</a>, <a href="/llms.txt">llms.txt</a>.</p>
<nav>{"".join(_link(described["operationId"]) for _, described in routes)}</nav>
<h2>Operations</h2>{"".join(_route(*route) for route in routes)}
<h2>Models</h2>{"".join(_model(name, models[name]) for name in sorted(models))}
</html>"""


def _route(route: str, described: Schema) -> str:
    fields = [(one["name"], one["schema"], one["required"]) for one in described["parameters"]]
    if body := described.get("requestBody"):
        fields += _fields(body["content"]["application/json"]["schema"])
    access = "No token needed." if {} in described["security"] else "Needs a token."
    response = described["responses"]["200"]
    (content,) = response["content"].values()
    schema = content["schema"]
    result = _type(schema) if "$ref" in schema else escape(response["description"])
    return _section(
        described["operationId"],
        f"<p><code>{escape(route)}</code> {access}</p><p>{escape(described['description'])}</p>"
        f"{_table(fields)}<p>Result: {result}</p>",
    )


def _model(name: str, schema: Schema) -> str:
    shape = _table(_fields(schema)) or f"<p>{_type(schema)}</p>"
    return _section(name, f"<p>{escape(schema.get('description', ''))}</p>{shape}")


def _section(name: str, content: str) -> str:
    return f'<section id="{escape(name)}"><h3>{escape(name)}</h3>{content}</section>\n'


def _fields(schema: Schema) -> list[Field]:
    required = schema.get("required", [])
    return [(name, one, name in required) for name, one in schema.get("properties", {}).items()]


def _table(fields: Iterable[Field]) -> str:
    rows = ""
    for name, schema, required in fields:
        default = schema.get("default")
        absent = "required" if required else "optional" if default is None else _json(default)
        cells = f"<code>{escape(name)}</code>", _type(schema), absent
        described = escape(schema.get("description", ""))
        rows += f"<tr>{''.join(f'<td>{cell}</td>' for cell in (*cells, described))}</tr>"
    head = "<tr><th>Name</th><th>Type</th><th>Default</th><th>Meaning</th></tr>"
    return rows and f"<table>{head}{rows}</table>"


def _type(schema: Schema) -> str:
    if "$ref" in schema:
        return _link(schema["$ref"].rpartition("/")[2])
    if "anyOf" in schema:
        return " or ".join(map(_type, schema["anyOf"]))
    if "enum" in schema or "const" in schema:
        return " or ".join(map(_json, schema.get("enum") or [schema["const"]]))
    if "prefixItems" in schema:
        return f"[{', '.join(map(_type, schema['prefixItems']))}]"
    if "items" in schema:
        return f"list of ({_type(schema['items'])})"
    if isinstance(values := schema.get("additionalProperties"), dict):
        return f"map to ({_type(values)})"
    bounds = (f"{sign} {schema[key]}" for key, sign in _BOUNDS.items() if key in schema)
    return escape(", ".join([schema.get("type", "any"), *bounds]))


def _link(name: str) -> str:
    return f'<a href="#{escape(name)}">{escape(name)}</a>'


def _json(value: object) -> str:
    return f"<code>{escape(json.dumps(value))}</code>"
