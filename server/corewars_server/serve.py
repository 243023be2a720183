"""Starting and stopping the server process."""

import asyncio
import logging
import signal
import socket
from dataclasses import replace

import hypercorn.asyncio

from corewars.internal import write_private

from . import datadir, logs
from .arena import Arena
from .errors import ArenaError, StartupError
from .settings import MAX_MESSAGE_BYTES, Settings
from .transports import app, dashboard
from .transports.guard import is_loopback
from .transports.port import Port, PortConfig

log = logging.getLogger(__name__)

GRACE_SECONDS = 2


def run(settings: Settings) -> None:
    """Serve until SIGINT or SIGTERM."""
    try:
        with logs.to_stderr(settings.log_format, settings.log_level):
            asyncio.run(_serve(settings))
    except OSError as error:
        raise StartupError(str(error)) from error


async def _serve(settings: Settings) -> None:
    with _bind(settings) as listener:
        settings = replace(settings, port=listener.getsockname()[1])
        async with Arena.open(settings) as arena:
            stop = _stop_on_signal(arena, listener)
            log.info("Starting on %s; a first start takes a few seconds", settings.data)
            # One left by a crash could point `corewars invite` at whatever has the port now.
            url_file = settings.data / datadir.SERVER_URL
            url_file.unlink(missing_ok=True)
            await _check_trust(arena)
            await arena.house_seated()
            if stop.is_set():
                return
            application = app.create(arena, listener)
            listener.listen()
            write_private(url_file, settings.local_url)
            log.info("The arena is open at %s, with MCP at %s/mcp", settings.url, settings.url)
            if not dashboard.is_built():
                log.warning("%s", dashboard.MISSING)
            log.info("Add a player: corewars invite NAME --data %s", settings.data)
            config = PortConfig(listener)
            config.errorlog = logging.getLogger("hypercorn")
            config.graceful_timeout = GRACE_SECONDS + 1
            config.websocket_max_message_size = MAX_MESSAGE_BYTES
            try:
                await hypercorn.asyncio.serve(
                    application, config, shutdown_trigger=stop.wait, mode="asgi"
                )
            finally:
                url_file.unlink(missing_ok=True)


def _bind(settings: Settings) -> Port:
    """Bound first, so that a busy port is reported at once; listened on only when ready."""
    listener = Port(socket.AF_INET6 if ":" in settings.host else socket.AF_INET)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    # The kernel finds clients that have vanished: Hypercorn's pings would hold up a shutdown.
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    try:
        listener.bind((settings.host, settings.port))
    except OSError as error:
        listener.close()
        raise StartupError(
            f"cannot listen on {settings.host} port {settings.port}: {error.strerror}"
        ) from None
    return listener


def _stop_on_signal(arena: Arena, listener: Port) -> asyncio.Event:
    loop, stop = asyncio.get_running_loop(), asyncio.Event()

    def begin_shutdown() -> None:
        arena.stop()
        stop.set()
        loop.call_later(GRACE_SECONDS, listener.cut_all)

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
