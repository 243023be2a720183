"""Importing a folder of warriors as a hill's residents."""

from pathlib import PurePosixPath

from pydantic import BaseModel, Field
from sqlmodel import Session

import corewars

from ..bootstrap import IMPORTED
from ..errors import ArenaError, ErrorBody, Invalid, TooLarge
from ..store import entries, players, warriors
from ..store.lookup import by_id, by_name
from ..store.tables import Entry, Hill
from ..text import one_line
from ..views.stored import optional
from .arguments import Arguments, Name, storable
from .hills import assemble_for
from .registry import ADMINS, Call, operation
from .warriors import check_size

MAX_FILES = 100
UNNAMED = corewars.assemble("dat 0, 0").name


class File(Arguments):
    # Unchecked here, so that a bad file is refused alone.
    name: str = Field(description="The file's. It names a warrior that has no ;name line.")
    source: str = Field(description="Redcode, at most 256 KB.")


class ImportWarriors(Arguments):
    hill: Name
    files: list[File] = Field(min_length=1, max_length=MAX_FILES)


class ImportedFile(BaseModel):
    name: str = Field(description="The file's.")
    warrior_id: int | None = optional("Unless there is an error.")
    entry_id: int | None = optional("For wait_for_entry.")
    created: bool | None = optional("False if this code was imported to this hill before.")
    error: ErrorBody | None = optional("Why this file was left out.")


class Imported(BaseModel):
    hill: str
    files: list[ImportedFile] = Field(description="In the order given.")


@operation("POST /api/hills/{hill}/imports", ADMINS)
async def import_warriors(call: Call, args: ImportWarriors) -> Imported:
    """Enter up to 100 files on a hill, under its rules, as warriors of the player IMPORTED, who has
    no cooldown or cap. Each file gets an entry or an error of its own. Code that was imported to
    this hill before is left as it is. Returns before the entries are played."""
    hill = await call.arena.read(lambda session: by_name(session, Hill, args.hill))
    codes = [await _assembled(call, file, hill) for file in args.files]

    def enter_all(session: Session) -> Imported:
        owner = players.get(session, IMPORTED)
        hashes = [code.hash for code in codes if isinstance(code, corewars.Warrior)]
        known = entries.made_by(session, hill, owner.id, hashes)

        def enter(name: str, code: corewars.Warrior) -> ImportedFile:
            if created := code.hash not in known:
                entries.check_not_resident(session, hill, code.hash)
                title = PurePosixPath(name).stem if code.name == UNNAMED else ""
                warrior, _ = warriors.save(session, owner.id, hill.ruleset, code, title)
                entry_id = entries.add(session, hill, warrior, code.hash)
                known[code.hash] = by_id(session, Entry, entry_id)
            entry = known[code.hash]
            return ImportedFile(
                name=name, warrior_id=entry.warrior_id, entry_id=entry.id, created=created
            )

        files = []
        for file, code in zip(args.files, codes, strict=True):
            name = one_line(file.name, 255)
            try:
                if isinstance(code, ArenaError):
                    raise code
                files.append(enter(name, code))
            except ArenaError as error:
                files.append(ImportedFile(name=name, error=error.reply().error))
        return Imported(hill=hill.name, files=files)

    return await call.arena.write(enter_all)


async def _assembled(call: Call, file: File, hill: Hill) -> corewars.Warrior | ArenaError:
    try:
        storable(file.source)
    except ValueError as error:
        return Invalid("invalid_source", str(error))
    try:
        check_size(file.source)
        return await assemble_for(call, file.source, hill)
    except (Invalid, TooLarge) as error:
        return error
