"""OAuth, for MCP clients that cannot send a fixed header."""

from .discovery import challenge
from .routes import OPEN_PATHS, PATHS, create

__all__ = ["OPEN_PATHS", "PATHS", "challenge", "create"]
