"""What only a database at the end of a connection can do to a server."""

import shutil
from contextlib import ExitStack, closing

import pytest
from server.databases import empty_postgres, sql
from server.harness import BOMBER, SITTER, Refusal, Server, User, cli, refusal, variant
from server.wire import wire_to
from sqlalchemy import make_url


@pytest.fixture(scope="module")
def server(seated_data, tmp_path_factory):
    data = shutil.copytree(seated_data, tmp_path_factory.mktemp("wired") / "data")
    with ExitStack() as stack:
        url = stack.enter_context(empty_postgres())
        assert cli("restore", data / "arena.db", "--database", url).returncode == 0
        wire = stack.enter_context(wire_to(url))
        server = stack.enter_context(closing(Server(data, COREWARS_DATABASE=wire.url)))
        server.wire, server.database = wire, url
        yield server.start()
    assert "Traceback" not in server.log.read_text()


def health(server):
    reply = server.http.get("/api/health").json()
    return reply.get("status") or reply["error"]["code"]


def insist(server, call, **arguments):
    """The reply, once the database lets there be one."""
    replies = []

    def answered():
        try:
            replies.append(call(**arguments))
        except Refusal as refused:
            assert refused.status == 503
        return replies

    server.until(answered)
    return replies[0]


def test_a_lost_connection_is_explained_and_work_in_hand_survives_it(server, alice):
    sitter = alice.submit(SITTER)
    match = alice.challenge(warrior_id=sitter, opponent_id=sitter, rounds=300, timeout=0)
    server.wire.cut = True
    server.until(lambda: health(server) == "storage_unavailable")
    for refused in (refusal(alice.submit, variant(BOMBER)), refusal(alice.list_hills)):
        assert (refused.status, refused.code) == (503, "storage_unavailable")
        assert refused.headers["Retry-After"]
        assert "127.0.0.1" not in refused.message
    server.wire.cut = False
    server.until(lambda: health(server) == "ok")
    assert alice.wait_for_match(match_id=match["id"], timeout=60)["ties"] == 300


def test_commits_whose_replies_are_lost_count_once(server, alice):
    warrior = alice.submit(variant(BOMBER), "nano")
    residents = alice.residents("nano")
    server.wire.doomed = [b"INSERT INTO entry", b"INSERT INTO outcomes"]
    once = {"hill": "nano", "timeout": 0, "idempotency_key": "k"}
    entry = insist(server, alice.enter_hill, warrior_id=warrior, **once)
    look = {"entry_id": entry["entry_id"], "timeout": 1}
    server.until(lambda: "verdict" in insist(server, alice.wait_for_entry, **look))
    assert not server.wire.doomed
    assert sorted(alice.residents("nano")) == sorted([*residents, warrior])
    for counted in (
        "SELECT count(*) / 2 FROM contestant WHERE warrior_id = :id",
        "SELECT games FROM rating WHERE warrior_id = :id",
    ):
        assert server.sql(counted, id=warrior) == [(len(residents),)]


def test_a_server_that_has_lost_its_place_writes_nothing_until_it_is_free(server, alice, tmp_path):
    second = cli("serve", "--data", tmp_path / "a", "--port", 0, "--database", server.database)
    assert (second.returncode, "another server" in second.stderr) == (1, True)

    sitter = alice.submit(SITTER)
    server.wire.cut = True
    data = shutil.copytree(server.data, tmp_path / "b")
    with closing(Server(data, COREWARS_DATABASE=server.database)) as heir:
        heir.start()
        server.wire.cut = False
        server.until(lambda: health(server) == "storage_taken")
        assert refusal(alice.submit, variant(BOMBER)).code == "storage_taken"
        slow = {"warrior_id": sitter, "opponent_id": sitter, "rounds": 1000, "timeout": 0}
        left = User(heir, alice.token).challenge(**slow)
        heir.admin.revoke_tokens(name=alice.name)
        heir.process.kill()
    server.until(lambda: health(server) == "ok")
    server.until(lambda: server.spectator.get_match(match_id=left["id"])["status"] == "done")
    assert refusal(alice.whoami).status == 401


def test_the_file_left_behind_by_a_move_does_not_pass_for_the_arena(server, tmp_path):
    assert (server.data / "arena.db").exists()
    for command in (["backup", tmp_path / "stale.db"], ["serve", "--port", 0]):
        result = cli(*command, "--data", server.data)
        assert (result.returncode, "pass --database" in result.stderr) == (1, True), result.stderr
    assert not list(tmp_path.iterdir())


def test_a_backup_goes_from_either_database_to_the_other_unchanged(seated_data, tmp_path):
    original, file = seated_data / "arena.db", tmp_path / "backup.db"
    with empty_postgres() as url:
        assert cli("restore", original, "--database", url).returncode == 0
        assert "already holds an arena" in cli("restore", original, "--database", url).stderr
        assert cli("backup", file, "--database", url).returncode == 0
    for (table,) in sql(f"sqlite:///{file}", "SELECT name FROM sqlite_master WHERE type = 'table'"):
        before, after = (
            sql(f"sqlite:///{db}", f'SELECT * FROM "{table}"') for db in (original, file)
        )
        assert sorted(before, key=repr) == sorted(after, key=repr), table


def test_a_database_that_will_not_do_is_named_without_its_password(tmp_path):
    with empty_postgres("TEMPLATE template0 ENCODING 'LATIN1' LOCALE 'C'") as latin:
        absent = make_url(latin).set(database="absent", password="hunter2").render_as_string(False)
        raw = absent.replace("hunter2", "at@hunter2")
        for url, cause in ((latin, "UTF8"), (absent, "/absent"), (raw, "%40")):
            result = cli("serve", "--data", tmp_path, "--port", 0, "--database", url)
            assert (result.returncode, cause in result.stderr) == (1, True), result.stderr
            assert "hunter2" not in result.stderr
            assert "Traceback" not in result.stderr
