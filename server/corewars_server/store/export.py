"""Every match in order, a page at a time."""

from sqlmodel import Session, col, select

from .lookup import by_name
from .tables import Entry, Hill, Match, Outcomes, Ruleset


def page(
    session: Session, after_id: int, size: int, *, hill: str | None, ruleset: str | None
) -> list[Match]:
    query = select(Match).where(Match.id > after_id)
    if hill:
        # Correlated, so that a page walks the ids in order instead of sorting the whole hill.
        hill_id = select(Entry.hill_id).where(Entry.id == Match.entry_id).scalar_subquery()
        query = query.where(hill_id == by_name(session, Hill, hill).id)
    if ruleset:
        query = query.where(Match.ruleset_id == by_name(session, Ruleset, ruleset).id)
    return list(session.exec(query.order_by(col(Match.id)).limit(size)).unique())


def outcomes(session: Session, matches: list[Match]) -> dict[int, Outcomes]:
    query = select(Outcomes).where(col(Outcomes.match_id).in_([match.id for match in matches]))
    return {row.match_id: row for row in session.exec(query)}
