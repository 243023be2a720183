"""Every match in order, a page at a time."""

from sqlmodel import Session, col, select

from .lookup import by_name
from .tables import Hill, Match, Outcomes, Ruleset


def page(
    session: Session, after_id: int, size: int, *, hill: str | None, ruleset: str | None
) -> list[Match]:
    query = select(Match).where(Match.id > after_id)
    if hill:
        query = query.where(Match.hill_id == by_name(session, Hill, hill).id)
    if ruleset:
        query = query.where(Match.ruleset_id == by_name(session, Ruleset, ruleset).id)
    return list(session.exec(query.order_by(col(Match.id)).limit(size)).unique())


def outcomes(session: Session, matches: list[Match]) -> dict[int, Outcomes]:
    query = select(Outcomes).where(col(Outcomes.match_id).in_([match.id for match in matches]))
    return {row.match_id: row for row in session.exec(query)}
