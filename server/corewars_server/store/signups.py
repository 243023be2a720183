"""Players who register themselves."""

import math
import re
from datetime import timedelta

from sqlmodel import Session, col, select

from ..errors import Busy, Conflict
from ..settings import MAX_SIGNUPS, MAX_SIGNUPS_PER_MINUTE
from ..text import quoted
from . import players
from .lookup import count
from .tables import Player, now
from .tables.audit import Signup

# Names that could pass for the arena's own voice.
_RESERVED = re.compile(
    r"(house|admin|administrator|root|system|corewars|spectator|anonymous)[0-9._-]*", re.IGNORECASE
)


def create(session: Session, name: str) -> Player:
    if players.find(session, name) or _RESERVED.fullmatch(name):
        raise Conflict("name_taken", f"the name {quoted(name)} is taken or reserved")
    if count(session, Signup) >= MAX_SIGNUPS:
        message = f"{MAX_SIGNUPS} players have registered, which is the limit: ask the host"
        raise Conflict("registration_full", message, limit=MAX_SIGNUPS)
    _check_rate(session)
    player = players.create(session, name)
    session.add(Signup(player_id=player.id))
    return player


def _check_rate(session: Session) -> None:
    limit = MAX_SIGNUPS_PER_MINUTE
    latest = select(Signup.created_at).order_by(col(Signup.id).desc())
    earliest = session.exec(latest.offset(limit - 1).limit(1)).first()
    if earliest and (wait := (earliest + timedelta(minutes=1) - now()).total_seconds()) > 0:
        message = f"{limit} players have registered in the last minute"
        raise Busy("too_many_registrations", message, limit=limit, retry_after=math.ceil(wait))
