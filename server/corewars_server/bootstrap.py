"""What every arena starts with. Safe to repeat, and to interrupt."""

from pathlib import Path

from sqlmodel import Session

import corewars
from corewars.internal import write_private

from . import datadir
from .store import duels, entries, players, warriors
from .store.database import Database
from .store.lookup import by_name, count, every
from .store.tables import Hill, Role, Ruleset, Visibility

HOUSE = "HOUSE"
ADMIN = "ADMIN"
IMPORTED = "IMPORTED"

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
MELEE_HILL = "melee"


def furnish(database: Database, data: Path) -> None:
    token_file = data / datadir.ADMIN_TOKEN
    with database.write() as session:
        new_token = _renew_admin_token(session, datadir.read_line(token_file))
        house = players.find_or_create(session, HOUSE, Role.HOUSE)
        players.find_or_create(session, IMPORTED, Role.IMPORTED)
        existing = {ruleset.name for ruleset in every(session, Ruleset)}
        for name in HILLS:
            if name not in existing:
                _add_preset(session, name)
            _enter_house(session, by_name(session, Hill, name), house.id)
        if not count(session, Hill, Hill.name == MELEE_HILL):
            _add_melee_hill(session)
        duels.void(session, "the server stopped in mid-game")
    if new_token is not None:
        write_private(token_file, new_token)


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
    session.add(Hill.new(name, ruleset, rounds, size))


def _add_melee_hill(session: Session) -> None:
    ruleset = by_name(session, Ruleset, "94nop")
    hill = Hill.new(MELEE_HILL, ruleset, rounds=100, size=9, melee=True)
    session.add(hill)
    session.flush()
    for warrior in warriors.of_house(session, ruleset):
        entries.add(session, hill, warrior, warrior.hash)


def _enter_house(session: Session, hill: Hill, house_id: int) -> None:
    for code in corewars.house(hill.ruleset.name):
        warrior, created = warriors.save(session, house_id, hill.ruleset, code)
        # Only once: a house warrior that has been pushed off stays off.
        if created:
            entries.add(session, hill, warrior, code.hash)
