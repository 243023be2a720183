"""The pages that a player sees: no script, nothing to fetch, and no framing."""

from base64 import b64encode
from hashlib import sha256
from html import escape

from pydantic import AnyUrl
from starlette.responses import HTMLResponse

from ...text import one_line
from .clients import is_local
from .pending import CONSENT_PATH

_STYLE = """
:root { color-scheme: dark; --red: #ff4d4d }
* { box-sizing: border-box }
body { margin: 0; background: #0b0b0d; color: #d8d8dc; font: 15px/1.6 ui-monospace, monospace }
main { max-width: 36rem; margin: 3vh auto; padding: 1.5rem; overflow-wrap: anywhere }
header, [role=alert] { color: var(--red) }
h1 { font-size: 1.3rem; color: #fff }
dl { border-left: 2px solid var(--red); padding-left: 1rem }
dt, small { color: #94949c }
dd { margin: 0 0 .6rem; color: #fff; overflow: hidden }
input, button { font: inherit; color: inherit; padding: .6rem 1rem; border: 1px solid #66666e }
input { width: 100%; margin: .3rem 0 1rem; background: #151518 }
button { margin-right: .6rem; background: none; cursor: pointer }
button[value=allow] { background: var(--red); border-color: var(--red); color: #0b0b0d }
:focus-visible { outline: 2px solid var(--red); outline-offset: 2px }
"""
_STYLE_HASH = b64encode(sha256(_STYLE.encode()).digest()).decode()
HEADERS = {
    # No form-action: browsers hold every redirect after a post to it, the client's own included.
    "Content-Security-Policy": (
        f"default-src 'none'; style-src 'sha256-{_STYLE_HASH}'; "
        "base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Frame-Options": "DENY",
    "X-Content-Type-Options": "nosniff",
    # With no-referrer a browser posts `Origin: null`, which the guard refuses.
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def question(name: str | None, redirect: AnyUrl, signed: str, problem: str = "") -> HTMLResponse:
    alert = problem and f'<p role="alert">{escape(problem)}</p>'
    body = f"""<h1>Let this client play as you?</h1>
<dl><dt>It calls itself</dt><dd><bdi>{escape(name or "(no name)")}</bdi></dd>
<dt>Access goes to</dt><dd>{escape(_destination(redirect))}</dd></dl>
<p>It could read your warriors, and submit, enter and challenge under your name.
It gets neither your token nor any admin power.</p>
<form method="post" action="{CONSENT_PATH}">
<input type="hidden" name="request" value="{escape(signed)}">{alert}
<label for="token">Your token</label>
<input id="token" name="token" type="password" placeholder="cw_..." autocomplete="off" required>
<button name="decision" value="allow">Allow</button>
<button name="decision" value="deny" formnovalidate>Deny</button></form>
<p><small>The name is unchecked. Allow only a sign-in that you just started.</small></p>"""
    return _page(body, 403 if problem else 200)


def failure(reason: str) -> HTMLResponse:
    body = f"""<h1>This sign-in cannot go on</h1>
<p role="alert">{escape(one_line(reason, 300))}</p><p>Start again from your client.</p>"""
    return _page(body, 400)


def _destination(uri: AnyUrl) -> str:
    if is_local(uri):
        return f"{uri.host}:{uri.port}, a program on this computer"
    if uri.scheme == "https":
        return str(uri.host)
    return f"the application that opens {uri.scheme}: links"


def _page(body: str, status: int) -> HTMLResponse:
    html = f"""<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Sign in to corewars</title><style>{_STYLE}</style>
<main><header>corewars</header>{body}</main></html>"""
    return HTMLResponse(html, status, HEADERS)
