"""Requests that await a player's answer. They travel signed, so the server keeps nothing."""

import secrets

from itsdangerous import BadData, URLSafeTimedSerializer
from mcp.server.auth.provider import AuthorizationParams

CONSENT_PATH = "/consent"
LIFE_SECONDS = 600


class Pending(AuthorizationParams):
    client_id: str


class Notary:
    def __init__(self) -> None:
        self._serializer = URLSafeTimedSerializer(secrets.token_bytes(32))

    def sign(self, pending: Pending) -> str:
        return self._serializer.dumps(pending.model_dump(mode="json"))

    def verify(self, signed: str) -> Pending | None:
        try:
            return Pending.model_validate(self._serializer.loads(signed, max_age=LIFE_SECONDS))
        except BadData:
            return None
