"""How the dashboard's files are served. What they do in a browser is tested in tests/ui."""

import http.client
import re

import pytest

from corewars_server.transports import dashboard

pytestmark = pytest.mark.skipif(not dashboard.is_built(), reason="the dashboard is not built")


def is_page(response):
    return '<div id="root">' in response.text


@pytest.fixture
def script(server):
    return re.search(r'src="(/assets/[^"]+\.js)"', server.http.get("/").text)[1]


@pytest.mark.parametrize(
    "path",
    ["/", "/hills/nano", "/matches/1?round=2", "/players/a.b", "/admin/audit", "/hills/", "/apis"],
)
def test_a_deep_link_gives_the_page(server, path):
    response = server.http.get(path)
    assert response.status_code == 200 and is_page(response)
    assert response.headers["content-type"].startswith("text/html")


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/api", 200),
        ("/api/hills", 200),
        ("/api/docs", 200),
        ("/api/nothing", 404),
        ("/api/hills/nano/nothing", 404),
        ("/api/check", 405),
        ("/ws", 404),
        ("/ws/nothing", 404),
        ("/ws/live", 404),
        ("/mcp", 401),
        ("/llms.txt", 200),
        ("/strategy.md", 200),
        ("/robots.txt", 404),
        ("/assets/gone.js", 404),
        ("/.well-known/oauth-authorization-server", 200),
        ("/.well-known/oauth-protected-resource/mcp", 200),
        ("/.well-known/nothing", 404),
        ("/consent", 400),
    ],
)
def test_the_page_shadows_nothing_of_the_servers(server, path, status):
    response = server.http.get(path)
    assert response.status_code == status and not is_page(response)


def test_the_page_shadows_no_oauth_endpoint(server):
    metadata = server.http.get("/.well-known/oauth-authorization-server").json()
    endpoints = [url for name, url in metadata.items() if name.endswith("_endpoint")]
    assert len(endpoints) >= 3
    for url in endpoints:
        for method in ("GET", "POST"):
            response = server.http.request(method, url)
            assert response.is_client_error and not is_page(response), (method, url)


def test_the_policy_allows_only_our_own_files_and_a_fresh_nonce(server):
    nonces = set()
    for path in ("/", "/hills/nano"):
        response = server.http.get(path)
        header = response.headers["content-security-policy"]
        policy = dict(part.split(" ", 1) for part in header.split("; "))
        assert policy["default-src"] == policy["frame-ancestors"] == "'none'"
        assert policy["script-src"] == policy["connect-src"] == "'self'"
        nonce = re.fullmatch(r"'self' 'nonce-(.{16,})'", policy["style-src"])[1]
        assert nonce in response.text
        nonces.add(nonce)
    assert len(nonces) == 2


def test_an_asset_is_compressed_on_request_and_cached_but_the_page_is_not(server, script):
    packed, plain = (
        server.http.get(script, headers={"Accept-Encoding": accepted})
        for accepted in ("gzip, br", "gzip;q=0")
    )
    assert packed.content == plain.content == (dashboard.FOLDER / script[1:]).read_bytes()
    assert packed.num_bytes_downloaded < plain.num_bytes_downloaded / 2
    for response in (packed, plain):
        assert response.headers["content-type"].startswith("text/javascript")
        assert "immutable" in response.headers["cache-control"]
        assert response.headers["vary"] == "Accept-Encoding"
    assert "max-age" not in server.http.get("/").headers.get("cache-control", "")


@pytest.mark.parametrize(
    "name",
    ["../index.html", "..%2Findex.html", "%2e%2e/index.html", "..%5Cindex.html", "..", "*", "%00"],
)
def test_an_asset_cannot_be_outside_its_folder(server, name):
    # httpx would resolve the dots before sending.
    connection = http.client.HTTPConnection(server.url.removeprefix("http://"))
    connection.request("GET", f"/assets/{name}")
    status = connection.getresponse().status
    connection.close()
    assert status == 404
