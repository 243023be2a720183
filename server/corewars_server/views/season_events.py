"""A season's log as it is read. Each event's model is derived from its own, less what is sealed."""

import operator
from datetime import datetime
from functools import reduce
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import BaseModel, Field, create_model

from ..seasons.events import EVENTS, Event


def _public(event: type[Event]) -> type[BaseModel]:
    fields: dict[str, Any] = {
        name: field.annotation
        for name, field in event.model_fields.items()
        if name not in event.sealed
    }
    return create_model(f"{event.__name__}Event", **fields)


if TYPE_CHECKING:
    PublicEvent = Any
else:
    _KINDS = map(_public, EVENTS.values())
    PublicEvent = Annotated[reduce(operator.or_, _KINDS), Field(discriminator="type")]


class SeasonEventView(BaseModel):
    id: int = Field(description="Its place in the season's log, from 1.")
    at: datetime
    turn: int
    type: str
    data: PublicEvent = Field(description="The event, without what is sealed.")
