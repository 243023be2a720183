"""`corewars season`: its settings, its three kinds of seat, and the demo."""

import json
import os
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from random import Random

import pytest
from server.harness import COREWARS, PATIENCE, cli, environment

from corewars import PRESETS, SettingsError
from corewars._agents.config import load_config
from corewars._agents.run import recruit
from corewars._agents.scripted.armoury import draft
from corewars._agents.scripted.designs import DESIGNS
from corewars_server.seasons.changes import BANNABLE_MODES, BANNABLE_OPCODES, CORE_SIZES

ROOT = Path(__file__).parents[2]
ONE_PLAYER = 'name = "S"\n[[players]]\nname = "Ada"\n'

# Speaks MCP with the standard library, which starts far sooner than the SDK.
AGENT = """
import json, os, sys, urllib.request
from pathlib import Path

server = json.loads(Path(sys.argv[1]).read_text())["mcpServers"]["corewars"]

def call(name, **arguments):
    params = {"name": name, "arguments": arguments}
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
    kinds = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
    request = urllib.request.Request(server["url"], body.encode(), server["headers"] | kinds)
    text = urllib.request.urlopen(request).read().decode()
    return json.loads(text[text.index("{"):])["result"]["structuredContent"]

turn = call("get_state")["turn"]
print("my key is", os.environ["AGENT_KEY"])
with open("memory.md", "a") as memory:
    seen = {"turn": turn, "env": dict(os.environ), "argv": sys.argv, "stdin": sys.stdin.read()}
    print(json.dumps(seen), file=memory)
call("submit_turn", turn=turn, source="mov 0, 1", reason="An imp.")
"""


class Provocateur(BaseHTTPRequestHandler):
    """A chat endpoint whose model never wants a change."""

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        function = {"name": "propose_nothing", "arguments": '{"reason": "All is well."}'}
        self.send_response(200)
        self.end_headers()
        message = {"tool_calls": [{"id": "1", "function": function}]}
        self.wfile.write(json.dumps({"choices": [{"message": message}]}).encode())


@pytest.fixture
def endpoint():
    with ThreadingHTTPServer(("127.0.0.1", 0), Provocateur) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}/v1"
        server.shutdown()


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("name = ", "is not TOML"),
        ('name = "S"', "players: field required"),
        (f"turn = 3\n{ONE_PLAYER}", "turn: unknown setting; there are name, players"),
        (f'{ONE_PLAYER}bias = "shy"', r"players\[1\].bias: .*'aggressive'"),
        (f'{ONE_PLAYER}command = "agent -p"', "no shell reads it"),
        (f'{ONE_PLAYER}command = ["./absent"]', "seat Ada: cannot find a program"),
        (f'{ONE_PLAYER}command = ["sh"]\nenv = ["NOT_SET_HERE"]', "has no NOT_SET_HERE"),
        (f'{ONE_PLAYER}command = ["sh"]\nenv = ["COREWARS_ADMIN_TOKEN"]', "its own token"),
        (f'{ONE_PLAYER}model = "m"', "needs a base_url"),
        (f'{ONE_PLAYER}api_key = "sk-secret"', "unknown setting"),
        (f'{ONE_PLAYER}api_key_env = "sk-secret"', "name of an environment variable"),
        (f"{ONE_PLAYER}[council.jester]", "council.jester: .*'judge'"),
    ],
)
def test_a_mistake_in_the_file_is_named(tmp_path, text, complaint):
    (tmp_path / "s.toml").write_text(text, "utf-8-sig", newline="\r\n")
    with pytest.raises(SettingsError, match=complaint) as error:
        recruit(load_config(tmp_path / "s.toml"), tmp_path)
    assert "sk-secret" not in str(error.value)


@pytest.mark.parametrize("core", CORE_SIZES)
def test_scripted_players_have_a_choice_under_any_ban(core):
    rules = PRESETS["94nop"].replace(core_size=core)
    assert len(draft(rules, Random(core))) == len(DESIGNS)
    tight = rules.replace(max_length=10, write_limit=core // 8)
    bans = [{"banned_opcodes": [opcode]} for opcode in BANNABLE_OPCODES]
    for ban in bans + [{"banned_modes": [mode]} for mode in BANNABLE_MODES]:
        assert len({choice.style for choice in draft(tight.replace(**ban), Random(1))}) >= 3
    assert draft(tight.replace(banned_opcodes=BANNABLE_OPCODES, max_length=1), Random(1))


def test_the_manuals_examples_run(start_server):
    server = start_server()
    home = server.data.parent
    (home / "corewars-data").symlink_to(server.data)
    (home / "examples").symlink_to(ROOT / "examples")
    page = (ROOT / "docs" / "season-agents.md").read_text()
    demo, own = re.findall(r"^```sh\n(.*?)^```", page, re.DOTALL | re.MULTILINE)
    path = f"{Path(COREWARS).parent}{os.pathsep}{os.environ['PATH']}"

    def run(script, **env):
        done = subprocess.run(
            ["sh", "-ec", script],
            cwd=home,
            env=environment(PATH=path, **env),
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )
        assert done.returncode == 0 and "failed" not in done.stderr, done.stderr
        return done.stdout

    assert run(own, COREWARS_URL=server.url).count("Fang (scripted)") == 2
    events = [json.loads(line) for line in (home / "first-season.jsonl").read_text().splitlines()]
    assert {"said", "difficulty_rated", "season_closed"} <= {event["type"] for event in events}

    server.stop()
    summary = json.loads(run(demo))
    assert (summary["turns"], summary["phase"]) == (3, "closed")
    assert [(row["scripted"], row["timeouts"]) for row in summary["standings"]] == [(True, 0)] * 4
    assert summary["rule_changes"] + summary["rejected_changes"]
    assert not (server.data / "server.url").exists()


def test_seats_play_or_stay_silent_through_a_restart(start_server, endpoint, tmp_path):
    server = start_server()
    (tmp_path / "agent.py").write_text(AGENT)
    agent = [sys.executable, "{here}/agent.py", "{mcp_config}", "$HOME; {prompt}"]
    hang = ["sh", "-c", "sleep 600 & echo $! >> children; wait"]
    config = tmp_path / "s.toml"
    config.write_text(f"""
        name = "Commands"
        turns = 2
        rounds = 2
        window_seconds = 600
        [[players]]
        name = "Ada"
        command = {json.dumps(agent)}
        env = ["AGENT_KEY"]
        [[players]]
        name = "Bob"
        [council.observer]
        command = {json.dumps(hang)}
        timeout_seconds = 0.3
        [council.difficulty]
        command = ["false"]
        [council.provocateur]
        model = "calm"
        base_url = "{endpoint}"
    """)
    arguments = ["season", "run", config, "--data", server.data, "--format", "json"]
    env = {"AGENT_KEY": "key-of-the-agent", "OTHER_KEY": "x", "COREWARS_TOKEN": server.admin.token}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([COREWARS, *arguments], env=environment(**env), **pipes) as running:
        try:
            assert any("observer ran out of time in turn 1" in line for line in running.stderr)
            server.stop(9)
            server.start()
            printed, complaints = running.communicate(timeout=PATIENCE)
        finally:
            running.terminate()
    assert running.returncode == 0, complaints
    assert "difficulty failed in turn 2: it exited with status 1" in complaints
    summary = json.loads(printed)
    rows = {row["name"]: (row["scripted"], row["timeouts"]) for row in summary["standings"]}
    assert (summary["turns"], rows) == (2, {"Ada": (False, 0), "Bob": (True, 0)})
    log = json.dumps(server.spectator.get_season_events(season_id=1, limit=100))
    assert log.count("All is well.") == 2 and "patterns_named" not in log

    folder = tmp_path / "s.season"
    ada = folder / "seats" / "1-ada"
    for private in (folder / "season.json", ada / "mcp.json"):
        assert private.stat().st_mode & 0o777 == 0o600
    wakings = [json.loads(line) for line in (ada / "memory.md").read_text().splitlines()]
    assert {seen["turn"] for seen in wakings} == {1, 2}
    seen = wakings[-1]
    assert seen["argv"][2] == f"$HOME; {seen['stdin'].strip()}" and "OTHER_KEY" not in seen["env"]
    seats = json.loads((folder / "season.json").read_text())["seats"]
    assert [seat["name"] for seat in seats if seat["token"] in json.dumps(seen)] == ["Ada"]
    assert server.admin.token not in json.dumps(seen)
    assert "my key is (hidden)" in (ada / "output.log").read_text()
    for child in next(folder.glob("seats/*-observer/children")).read_text().split():
        state = subprocess.run(["ps", "-o", "stat=", "-p", child], capture_output=True, text=True)
        assert state.stdout[:1] in ("", "Z")

    assert json.loads(cli(*arguments, **env).stdout) == summary
    config.write_text(config.read_text().replace('command = ["false"]', ""))
    assert "another occupant of the seat 'difficulty'" in cli(*arguments, **env).stderr
