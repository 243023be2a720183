"""A TCP relay to PostgreSQL that can be cut, at any time or just as a commit lands."""

import select
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress

from sqlalchemy import make_url


class _Relay(socketserver.BaseRequestHandler):
    def handle(self):
        wire, client = self.server, self.request
        with suppress(OSError), socket.create_connection(wire.target) as database:
            doomed = committing = False
            while not wire.cut:
                for end in select.select([client, database], [], [], 0.02)[0]:
                    if not (data := end.recv(65536)) or committing:
                        return
                    if wire.doomed and wire.doomed[0] in data:
                        doomed = wire.doomed.pop(0)
                    committing = doomed and end is client and b"COMMIT" in data
                    (database if end is client else client).sendall(data)


class Wire(socketserver.ThreadingTCPServer):
    daemon_threads = True
    cut = False
    # For each of these statements in turn, one transaction commits but never hears so.
    doomed = ()


@contextmanager
def wire_to(database):
    url = make_url(database)
    with Wire(("127.0.0.1", 0), _Relay) as wire:
        wire.target = url.host, url.port or 5432
        through = url.set(host="127.0.0.1", port=wire.server_address[1])
        wire.url = through.update_query_dict({"sslmode": "disable"}).render_as_string(False)
        threading.Thread(target=wire.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield wire
        finally:
            wire.shutdown()
