"""`corewars bots`, from a failed upload to retirement."""

import json

from click.testing import CliRunner

from corewars.cli import app

BOT = """# coding: latin-1
import corewars

class Chatty(corewars.Bot):
    warrior = "jmp 0"

    def on_tick(self, game):
        {}
"""


def test_a_bot_is_mended_uploaded_read_and_retired(server, alice, bob, tmp_path):
    def run(*words, user=alice):
        env = {"COREWARS_URL": server.url, "COREWARS_TOKEN": user.token}
        return CliRunner().invoke(app, ["bots", *map(str, words)], env=env, catch_exceptions=False)

    def ask(*words):
        return json.loads(run(*words, "--format", "json").stdout)

    file = tmp_path / "chatty.py"
    file.write_text(BOT.format(r'print("so far"); raise ValueError("\x1b[2J")'))
    failed = run("upload", file)
    assert (failed.exit_code, failed.stdout) == (1, "")
    assert failed.stderr.startswith("so far\nerror: ")
    assert "line 8, in on_tick\n" in failed.stderr
    assert "ValueError: " in failed.stderr
    assert failed.stderr.replace("\n", "").isprintable()

    source = BOT.format(r'print("café\u202e")')
    file.write_text(source, encoding="latin-1", newline="\r\n")
    bot = ask("upload", file)
    assert (bot["name"], bot["version"], bot["status"]) == ("Chatty", 1, "active")
    assert ask("retire", bot["id"])["status"] == "retired"
    assert [(one["id"], one["status"]) for one in ask("list")] == [(bot["id"], "retired")]
    assert ask("show", bot["id"])["source"] == source

    logs = run("logs", bot["id"], "--limit", 99).stdout
    assert "café" in logs
    assert logs.replace("\n", "").isprintable()
    assert "on_tick" in run("show", bot["id"]).stdout
    assert "on_tick" not in run("show", bot["id"], user=bob).stdout
    assert run("logs", bot["id"], user=bob).exit_code == 4
