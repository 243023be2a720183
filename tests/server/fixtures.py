import shutil

import pytest
from server.harness import Server


@pytest.fixture(scope="session")
def seated_data(tmp_path_factory):
    """A data folder after its first start, copied so that the house is seated only once."""
    server = Server(tmp_path_factory.mktemp("seated") / "data")
    try:
        server.start()
    finally:
        server.close()
    return server.data


def _launcher(seated_data, tmp_path_factory):
    servers = []

    def start(*options, **env):
        data = shutil.copytree(seated_data, tmp_path_factory.mktemp("arena") / "data")
        servers.append(Server(data, *options, **env))
        return servers[-1].start()

    yield start
    for server in servers:
        server.close()
    for server in servers:
        assert "Traceback" not in server.log.read_text()


start_server = pytest.fixture(_launcher, name="start_server")
start_module_server = pytest.fixture(_launcher, name="start_module_server", scope="module")
start_shared_server = pytest.fixture(_launcher, name="start_shared_server", scope="session")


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
