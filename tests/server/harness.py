"""A real server in a process of its own, and the people who call it."""

import asyncio
import itertools
import json
import os
import signal
import subprocess
import sys
import time
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
from mcp import Client
from mcp.client.oauth import BearerAuth
from server.databases import sql
from server.forked import Forked, cap_memory

from corewars_server.operations import REGISTRY

COREWARS = str(Path(sys.executable).with_name("corewars"))
PATIENCE = 120

BOMBER = "loop add #4, bomb\n mov bomb, @bomb\n jmp loop\nbomb dat #0, #0\n"
DUD = "dat #0, #0\n"
# Never wins and, against another that writes nothing, never loses: every round runs in full.
SITTER = "jmp 0\n"

_serial = itertools.count(1)


def variant(code, name=None):
    """The same behaviour under a hash of its own."""
    number = next(_serial)
    return f";name {name or f'W{number}'}\n{code}dat #{number % 79}, #{number // 79}\n"


def environment(**extra):
    return {k: v for k, v in os.environ.items() if not k.startswith("COREWARS_")} | extra


def cli(*arguments, **env):
    with TemporaryDirectory() as folder:
        outputs = Path(folder, "stdout"), Path(folder, "stderr")
        process = Forked(arguments, environment(**env), *outputs)
        try:
            code = process.wait(PATIENCE)
        finally:
            process.kill()
        return subprocess.CompletedProcess(arguments, code, *map(Path.read_text, outputs))


def tokens(text):
    """On the high side: compact JSON runs at about 3.5 characters a token."""
    return len(text) / 3


class Refusal(Exception):
    def __init__(self, response):
        super().__init__(response.text)
        self.status = response.status_code
        self.headers = response.headers
        (error,) = response.json().values()
        assert set(error) == {"code", "message", "details"}
        self.code, self.message, self.details = error["code"], error["message"], error["details"]


def refusal(call, *args, **kwargs):
    try:
        result = call(*args, **kwargs)
    except Refusal as refused:
        return refused
    raise AssertionError(f"not refused: {result}")


class User:
    """Calls operations over REST as methods: `user.get_match(match_id=1)`."""

    def __init__(self, server, token=None, name=None, headers=None):
        self.server, self.token, self.name = server, token, name
        self.headers = ({"Authorization": f"Bearer {token}"} if token else {}) | (headers or {})

    def request(self, operation, /, **arguments):
        operation = REGISTRY[operation]
        path = operation.path.format(**arguments)
        rest = {k: v for k, v in arguments.items() if f"{{{k}}}" not in operation.path}
        sent = {"params": rest} if operation.method == "GET" else {"content": json.dumps(rest)}
        return self.server.http.request(operation.method, path, headers=self.headers, **sent)

    def __getattr__(self, operation):
        if operation not in REGISTRY:
            raise AttributeError(operation)

        def call(**arguments):
            response = self.request(operation, **arguments)
            if response.is_error:
                raise Refusal(response)
            return response.json()

        return call

    def submit(self, source, ruleset="cw88lite"):
        return self.submit_warrior(source=source, ruleset=ruleset)["id"]

    def enter(self, code, hill, name=None):
        """Submit a variant of `code` and see its entry through."""
        warrior = self.submit(variant(code, name), hill)
        entry = self.enter_hill(warrior_id=warrior, hill=hill, timeout=60)
        assert entry["status"] == "done", entry
        return entry

    def residents(self, hill):
        return [row["warrior_id"] for row in self.get_hill_standings(hill=hill)["standings"]]

    @asynccontextmanager
    async def mcp(self, **options):
        auth = BearerAuth(self.token) if self.token else None
        async with Client(f"{self.server.url}/mcp", auth=auth, **options) as client:
            yield client

    def tool(self, tool, /, **arguments):
        async def call():
            async with self.mcp() as client:
                return await client.call_tool(tool, arguments)

        return asyncio.run(call())


class Server:
    """`forked=False` runs the installed command in a new interpreter, which takes much longer."""

    def __init__(self, data, *options, forked=True, **env):
        self.data, self.options, self.forked, self.env = data, options, forked, env
        self.log = data.with_name(data.name + ".log")
        self.http = httpx.Client(timeout=PATIENCE, trust_env=False)
        self.spectator = User(self)
        self.database = env.get("COREWARS_DATABASE", f"sqlite:///{data}/arena.db")

    def sql(self, statement, **values):
        return sql(self.database, statement, **values)

    def launch(self):
        (self.data / "server.url").unlink(missing_ok=True)
        arguments = ["serve", "--data", self.data, "--port", "0", *self.options]
        env = environment(**self.env)
        with self.log.open("a") as log:
            self.process = (
                Forked(arguments, env, self.log, self.log)
                if self.forked
                else subprocess.Popen(
                    [COREWARS, *arguments], stderr=log, env=env, preexec_fn=cap_memory
                )
            )

    def start(self):
        self.launch()
        self.until((self.data / "server.url").exists)
        self.url = self.http.base_url = (self.data / "server.url").read_text().strip()
        assert self.http.get("/api/health").json()["status"] == "ok"
        self.admin = User(self, (self.data / "admin.token").read_text().strip())
        return self

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert self.process.poll() is None, self.log.read_text()
            assert time.monotonic() < deadline
            time.sleep(0.01)

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        try:
            return self.process.wait(PATIENCE)
        finally:
            self.process.kill()

    def close(self):
        self.stop()
        self.http.close()

    def player(self):
        name = f"player{next(_serial)}"
        return User(self, self.admin.create_player(name=name)["token"], name)
