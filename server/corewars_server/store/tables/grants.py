"""OAuth clients, and what players have granted them."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON
from sqlmodel import Field

from .base import Row


class Registrant(Row, table=True):
    """An OAuth client that has registered itself."""

    client_id: str = Field(unique=True)
    secret_digest: str | None
    details: dict[str, Any] = Field(sa_type=JSON)
    expires_at: datetime = Field(index=True)


class Grant(Row, table=True):
    """One consent, from its code to its latest tokens. It ends with the token that made it."""

    token_id: int = Field(foreign_key="token.id", index=True)
    client_id: str = Field(index=True)
    expires_at: datetime = Field(index=True)
    code_digest: str | None = Field(default=None, unique=True)
    # What the code's bearer must match: the PKCE challenge and the redirect.
    terms: dict[str, Any] = Field(default_factory=dict, sa_type=JSON)
    access_digest: str | None = Field(default=None, unique=True)
    access_expires_at: datetime | None = None
    # A grant's refresh tokens all start alike, so a spent one is known without keeping it.
    family_digest: str | None = Field(default=None, unique=True)
    refresh_digest: str | None = None
