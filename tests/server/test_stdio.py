"""`corewars mcp`, started as an MCP client starts it."""

import asyncio
import json
import shutil
import subprocess

from mcp import Client, StdioServerParameters
from server.harness import BOMBER, COREWARS, PATIENCE, cli, environment

from corewars_server.operations import REGISTRY
from corewars_server.store.tables import Role


def test_an_agent_plays_from_a_first_start_with_no_token(tmp_path):
    home, elsewhere = tmp_path / "home", tmp_path / "elsewhere"
    elsewhere.mkdir()
    env = {"HOME": str(home), "XDG_CONFIG_HOME": str(home)}
    command = StdioServerParameters(command=COREWARS, args=["mcp"], env=env, cwd=elsewhere)

    async def play():
        async with Client(command) as client:

            async def call(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                assert not result.is_error, result
                return result.structured_content

            listed = {tool.name for tool in (await client.list_tools()).tools}
            assert listed == {name for name, op in REGISTRY.items() if Role.PLAYER in op.offered_to}
            house = (await call("get_hill_standings", hill="cw88lite"))["standings"]
            assert (await call("whoami"))["name"] == "local"
            warrior = await call("submit_warrior", source=BOMBER)
            entry = await call("enter_hill", warrior_id=warrior["id"], hill="cw88lite", timeout=60)
            assert entry["status"] == "done"
            assert len(entry["match_ids"]) == len(house) > 0

    asyncio.run(play())
    assert len(list(home.rglob("arena.db"))) == 1
    assert not list(elsewhere.iterdir())


def test_standard_output_is_protocol_alone_and_a_closed_input_ends_it(seated_data, tmp_path):
    shutil.copytree(seated_data, tmp_path / "arena")
    hello = {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "test", "version": "1"},
    }
    with subprocess.Popen(
        [COREWARS, "mcp", "--data", "~/arena", "--player", "ada"],
        env=environment(HOME=str(tmp_path)),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:

        def send(method, params, **id):
            message = {"jsonrpc": "2.0", "method": method, "params": params, **id}
            print(json.dumps(message), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())["result"] if id else None

        assert send("initialize", hello, id=1)["serverInfo"]["name"] == "corewars"
        send("notifications/initialized", {})
        assert send("tools/call", {"name": "whoami"}, id=2)["structuredContent"]["name"] == "ada"
        assert process.communicate(timeout=PATIENCE)[0] == ""
    assert process.returncode == 0


def test_a_folder_in_use_is_refused_in_words(server):
    result = cli("mcp", "--data", server.data)
    assert (result.returncode, result.stdout) == (1, "")
    assert f"another server is using {server.data}" in result.stderr
    assert "pass another --data" in result.stderr
