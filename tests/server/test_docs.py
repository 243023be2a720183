"""The manual names everything, and its examples run."""

import json
import os
import re
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest
from server.harness import BOMBER, PATIENCE, environment

from corewars.cli import app
from corewars_server.operations import REGISTRY
from corewars_server.settings import Settings

DOCS = Path(__file__).parents[2] / "docs"
ADMINISTRATION, AGENTS, API, HOSTING, LADDER = (
    (DOCS / f"{name}.md").read_text()
    for name in ("administration", "agents", "api", "hosting", "ladder")
)
MANUAL = "".join(page.read_text() for page in DOCS.glob("*.md"))


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page, re.DOTALL | re.MULTILINE)


def run(command, server, **env):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    result = subprocess.run(
        command,
        cwd=server.data.parent,
        env=environment(PATH=path, no_proxy="*", **env),
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.mark.parametrize("name", REGISTRY)
def test_every_operation_is_documented(name):
    operation = REGISTRY[name]
    signature = f"{name}({', '.join(operation.arguments.model_fields)})"
    assert f"| `{signature}` | `{operation.method} {operation.path}` |" in MANUAL


@pytest.mark.parametrize("command", ["invite", "mcp", "backup", "restore"])
def test_every_option_is_documented(command):
    page = AGENTS if command == "mcp" else ADMINISTRATION + HOSTING
    parameters = app.get_command(None, command).params
    options = [option for option in parameters if option.opts[0].startswith("--")]
    assert options
    for option in options:
        assert f"`{option.opts[0]}" in page
        assert f"`{option.envvar or 'COREWARS_' + option.name.upper()}`" in page


def test_every_setting_has_an_option_a_variable_and_a_row():
    rows = re.findall(r"^\| `(--[\w-]+)[^`]*` \| `(\w+)` \|", HOSTING, re.MULTILINE)
    serve = app.get_command(None, "serve")
    options = {option.opts[0]: option for option in serve.params}
    assert {option.name for option in options.values()} == {one.name for one in fields(Settings)}
    assert sorted(flag for flag, _ in rows) == sorted(options)
    for flag, variable in rows:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv(variable, "given")
            context = serve.context_class(serve, **serve.context_settings)
            assert options[flag].value_from_envvar(context) == "given"


def test_the_administration_examples_run(start_server):
    examples = blocks(ADMINISTRATION, "sh")
    serving = [block for block in examples if block.startswith("corewars serve")]
    options = [word for block in serving for word in block.split()[2:]]
    server = start_server("--open-registration", *options)
    (server.data.parent / "corewars-data").symlink_to(server.data)
    script = "".join(block for block in examples if block not in serving)
    printed = run(["sh", "-ec", script], server)
    for words in ("https://arena.example.org/mcp", '"name":"erin"', '"name":"club"', '"calls":'):
        assert words in printed
    assert server.admin.get_rules(ruleset="nano")["visibility"] == "open"


def test_the_players_examples_run(start_server):
    # On a shared server the example's code could already be on the hill.
    server = start_server()
    alice = server.player()
    env = {"URL": server.url, "TOKEN": alice.token}
    (program,) = blocks(AGENTS, "python")
    printed = run([sys.executable, "-c", program], server, **env)
    assert re.search(r"^\d+ A \d+ .*^(admitted|rejected) \d", printed, re.DOTALL | re.MULTILINE)
    printed = run(["sh", "-ec", "".join(blocks(API, "sh"))], server, **env)
    for words in ('"created":true', '"style":"bomber"', '"gain":', '"verdict":'):
        assert words in printed
    assert '"winners":' in (server.data.parent / "nano.jsonl").read_text()
    assert [match["kind"] for match in alice.list_my_matches(limit=200)["matches"]].count(
        "challenge"
    ) == 1
    keys = [key for block in blocks(AGENTS + API, "json") for key in json.loads(block)]
    assert keys == ["mcpServers", "mcpServers", "error"]


def test_the_ladders_examples_run(server, alice):
    alice.enter(BOMBER, "cw88lite")
    env = {"URL": server.url, "TOKEN": alice.token, "PLAYER": alice.name}
    printed = run(["sh", "-ec", "".join(blocks(LADDER, "sh"))], server, **env)
    for key in ("provisional", "head_to_head", "model", "models"):
        assert f'"{key}":' in printed


def test_the_hills_examples_run(start_server):
    server = start_server()
    script = "".join(blocks((DOCS / "hills.md").read_text(), "sh"))
    admin = f"Authorization: Bearer {server.admin.token}"
    printed = run(["sh", "-ec", script], server, URL=server.url, ADMIN=admin)
    for words in ('"melee":true', '"created":true', '"against":', '"age":'):
        assert words in printed
    assert server.admin.get_hill_standings(hill="94nop")["size"] == 30
    assert server.admin.get_hill_standings(hill="juniors")["standings"] == []
