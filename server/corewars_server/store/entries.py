"""The life of a hill entry: queued, a qualifying set, a standing set, a verdict.

Each step happens in the transaction that makes it due, so a crash never leaves an entry between
steps, and a hill does not change until an entry's last match is in.
"""

import math

from sqlalchemy import bindparam
from sqlmodel import Session, col, select

from ..errors import Busy, Conflict
from ..settings import MAX_PENDING_ENTRIES, MAX_PENDING_ENTRIES_PER_PLAYER
from . import matches, standings
from .lookup import by_id, count, newest, rows
from .standings import Contender, Standing
from .tables import PENDING, Entry, Hill, Kind, Match, Player, Role, Status, Verdict, Warrior, now

_ALREADY_RESIDENT = "the same code is already on this hill"
_IS_PENDING = col(Entry.status).in_(PENDING)
# Built once: building a statement costs more than running it.
_ON_HILL = select(Entry.id).where(Entry.hill_id == bindparam("hill"))
_TWINS = _ON_HILL.filter_by(seated=True, hash=bindparam("hash"))
_OLDEST = _ON_HILL.filter_by(status=bindparam("status")).order_by(col(Entry.id)).limit(1)
_STATUSES = select(Match.status).where(Match.entry_id == bindparam("entry"))


def check_allowed(session: Session, hill: Hill, player_id: int, code_hash: str) -> None:
    """Refuse an entry that a player may not make now."""
    waiting = session.exec(
        select(Entry.id, Entry.hill_id, Entry.hash).where(_IS_PENDING, Entry.player_id == player_id)
    ).all()
    if twin := next((id for id, *entered in waiting if entered == [hill.id, code_hash]), None):
        message = f"you have entered this code already: wait for entry {twin}"
        raise Conflict("already_entered", message, entry_id=twin)
    mine = Entry.player_id == player_id, Entry.hill_id == hill.id
    for last in newest(session, Entry, 1, None, *mine):
        elapsed = max(0.0, (now() - last.created_at).total_seconds())
        if (wait := math.ceil(hill.cooldown_seconds - elapsed)) > 0:
            message = f"you may enter this hill once every {hill.cooldown_seconds} s; wait {wait} s"
            raise Conflict("cooldown", message, retry_after=wait)
        # Entries resolve in order, so a line of one player's would keep all others waiting.
        if hill.cooldown_seconds and last.status in PENDING:
            message = f"you may enter this hill again once entry {last.id} has its verdict"
            raise Conflict("cooldown", message, retry_after=1, entry_id=last.id)
    if len(waiting) >= (limit := MAX_PENDING_ENTRIES_PER_PLAYER):
        raise Busy("too_many_entries", f"you have {limit} unfinished entries", limit=limit)
    # A long import delays its own hill, and must not close the others.
    role = select(Player.role).where(Player.id == Entry.player_id).scalar_subquery()
    if count(session, Entry, _IS_PENDING, role != Role.IMPORTED) >= (limit := MAX_PENDING_ENTRIES):
        raise Busy("queue_full", f"{limit} entries are waiting", limit=limit, retry_after=5)


def check_not_resident(session: Session, hill: Hill, code_hash: str) -> None:
    if resident_with(session, hill, code_hash):
        raise already_resident()


def already_resident() -> Conflict:
    return Conflict("already_resident", _ALREADY_RESIDENT)


def resident_with(session: Session, hill: Hill, code_hash: str) -> Entry | None:
    twins = rows(session, _TWINS, hill=hill.id, hash=code_hash)
    return by_id(session, Entry, twins[0].id) if twins else None


def made_by(session: Session, hill: Hill, player_id: int, hashes: list[str]) -> dict[str, Entry]:
    """A player's entries of these listings, by hash, whatever became of them."""
    query = select(Entry).filter_by(player_id=player_id, hill_id=hill.id)
    return {entry.hash: entry for entry in session.exec(query.where(col(Entry.hash).in_(hashes)))}


def hills_seating(session: Session, player_id: int) -> list[Hill]:
    # By the seats, which are few, and not by the player, whose entries may be many.
    seats = session.exec(select(Entry.hill_id, Entry.player_id).filter_by(seated=True))
    ids = {hill_id for hill_id, holder in seats if holder == player_id}
    return list(session.exec(select(Hill).where(col(Hill.id).in_(ids)))) if ids else []


def add(session: Session, hill: Hill, warrior: Warrior, code_hash: str) -> int:
    entry = Entry(
        hill_id=hill.id, warrior_id=warrior.id, player_id=warrior.player_id, hash=code_hash
    )
    if resident_with(session, hill, code_hash):
        _conclude(entry, Verdict.REJECTED, _ALREADY_RESIDENT)
    session.add(entry)
    session.flush()
    advance(session, hill.id)
    return entry.id


def pending_on(session: Session, hill_id: int, before_id: int | None = None) -> int:
    earlier = before_id is None or Entry.id < before_id
    return count(session, Entry, _IS_PENDING, Entry.hill_id == hill_id, earlier)


def pending_of(session: Session, player_id: int) -> list[int]:
    return list(session.exec(select(Entry.id).where(_IS_PENDING, Entry.player_id == player_id)))


def judged_on(session: Session, hill: Hill, limit: int, before_id: int | None) -> list[Entry]:
    """Entries that have a verdict, newest first."""
    judged = Entry.status == Status.DONE, Entry.hill_id == hill.id
    return newest(session, Entry, limit, before_id, *judged)


def evicted_by(session: Session, entries: list[Entry]) -> dict[int | None, Entry]:
    """By `evicts_entry_id`."""
    ids = [entry.evicts_entry_id for entry in entries if entry.evicts_entry_id]
    return {one.id: one for one in session.exec(select(Entry).where(col(Entry.id).in_(ids)))}


def advance(session: Session, hill_id: int) -> list[int]:
    """Take every step that is due on a hill, oldest entry first. Returns the entries that ended."""
    ended = []
    while entry := _due(session, hill_id):
        if entry.status is Status.QUEUED:
            _start(session, entry)
        elif failure := _first_failure(session, entry):
            entry.status, entry.reason = Status.ERROR, failure
        elif entry.stage is Kind.QUALIFYING:
            _judge(session, entry)
        else:
            _seat(session, entry)
        if entry.status not in PENDING:
            ended.append(entry.id)
    return ended


def _due(session: Session, hill_id: int) -> Entry | None:
    """The oldest pending entry, unless it waits for a match."""
    # One status at a time, since then the index has them in order.
    for status in (Status.RUNNING, Status.QUEUED):
        for (id,) in rows(session, _OLDEST, hill=hill_id, status=status):
            waits = any(one.status in PENDING for one in rows(session, _STATUSES, entry=id))
            return None if waits else by_id(session, Entry, id)
    return None


def _start(session: Session, entry: Entry) -> None:
    if resident_with(session, entry.hill, entry.hash):
        _conclude(entry, Verdict.REJECTED, _ALREADY_RESIDENT)
        return
    entry.status = Status.RUNNING
    residents = standings.residents(session, entry.hill)
    # With room to spare there is nothing to qualify for, which halves a first start or an import.
    if entry.warrior.player.is_exempt and len(residents) < entry.hill.size:
        entry.stage = Kind.STANDING
    _queue_set(session, entry, residents)


def _judge(session: Session, entry: Entry) -> None:
    table = standings.table(session, entry.hill, challenger=entry)
    dropped, reason = _who_must_go(table, entry)
    if dropped and dropped.id == entry.id:
        _place(entry, table)
        _conclude(entry, Verdict.REJECTED, reason)
        return
    entry.evicts_entry_id = dropped.id if dropped else None
    # Admission favours lucky seeds, so the standing is measured again on fresh ones.
    entry.stage = Kind.STANDING
    seated = {resident.id: resident for resident in standings.residents(session, entry.hill)}
    absent = entry.id, entry.evicts_entry_id
    staying = [seated[row.entry.id] for row in table if row.entry.id not in absent]
    rivals = [rival for rival in staying if entry.hill.melee or _counts(entry, rival)]
    _queue_set(session, entry, rivals)


def _who_must_go(table: list[Standing], challenger: Entry) -> tuple[Contender | None, str | None]:
    hill = challenger.hill
    own = [row.entry for row in table if row.entry.player_id == challenger.player_id]
    if len(own) > hill.player_cap and not challenger.warrior.player.is_exempt:
        places = f"{hill.player_cap} place{'s' * (hill.player_cap > 1)}"
        return own[-1], f"a player may hold {places}, and this was their weakest"
    if len(table) > hill.size:
        return table[-1].entry, f"the hill holds {hill.size} warriors, and this one came last"
    return None, None


def _seat(session: Session, entry: Entry) -> None:
    if entry.evicts_entry_id is not None:
        by_id(session, Entry, entry.evicts_entry_id).seated = False
    for survivor in standings.residents(session, entry.hill):
        survivor.age += 1
    entry.seated = True
    _place(entry, standings.table(session, entry.hill))
    _conclude(entry, Verdict.ADMITTED, None)


def _queue_set(session: Session, entry: Entry, residents: list[Entry]) -> None:
    hill = entry.hill

    def queue(*rivals: Entry) -> Match:
        field = [one.warrior for one in (entry, *rivals)]
        match = matches.new(entry.stage, hill.ruleset, field, hill.rounds)
        match.hill_id, match.entry_id = hill.id, entry.id
        session.add(match)
        return match

    if not hill.melee:
        for resident in residents:
            match = queue(resident)
            match.resident_entry_id, match.counts = resident.id, _counts(entry, resident)
    elif residents:
        queue(*residents)


def _counts(entry: Entry, resident: Entry) -> bool:
    """Otherwise two of a player's warriors could feed points to a third."""
    return entry.player_id != resident.player_id or entry.warrior.player.is_exempt


def _first_failure(session: Session, entry: Entry) -> str | None:
    errors = session.exec(select(Match.error).where(Match.entry_id == entry.id)).all()
    return next(filter(None, errors), None)


def _place(entry: Entry, table: list[Standing]) -> None:
    for rank, row in enumerate(table, start=1):
        if row.entry.id == entry.id:
            entry.rank, entry.score = rank, row.score


def _conclude(entry: Entry, verdict: Verdict, reason: str | None) -> None:
    entry.status, entry.verdict, entry.reason = Status.DONE, verdict, reason
