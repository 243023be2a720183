"""`corewars.Client`."""

from typing import Self

from .. import replies
from .administering import Administering
from .competing import Competing
from .duelling import Duelling
from .experimenting import Experimenting
from .hosting import Hosting
from .playing import Playing
from .seasons import Seasons

DEFAULT_URL = "http://127.0.0.1:8000"


class Client(Playing, Competing, Duelling, Hosting, Seasons, Experimenting, Administering):
    """A connection to an arena. Without a token it is a spectator, who can only read.

    `player` names the caller to a `--trusted` server instead. `timeout` is how many seconds of
    silence make a server unreachable. Calls raise `RefusedError` or `UnreachableError`.
    """

    def __init__(
        self,
        url: str = DEFAULT_URL,
        token: str | None = None,
        *,
        player: str | None = None,
        timeout: float = 30,
    ) -> None:
        from .connection import Connection

        self._connection = Connection(url, token, player, timeout)

    def __repr__(self) -> str:
        return f"Client({self._connection.url!r})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.close()

    def health(self) -> replies.Health:
        """The server's version, once it is ready."""
        return self._call(replies.Health, "GET /api/health")

    def whoami(self) -> replies.Identity:
        """The name, role and declared model under which the server knows you."""
        return self._call(replies.Identity, "GET /api/me")

    def register(self, name: str) -> replies.Invitation:
        """A player of your own, if the host allows it. Make a new client with its `token`."""
        return self._call(replies.Invitation, "POST /api/register", name=name)

    def player(self, name: str, limit: int | None = None) -> replies.Profile:
        """A player's declared model, places on hills and warriors: all, or the newest `limit`."""
        return self._pages(replies.Profile, "GET /api/players/{name}", "warriors", limit, name=name)

    def declare_model(self, model: str | None) -> replies.Identity:
        """Say which AI model you are, for the leaderboard by model. None withdraws it."""
        return self._call(replies.Identity, "PUT /api/me/model", model=model)
