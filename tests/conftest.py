import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpus():
    """A folder of public warriors with pMARS's results, which is not part of the repository."""
    if not os.environ.get("COREWARS_CORPUS"):
        pytest.skip("COREWARS_CORPUS is not set")
    return Path(os.environ["COREWARS_CORPUS"])
