"""The registry of operations, and the one path by which any transport calls them."""

import inspect
import logging
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar, get_type_hints

from pydantic import BaseModel, Field, TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from ..arena import Arena
from ..errors import ArenaError, Forbidden, Invalid, Unauthorized
from ..gate import Gate
from ..gate.replays import Sealer
from ..gate.trial import Fighter, Trial
from ..identity import CALLER, SPECTATOR, Caller
from ..runner.audit import UNKNOWN
from ..store.receipts import ATTEMPT, Attempt
from ..store.tables import SEAT_ROLES, Role, Ruleset
from ..text import one_line, quoted

log = logging.getLogger(__name__)

ADMINS = frozenset({Role.ADMIN})
PLAYERS = ADMINS | {Role.PLAYER}
ANYONE = PLAYERS | {Role.SPECTATOR}

MAX_PROBLEMS_LISTED = 10

# An argument of every operation that changes something. No handler sees it.
IDEMPOTENCY_KEY = "idempotency_key"
KEY: TypeAdapter[str] = TypeAdapter(Annotated[str, Field(pattern=r"^[ -~]{1,255}$")])

# Every name under which a call is logged.
AUDITED = {UNKNOWN}


def audited(name: str) -> str:
    """Declare the name under which a transport logs what is not an `Operation`."""
    AUDITED.add(name)
    return name


@dataclass(frozen=True)
class Call:
    arena: Arena
    caller: Caller

    @property
    def gate(self) -> Gate:
        return Gate(self.caller)

    def trial(self, ruleset: Ruleset, reason: str, opponents: Sequence[Fighter]) -> Trial:
        return Trial(self.gate, Sealer(self.arena.replay_key), ruleset, reason, opponents)


Handler = Callable[[Call, Any], Awaitable[BaseModel]]
H = TypeVar("H", bound=Handler)


@dataclass(frozen=True)
class Operation:
    name: str
    description: str
    method: str
    # Each {placeholder} is the name of an argument.
    path: str
    roles: frozenset[Role]
    arguments: type[BaseModel]
    result: type[BaseModel]
    handler: Handler
    read_only: bool
    # The roles in whose list of MCP tools it stands.
    offered_to: frozenset[Role] = frozenset()

    def __post_init__(self) -> None:
        audited(self.name)


REGISTRY: dict[str, Operation] = {}


def operation(
    route: str,
    roles: frozenset[Role],
    *,
    read_only: bool = False,
    offered_to: frozenset[Role] | None = None,
) -> Callable[[H], H]:
    """Register `async def name(call, args: Model) -> Model`. Agents read its docstring.

    `read_only` marks a POST that changes nothing. `offered_to` keeps it out of the other roles'
    lists of tools, though they may call it.
    """

    def register(handler: H) -> H:
        method, path = route.split()
        hints = get_type_hints(handler)
        REGISTRY[handler.__name__] = Operation(
            name=handler.__name__,
            description=" ".join((inspect.getdoc(handler) or "").split()),
            method=method,
            path=path,
            roles=roles,
            arguments=hints["args"],
            result=hints["return"],
            handler=handler,
            read_only=read_only or method == "GET",
            offered_to=roles if offered_to is None else offered_to,
        )
        return handler

    return register


async def invoke(
    arena: Arena,
    operation: Operation,
    caller: Caller,
    arguments: Mapping[str, Any],
    claimed_name: str | None = None,
) -> BaseModel:
    """Authorise, validate and run. Raises nothing but `ArenaError`.

    `claimed_name` is who the transport says is calling; only a trusted server believes it.
    """
    arguments = dict(arguments)
    with arena.audit.call(operation.name, caller, changes=not operation.read_only) as note:
        try:
            if arena.settings.trusted:
                # An operation's own `player` argument says whom it is about, not who is calling.
                own = "player" in operation.arguments.model_fields
                named = None if own else arguments.pop("player", None)
                caller = note.caller = await _on_trust(arena, caller, claimed_name, named)
            _authorise(operation, caller, trusted=arena.settings.trusted)
            key = None if operation.read_only else _key(arguments.pop(IDEMPOTENCY_KEY, None))
            args = _validate(operation, arguments)
            CALLER.set(caller)
            with arena.open_call(caller):
                if key is None:
                    return await operation.handler(Call(arena, caller), args)
                return await _once(Call(arena, caller), operation, args, key)
        except ArenaError:
            raise
        except Exception as error:
            raise masked(error) from None


async def _once(call: Call, operation: Operation, args: BaseModel, key: str) -> BaseModel:
    # How long a caller will wait is no part of what they ask for.
    request = [operation.name, args.model_dump(mode="json", exclude={"timeout"})]
    attempt = Attempt(call.caller.player_id, key, request)
    # A reused key is refused ahead of whatever else the handler would object to.
    await call.arena.read(attempt.receipt)
    outer = ATTEMPT.set(attempt)
    try:
        return await operation.handler(call, args)
    finally:
        ATTEMPT.reset(outer)


def _key(given: object) -> str | None:
    try:
        return None if given is None else KEY.validate_python(given)
    except ValidationError:
        message = f"{IDEMPOTENCY_KEY}: should be 1 to 255 printable ASCII characters"
        raise Invalid("invalid_arguments", message) from None


def masked(error: Exception) -> ArenaError:
    """Log a fault, and give callers nothing of its text, which could quote a hidden source."""
    log.error("a call failed", exc_info=error)
    return ArenaError("internal_error", "the server failed; its log has the cause")


async def _on_trust(arena: Arena, caller: Caller, claimed: str | None, argument: object) -> Caller:
    if caller != SPECTATOR:
        return caller
    if not isinstance(argument, str | None):
        raise Invalid("invalid_arguments", "player: should be a string")
    if claimed and argument and claimed.lower() != argument.lower():
        raise Invalid("invalid_arguments", "the X-Player header and the player argument differ")
    name = claimed or argument or arena.settings.player
    return await arena.take_on_trust(name) if name else SPECTATOR


def _authorise(operation: Operation, caller: Caller, *, trusted: bool) -> None:
    if caller.role in operation.roles:
        return
    if caller != SPECTATOR:
        raise Forbidden("forbidden", f"{operation.name} is for {_whom(operation.roles)}")
    if trusted and Role.PLAYER in operation.roles:
        message = f"{operation.name} needs your name, in a player argument or an X-Player header"
    else:
        message = f"{operation.name} needs a token, sent as 'Authorization: Bearer TOKEN'"
    raise Unauthorized("unauthorized", message)


def _whom(roles: frozenset[Role]) -> str:
    allowed = [role for role in Role if role in roles]
    if roles <= SEAT_ROLES:
        return (
            "the seats of a season" if roles == SEAT_ROLES else f"a season's {' or '.join(allowed)}"
        )
    return " and ".join("the admin" if role is Role.ADMIN else f"{role}s" for role in allowed)


def _validate(operation: Operation, arguments: Mapping[str, Any]) -> BaseModel:
    known = operation.arguments.model_fields
    if unknown := next((quoted(name) for name in arguments if name not in known), None):
        takes = ", ".join(known) or "no arguments"
        message = f"unknown argument {unknown}: {operation.name} takes {takes}"
        raise Invalid("invalid_arguments", message)
    try:
        return operation.arguments.model_validate(arguments)
    except ValidationError as error:
        problems = [
            {"argument": str(problem["loc"][0]), "problem": _explained(problem)}
            for problem in error.errors()[:MAX_PROBLEMS_LISTED]
        ]
    message = "; ".join(f"{problem['argument']}: {problem['problem']}" for problem in problems)
    raise Invalid("invalid_arguments", message, problems=problems)


def _explained(problem: ErrorDetails) -> str:
    words = problem["msg"]
    if problem["type"] == "extra_forbidden":
        words = f"there is no field {quoted(str(problem['loc'][-1]))}"
    elif problem["type"] == "too_long" and isinstance(problem["input"], str):
        words = f"may have at most {problem['ctx']['max_length']} characters"
    return one_line(words, 200)
