"""Who is calling."""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass

from sqlmodel import Session

from .errors import Forbidden, Unauthorized
from .store import grants, players
from .store.tables import SEAT_ROLES, Player, Role
from .text import quoted


@dataclass(frozen=True)
class Caller:
    role: Role
    # No player has id 0, so a spectator owns nothing.
    player_id: int = 0
    name: str | None = None

    @classmethod
    def of(cls, player: Player) -> "Caller":
        return cls(player.role, player.id, player.name)


SPECTATOR = Caller(Role.SPECTATOR)
# For what the server does of its own accord, such as looking up a token.
SERVER = Caller(Role.HOUSE)
# Whose turn a transaction takes.
CALLER = ContextVar("caller", default=SERVER)


class Holders:
    """Who holds which token. Players' own are remembered, which saves each call a query."""

    def __init__(self) -> None:
        self._known: dict[str, Caller] = {}

    def known(self, token: str) -> Caller | None:
        return self._known.get(players.digest(token))

    def lookup(self, token: str) -> Callable[[Session], Caller]:
        # Taken before the query, so that one which a revocation overtakes is forgotten too.
        known = self._known

        def query(session: Session) -> Caller:
            if token.startswith(grants.ACCESS_PREFIX):
                return _by_grant(session, token)
            player = players.holder_of(session, token)
            if player is None:
                raise Unauthorized("invalid_token", "this token is unknown or has been revoked")
            return known.setdefault(players.digest(token), Caller.of(player))

        return query

    def forget(self) -> None:
        """Call after committing a revocation."""
        self._known = {}


def _by_grant(session: Session, access: str) -> Caller:
    """An OAuth client plays under the name of whoever let it in, but never as the admin."""
    player = grants.grantor_of(session, access)
    if player is None:
        raise Unauthorized("invalid_token", "this access token has expired or has been revoked")
    return Caller(player.role if player.role in SEAT_ROLES else Role.PLAYER, player.id, player.name)


def on_trust(session: Session, name: str) -> Caller | None:
    """The player that a bare name stands for on a trusted server; None if it is new."""
    player = players.find(session, name)
    if player is None:
        return None
    # Revoking a token must not throw the player's warriors open to anyone who asks.
    if player.role is not Role.PLAYER or players.ever_held_a_token(session, player):
        raise Forbidden("name_protected", f"{quoted(player.name)} cannot be used without a token")
    return Caller.of(player)


def enrol_on_trust(session: Session, name: str) -> Caller:
    return on_trust(session, name) or Caller.of(players.create(session, name))
