"""The dashboard's files. Every address that is nothing else's is one of its views."""

import asyncio
import gzip
import mimetypes
import secrets
from functools import cache
from pathlib import Path

from quart import Quart, Response, request
from werkzeug.exceptions import NotFound
from werkzeug.routing import PathConverter

_PACKAGE = Path(__file__).parents[1]
# A wheel has the files inside the package; a checkout has them where Vite leaves them.
FOLDER = _PACKAGE / "static" if (_PACKAGE / "static").is_dir() else _PACKAGE.parents[1] / "ui/dist"

MISSING = (
    "This corewars was built without Node.js, so it has no dashboard. Everything else works: "
    "see /llms.txt. To get it, install Node.js 20.19 or later and build corewars again: "
    "`make setup` in a clone, or `pip install --force-reinstall --no-cache-dir` of the same source."
)
# The editor writes its own style sheets, and Chromium adds style attributes to text being edited.
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-{}'; font-src 'self'; "
    "img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; style-src-attr 'unsafe-inline'"
)


class _View(PathConverter):
    """Not the server's own routes, nor a file at the top such as robots.txt."""

    regex = r"(?!(?:api|ws|mcp|assets)(?:/|$))[^/.]+(?:/.*)?"


def is_built() -> bool:
    return (FOLDER / "index.html").is_file()


def add_routes(app: Quart) -> None:
    app.url_map.converters["view"] = _View
    app.add_url_rule("/", "dashboard", _page)
    app.add_url_rule("/<view:_path>", "dashboard", _page)
    app.add_url_rule("/assets/<name>", "asset", _asset)


async def _page(_path: str = "") -> Response:
    if not is_built():
        return Response(MISSING, mimetype="text/plain")
    nonce = secrets.token_urlsafe(16)
    html = (FOLDER / "index.html").read_text(encoding="utf-8").replace("STYLE_NONCE", nonce)
    return Response(html, headers={"Content-Security-Policy": _POLICY.format(nonce)})


async def _asset(name: str) -> Response:
    path = next((one for one in FOLDER.glob("assets/*") if one.name == name), None)
    if path is None:
        raise NotFound
    # Vite names each file after its content.
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    if packed := request.accept_encodings["gzip"] > 0:
        headers["Content-Encoding"] = "gzip"
    body = await asyncio.to_thread(_content, path, packed)
    return Response(body, headers=headers, mimetype=mimetypes.guess_type(name)[0] or "font/woff2")


@cache
def _content(path: Path, packed: bool) -> bytes:
    return gzip.compress(path.read_bytes()) if packed else path.read_bytes()
