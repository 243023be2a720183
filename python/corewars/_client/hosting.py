"""A client's methods for bots that the server plays."""

from .. import replies
from .calls import Calls

# A machine's first upload waits for the sandbox to be built, and any may wait for a worker.
_UPLOAD_SECONDS = 300


class Hosting(Calls):
    def upload_bot(self, source: str) -> replies.UploadedBot:
        """Host a bot's Python source. It first plays a short game, and is refused if it fails."""
        return self._call(
            replies.UploadedBot, "POST /api/bots", busy_for=_UPLOAD_SECONDS, source=source
        )

    def bots(self, limit: int | None = None) -> list[replies.BotBrief]:
        """Your bots, newest first: all, or the first `limit`."""
        return self._pages(replies.Bots, "GET /api/bots", "bots", limit)["bots"]

    def bot(self, bot_id: int) -> replies.StoredBot:
        """Any bot, with its source if it is a hosted one of yours."""
        return self._call(replies.StoredBot, "GET /api/bots/{id}", id=bot_id)

    def bot_logs(self, bot_id: int, limit: int | None = None) -> list[replies.BotLog]:
        """Your bot's prints, tracebacks and limits, for each game that had any, newest first."""
        route = "GET /api/bots/{id}/logs"
        return self._pages(replies.BotLogs, route, "logs", limit, id=bot_id)["logs"]

    def retire_bot(self, bot_id: int) -> replies.BotBrief:
        """Stop the server playing your bot. Its duels and rating stay."""
        return self._call(replies.BotBrief, "DELETE /api/bots/{id}", id=bot_id)
