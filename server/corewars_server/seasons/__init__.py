"""A season as a fold over its events. Nothing here knows of a database, a clock or a transport."""
