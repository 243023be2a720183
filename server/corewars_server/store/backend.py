"""What differs from one kind of database to another."""

from contextlib import AbstractContextManager
from typing import Protocol

from sqlalchemy import Connection, Engine, Table


class Backend(Protocol):
    # For the host to read; it holds no password.
    name: str
    # Each transaction sees one snapshot.
    reading: Engine
    # These two share one connection. A commit of the second can be lost in a power cut.
    synced: Engine
    unsynced: Engine

    def claim(self) -> AbstractContextManager[None]:
        """Keep other servers from writing. The claim dies with the process, however it ends."""

    def is_full(self, error: BaseException) -> bool:
        """Whether the driver's error could mean that there is no room to write."""

    def renumber(self, connection: Connection, table: Table) -> None:
        """After rows were inserted with their ids, make the next id follow them."""
