"""Duels and their bots."""

from sqlmodel import Session, col, select

from .tables import Duel, Duelist, Status


def newest(
    session: Session,
    limit: int,
    before_id: int | None,
    *,
    status: Status | None,
    player_id: int | None,
    bot_id: int | None,
) -> list[Duel]:
    query = select(Duel)
    if status is not None:
        query = query.filter_by(status=status)
    for column, id in ((Duelist.player_id, player_id), (Duelist.bot_id, bot_id)):
        if id is not None:
            query = query.where(col(Duel.id).in_(select(Duelist.duel_id).where(column == id)))
    if before_id is not None:
        query = query.where(Duel.id < before_id)
    return list(session.exec(query.order_by(col(Duel.id).desc()).limit(limit)).unique())
