"""What a host sees of a running server: its log, its metrics and its health."""

import json
import os
import pty
import re
import resource
import subprocess
import sys

import pytest
from prometheus_client.parser import text_string_to_metric_families
from server.databases import ago
from server.harness import BOMBER, DUD, PATIENCE, SITTER, User, cli, environment, refusal
from server.test_docs import HOSTING
from websockets.sync.client import connect

from corewars_server import logs
from corewars_server.errors import StartupError
from corewars_server.settings import Settings

SCRAPER = "only-for-prometheus"


@pytest.fixture(scope="module")
def server(start_module_server):
    return start_module_server(COREWARS_LOG_LEVEL="debug", COREWARS_METRICS_TOKEN=SCRAPER)


def scrape(user):
    return user.server.http.get("/metrics", headers=user.headers)


def readings(server):
    families = text_string_to_metric_families(scrape(User(server, SCRAPER)).raise_for_status().text)
    return {
        (sample.name.removeprefix("corewars_"), *sample.labels.values()): sample.value
        for family in families
        for sample in family.samples
    }


def logged(server, **fields):
    def matching():
        lines = [json.loads(line) for line in server.log.read_text().split("\n")[:-1]]
        return [line for line in lines if fields.items() <= line.items()]

    server.until(matching)
    return matching()[-1]


def test_metrics_are_for_the_admin_and_the_scraper(server, alice):
    users = (server.spectator, User(server, SCRAPER + "x"), alice)
    assert [scrape(user).status_code for user in users] == [401, 401, 403]
    assert scrape(alice).json()["error"]["code"] == "forbidden"
    assert "process_resident_memory_bytes" in scrape(server.admin).text
    assert refusal(User(server, SCRAPER).get_queue).code == "invalid_token"
    assert len(server.admin.get_audit_log(operation="metrics")["calls"]) == 4


@pytest.mark.parametrize("token", ["", "short", "sixteen with a space"])
def test_a_weak_metrics_token_is_refused(tmp_path, token):
    with pytest.raises(StartupError, match="--metrics-token"):
        Settings(data=tmp_path, metrics_token=token)


def test_calls_and_matches_are_logged_and_counted(server, alice):
    before = readings(server)
    mine, other = alice.submit(f"{BOMBER}; TOPSECRET\n"), alice.submit(DUD)
    match = alice.challenge(warrior_id=mine, opponent_id=other, rounds=7, seed=8675309, timeout=60)
    refusal(alice.submit, "TOPSECRET 1, 2")
    server.http.get("/api/TOPSECRET", headers=alice.headers)

    call = logged(server, player=alice.name, operation="challenge")
    assert (call["level"], call["event"], call["outcome"]) == ("info", "call", "accepted")
    assert call["duration_ms"] > 0
    assert logged(server, event="match", match_id=match["id"])["rounds"] == 7
    assert logged(server, player=alice.name, code="not_found")["level"] == "debug"
    for secret in ("TOPSECRET", "8675309", alice.token, server.admin.token, SCRAPER):
        assert secret not in server.log.read_text()

    after = readings(server)
    for series, more in {
        ("calls_total", "submit_warrior", "accepted"): 2,
        ("calls_total", "submit_warrior", "refused"): 1,
        ("call_duration_seconds_count", "submit_warrior"): 3,
        ("matches_total", "challenge", "done"): 1,
        ("rounds_total",): 7,
    }.items():
        assert after[series] - before.get(series, 0) == more
    assert not re.search(f"TOPSECRET|{alice.name}", str(after))
    for name in re.findall(r"^# TYPE (corewars_\w+)", scrape(server.admin).text, re.MULTILINE):
        assert f"`{name}`" in HOSTING


def test_the_queue_and_the_streams_are_gauged(server, alice):
    assert readings(server)["queue_depth", "match"] == 0
    with connect(server.url.replace("http", "ws") + "/ws/live", proxy=None):
        assert readings(server)["open_streams",] == 1
    sitter = alice.submit(SITTER)
    match = alice.challenge(warrior_id=sitter, opponent_id=sitter, rounds=1, timeout=60)
    # Put back by hand, it waits: the workers take only what the server has queued.
    change = "UPDATE match SET status = :status, created_at = :at WHERE id = :id"
    server.sql(change, status="queued", at=ago(hours=1), id=match["id"])
    now = readings(server)
    server.sql(change, status="done", at=ago(hours=1), id=match["id"])
    assert (now["queue_depth", "match"], now["queue_depth", "entry"]) == (1, 0)
    assert 3600 <= now["queue_oldest_seconds", "match"] < 3600 + PATIENCE


def test_a_server_that_cannot_write_says_so_until_it_can(server, alice):
    assert readings(server)["healthy",] == 1
    unlimited = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (0, unlimited[1]))
    try:
        assert refusal(alice.submit, BOMBER).status == 503
        response = server.http.get("/api/health")
        assert (response.status_code, response.json()["error"]["code"]) == (503, "storage_full")
        result = cli("health", "--url", server.url)
        assert (result.returncode, "disk is full" in result.stderr) == (6, True)
        now = readings(server)
    finally:
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, unlimited)
    assert (now["healthy",], now["calls_total", "submit_warrior", "failed"]) == (0, 1)
    assert now["database_errors_total",] > 0
    server.until(lambda: server.http.get("/api/health").is_success)
    # The log's file could not grow either. It says so with the first line of a later second.
    server.until(lambda: alice.whoami() and "lines dropped" in server.log.read_text())
    assert logged(server, event="lines dropped")["lines"] > 0


PROGRAM = """
import logging, sys, threading, warnings
from corewars_server import logs
ours, theirs = logging.getLogger("corewars_server.test"), logging.getLogger("library")
with logs.to_stderr(*sys.argv[1:3]):
    exec(sys.argv[3])
"""
FAULTS = r"""
import corewars
theirs.setLevel("DEBUG")
theirs.info("TOPSECRET")
theirs.warning("cannot reach postgresql://me:TOP@SECRET@db/arena", extra={"body": "TOPSECRET"})
theirs.warning("password=TOPSECRET failed for cw_TOPSECRET%s\nDETAIL: TOPSECRET", "x" * 34)
ours.info("name %s", "\x1b[2J\u202e\ud800\rforged\nforged", extra={"player": "\x1b]0;\nforged"})
warnings.warn("old")
def fail(source="TOPSECRET 1, 2"):
    try:
        corewars.assemble(source)
    except ValueError as error:
        raise ExceptionGroup("both", [KeyError("\x1b"), OSError("no\nTOPSECRET")]) from error
thread = threading.Thread(target=fail)
thread.start()
thread.join()
"""


def log_with(style, level, code, stderr=subprocess.PIPE):
    command = [sys.executable, "-c", PROGRAM, style, level, code]
    env = environment(NO_COLOR="1")
    return subprocess.run(command, stderr=stderr, env=env, timeout=PATIENCE, check=True).stderr


def test_every_line_is_json_with_no_secret():
    text = log_with("auto", "debug", FAULTS).decode()
    reach, _, name, warning, fault = map(json.loads, text.splitlines())
    assert "SECRET" not in text
    assert reach["event"] == "cannot reach postgresql://(hidden)@db/arena"
    assert (reach["logger"], warning["logger"]) == ("library", "py.warnings")
    assert name["event"].isprintable() and name["player"].isprintable()
    # The fixtures look for this word in every server's log.
    assert "Traceback" in text
    for words in ("in fail", "AssemblyError", "OSError: no", "ExceptionGroup: both"):
        assert words in fault["exception"]


def test_a_terminal_gets_text_that_stays_text():
    ours, theirs = pty.openpty()
    with os.fdopen(ours, "rb", 0) as screen, os.fdopen(theirs, "wb", 0) as terminal:
        log_with("auto", "info", FAULTS, terminal)
        text = ""
        while "ExceptionGroup: both" not in text:
            text += screen.read(1 << 16).decode(errors="replace")
    assert re.match(r"\S+Z \[warning *\] cannot reach", text)
    assert "Traceback" in text and "SECRET" not in text
    assert all(line.isprintable() and not line.startswith("forged") for line in text.split("\r\n"))


def test_a_flood_is_counted_and_displaces_no_error():
    flood = "for _ in range(2000): ours.info('more')\nours.error('needle')"
    lines = [json.loads(line) for line in log_with("json", "info", flood).splitlines()]
    events = [line["event"] for line in lines]
    assert "needle" in events
    assert logs.MAX_LINES_PER_SECOND <= events.count("more") < 2000
    assert events.count("more") + sum(line.get("lines", 0) for line in lines) == 2000


def test_a_log_that_nobody_reads_holds_nothing_up():
    unread, pipe = os.pipe()
    with os.fdopen(unread, "rb"), os.fdopen(pipe, "wb") as stderr:
        log_with("json", "debug", "for _ in range(2000): ours.debug('x' * 999)", stderr)
