"""The kinds of argument that operations share."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    WrapValidator,
)
from pydantic_core import PydanticCustomError

import corewars

from ..settings import MAX_ROUNDS, MAX_WAIT_SECONDS
from ..store.scorelines import Scoreline
from ..store.tables import Row

# How long `challenge` and `enter_hill` wait, so that one call usually brings the result.
A_MOMENT = 10
# The most warriors in one core. A melee hill holds one fewer, to leave room for a challenger.
MAX_MELEE = 10


def _not_a_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise PydanticCustomError("number_type", "Input should be a number, not a boolean")
    return value


def _digits_as_text(value: object) -> object:
    """Models send the rulesets and hills named 94 and 88 as numbers."""
    return str(value) if type(value) is int else value


def storable(text: str) -> str:
    if "\0" in text:
        raise PydanticCustomError("string_nul", "Text may not contain a NUL character")
    try:
        text.encode()
    except UnicodeEncodeError:
        raise PydanticCustomError("string_unicode", "Text may not hold a lone surrogate") from None
    return text


# Numbers may come as strings: a query string has nothing else, and models often quote them.
# This goes after any bounds, which would otherwise drop out of the JSON schema.
Number = BeforeValidator(_not_a_boolean)
Text = Annotated[str, AfterValidator(storable)]
Name = Annotated[
    str,
    Field(min_length=1, max_length=64),
    AfterValidator(storable),
    BeforeValidator(_digits_as_text),
]
# Fit for a URL and a `;redcode-NAME` line. Lookups fold to lower case.
NewName = Annotated[
    str, Field(max_length=24, pattern=r"^[a-z0-9][a-z0-9_-]*$"), BeforeValidator(_digits_as_text)
]
Id = Annotated[int, Field(ge=1, lt=2**31), Number]
Timeout = Annotated[
    float,
    Field(ge=0, le=MAX_WAIT_SECONDS, allow_inf_nan=False, description="Seconds to wait at most."),
    Number,
]


def one_complaint(expected: str) -> Callable[[object, Any], Any]:
    """For a union, whose members would each complain."""

    def check(value: object, validate: Any) -> Any:
        try:
            return validate(value)
        except ValidationError:
            raise PydanticCustomError("choice", f"Input should be {expected}") from None

    return check


Index = Annotated[int, Field(ge=0, lt=2**31), Number]
Rounds = Annotated[
    Annotated[int, Field(ge=1, le=MAX_ROUNDS), Number] | Literal["all"],
    WrapValidator(one_complaint(f'a whole number from 1 to {MAX_ROUNDS}, or "all"')),
]
Seed = Annotated[int, Field(ge=0, le=corewars.MAX_SEED), Number]


class Arguments(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Page(Arguments):
    limit: Annotated[int, Field(ge=1, le=200), Number] = 10
    before_id: Id | None = Field(
        default=None, description="The next_before_id of the previous page."
    )

    def next_before_id(self, rows: Sequence[Row | Scoreline]) -> int | None:
        """`rows` were fetched with one more than `limit`, to tell whether a page follows."""
        return rows[self.limit - 1].id if len(rows) > self.limit else None
