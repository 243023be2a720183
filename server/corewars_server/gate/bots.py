"""What a caller may see of a bot. Its source and output are its owner's alone, not the admin's."""

from collections.abc import Sequence

from sqlmodel import Session

from ..errors import Forbidden
from ..identity import Caller
from ..store import bots
from ..store.tables import Bot, BotLog
from ..views.bots import BotBrief, BotLogView, BotView


def brief(session: Session, bot: Bot) -> BotBrief:
    rating = bots.rating(session, bot)
    return BotBrief(
        id=bot.id,
        name=bot.name,
        version=bot.version,
        player=bot.player.name,
        status="retired" if bot.retired else "active" if bot.version else "remote",
        games=rating.games if rating else 0,
        rating=round(rating.rating, 2) if rating else None,
        created_at=bot.created_at.replace(microsecond=0),
    )


def view(session: Session, caller: Caller, bot: Bot) -> BotView:
    shown = bot.version and bot.player_id == caller.player_id
    source = bots.code(session, bot.id).source if shown else None
    return BotView(**dict(brief(session, bot)), source=source)


def logs(caller: Caller, bot: Bot, rows: Sequence[BotLog]) -> list[BotLogView]:
    check_owner(caller, bot)
    return [
        BotLogView(
            id=row.id,
            duel_id=row.duel_id,
            created_at=row.created_at.replace(microsecond=0),
            output=row.output,
            faults=row.faults,
        )
        for row in rows
    ]


def check_owner(caller: Caller, bot: Bot) -> None:
    if bot.player_id != caller.player_id:
        raise Forbidden("not_your_bot", f"bot {bot.id} is another player's")
