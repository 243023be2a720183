"""A season as a fold over its events. Nothing here knows of a database, a clock or a transport."""

# These add their events to `events.EVENTS`, which is therefore whole wherever it is imported.
from . import council, diplomacy

__all__ = ["council", "diplomacy"]
