"""The admin's commands, on a server of their own."""

import json
import os
import re

import pytest
from click.testing import CliRunner
from server.harness import BOMBER, DUD, SITTER, User, refusal, variant
from server.test_client import impostor
from server.test_client_cli import is_text

from corewars import MAX_SOURCE_BYTES, Client
from corewars.cli import app

UNSET = dict.fromkeys(f"COREWARS_{name}" for name in ("URL", "TOKEN", "ADMIN_TOKEN", "PLAYER"))


@pytest.fixture(scope="module")
def server(start_module_server):
    return start_module_server("--open-registration")


@pytest.fixture
def run(server):
    """With nothing but the server's folder and address."""

    def invoke(*words, url=server.url, **variables):
        env = UNSET | {"COREWARS_DATA": str(server.data), "COREWARS_URL": url} | variables
        return CliRunner().invoke(app, list(map(str, words)), env=env, catch_exceptions=False)

    return invoke


@pytest.fixture
def ask(run):
    def invoke(*words):
        result = run(*words, "--format", "json")
        assert result.exit_code == 0, result.stderr
        return json.loads(result.stdout)

    return invoke


def test_the_local_token_goes_to_the_local_arena_alone(run, server):
    assert run("audit", url=None).exit_code == 0
    other_name = server.url.replace("127.0.0.1", "localhost")
    assert run("audit", url=other_name).exit_code == 4
    assert run("audit", "--token", server.player().token).exit_code == 4
    assert run("audit", url=f"{server.url}/mcp").exit_code == 0
    assert "no admin.token for that server" in run("invite", "fay", url=other_name).stderr


@pytest.mark.parametrize("command", [["audit"], ["invite", "gus"]])
def test_a_typed_folder_wins_over_the_variables(run, server, tmp_path, command):
    with impostor(500, b"") as (elsewhere, seen):
        variables = {"url": elsewhere, "COREWARS_ADMIN_TOKEN": "cw_for_another_arena"}
        assert run(*command, "--data", server.data, **variables).exit_code == 0
        assert "no server is running" in run(*command, "--data", tmp_path, **variables).stderr
        assert seen == []
    assert run(*command, "--data", server.data, "--token", "cw_wrong").exit_code == 4


def test_a_players_tokens_and_their_trail(server, run, ask):
    first = User(server, ask("register", "dana")["token"])
    second = User(server, ask("players", "issue-token", "dana")["token"])
    assert first.whoami() == second.whoami()
    assert run("players", "create", "dana").exit_code == 1
    assert ask("players", "create", "erin")["name"] == "erin"
    assert ask("players", "revoke-tokens", "dana")["revoked"] == 2
    assert refusal(first.whoami).status == 401
    calls = ask("audit", "--player", "dana", "--operation", "whoami", "--outcome", "accepted")
    assert len(calls) == 2
    (call,) = ask("audit", "--outcome", "refused", "--limit", 1, "--fields", "operation,player")
    assert call == {"operation": "whoami", "player": None}


def test_a_ruleset_and_its_hill(run, ask):
    options = ("--preset", "tiny", "--set", "core_size=900", "--set", "banned_opcodes=mul,div")
    assert ask("rulesets", "create", "small", *options, "--rounds", 6)["core_size"] == 900
    assert ask("rulesets", "visibility", "small", "closed") in ask("rulesets", "list")
    assert re.search(
        "visibility +closed.*MUL", run("rulesets", "show", "small").stdout, re.S | re.I
    )
    hill = ask("hills", "create", "brawl", "small", "--melee", "--size", 4)
    assert (hill["rounds"], hill["size"], hill["melee"]) == (6, 4, True)
    changed = ask("hills", "configure", "brawl", "--cooldown-seconds", 0, "--player-cap", 1)
    assert changed == hill | {"cooldown_seconds": 0, "player_cap": 1}


@pytest.mark.parametrize("kind", [[], ["--melee"]])
def test_a_folder_is_imported_but_for_its_bad_files(run, ask, tmp_path, kind):
    hill = ask("hills", "create", f"folder{len(kind)}", "tiny", "--rounds", 2, *kind)["name"]
    for name, content in {
        b"bom.RED": b"\xef\xbb\xbf" + variant(BOMBER, "=Bom").replace("\n", "\r\n").encode(),
        b"wide.red": variant(SITTER, "Wide").encode("utf-16"),
        b"caf\xe9.red": b"; caf\xe9\rjmp 0\r\x1a",
        b"bad\x1b[2J.red": b"mov nowhere, 1",
        b"huge.red": b"\x01" * 3_000_000,
        b"._bom.red": b"\0\5\x16\7",
        b"notes.txt": b"not a warrior",
    }.items():
        (tmp_path / os.fsdecode(name)).write_bytes(content)
    (tmp_path / "gone.red").symlink_to("nowhere")
    result = run("hills", "import", hill, tmp_path)
    assert result.exit_code == 1
    assert is_text(result.stdout + result.stderr)
    assert re.findall(r"^error: .*?/(\w+)[^/]*\.red: ", result.stderr, re.M) == [
        "gone",
        "bad",
        "huge",
    ]
    assert result.stdout.count("admitted") == 3
    residents = {row["name"]: row["warrior_id"] for row in ask("standings", hill)}
    assert residents.keys() == {"=Bom", "Wide", "caf?"}
    assert "'=Bom" in run("standings", hill, "--format", "csv").stdout

    (again,) = ask("hills", "import", hill, tmp_path / "wide.red", "--no-wait")
    assert (again["warrior_id"], again["created"]) == (residents["Wide"], False)
    assert ask("hills", "remove", hill, residents["Wide"])["residents"] == 2

    matches = [json.loads(line) for line in run("export", "--hill", hill).stdout.splitlines()]
    assert [one["id"] for one in matches] == [m["id"] for m in ask("matches", "--hill", hill)][::-1]
    assert ask("export", "--hill", hill, "--after-id", matches[0]["id"]) == matches[1:] != []


def test_an_import_of_nothing_or_to_nowhere(run, tmp_path):
    assert "has no .red files" in run("hills", "import", "nano", tmp_path).stderr
    (tmp_path / "imp.red").write_text("mov 0, 1")
    assert run("hills", "import", "nowhere", tmp_path).exit_code == 5
    for style in ("jsonl", "csv"):
        result = run("export", "--hill", "nowhere", "--format", style)
        assert (result.exit_code, result.stdout) == (5, "")


def test_an_import_goes_in_as_many_requests_as_it_takes(server):
    line = ";" + "\x01" * 4000 + "\n"
    largest = DUD + line * (MAX_SOURCE_BYTES // len(line))
    files = {f"{n}.red": largest if n < 2 else DUD for n in range(205)}
    with Client(server.url, server.admin.token) as admin:
        admin.create_hill("many", "nano")
        imported = admin.import_warriors("many", files)
    assert [file["name"] for file in imported] == list(files)
    assert [file["created"] for file in imported] == [True] + [False] * 204
