"""What every arena starts with. Safe to repeat, and to interrupt."""

from pathlib import Path

from sqlmodel import Session

import corewars

from . import datadir
from .store import entries, players, warriors
from .store.database import Database
from .store.lookup import by_name, every
from .store.tables import Hill, Role, Ruleset, Visibility

HOUSE = "HOUSE"
ADMIN = "ADMIN"

# For each preset: rounds in a match (None is every placement) and the size of its hill.
HILLS: dict[str, tuple[int | None, int]] = {
    "cw88lite": (20, 10),
    "94": (250, 20),
    "94nop": (250, 20),
    "88": (250, 20),
    "tiny": (200, 25),
    "nano": (None, 25),
    "lp": (200, 25),
    "94x": (250, 20),
}


def furnish(database: Database, data: Path) -> None:
    token_file = data / datadir.ADMIN_TOKEN
    with database.write() as session:
        new_token = _renew_admin_token(session, datadir.read_line(token_file))
        house = players.find_or_create(session, HOUSE, Role.HOUSE)
        existing = {ruleset.name for ruleset in every(session, Ruleset)}
        for name in HILLS:
            if name not in existing:
                _add_preset(session, name)
            _enter_house(session, by_name(session, Hill, name), house.id)
    if new_token is not None:
        datadir.write_private(token_file, new_token)


def _renew_admin_token(session: Session, on_file: str | None) -> str | None:
    """A new token, in place of all others, unless the one on file is good."""
    admin = players.find_or_create(session, ADMIN, Role.ADMIN)
    if on_file and players.holder_of(session, on_file) is admin:
        return None
    players.revoke_tokens(session, admin)
    return players.issue_token(session, admin)


def _add_preset(session: Session, name: str) -> None:
    rounds, size = HILLS[name]
    settings = corewars.PRESETS[name].to_dict()
    ruleset = Ruleset(name=name, settings=settings, visibility=Visibility.FORENSICS, rounds=rounds)
    session.add(ruleset)
    session.flush()
    session.add(Hill(name=name, ruleset_id=ruleset.id, rounds=rounds, size=size))


def _enter_house(session: Session, hill: Hill, house_id: int) -> None:
    for code in corewars.house(hill.ruleset.name):
        warrior, created = warriors.save(session, house_id, hill.ruleset, code)
        # Only once: a house warrior that has been pushed off stays off.
        if created:
            entries.add(session, hill, warrior, code.hash)
