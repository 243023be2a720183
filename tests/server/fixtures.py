import fcntl
import shutil
from contextlib import ExitStack, closing

import pytest
from server.databases import empty_postgres
from server.harness import Server

from corewars_server.store.backup import restore
from corewars_server.store.database import Database


def pytest_configure(config):
    config.addinivalue_line("markers", "both_backends: run on SQLite, then on PostgreSQL")


def pytest_generate_tests(metafunc):
    if (
        metafunc.definition.get_closest_marker("both_backends")
        and "backend" in metafunc.fixturenames
    ):
        metafunc.parametrize("backend", ["sqlite", "postgresql"], indirect=True, scope="module")


@pytest.fixture(scope="module")
def backend(request):
    return getattr(request, "param", "sqlite")


@pytest.fixture(scope="session")
def seated_data(tmp_path_factory, worker_id):
    """A data folder after its first start, copied so that the house is seated only once."""
    own = tmp_path_factory.getbasetemp()
    shared = own if worker_id == "master" else own.parent
    with (shared / "seating.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (shared / "seated").exists():
            server = Server(tmp_path_factory.mktemp("first") / "data", forked=False)
            with closing(server):
                assert server.start().stop() == 0
            server.data.rename(shared / "seated")
    # Opening a database makes files come and go, under the feet of a worker that is copying it.
    return shutil.copytree(shared / "seated", tmp_path_factory.mktemp("seated") / "data")


def _launcher(seated_data, tmp_path_factory, backend):
    servers = []

    def start(*options, **env):
        data = shutil.copytree(seated_data, tmp_path_factory.mktemp("arena") / "data")
        if backend == "postgresql":
            env["COREWARS_DATABASE"] = url = stack.enter_context(empty_postgres())
            restore(data / "arena.db", Database(url))
            (data / "arena.db").unlink()
        servers.append(stack.enter_context(closing(Server(data, *options, **env))))
        return servers[-1].start()

    with ExitStack() as stack:
        yield start
    for server in servers:
        assert "Traceback" not in server.log.read_text()


start_server = pytest.fixture(_launcher, name="start_server")
start_module_server = pytest.fixture(_launcher, name="start_module_server", scope="module")


@pytest.fixture(scope="session")
def start_shared_server(seated_data, tmp_path_factory):
    yield from _launcher(seated_data, tmp_path_factory, "sqlite")


@pytest.fixture(scope="session")
def server(start_shared_server):
    """For tests that leave its settings alone and do not mind who else has played."""
    return start_shared_server()


@pytest.fixture
def alice(server):
    return server.player()


@pytest.fixture
def bob(server):
    return server.player()
