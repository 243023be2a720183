"""OAuth, with the SDK's client and by hand."""

import asyncio
import re
import sys
from base64 import urlsafe_b64encode
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from urllib.parse import parse_qsl, urlsplit

import httpx
import pytest
from mcp import Client
from mcp.client.oauth import BrowserAuth
from server.harness import PATIENCE, User, refusal
from server.test_docs import DOCS, blocks, run

from corewars_server.store.grants import MAX_GRANTS_PER_TOKEN, MAX_IDLE_CLIENTS

CALLBACK = "https://client.example/back"
VERIFIER = "v" * 43
CHALLENGE = urlsafe_b64encode(sha256(VERIFIER.encode()).digest()).decode().rstrip("=")
PAST = "2020-01-01 00:00:00.000000"
RESOURCE = "/.well-known/oauth-protected-resource/mcp"
ISSUER = "/.well-known/oauth-authorization-server"


def register(server, **metadata):
    usual = {"redirect_uris": [CALLBACK], "token_endpoint_auth_method": "none"}
    return server.http.post("/register", json=usual | metadata)


def signed(page):
    return re.search(r'name="request" value="([^"]+)"', page.text)[1]


def query(redirect):
    return dict(parse_qsl(urlsplit(redirect.headers["location"]).query))


def error(reply):
    return reply.status_code, reply.json()["error"]


def works(server, tokens):
    return User(server, tokens["access_token"]).request("whoami").is_success


class App:
    """A registered client and its user's browser, one step at a time."""

    def __init__(self, server, **metadata):
        self.http = server.http
        registered = register(server, **metadata).json()
        self.id, self.secret = registered["client_id"], registered.get("client_secret", "")

    def page(self, **changes):
        usual = {
            "client_id": self.id,
            "response_type": "code",
            "redirect_uri": CALLBACK,
            "code_challenge": CHALLENGE,
            "code_challenge_method": "S256",
            "state": "a&b",
        }
        reply = self.http.get("/authorize", params=usual | changes)
        if reply.is_redirect:
            assert reply.headers["location"].startswith("/consent?")
            return self.http.get(reply.headers["location"])
        return reply

    def answer(self, token, decision="allow", **options):
        form = {"request": signed(self.page()), "token": token, "decision": decision}
        return self.http.post("/consent", data=form, **options)

    def code(self, user):
        return query(self.answer(user.token))["code"]

    def post(self, path, **form):
        return self.http.post(
            path, data={"client_id": self.id, "client_secret": self.secret} | form
        )

    def redeem(self, code, **changes):
        usual = {"code": code, "code_verifier": VERIFIER, "redirect_uri": CALLBACK}
        return self.post("/token", grant_type="authorization_code", **usual | changes)

    def sign_in(self, user):
        return self.redeem(self.code(user)).raise_for_status().json()

    def refresh(self, tokens):
        return self.post(
            "/token", grant_type="refresh_token", refresh_token=tokens["refresh_token"]
        )


def client_credentials(server, name, secret):
    return server.http.post(
        "/token", data={"grant_type": "client_credentials"}, auth=(name, secret)
    )


@pytest.fixture
def app(server):
    return App(server)


@pytest.mark.parametrize(
    ("host", "method"),
    [
        ("127.0.0.1", "none"),
        ("localhost", "client_secret_basic"),
        ("localhost", "client_secret_post"),
    ],
)
def test_the_sdks_client_signs_in_refreshes_and_signs_out(server, alice, host, method):
    url = f"{server.url.replace('127.0.0.1', host)}/mcp"
    visits = []

    async def consent(start):
        async with httpx.AsyncClient(follow_redirects=True, trust_env=False) as browser:
            page = await browser.get(start)
            form = {"request": signed(page), "token": alice.token, "decision": "allow"}
            await browser.post(page.url.join("/consent"), data=form)

    async def open_url(start):
        visits.append(asyncio.create_task(consent(start)))

    async def play():
        params = {"token_endpoint_auth_method": method}
        auth = BrowserAuth("Test", open_url=open_url, registration_params=params)
        async with asyncio.timeout(PATIENCE), Client(url, auth=auth) as client:
            assert (await client.call_tool("whoami", {})).structured_content["name"] == alice.name
            first = await auth.for_server(url).get_tokens()
            second = await auth.for_server(url).refresh()
            assert first.refresh_token != second.refresh_token
            assert (await client.call_tool("whoami", {})).structured_content["name"] == alice.name
        await asyncio.gather(*visits)
        assert not works(server, dict(first))
        assert works(server, dict(second))
        await auth.for_server(url).delete_tokens()
        assert not works(server, dict(second))

    asyncio.run(play())
    assert len(visits) == 1


def test_the_client_credentials_example_runs(server, alice):
    (program,) = blocks((DOCS / "oauth.md").read_text(), "python")
    env = {"URL": server.url, "PLAYER": alice.name, "TOKEN": alice.token}
    assert repr(alice.name) in run([sys.executable, "-c", program], server, **env)


def test_client_credentials_need_a_players_own_name_and_token(server, app, alice, bob):
    tokens = client_credentials(server, alice.name, alice.token).json()
    assert "refresh_token" not in tokens
    for secret in (bob.token, "", tokens["access_token"]):
        assert error(client_credentials(server, alice.name, secret)) == (401, "invalid_client")
    assert error(app.post("/token", grant_type="client_credentials")) == (
        400,
        "unauthorized_client",
    )
    for user, survives in ((bob, True), (alice, False)):
        form = {"token": tokens["access_token"]}
        server.http.post("/revoke", data=form, auth=(user.name, user.token)).raise_for_status()
        assert works(server, tokens) == survives


def test_the_admins_consent_gives_a_players_powers(server, app):
    granted = client_credentials(server, "admin", server.admin.token).json()
    for tokens in (granted, app.sign_in(server.admin)):
        delegate = User(server, tokens["access_token"])
        assert delegate.whoami() == {"name": "ADMIN", "role": "player"}
        assert refusal(delegate.create_player, name="mallory").status == 403


def test_only_a_players_own_token_consents(server, app, alice):
    code = app.code(alice)
    tokens = app.redeem(code).json()
    for secret in ("", "nope", alice.name, code, tokens["access_token"], tokens["refresh_token"]):
        assert app.answer(secret).status_code == 403
    for secret in (code, tokens["refresh_token"]):
        assert refusal(User(server, secret).whoami).status == 401
    assert app.answer(f" {alice.token}\n").status_code == 303


def test_consents_and_refused_tokens_are_logged(server, app, alice):
    for headers in ({}, {"Authorization": "Bearer cwa_nope"}):
        server.http.post("/mcp", headers=headers)
    app.answer("nope")
    app.answer(alice.token)
    logs = (
        server.admin.get_audit_log(operation=name, limit=2) for name in ("oauth_consent", "mcp")
    )
    calls = [call for log in logs for call in log["calls"]]
    assert [(call["operation"], call.get("player"), call.get("code")) for call in calls] == [
        ("oauth_consent", alice.name, None),
        ("oauth_consent", None, "invalid_token"),
        ("mcp", None, "invalid_token"),
        ("mcp", None, "unauthorized"),
    ]


def test_denying_tells_the_client(server, app, alice):
    denied = query(app.answer(alice.token, "deny"))
    assert denied == {"error": "access_denied", "state": "a&b", "iss": server.url}


def test_the_page_shows_a_client_as_text_and_takes_only_its_own_form(server, alice):
    app = App(server, client_name="<script>x</script>\u202e\0")
    page = app.page()
    assert "&lt;script&gt;x&lt;/script&gt;\ufffd\ufffd" in page.text
    assert "<dd>client.example</dd>" in page.text
    for rule in ("default-src 'none'", "frame-ancestors 'none'"):
        assert rule in page.headers["content-security-policy"]
    assert app.answer(alice.token, headers={"Origin": server.url}).status_code == 303
    assert app.answer(alice.token, headers={"Origin": "https://client.example"}).status_code == 403
    forged = {"request": "x" + signed(page), "token": alice.token}
    assert server.http.post("/consent", data=forged).status_code == 400


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"client_id": "nobody\0"}, "not found"),
        ({"redirect_uri": CALLBACK + "/else"}, "not registered"),
        ({"redirect_uri": "https://client.example:444/back"}, "not registered"),
        ({"code_challenge": ""}, "code_challenge"),
        ({"code_challenge_method": "plain"}, "S256"),
        ({"response_type": "token"}, "unsupported_response_type"),
        ({"resource": "https://other.example/mcp"}, "invalid_target"),
        ({"state": "s" * 2049}, "2048"),
    ],
)
def test_a_faulty_request_is_explained_and_never_redirected(app, change, cause):
    page = app.page(**change)
    assert page.status_code == 400
    assert cause in page.text


def test_a_loopback_redirect_may_change_its_port_alone(server):
    app = App(server, redirect_uris=["http://127.0.0.1:1000/back", "editor://arena/back"])
    assert "127.0.0.1:2000" in app.page(redirect_uri="http://127.0.0.1:2000/back").text
    assert "opens editor: links" in app.page(redirect_uri="editor://arena/back").text
    assert app.page(redirect_uri="http://127.0.0.1:2000/else").status_code == 400


@pytest.mark.parametrize(
    "uris",
    [
        ["javascript:alert(1)"],
        ["http://client.example/"],
        ["https://good.example@client.example/"],
        [CALLBACK + "#part"],
        [CALLBACK + "x" * 512],
        [CALLBACK] * 9,
    ],
)
def test_unsafe_redirects_are_not_registered(server, uris):
    assert error(register(server, redirect_uris=uris)) == (400, "invalid_redirect_uri")


def test_malformed_requests_are_refused(server):
    assert register(server, client_name="n" * 20_000).status_code == 413
    for path in ("/register", "/token", "/revoke", "/consent"):
        for kind in ("application/x-www-form-urlencoded", "multipart/form-data", "text/plain"):
            for body in (b"", b"\xff=%ff&client_id=%00&request=%ff.%ff.%ff", b"a=1&" * 2000):
                reply = server.http.post(path, content=body, headers={"Content-Type": kind})
                assert reply.status_code in (400, 401), reply.text
    assert server.http.post("/token", headers={"Authorization": "Basic !"}).status_code == 401


def test_a_code_is_bound_to_its_request_and_works_once(server, app, alice):
    code = app.code(alice)
    assert error(app.redeem(code, code_verifier="w" * 43)) == (400, "invalid_grant")
    assert error(app.redeem(code, redirect_uri=CALLBACK + "2")) == (400, "invalid_request")
    assert error(app.redeem(code, resource="https://other.example")) == (400, "invalid_target")
    assert error(App(server).redeem(code)) == (400, "invalid_grant")
    tokens = app.redeem(code).json()
    assert works(server, tokens)
    assert error(app.redeem(code)) == (400, "invalid_grant")
    assert not works(server, tokens)


def test_a_client_with_a_secret_must_show_it(server, alice):
    app = App(server, token_endpoint_auth_method="client_secret_post")
    code = app.code(alice)
    for secret in ("", "wrong", sha256(app.secret.encode()).hexdigest()):
        assert error(app.redeem(code, client_secret=secret)) == (401, "invalid_client")
    assert app.redeem(code).is_success


def test_a_spent_refresh_token_ends_its_family_alone(server, app, alice):
    first, other = app.sign_in(alice), app.sign_in(alice)
    assert error(App(server).refresh(first)) == (400, "invalid_grant")
    third = app.refresh(app.refresh(first).json()).json()
    assert works(server, third)
    assert error(app.refresh(first)) == error(app.refresh(third)) == (400, "invalid_grant")
    assert not works(server, third)
    assert works(server, other)


def test_of_simultaneous_exchanges_one_succeeds(app, alice):
    with ThreadPoolExecutor(8) as pool:
        for exchange, proof in ((app.redeem, app.code(alice)), (app.refresh, app.sign_in(alice))):
            statuses = sorted(reply.status_code for reply in pool.map(exchange, [proof] * 8))
            assert statuses == [200] + [400] * 7


def test_revoking_a_players_token_ends_its_grants(server, app, alice):
    tokens, code = app.sign_in(alice), app.code(alice)
    machine = client_credentials(server, alice.name, alice.token).json()
    server.admin.revoke_tokens(name=alice.name)
    server.admin.issue_token(name=alice.name)
    assert not works(server, tokens)
    assert not works(server, machine)
    assert error(app.refresh(tokens)) == error(app.redeem(code)) == (400, "invalid_grant")
    assert app.answer(alice.token).status_code == 403


def test_everything_expires(server, app, alice):
    def expire(table, column):
        change = f'UPDATE "{table}" SET {column} = :past WHERE client_id = :id'
        server.sql(change, past=PAST, id=app.id)

    tokens, code = app.sign_in(alice), app.code(alice)
    expire("grant", "access_expires_at")
    assert not works(server, tokens)
    tokens = app.refresh(tokens).raise_for_status().json()
    expire("grant", "expires_at")
    assert error(app.refresh(tokens)) == error(app.redeem(code)) == (400, "invalid_grant")
    expire("registrant", "expires_at")
    assert app.page().status_code == 400
    register(server)
    for table in ("grant", "registrant"):
        assert not server.sql(f'SELECT id FROM "{table}" WHERE client_id = :id', id=app.id)


def test_a_tokens_grants_are_bounded_and_the_shortest_give_way(server, app, alice):
    lasting = app.sign_in(alice)
    brief = [
        client_credentials(server, alice.name, alice.token).json()
        for _ in range(MAX_GRANTS_PER_TOKEN)
    ]
    assert [works(server, tokens) for tokens in (lasting, *brief[:2])] == [True, False, True]


def test_a_grant_outlives_a_flood_of_registrations_and_a_restart(start_server):
    server = start_server("--trusted")
    alice = server.player()
    app, idle = App(server, token_endpoint_auth_method="client_secret_post"), App(server)
    assert app.answer("", headers={"X-Player": "bob"}).status_code == 403
    code = app.code(alice)
    tokens = app.redeem(code).json()
    flood = """WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < :rows)
        INSERT INTO registrant (created_at, client_id, details, expires_at)
        SELECT created_at, i, details, expires_at FROM n, registrant WHERE client_id = :id"""
    server.sql(flood, rows=MAX_IDLE_CLIENTS - 1, id=idle.id)
    assert App(server).page().is_success
    assert idle.page().status_code == 400
    assert server.sql("SELECT count(*) FROM registrant") == [(MAX_IDLE_CLIENTS + 1,)]
    server.stop()
    kept = b"".join(path.read_bytes() for path in (server.log, *server.data.glob("arena.db*")))
    assert app.id.encode() in kept
    for secret in (app.secret, code, tokens["access_token"], *tokens["refresh_token"].split(".")):
        assert secret.encode() not in kept
    server.start()
    assert User(server, tokens["access_token"]).whoami()["name"] == alice.name
    assert works(server, app.refresh(tokens).json())


def test_other_sites_may_call_oauths_endpoints_and_nothing_else(server):
    site = {"Origin": "https://client.example"}
    asking = {
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "authorization",
    }
    for path in (RESOURCE, ISSUER, "/register", "/token", "/revoke"):
        preflight = server.http.options(path, headers=site | asking).raise_for_status()
        assert preflight.headers["access-control-allow-origin"] == "*"
        assert server.http.get(path, headers={"Host": "other.example"}).status_code == 403
    assert server.http.post("/token", headers=site).headers["access-control-allow-origin"] == "*"
    for path in ("/mcp", "/api/me", "/authorize", "/consent"):
        assert server.http.get(path, headers=site).status_code == 403


def test_the_public_url_is_the_issuer(start_server):
    public = "https://arena.example.org"
    server = start_server("--public-url", "https://Arena.example.org:443/")
    for headers in ({}, {"Host": "arena.example.org"}):
        challenge = server.http.post("/mcp", headers=headers).headers["www-authenticate"]
        assert f'resource_metadata="{public}{RESOURCE}"' in challenge
        assert server.http.get(RESOURCE, headers=headers).json()["resource"] == f"{public}/mcp"
        assert server.http.get(ISSUER, headers=headers).json()["issuer"] == public
    proxied = {"Host": "arena.example.org", "Origin": public}
    assert query(App(server).answer(server.player().token, headers=proxied))["iss"] == public


def test_over_plain_http_oauth_is_off_and_says_why(start_server):
    server = start_server("--public-url", "http://arena.example.org")
    refused = server.http.post("/mcp")
    assert refused.headers["www-authenticate"] == 'Bearer realm="corewars"'
    assert server.http.get(ISSUER).status_code == register(server).status_code == 404
    for text in (refused.text, server.http.get(RESOURCE).text, server.log.read_text()):
        assert "needs HTTPS or localhost" in text
    assert not server.player().tool("whoami").is_error
