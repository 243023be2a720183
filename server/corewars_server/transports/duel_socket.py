"""Bots playing duels, over a websocket."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import ExitStack, suppress
from functools import cache, partial
from typing import Any, cast

from pydantic import BaseModel, Field, InstanceOf

from corewars.internal.duel import messages

from ..arena import Arena
from ..errors import ArenaError, Busy, Invalid, NotFound, Unavailable
from ..operations import Operation, invoke
from ..operations.registry import PLAYERS, Call, audited, masked
from ..runner.duels import Entrant, Terms
from ..runner.line import Line, Outbox
from ..settings import RECHECK_SECONDS
from ..text import one_line
from .guard import Receive, Scope, Send, header
from .http import PLAYER_HEADER, bearer_token, json_object
from .live import GOING_AWAY, POLICY_VIOLATION, TRY_AGAIN_LATER

PATH = "/ws/duel"
SCHEMA_PATH = "/api/duels/schema"
OPERATION = audited("duel_socket")
FINISHED = 1000
JOIN_SECONDS = 10
# A bot may send this many messages, and as many more for each that it is sent.
MESSAGES_FOR_EACH = 4


class Joining(Terms):
    """A `join`, as a server takes it."""

    name: str
    warrior: str
    resume: bool = Field(
        default=False, description="Carry on the games of your bot of this name and warrior."
    )


class _Seated(BaseModel):
    entrant: InstanceOf[Entrant]
    line: InstanceOf[Line]


class _HungUpError(Exception):
    pass


@cache
def schema() -> dict[str, Any]:
    """The protocol's, with what a server adds."""
    whole = messages.schema()
    join, end = (whole["$defs"][name]["properties"] for name in ("Join", "End"))
    join |= Joining.model_json_schema()["properties"] | join
    join["token"] = {"type": "string", "description": "Instead of the Authorization header."}
    join["player"] = {"type": "string", "description": "Who you are, on a trusted server."}
    end["duel_id"] = {"type": "integer", "description": "Under which the server keeps the game."}
    end["rated"] = {"type": "boolean", "description": "Whether it counted on the ladder."}
    return whole


async def serve(arena: Arena, scope: Scope, receive: Receive, send: Send) -> None:
    with arena.audit.refusals(OPERATION):
        token = bearer_token(header(scope, "authorization"))
    caller = await arena.authenticate(token, OPERATION)
    connection = _Connection(arena, receive, send)
    with ExitStack() as stream, suppress(_HungUpError):
        with arena.audit.refusals(OPERATION, caller):
            stream.enter_context(arena.open_stream(caller))
        await connection.accept()
        try:
            with arena.audit.refusals(OPERATION, caller):
                given, arguments = await connection.read_join()
            token = token or given
            seated = await connection.join(token, header(scope, PLAYER_HEADER), arguments)
            # From here on the lobby's limits bound it, and it is no longer a spectator's.
            stream.close()
            await connection.play(seated.entrant, seated.line, arena.token_check(token, OPERATION))
        except _HungUpError:
            raise
        except Exception as cause:
            await connection.refuse(cause if isinstance(cause, ArenaError) else masked(cause))
        else:
            await send({"type": "websocket.close", "code": FINISHED, "reason": "finished"})


class _Connection:
    def __init__(self, arena: Arena, receive: Receive, send: Send) -> None:
        self._arena, self._receive, self._send = arena, receive, send
        self._outbox = Outbox()
        self._allowance = MESSAGES_FOR_EACH
        self._hung_up = False

    async def accept(self) -> None:
        await self._receive()
        await self._send({"type": "websocket.accept"})

    async def read_join(self) -> tuple[str | None, dict[str, Any]]:
        """Its token, if it has one, and its arguments."""
        try:
            text = await asyncio.wait_for(self._next(), JOIN_SECONDS)
            messages.read_join(text)
        except TimeoutError:
            raise Invalid("no_join", f"send a join within {JOIN_SECONDS} s") from None
        except messages.MessageError as error:
            raise Invalid("invalid_join", one_line(str(error), 300)) from None
        arguments = json_object(text.encode())
        del arguments["v"], arguments["type"]
        if not isinstance(token := arguments.pop("token", None), str | None):
            raise Invalid("invalid_join", "token: should be a string")
        return token, arguments

    async def join(
        self, token: str | None, claimed: str | None, arguments: dict[str, Any]
    ) -> _Seated:
        """Authorised, validated and logged as any operation is."""
        operation = Operation(
            name=OPERATION,
            description="",
            method="GET",
            path=PATH,
            roles=PLAYERS,
            arguments=Joining,
            result=_Seated,
            handler=self._seat,
            read_only=False,
        )
        caller = await self._arena.authenticate(token, OPERATION)
        return cast(_Seated, await invoke(self._arena, operation, caller, arguments, claimed))

    async def _seat(self, call: Call, args: Joining) -> _Seated:
        lobby = call.arena.lobby
        if not args.resume:
            line = Line(self._outbox)
            terms = Terms(**args.model_dump(include=set(Terms.model_fields)))
            entrant = await lobby.enter(call.caller, line, args.name, args.warrior, terms)
            return _Seated(entrant=entrant, line=line)
        found = [
            _Seated(entrant=one, line=one.seat)
            for one in lobby.of(call.caller)
            if isinstance(one.seat, Line) and one.is_bot(args.name, args.warrior)
        ]
        if not found:
            message = "no bot of yours with this name and warrior is playing: its games have ended"
            raise NotFound("nothing_to_resume", message)
        # The server may not have noticed yet that the old connection is dead.
        seated = min(found, key=lambda one: one.line.connected)
        seated.line.connect(self._outbox, seated.entrant.full_observation)
        return seated

    async def play(
        self, entrant: Entrant, line: Line, check_token: Callable[[], Awaitable[None]]
    ) -> None:
        """Returns once the bot has been told the end of its last game."""

        def leave(_done: object) -> None:
            self._outbox.put_nowait(None)

        entrant.done.add_done_callback(leave)
        work = self._listen(line), self._speak(), _keep_checking(check_token)
        tasks = [asyncio.create_task(one) for one in work]
        try:
            ended, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
            entrant.done.remove_done_callback(leave)
            lobby = self._arena.lobby
            line.disconnect(self._outbox, partial(lobby.withdraw, entrant))
            if lobby.is_waiting(entrant) and not line.connected:
                lobby.withdraw(entrant)
        if failures := [failure for task in ended if (failure := task.exception())]:
            raise failures[0]
        if not entrant.done.done():
            raise Invalid("replaced", "another connection has resumed this bot's games")
        if failure := entrant.done.result():
            raise failure

    async def refuse(self, error: ArenaError) -> None:
        codes = {Busy.status: TRY_AGAIN_LATER, Unavailable.status: GOING_AWAY}
        code = codes.get(error.status, POLICY_VIOLATION)
        await self._say(messages.error(error.code, error.message))
        await self._send({"type": "websocket.close", "code": code, "reason": error.code})

    async def _listen(self, line: Line) -> None:
        while True:
            text = await self._next()
            self._allowance -= 1
            if self._allowance < 0:
                message = f"a bot may send {MESSAGES_FOR_EACH} messages for each that it is sent"
                raise Invalid("too_many_messages", message)
            line.put(self._outbox, text)

    async def _speak(self) -> None:
        while (text := await self._outbox.get()) is not None:
            self._allowance += MESSAGES_FOR_EACH
            await self._say(text)

    async def _say(self, text: str) -> None:
        await self._send({"type": "websocket.send", "text": text})

    async def _next(self) -> str:
        if self._hung_up or (message := await self._receive())["type"] == "websocket.disconnect":
            self._hung_up = True
            raise _HungUpError
        return message.get("text") or (message.get("bytes") or b"").decode(errors="replace")


async def _keep_checking(check_token: Callable[[], Awaitable[None]]) -> None:
    while True:
        await asyncio.sleep(RECHECK_SECONDS)
        await check_token()
