"""A reply that is sent as it is made."""

from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from typing import ClassVar, Self

from pydantic import BaseModel, ConfigDict, Field, InstanceOf

from ..errors import ArenaError
from ..operations.registry import masked


class Stream(BaseModel):
    model_config = ConfigDict(arbitrary_types_allowed=True)
    media_type: ClassVar[str]
    # How a failure on the way is sent, with {} for its JSON.
    failure: ClassVar[str]

    opening: str
    rest: InstanceOf[AsyncGenerator[str, None]] = Field(exclude=True)

    @classmethod
    async def of(cls, chunks: AsyncGenerator[str, None]) -> Self:
        """Runs as far as the first chunk, so that a refusal still gets its HTTP status."""
        return cls(opening=await anext(chunks), rest=chunks)

    async def text(self, check_token: Callable[[], Awaitable[None]]) -> AsyncGenerator[str, None]:
        async with aclosing(self.rest):
            yield self.opening
            try:
                async for chunk in self.rest:
                    await check_token()
                    yield chunk
            except Exception as cause:
                error = cause if isinstance(cause, ArenaError) else masked(cause)
                yield self.failure.format(error.reply().model_dump_json())
