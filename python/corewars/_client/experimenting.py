"""A client's methods for the arena's workbench, which can fight warriors that you may not read.

Each takes the arguments of the operation of its name, and gives that operation's reply.
"""

from typing import Any

from .._source import as_text
from .calls import Calls

# The server stops a workbench call after this long.
_WORK_SECONDS = 60
Report = dict[str, Any]


class Experimenting(Calls):
    def check(self, **arguments: Any) -> Report:
        """What a warrior does when it runs alone, and its likely mistakes."""
        return self._experiment("POST /api/check", arguments)

    def benchmark(self, **arguments: Any) -> Report:
        """A warrior's score against the house, a hill's residents or chosen opponents."""
        return self._experiment("POST /api/benchmark", arguments)

    def compare(self, **arguments: Any) -> Report:
        """Whether a new version of a warrior is better than the old."""
        return self._experiment("POST /api/compare", arguments)

    def explain(self, **arguments: Any) -> Report:
        """Why a warrior loses."""
        return self._experiment("POST /api/explain", arguments)

    def tune(self, **arguments: Any) -> Report:
        """The best values for a warrior's EQU constants."""
        return self._experiment("POST /api/tune", arguments)

    def trace(self, **arguments: Any) -> Report:
        """The steps around a moment of a round."""
        return self._experiment("POST /api/trace", arguments)

    def _experiment(self, route: str, arguments: dict[str, Any]) -> Report:
        sent = {name: _decoded(value) for name, value in arguments.items()}
        return self._connection.reply(route, sent, busy_for=_WORK_SECONDS)


def _decoded(value: object) -> object:
    """Sources may be a file's bytes."""
    if isinstance(value, list | tuple):
        return [_decoded(item) for item in value]
    return as_text(value) if isinstance(value, bytes) else value
