"""An arena behind a real nginx, with the configuration in deploy/ and TLS."""

import asyncio
import json
import os
import shutil
import socket
import ssl
import subprocess
from contextlib import contextmanager
from pathlib import Path

import httpx
import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from server.harness import BOMBER, DUD, PATIENCE, SITTER
from server.test_duels import UNHURRIED, ends, play
from websockets.sync.client import connect

from corewars_server.settings import MAX_BODY_BYTES

CONFIGURATION = Path(__file__).parents[2] / "deploy" / "nginx.conf"
NAME = "arena.example.org"
URL = f"https://{NAME}"
# What a distribution's own nginx.conf does, but inside one folder.
OUTER = """
daemon off; master_process off; pid nginx.pid; events {}
http {
    access_log off;
    client_body_temp_path tmp; proxy_temp_path tmp;
    fastcgi_temp_path tmp; scgi_temp_path tmp; uwsgi_temp_path tmp;
    include corewars.conf;
}
"""
CERTIFY = f"""openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN={NAME}
    -addext subjectAltName=DNS:{NAME} -keyout privkey.pem -out fullchain.pem"""


class Proxy:
    """Listens on sockets in its folder, so that clients use the public name and no port."""

    def __init__(self, folder):
        self.plain, self.secure = str(folder / "80"), str(folder / "443")
        self.tls = ssl.create_default_context(cafile=folder / "fullchain.pem")

    def http(self, user):
        transport = httpx.HTTPTransport(uds=self.secure, verify=self.tls)
        headers = user.headers | {"Origin": URL}
        return httpx.Client(base_url=URL, headers=headers, transport=transport, timeout=PATIENCE)

    @contextmanager
    def websocket(self, user, path):
        with socket.socket(socket.AF_UNIX) as sock:
            sock.connect(self.secure)
            options = {"ssl": self.tls, "origin": URL, "additional_headers": user.headers}
            with connect(f"wss://{NAME}{path}", sock=sock, **options) as websocket:
                yield websocket


@pytest.fixture(scope="module")
def server(start_module_server):
    return start_module_server("--public-url", URL)


@pytest.fixture(scope="module")
def proxy(server, tmp_path_factory):
    nginx = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    assert nginx, "these tests need nginx"
    folder = tmp_path_factory.mktemp("nginx")
    subprocess.run(CERTIFY.split(), cwd=folder, check=True, capture_output=True)
    proxy, text = Proxy(folder), CONFIGURATION.read_text()
    for theirs, ours in {
        "127.0.0.1:8000": server.url.removeprefix("http://"),
        f"/etc/letsencrypt/live/{NAME}": str(folder),
        "listen 80": f"listen unix:{proxy.plain}",
        "listen [::]:80": f"listen unix:{proxy.plain}v6",
        "listen 443": f"listen unix:{proxy.secure}",
        "listen [::]:443": f"listen unix:{proxy.secure}v6",
    }.items():
        assert theirs in text
        text = text.replace(theirs, ours)
    (folder / "corewars.conf").write_text(text)
    (folder / "nginx.conf").write_text(OUTER)
    with subprocess.Popen([nginx, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            server.until(lambda: (folder / "nginx.pid").exists() or process.poll() is not None)
            assert process.poll() is None
            yield proxy
        finally:
            process.terminate()


def fight(user, first, second):
    ids = {"warrior_id": user.submit(first), "opponent_id": user.submit(second)}
    return user.challenge(**ids, rounds=1, timeout=60)["id"]


def test_a_replay_is_not_buffered(proxy, alice):
    path = f"/api/matches/{fight(alice, SITTER, SITTER)}/rounds/0/replay?cps=1"
    # At a frame a second, nginx's buffers would take over a minute to fill.
    with proxy.http(alice) as http, http.stream("GET", path, timeout=20) as response:
        assert "event: frame" in response.iter_lines()


def test_the_live_feed(proxy, server, alice):
    with proxy.websocket(server.spectator, "/ws/live") as feed:
        match_id = fight(alice, BOMBER, DUD)
        assert json.loads(feed.recv(PATIENCE))["match"]["id"] == match_id


def test_a_duel(proxy, alice):
    join = {"v": 1, "type": "join", "name": "bot", "warrior": DUD, "opponent": "idle", "games": 2}
    with proxy.websocket(alice, "/ws/duel") as bot:
        bot.send(json.dumps(join | UNHURRIED))
        (heard,) = play(bot)
    assert len(ends(heard)) == 2


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_mcp(proxy, alice, mode):
    async def submit():
        transport = httpx2.AsyncHTTPTransport(uds=proxy.secure, verify=proxy.tls)
        async with (
            httpx2.AsyncClient(transport=transport, headers=alice.headers) as http,
            Client(streamable_http_client(f"{URL}/mcp", http_client=http), mode=mode) as client,
        ):
            return await client.call_tool("submit_warrior", {"source": BOMBER})

    assert asyncio.run(submit()).structured_content["id"] == alice.submit(BOMBER)


def test_strangers_are_sent_to_the_public_address(proxy, server):
    with proxy.http(server.spectator) as http:
        assert f'resource_metadata="{URL}/' in http.post("/mcp").headers["WWW-Authenticate"]
    with httpx.Client(transport=httpx.HTTPTransport(uds=proxy.plain)) as http:
        assert http.get(f"http://{NAME}/api").headers["Location"] == f"{URL}/api"


def test_the_limit_on_a_body_is_the_arenas(proxy, alice):
    with proxy.http(alice) as http:
        response = http.post("/api/warriors", content=b" " * (MAX_BODY_BYTES + 1))
    assert response.json()["error"]["code"] == "body_too_large"


def test_metrics_are_not_public(proxy, server):
    assert server.http.get("/metrics").status_code == 401
    with proxy.http(server.admin) as http:
        assert http.get("/api/health").is_success
        assert [http.get(path).status_code for path in ("/metrics", "/%6detrics")] == [404, 404]
