"""The commands that call an arena, and their manual."""

import csv
import inspect
import io
import json
import os
import re
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import click
import pytest
import yaml
from click.testing import CliRunner
from server.harness import BOMBER, COREWARS, DUD, PATIENCE, SITTER, cli, environment, variant

from corewars import Client
from corewars.cli import app
from corewars.cli.formats import FORMATS, Output
from corewars.cli.screen import Screen

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs/client.md").read_text()
HOSTILE = '=cmd()\x1b[2J\x9b\u202e\r\n\t",x'


@pytest.fixture
def run(server, alice):
    def invoke(*words, url=server.url, token=alice.token, player=None):
        env = {"COREWARS_URL": url, "COREWARS_TOKEN": token, "COREWARS_PLAYER": player}
        return CliRunner().invoke(app, list(map(str, words)), env=env, catch_exceptions=False)

    return invoke


def is_text(output):
    return output.replace("\n", "").replace("\t", "").isprintable()


def test_every_format_holds_the_same_rows(run, alice):
    rows = alice.get_hill_standings(hill="nano", detail=True)["standings"][:2]
    expected = [{"name": row["name"], "rank": row["rank"]} for row in rows]
    words = ("standings", "nano", "--fields", "name,rank", "--limit", 2, "--format")
    shown = {style: run(*words, style).stdout for style in FORMATS}
    assert json.loads(shown["json"]) == yaml.safe_load(shown["yaml"]) == expected
    assert [json.loads(line) for line in shown["jsonl"].splitlines()] == expected
    cells = [["name", "rank"], *([row["name"], str(row["rank"])] for row in rows)]
    for style, separator in (("csv", ","), ("tsv", "\t"), ("table", None)):
        assert [line.rsplit(separator, 1) for line in shown[style].splitlines()] == cells


def test_a_tournament_from_creation_to_standings(run, server, alice, bob):
    def ask(user, *words):
        return json.loads(run("tournaments", *words, "--format", "json", token=user.token).stdout)

    plain = ask(server.admin, "create", "Plain", "swiss")
    assert plain["ruleset"] == "cw88lite"
    assert ask(server.admin, "cancel", plain["id"])["status"] == "cancelled"
    assert run("tournaments", "standings", plain["id"], "--wait").exit_code == 1
    cup = ask(server.admin, "create", "Cup", "elimination", "--rules", "lp", "--rounds", 3)
    assert (cup["format"], cup["ruleset"], cup["rounds"]) == ("elimination", "lp", 3)
    assert ask(bob, "list", "--limit", 1) == [cup]
    id, winner, loser = cup["id"], alice.submit(SITTER, "lp"), bob.submit(DUD, "lp")
    ask(alice, "enter", id, winner)
    assert ask(bob, "enter", id, loser)["entrants"] == 2
    assert ask(bob, "withdraw", id)["entrants"] == 1
    ask(bob, "enter", id, loser)
    assert run("tournaments", "start", id).exit_code == 4
    assert ask(server.admin, "start", id)["stages"] == 1
    (game,) = ask(bob, "games", id, 1)
    assert sorted(bob.wait_for_match(match_id=game["match_id"], timeout=60)["wins"]) == [0, 3]
    assert [row["warrior_id"] for row in ask(bob, "standings", id, "--wait")] == [winner, loser]
    table = run("tournaments", "standings", id).stdout
    assert "survived  points  buchholz  sonneborn_berger  score  draw\n" in table
    assert re.search(rf"{alice.name} +1, 0, 0 +0 +1 +3 +0 +0 +9 +[12]\n", table)
    assert f"(#{winner}) wins" in run("tournaments", "games", id, 1).stdout
    assert run("tournaments", "games", id, 2).exit_code == 5


@pytest.mark.parametrize(
    ("pairing", "result"), [("swiss", "draw"), ("elimination", r"draw: Sit \(#\d+\) goes on")]
)
def test_a_stage_names_its_byes_and_draws(run, server, pairing, result):
    id = server.admin.create_tournament(name="Odd", format=pairing, ruleset="nano", rounds=1)["id"]
    for user in (server.player() for _ in range(3)):
        warrior = user.submit(variant(SITTER, "Sit"), "nano")
        user.enter_tournament(tournament_id=id, warrior_id=warrior)
    server.admin.start_tournament(tournament_id=id)
    run("tournaments", "standings", id, "--wait")
    table = run("tournaments", "games", id, 1).stdout
    assert re.search(r"^Sit \(#\d+\) +- +- +- +bye$", table, re.M)
    assert re.search(rf"^(Sit \(#\d+\) +){{2}}\d+ +0, 0 +{result}$", table, re.M)
    games = json.loads(run("tournaments", "games", id, 1, "--format", "json").stdout)
    assert sorted(game["names"] for game in games) == [["Sit"], ["Sit", "Sit"]]


@pytest.mark.parametrize(
    "name", ["1e3", "-1E-3", ".5e1", "0o7", "089", "0x1F", "+.inf", "y", "null"]
)
def test_yaml_quotes_what_any_version_of_it_would_misread(name, capsys):
    Output("yaml", []).record({"name": name, "author": "Nano", "score": 1e3})
    assert capsys.readouterr().out == f"name: '{name}'\nauthor: Nano\nscore: 1000.0\n"


@pytest.mark.parametrize("path", ["/mcp", "/mcp/"])
def test_the_address_in_an_invitation_will_do(run, server, path):
    assert run("health", url=server.url + path).exit_code == 0


def test_a_players_newest_warriors(run, alice):
    *_, newest = (alice.submit(variant(DUD)) for _ in range(2))
    shown = run("players", "show", alice.name, "--limit", 1, "--format", "json").stdout
    assert [warrior["id"] for warrior in json.loads(shown)["warriors"]] == [newest]


def test_an_empty_list_is_still_well_formed(run):
    shown = [run("warriors", "list", "--format", style).stdout for style in FORMATS]
    assert shown == [
        "id  name  ruleset\n",
        "[]\n",
        "",
        "id,name,ruleset\n",
        "id\tname\truleset\n",
        "[]\n",
    ]


@pytest.mark.parametrize("style", FORMATS)
def test_any_name_stays_text(style, capsys):
    """Whether or not the server would have let it through."""
    output = Output(style, ["name", "score"])
    output.record({"name": HOSTILE, "score": -1})
    record = capsys.readouterr().out
    output.rows([{"name": HOSTILE, "score": -1}])
    shown = capsys.readouterr().out
    assert is_text(record + shown)
    if style in ("csv", "tsv"):
        _, row = csv.reader(io.StringIO(shown), delimiter="," if style == "csv" else "\t")
        assert (row[0][:7], row[1]) == ("'=cmd()", "-1")
    elif style in ("json", "yaml"):
        assert yaml.safe_load(shown)[0]["name"] == HOSTILE


def test_a_hostile_warrior_from_submission_to_match(run, alice, tmp_path):
    file = tmp_path / "hostile.red"
    file.write_text(f";name =cmd()\x1b[2J\n;author @x\n{DUD[:-1]} ; \x1b]0;title\x07\n")
    warrior = json.loads(run("warriors", "submit", file, "--format", "json").stdout)["id"]
    shown = run("warriors", "show", warrior).stdout
    assert is_text(shown)
    assert "dat #0, #0 ; " in shown
    listed = run("warriors", "show", warrior, "--format", "csv", "--fields", "author,name").stdout
    assert listed.startswith("author,name\n'@x,'=cmd()")

    report = run("challenge", warrior, alice.submit(variant(BOMBER)), "--rounds", 3).stdout
    assert is_text(report)
    assert re.search(rf"{alice.name} +3 +9\n\nHow =cmd\(\).* lost:", report)
    match_id = report.split()[1]
    assert run("match", match_id).stdout == report
    assert json.loads(run("match", match_id, "--format", "json").stdout)["winners"] == [1, 1, 1]


def test_mistakes_in_a_source_are_shown_as_by_the_local_assembler(run, tmp_path):
    file = tmp_path / "bad.red"
    file.write_text("bomb dat 0\nmov bmob, 1\n")
    remote = run("warriors", "submit", file, "--rules", "94")
    assert (remote.exit_code, remote.stdout) == (1, "")
    assert remote.stderr == run("assemble", file).stderr != ""


@pytest.mark.parametrize(
    ("words", "options", "code", "message"),
    [
        ("warriors list", {"token": None}, 4, "COREWARS_TOKEN"),
        ("warriors list", {"token": "cw_not_a_token_at_all"}, 4, "token"),
        ("register zed", {}, 4, "unset COREWARS_TOKEN"),
        ("register zed", {"token": "cw_not_a_token_at_all"}, 4, "unset COREWARS_TOKEN"),
        ("rating 94nop alice", {}, 1, "--board players"),
        ("enter 1", {}, 4, "warrior 1"),
        ("standings nowhere", {}, 5, "nowhere"),
        ("match 99999999", {}, 5, "99999999"),
        ("challenge 1 1 --rounds 0", {}, 1, "rounds"),
        ("warriors submit missing.red", {}, 1, "cannot read"),
    ],
)
def test_a_failure_is_one_line_and_an_exit_code(run, words, options, code, message):
    result = run(*words.split(), **options)
    assert (result.exit_code, result.stdout) == (code, "")
    assert re.fullmatch(f"error: .*{message}.*\n", result.stderr)


def test_an_unreachable_server():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        for words in (["health"], ["invite", "carol", "--token", "x"]):
            result = cli(*words, "--url", url)
            assert result.returncode == 3
            assert re.fullmatch(f"error: cannot reach {url}: .*\n", result.stderr)


def test_entering_a_hill_on_a_trusted_server(start_server, run):
    server = start_server("--trusted")
    size = len(server.spectator.residents("nano"))
    server.admin.configure_hill(hill="nano", size=size, cooldown_seconds=3600)
    with Client(server.url, player="dana") as dana:
        dud = dana.submit(DUD, "nano")["id"]
    as_dana = {"url": server.url, "token": None, "player": "dana"}
    assert run("enter", dud, "--fields", "verdikt", **as_dana).exit_code == 2
    entered = run("enter", dud, **as_dana)
    assert entered.exit_code == 7
    assert re.search(r"verdict +rejected", entered.stdout)
    assert len(entered.stdout.partition("losses\n")[2].splitlines()) == size
    assert run("enter", dud, **as_dana).exit_code == 6


def test_watching_a_round(run, server, alice):
    warriors = [alice.submit(variant(code, name)) for code, name in ((DUD, "Dud"), (SITTER, "Sit"))]
    match = alice.challenge(warrior_id=warriors[0], opponent_id=warriors[1])["id"]
    ending = "Sit wins after 1 cycle"
    assert run("watch", match).stdout == f"{ending}\n"
    assert run("watch", match, "--round", 999).exit_code == 5

    terminal, its_end = os.openpty()
    command = [COREWARS, "watch", str(match), "--url", server.url]
    with subprocess.Popen(command, stdout=its_end, env=environment(TERM="xterm")) as process:
        os.close(its_end)
        drawn = b""
        with suppress(OSError):
            while chunk := os.read(terminal, 65536):
                drawn += chunk
    os.close(terminal)
    assert process.returncode == 0
    during, _, after = drawn.decode().partition("\x1b[?25h")
    assert "cycle 0 " in during
    assert "Dud: 0 processes" in after
    assert after.endswith(f"{ending}\r\n")


def test_a_melee_from_challenge_to_replay(run, alice):
    codes = {"Dud": DUD, "Left": SITTER, "Right": SITTER}
    field = [alice.submit(variant(code, name)) for name, code in codes.items()]
    report = run("challenge", *field, "--rounds", 3).stdout
    assert re.search(r"Dud .* 0 +0\n.*Left .* 0 +12\n.*Right .* 0 +12\n\nHow Dud lost", report)
    match_id = report.split()[1]
    assert run("match", match_id).stdout == report
    assert run("watch", match_id).stdout == "Left and Right tie after 80,000 cycles\n"
    for which in (["--mine"], ["--of", alice.name], ["--warrior", field[2]]):
        assert run("matches", *which, "--fields", "id").stdout.split() == ["id", match_id]
    assert run("matches", "--mine", "--hill", "nano").exit_code == 2
    assert "no duels" in run("standings", "melee", "--cross-table").stderr


def test_a_players_records(run, alice):
    run("declare-model", "some-model")
    assert re.search("model +some-model", run("whoami").stdout)
    entry = alice.enter(SITTER, "lp", name="=Sit")
    assert re.search("verdict +admitted", run("entry", entry["entry_id"]).stdout)
    assert re.search(r"^lp +\d+ .* =Sit$", run("players", "show", alice.name).stdout, re.M)
    history = run("hills", "history", "lp", "--limit", 1, "--format", "jsonl").stdout
    assert json.loads(history)["entry_id"] == entry["entry_id"]
    words = ("rating", "lp", alice.name, "--board", "players", "--versus", "HOUSE")
    rated = alice.get_rating(ruleset="lp", board="players", subject=alice.name, versus="HOUSE")
    assert json.loads(run(*words, "--format", "json", "--limit", 10).stdout) == rated["history"]
    assert re.search(
        rf"opponent +HOUSE\nwins +{rated['head_to_head']['wins']}\n", run(*words).stdout
    )
    best = alice.get_hill_standings(hill="lp", cross_table=True)["standings"][0]
    _, row = run("standings", "lp", "--cross-table", "--limit", 1).stdout.splitlines()
    assert row.split()[-1] == "/".join(map(str, best["against"][-1]))
    run("declare-model", "")
    assert "model" not in run("whoami").stdout


def test_the_picture_fits_the_terminal_and_keeps_names_as_text():
    meta = {"core_size": 100, "names": [HOSTILE, "界" * 40], "rules": {"max_cycles": 9}}
    screen = Screen(meta, colour=False)
    screen.show({"cycle": 1, "writes": [[0, 0], [50, 0]], "heads": [[0], []], "processes": [1, 0]})
    screen.show({"cycle": 2, "writes": [[50, 1]], "heads": [[], [99]], "processes": [0, 1]})
    screen.log.append(HOSTILE)
    lines = screen.lines(columns=25, rows=13)
    assert lines[:2] == ["a" + "." * 24, "b" + "." * 23 + "B"]
    assert len(lines) <= 13
    assert all(line.isprintable() and len(line) + line.count("界") <= 25 for line in lines)


def test_completion_in_bash():
    script = """eval "$(corewars completion bash)"
        try() { COMP_WORDS=(corewars "$@") COMP_CWORD=$# COMPREPLY=()
                _corewars_completion corewars; echo "${COMPREPLY[@]}"; }
        try sta; try hills list --format js; try standings --fields rank,na
        try battle --rules 94; try rulesets create x --preset n"""
    assert shell(["bash", "-c", script]) == "standings\njson jsonl\nrank,name\n94 94nop 94x\nnano\n"


def test_a_misspelt_command_gets_a_suggestion():
    assert "'standings'" in cli("standing").stderr


def test_the_ladder_in_a_table(run, alice):
    alice.enter(SITTER, "tiny")
    best = alice.get_ladder(ruleset="tiny")["players"][0]
    _, row = run("ladder", "tiny", "--board", "players", "--limit", 1).stdout.splitlines()
    assert row.split()[:3] == ["1", best["name"], f"{best['rating']:.2f}"]


def test_local_commands_do_not_load_the_remote_ones():
    code = "import sys, corewars.cli; print({'httpx', 'corewars.cli.remote'} & {*sys.modules})"
    assert shell([sys.executable, "-c", code]) == "set()\n"


def shell(command, **env):
    env = environment(**env)
    env["PATH"] = f"{Path(COREWARS).parent}:{env['PATH']}"
    return subprocess.check_output(command, cwd=ROOT, env=env, text=True, timeout=PATIENCE)


def test_the_manuals_examples_run(start_server):
    server = start_server()
    alice = server.player()
    env = {
        "COREWARS_URL": server.url,
        "COREWARS_TOKEN": alice.token,
        "ADMIN_TOKEN": server.admin.token,
    }
    blocks = re.findall(r"^```(\w+)\n(.*?)^```", MANUAL, re.M | re.S)
    runners = {"sh": ["sh", "-ec"], "python": [sys.executable, "-c"]}
    printed = "".join(shell([*runners[language], code], **env) for language, code in blocks)
    assert "How FLINT.COM lost" in printed
    assert re.search(r"^(admitted|rejected)$", printed, re.M)


def test_the_manuals_name_every_command_option_and_method():
    reference = (ROOT / "docs/cli.md").read_text()
    context = click.Context(app)
    for name in app.list_commands(context):
        assert f"`corewars {name}" in reference
        command = app.get_command(context, name)
        for leaf in getattr(command, "commands", {name: command}).values():
            assert leaf is command or f"`corewars {name} {leaf.name}" in reference
            options = [p.secondary_opts or p.opts for p in leaf.params if p.opts[0][0] == "-"]
            if ["--url"] in options:
                assert [o for (o,) in options if f"`{o}" not in reference + MANUAL] == []
    for name, _ in inspect.getmembers(Client, inspect.isfunction):
        assert name.startswith("_") or f"`{name}(" in MANUAL, name
