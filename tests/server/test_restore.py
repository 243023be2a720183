"""`corewars restore`, of a file that has come to harm."""

import sqlite3
from contextlib import closing

from server.harness import cli


def test_a_damaged_backup_is_not_restored(seated_data, tmp_path):
    file, data = tmp_path / "backup.db", tmp_path / "data"
    assert cli("backup", file, "--data", seated_data).returncode == 0
    with closing(sqlite3.connect(file)) as backup:
        query = "SELECT (rootpage - 1) * page_size FROM sqlite_schema, pragma_page_size"
        (offset,) = backup.execute(f"{query} WHERE name = 'outcomes'").fetchone()
    whole = file.read_bytes()
    file.write_bytes(whole[:offset] + bytes(100) + whole[offset + 100 :])
    result = cli("restore", file, "--data", data)
    assert result.returncode == 1
    assert "is damaged" in result.stderr
    file.write_bytes(whole)
    assert cli("restore", file, "--data", data).returncode == 0
