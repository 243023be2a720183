"""What the server says of itself."""

from typing import Literal

from pydantic import BaseModel, Field


class Health(BaseModel):
    status: Literal["ok"]
    version: str
    engine_version: int
    hills: int = Field(description="How many there are.")


class Index(BaseModel):
    about: str
    how_to_play: str
    trusted: bool = Field(description="Whether a name will do in place of a token.")
    open_registration: bool
    hosted_bots: bool = Field(description="Whether upload_bot is enabled.")
    mcp: str
    llms: str
    docs: str
    openapi: str
    rules: str
    hills: str
