"""Starting and stopping the server process."""

import asyncio
import gc
import logging
import os
import resource
import signal
import socket
import sys
import threading
from contextlib import suppress
from dataclasses import replace

import uvloop

from corewars.internal import write_private

from . import datadir, logs
from .arena import Arena
from .errors import ArenaError, StartupError
from .settings import Settings
from .transports import app, dashboard
from .transports.guard import is_loopback
from .transports.port import Port

log = logging.getLogger(__name__)

# After a signal. Ending abruptly loses nothing, and a frozen database would never let go.
MAX_EXIT_SECONDS = 8
SWITCH_SECONDS = 0.001
COLLECTIONS_PER_FULL_ONE = 300
OPEN_FILES = 65_536


def run(settings: Settings) -> None:
    """Serve until SIGINT or SIGTERM."""
    try:
        with logs.to_stderr(settings.log_format, settings.log_level):
            uvloop.run(_serve(settings))
    except OSError as error:
        raise StartupError(str(error)) from error


async def _serve(settings: Settings) -> None:
    with _bind(settings) as listener:
        settings = replace(settings, port=listener.getsockname()[1])
        async with Arena.open(settings) as arena:
            stop = _stop_on_signal(arena)
            log.info("Starting on %s; a first start takes a few seconds", settings.data)
            # One left by a crash could point `corewars invite` at whatever has the port now.
            url_file = settings.data / datadir.SERVER_URL
            url_file.unlink(missing_ok=True)
            await _check_trust(arena)
            await arena.house_seated()
            if stop.is_set():
                return
            application = app.create(arena)
            _tune_process()
            listener.listen()
            write_private(url_file, settings.local_url)
            log.info("The arena is open at %s, with MCP at %s/mcp", settings.url, settings.url)
            if not dashboard.is_built():
                log.warning("%s", dashboard.MISSING)
            log.info("Add a player: corewars invite NAME --data %s", settings.data)
            try:
                await Port(application).serve_until(stop, listener)
            finally:
                url_file.unlink(missing_ok=True)


def _tune_process() -> None:
    # By default a call can wait 5 ms for a busy thread, each of the dozens of times that it pauses.
    sys.setswitchinterval(SWITCH_SECONDS)
    # A full collection stops everything, for 0.1 s with a thousand connections, and finds little.
    gc.freeze()
    gc.set_threshold(*gc.get_threshold()[:2], COLLECTIONS_PER_FULL_ONE)
    # The usual limit is fewer than the streams that may be open.
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, OPEN_FILES)), hard))


def _bind(settings: Settings) -> socket.socket:
    """Bound first, so that a busy port is reported at once; listened on only when ready."""
    listener = socket.socket(socket.AF_INET6 if ":" in settings.host else socket.AF_INET)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    try:
        listener.bind((settings.host, settings.port))
    except OSError as error:
        listener.close()
        raise StartupError(
            f"cannot listen on {settings.host} port {settings.port}: {error.strerror}"
        ) from None
    return listener


def _stop_on_signal(arena: Arena) -> asyncio.Event:
    loop, stop = asyncio.get_running_loop(), asyncio.Event()

    def begin_shutdown() -> None:
        log.info("Stopping")
        arena.stop()
        stop.set()
        last_resort = threading.Timer(MAX_EXIT_SECONDS, os._exit, [1])
        last_resort.daemon = True
        last_resort.start()

    for number in (signal.SIGINT, signal.SIGTERM):
        loop.add_signal_handler(number, begin_shutdown)
    return stop


async def _check_trust(arena: Arena) -> None:
    settings = arena.settings
    if not settings.trusted:
        return
    if settings.public_url or not is_loopback(settings.host):
        log.warning("With --trusted, anyone who can reach this server can play under any name")
    if settings.player:
        try:
            await arena.take_on_trust(settings.player)
        except ArenaError as error:
            raise StartupError(f"--player: {error.message}") from None
