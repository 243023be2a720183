"""`corewars backup`, and starting a server on its result."""

from contextlib import closing

from server.harness import BOMBER, Server, cli, variant
from server.test_docs import HOSTING, blocks, run


def test_the_manuals_backup_of_a_running_server_restores(start_server):
    server, source = start_server(), variant(BOMBER)
    alice, home = server.player(), server.data.parent
    warrior = alice.submit(source)
    (home / "corewars-data").symlink_to(server.data)
    before = set(home.iterdir())
    run(["sh", "-ec", blocks(HOSTING.partition("\n## Backups\n")[2], "sh")[0]], server)
    file, data = home / "arena-backup.db", home / "restored-data"
    assert set(home.iterdir()) - before == {file, data}
    assert "already holds an arena" in cli("restore", file, "--data", data).stderr
    for private in (file, data / "arena.db"):
        assert private.stat().st_mode & 0o777 == 0o600
    with closing(Server(data)) as restored:
        alice.server = restored.start()
        assert alice.get_warrior(warrior_id=warrior)["source"] == source
        assert restored.admin.whoami()["role"] == "admin"


def test_a_backup_replaces_nothing_and_a_failed_one_leaves_nothing(seated_data, tmp_path):
    kept, new = tmp_path / "kept", tmp_path / "new"
    kept.write_text("not a database, and precious")
    for arguments, complaint in (
        ((kept, "--data", seated_data), "exists"),
        ((new, "--data", tmp_path), "unable to open"),
        ((new, "--database", f"sqlite:///{kept}"), "not a database"),
    ):
        result = cli("backup", *arguments)
        assert (result.returncode, complaint in result.stderr) == (1, True), result.stderr
    assert list(tmp_path.iterdir()) == [kept]
    assert kept.read_text() == "not a database, and precious"
