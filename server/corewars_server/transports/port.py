"""The listening socket, which can cut the connections that it has accepted.

Hypercorn closes a connection only once its buffer has drained, which is never if the client has
stopped reading. That would keep the memory, and hold up a shutdown.
"""

import socket
from contextlib import suppress
from typing import Any
from weakref import WeakValueDictionary

from hypercorn.config import Config, Sockets

Peer = tuple[str, int]


class Port(socket.socket):
    def __init__(self, family: socket.AddressFamily) -> None:
        super().__init__(family)
        self._accepted: WeakValueDictionary[Peer, socket.socket] = WeakValueDictionary()

    def accept(self) -> tuple[socket.socket, Any]:
        connection, address = super().accept()
        self._accepted[address[:2]] = connection
        return connection, address

    def cut(self, peer: Peer) -> None:
        if connection := self._accepted.get(peer):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def cut_all(self) -> None:
        for peer in list(self._accepted):
            self.cut(peer)


class PortConfig(Config):
    def __init__(self, port: Port) -> None:
        super().__init__()
        self._port = port

    def create_sockets(self) -> Sockets:
        self._port.setblocking(False)
        return Sockets(secure_sockets=[], insecure_sockets=[self._port], quic_sockets=[])
