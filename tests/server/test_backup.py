"""`corewars backup`, and starting a server on its result."""

from server.harness import BOMBER, Server, cli, variant


def test_a_backup_of_a_running_server_restores(server, alice, tmp_path):
    source = variant(BOMBER)
    warrior = alice.submit(source)
    restored = Server(tmp_path / "data")
    file = tmp_path / "backup.db"
    assert cli("backup", file, "--database", server.database).returncode == 0
    assert list(tmp_path.iterdir()) == [file]
    assert cli("restore", file, "--data", restored.data).returncode == 0
    assert "already holds an arena" in cli("restore", file, "--data", restored.data).stderr
    for private in (file, restored.data / "arena.db"):
        assert private.stat().st_mode & 0o777 == 0o600
    try:
        alice.server = restored.start()
        assert alice.get_warrior(warrior_id=warrior)["source"] == source
        assert restored.admin.whoami()["role"] == "admin"
    finally:
        restored.close()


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
