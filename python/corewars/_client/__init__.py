"""A client for an arena's REST API. Only `connection` imports httpx, once a client is made."""
