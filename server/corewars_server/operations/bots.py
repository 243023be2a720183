"""Hosted bots, which the server plays while their owners are away."""

import asyncio
from typing import Annotated

from pydantic import Field
from sqlmodel import Session

from ..errors import Conflict
from ..gate import bots as gate
from ..store import bots
from ..store.lookup import by_id
from ..store.tables import Bot
from ..views.bots import BotBrief, BotList, BotLogs, BotView, UploadedBot
from .arguments import Arguments, Id, Number, Page, Text
from .registry import ANYONE, PLAYERS, Call, operation
from .warriors import check_size


class UploadBot(Arguments):
    source: Text = Field(description="Python with one subclass of corewars.Bot, at most 256 KB.")


class OneBot(Arguments):
    bot_id: Id


class GetBotLogs(Page):
    limit: Annotated[int, Field(ge=1, le=200), Number] = 3
    bot_id: Id


@operation("POST /api/bots", PLAYERS)
async def upload_bot(call: Call, args: UploadBot) -> UploadedBot:
    """Upload a duel bot, which the server then plays on the ladder "duel", in a sandbox. It first
    plays one short game; if that fails, you get the traceback and nothing is stored. A new version
    of a name retires the old one."""
    arena, player_id, source = call.arena, call.caller.player_id, args.source
    check_size(source)
    arena.host.admit(call.caller)
    known = await arena.read(lambda session: bots.with_source(session, player_id, source))
    tried = None if known else await arena.host.try_out(call.caller, source)

    def store(session: Session) -> UploadedBot:
        bot = found = bots.with_source(session, player_id, source)
        if bot is None:
            assert tried is not None
            bot = bots.add(session, player_id, tried.name, source, tried.warrior)
            bots.log(session, bot.id, None, tried.output, faults=0)
        bots.activate(session, bot)
        return UploadedBot(**dict(gate.brief(session, bot)), created=found is None)

    async def store_and_play() -> UploadedBot:
        try:
            return await arena.write(store)
        finally:
            # Even a write that seemed to fail may have landed.
            arena.host.wake()

    # The write outlasts a caller who hangs up, so the ladder must hear of it all the same.
    return await asyncio.shield(store_and_play())


@operation("GET /api/bots", PLAYERS)
async def list_my_bots(call: Call, args: Page) -> BotList:
    """List the bots that you have uploaded, newest first, with their ratings."""

    def load(session: Session) -> BotList:
        rows = bots.newest(session, call.caller.player_id, args.limit + 1, args.before_id)
        return BotList(
            bots=[gate.brief(session, bot) for bot in rows[: args.limit]],
            next_before_id=args.next_before_id(rows),
        )

    return await call.arena.read(load)


@operation("GET /api/bots/{bot_id}", ANYONE)
async def get_bot(call: Call, args: OneBot) -> BotView:
    """Get a bot's name, owner and rating, and its source if you uploaded it."""
    return await call.arena.read(
        lambda session: gate.view(session, call.caller, by_id(session, Bot, args.bot_id))
    )


@operation("GET /api/bots/{bot_id}/logs", PLAYERS)
async def get_bot_logs(call: Call, args: GetBotLogs) -> BotLogs:
    """Get what a bot of yours printed in its latest games, with tracebacks and limits hit."""

    def load(session: Session) -> BotLogs:
        bot = by_id(session, Bot, args.bot_id)
        rows = bots.logs(session, bot.id, args.limit + 1, args.before_id)
        return BotLogs(
            bot_id=bot.id,
            logs=gate.logs(call.caller, bot, rows[: args.limit]),
            next_before_id=args.next_before_id(rows),
        )

    return await call.arena.read(load)


@operation("DELETE /api/bots/{bot_id}", PLAYERS)
async def retire_bot(call: Call, args: OneBot) -> BotBrief:
    """Take a bot of yours off the ladder. Uploading its source again brings it back."""

    def retire(session: Session) -> BotBrief:
        bot = by_id(session, Bot, args.bot_id)
        gate.check_owner(call.caller, bot)
        if not bot.version:
            raise Conflict("bot_not_hosted", f"bot {bot.id} was not uploaded: it connects")
        bot.retired = True
        return gate.brief(session, bot)

    return await call.arena.write(retire)
