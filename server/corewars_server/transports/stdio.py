"""The MCP tools over standard input and output, for one player on an arena of their own."""

import asyncio
import signal

from mcp.server.stdio import stdio_server

from .. import logs
from ..arena import Arena
from ..errors import ArenaError, StartupError
from ..settings import Settings
from . import mcp


def run(settings: Settings, player: str) -> None:
    """Serve until standard input closes."""
    # A thread is blocked on standard input and cannot be stopped; dying at once loses nothing.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        with logs.to_stderr("text", "warning"):
            asyncio.run(_serve(settings, player))
    except OSError as error:
        raise StartupError(str(error)) from error


async def _serve(settings: Settings, player: str) -> None:
    async with Arena.open(settings) as arena:
        try:
            caller = await arena.take_on_trust(player)
        except ArenaError as error:
            raise StartupError(f"--player: {error.message}") from None
        # Clients give up on a slow handshake, so it is the first call that waits for the house.
        seated = asyncio.create_task(arena.house_seated())
        server = mcp.create(arena, lambda _: (caller, None), ready=seated)
        try:
            async with stdio_server() as (reader, writer):
                await server.run(reader, writer, server.create_initialization_options())
        finally:
            seated.cancel()
