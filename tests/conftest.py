import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """The library's files are quick, and go last so that the workers finish together."""
    items.sort(key=lambda item: item.path.is_relative_to(Path(__file__).with_name("corewars")))


@pytest.fixture(scope="session")
def corpus():
    """A folder of public warriors with pMARS's results, which is not part of the repository."""
    if not os.environ.get("COREWARS_CORPUS"):
        pytest.skip("COREWARS_CORPUS is not set")
    return Path(os.environ["COREWARS_CORPUS"])
