"""All that the server uses of the library, beyond its public names.

The two ship together, so anything here may change with any release. The server imports no other
private module: what is not listed in this package is the library's own business.
"""

from .._core import give_way
from .._files import ADMIN_TOKEN, SERVER_URL, read_line, write_private
from .._results import Rounds
from .._source import source_lines
from .._warrior import program_for

__all__ = [
    "ADMIN_TOKEN",
    "SERVER_URL",
    "Rounds",
    "give_way",
    "program_for",
    "read_line",
    "source_lines",
    "write_private",
]
