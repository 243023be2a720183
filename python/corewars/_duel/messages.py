"""The duel protocol: JSON text messages between a bot and the referee.

    bot      join         act ... act
    referee       start obs ... obs    end      (or error, at any time)

The messages are typed dictionaries, so that making one costs no more than its JSON.
"""

from typing import Annotated, Any, Final, Literal, NotRequired, TypeAlias, TypeVar

import pydantic_core
from pydantic import Field, TypeAdapter, ValidationError
from typing_extensions import TypedDict

from .._errors import CorewarsError
from .bot import MAX_REPLY_BYTES as MAX_REPLY_BYTES
from .bot import VERSION as VERSION

Pass: TypeAlias = Literal["late", "missing", "malformed"]
PASSES: Final[tuple[Pass, ...]] = ("late", "missing", "malformed")
Owner: TypeAlias = Literal["me", "enemy"] | None
Address: TypeAlias = Annotated[
    int, Field(description="Counted from the bot's own load address, modulo the core size.")
]


class Write(TypedDict):
    """Put an instruction, such as `DAT.F #0, #0`, into an own cell."""

    op: Literal["write"]
    address: Address
    instruction: str


class Spawn(TypedDict):
    """Start a process at an own cell. It joins the back of the queue."""

    op: Literal["spawn"]
    address: Address


class Redirect(TypedDict):
    """Move an own process to an own cell."""

    op: Literal["redirect"]
    process: int
    address: Address


class EndProcess(TypedDict):
    """End an own process."""

    op: Literal["end"]
    process: int


Action: TypeAlias = Annotated[Write | Spawn | Redirect | EndProcess, Field(discriminator="op")]


class Refusal(TypedDict):
    """An action of the last tick that was not carried out."""

    index: Annotated[int, Field(description="Its place among that tick's actions, from 0.")]
    reason: str


class Join(TypedDict):
    """From the bot, first: who it is and the Redcode of its warrior."""

    v: Literal[1]
    type: Literal["join"]
    name: Annotated[str, Field(min_length=1, max_length=64)]
    warrior: str


class Start(TypedDict):
    """To the bot: a game begins."""

    v: Literal[1]
    type: Literal["start"]
    rules: dict[str, Any]
    seed: Annotated[int, Field(description="For the bot's own dice. It is not the game's seed.")]


class Obs(TypedDict):
    """To the bot: what it sees now. It answers with an `act` for the same tick."""

    v: Literal[1]
    type: Literal["obs"]
    tick: int
    deadline_ms: Annotated[int, Field(description="The time allowed for the reply.")]
    full: Annotated[bool, Field(description="If true, forget every cell before reading `cells`.")]
    radius: int
    visible: Annotated[
        list[tuple[int, int]],
        Field(description="Ranges [start, stop), ascending and apart, within 0 to the core size."),
    ]
    cells: Annotated[
        list[tuple[Address, Owner, str]],
        Field(
            description="[address, owner, instruction] for each visible cell that is not as the"
            " bot was last told. A cell never told of is nobody's `DAT.F $0, $0`."
        ),
    ]
    processes: Annotated[
        list[tuple[int, Address]], Field(description="Own processes, [id, address], oldest first.")
    ]
    enemies: Annotated[
        list[Address], Field(description="Where the visible enemy processes are, ascending.")
    ]
    kills: Annotated[int, Field(description="Enemy processes that have run a DAT of this bot's.")]
    orders_left: Annotated[int, Field(description="How many actions will count in this tick.")]
    refused: list[Refusal]
    passed: Annotated[Pass | None, Field(description="Why the last reply did not count, if so.")]


class Act(TypedDict):
    """From the bot: its orders for a tick. The first `act` for a tick is the one that counts."""

    v: Literal[1]
    type: Literal["act"]
    tick: int
    actions: list[Action]


class End(TypedDict):
    """To the bot: the game is over, and nothing is secret any more."""

    v: Literal[1]
    type: Literal["end"]
    result: Literal["win", "loss", "draw"]
    reason: str
    tick: int
    kills: int
    enemy_kills: int
    seed: int


class Error(TypedDict):
    """Either way: something went wrong. From a bot, with a `tick`, it passes that tick."""

    v: Literal[1]
    type: Literal["error"]
    code: str
    message: str
    tick: NotRequired[int]


Message: TypeAlias = Annotated[Join | Start | Obs | Act | End | Error, Field(discriminator="type")]

_Read = TypeVar("_Read")
_JOIN = TypeAdapter(Join)
_ACT = TypeAdapter(Act)


class MessageError(CorewarsError):
    """Text that is not the message it should be."""


def encode(message: Message) -> str:
    """A message as one line of JSON."""
    return pydantic_core.to_json(message).decode()


def error(code: str, message: str) -> str:
    return encode(Error(v=VERSION, type="error", code=code, message=message))


def read_join(text: str | bytes) -> Join:
    return _read(_JOIN, text)


def read_act(text: str | bytes) -> Act:
    if len(text.encode(errors="replace") if isinstance(text, str) else text) > MAX_REPLY_BYTES:
        raise MessageError(f"a reply may have {MAX_REPLY_BYTES:,} bytes at most")
    return _read(_ACT, text)


def schema() -> dict[str, Any]:
    """The JSON Schema that every message meets."""
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"Core War duel protocol, version {VERSION}",
        **TypeAdapter(Message).json_schema(),
    }


def _read(adapter: TypeAdapter[_Read], text: str | bytes) -> _Read:
    try:
        return adapter.validate_json(text, strict=True)
    except ValidationError as invalid:
        first = invalid.errors(include_input=False)[0]
        place = ".".join(map(str, first["loc"])) or "message"
        raise MessageError(f"{place}: {first['msg']:.200}") from None
