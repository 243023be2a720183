"""Databases that earlier versions wrote open whole. `keep.py` adds one."""

import gzip
import json
from contextlib import ExitStack, closing

import pytest
from alembic.script import ScriptDirectory
from server.databases import empty_postgres, sql
from server.harness import BOMBER, Server, User
from server.keep import KEPT

from corewars_server.store.backup import restore
from corewars_server.store.database import Database, alembic_config

REVISIONS = [
    one.revision for one in ScriptDirectory.from_config(alembic_config(None)).walk_revisions()
]


def pruned(reply, like):
    """Without the fields that have been added since."""
    if isinstance(reply, dict) and isinstance(like, dict):
        return {key: pruned(value, like[key]) for key, value in reply.items() if key in like}
    if isinstance(reply, list) and isinstance(like, list) and len(reply) == len(like):
        return list(map(pruned, reply, like))
    return reply


@pytest.mark.both_backends
@pytest.mark.parametrize("revision", REVISIONS)
def test_a_kept_database_gives_the_same_replies_and_carries_on(revision, backend, tmp_path):
    said = json.loads((KEPT / f"{revision}.json").read_text())
    file = tmp_path / "arena.db"
    file.write_bytes(gzip.decompress((KEPT / f"{revision}.db.gz").read_bytes()))
    url = f"sqlite:///{file}"
    tables = sql(url, "SELECT name FROM sqlite_master WHERE type = 'table'")
    empty = {name for (name,) in tables if not sql(url, f'SELECT 1 FROM "{name}"')}
    assert empty <= {"probe"}
    with ExitStack() as stack:
        if backend == "postgresql":
            url = stack.enter_context(empty_postgres())
            restore(file, Database(url))
        server = stack.enter_context(closing(Server(tmp_path / "data", COREWARS_DATABASE=url)))
        alice = User(server.start(), said["token"])
        for name, arguments, before in said["replies"]:
            assert pruned(getattr(alice, name)(**arguments), before) == before, name
        assert alice.wait_for_match(match_id=said["unfinished_match"])["status"] == "done"
        assert alice.enter(BOMBER, "nano")["verdict"] == "admitted"
