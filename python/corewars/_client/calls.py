"""What each group of a client's methods is built on: calling, paging and waiting."""

from collections.abc import Collection
from typing import TYPE_CHECKING, Any, TypeVar, cast

from .._errors import whole_number

if TYPE_CHECKING:
    from .connection import Connection

PAGE = 200
WAIT_SECONDS = 30
UNFINISHED = ("queued", "running")
Reply = TypeVar("Reply")


class Calls:
    _connection: "Connection"

    def _call(self, kind: type[Reply], route: str, /, **arguments: Any) -> Reply:
        return self._connection.call(kind, route, **arguments)

    def _pages(
        self, kind: type[Reply], route: str, key: str, limit: int | None, /, **arguments: Any
    ) -> Reply:
        """The first page, with the rows of every page under `key`: all, or the first `limit`."""
        wanted = 2**63 if limit is None else whole_number("limit", limit, 0, 2**63)
        rows: list[Any] = []
        before_id = first = None
        while True:
            size = max(1, min(PAGE, wanted - len(rows)))
            page: Any = self._call(kind, route, limit=size, before_id=before_id, **arguments)
            first = first or page
            rows += page[key]
            before_id = page.get("next_before_id") or page.get("next_before_ids", {}).get(key)
            if before_id is None or len(rows) >= wanted:
                first.pop("next_before_id", None)
                return cast(Reply, first | {key: rows[:wanted]})

    def _wait(
        self, kind: type[Reply], route: str, pending: Collection[str], /, **arguments: Any
    ) -> Reply:
        """The first reply whose status is not `pending`."""
        while True:
            reply: Any = self._call(kind, route, timeout=WAIT_SECONDS, **arguments)
            if reply["status"] not in pending:
                return cast(Reply, reply)
