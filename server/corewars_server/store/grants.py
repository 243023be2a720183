"""OAuth clients and grants. Codes, secrets and tokens are kept only as digests."""

import secrets
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, delete, or_, select

from .players import digest
from .tables import Player, Token, now
from .tables.grants import Grant, Registrant

ACCESS_PREFIX = "cwa_"

CODE_LIFE = timedelta(minutes=2)
ACCESS_LIFE = timedelta(hours=1)
REFRESH_LIFE = timedelta(days=30)
NEW_CLIENT_LIFE = timedelta(days=1)
# Longer than its grants, so that a client which comes back late can ask again under its id.
USED_CLIENT_LIFE = timedelta(days=365)
MAX_IDLE_CLIENTS = 10_000
MAX_GRANTS_PER_TOKEN = 100


@dataclass(frozen=True)
class Issued:
    access: str
    refresh: str | None = None


def register(session: Session, client_id: str, secret: str | None, details: dict[str, Any]) -> None:
    """The oldest clients that hold no grant make room: refusing would let one flood shut the
    door for a day."""
    _drop_expired_grants(session)
    idle = col(Registrant.client_id).not_in(select(Grant.client_id))
    newest_first = select(Registrant.id).where(idle).order_by(col(Registrant.id).desc())
    surplus = col(Registrant.id).in_(newest_first.offset(MAX_IDLE_CLIENTS - 1))
    session.exec(delete(Registrant).where(or_(col(Registrant.expires_at) <= now(), surplus)))
    session.add(
        Registrant(
            client_id=client_id,
            secret_digest=secret and digest(secret),
            details=details,
            expires_at=now() + NEW_CLIENT_LIFE,
        )
    )


def registrant(session: Session, client_id: str) -> Registrant | None:
    if not client_id.isprintable():
        return None
    live = (Registrant.client_id == client_id, Registrant.expires_at > now())
    return session.exec(select(Registrant).where(*live)).first()


def issue_code(session: Session, token: Token, client_id: str, terms: dict[str, Any]) -> str:
    code = "cwc_" + secrets.token_urlsafe(32)
    grant = _open(session, token, client_id, CODE_LIFE)
    grant.code_digest, grant.terms = digest(code), terms
    return code


def issue_access(session: Session, token: Token, client_id: str) -> Issued:
    """For client credentials, which need neither code nor refresh."""
    return Issued(_renew_access(_open(session, token, client_id, ACCESS_LIFE)))


def redeem(session: Session, code: str, *, refreshable: bool) -> Issued | None:
    """A second use means that the code was copied, and ends the grant."""
    grant = by_code(session, code)
    if grant is None:
        return None
    if grant.access_digest is not None:
        session.delete(grant)
        return None
    return _renew(session, grant, "cwr_" + secrets.token_urlsafe(32) if refreshable else None)


def rotate(session: Session, refresh: str) -> Issued | None:
    """A spent refresh token ends the grant, since either of its holders may be the thief."""
    grant = by_refresh(session, refresh)
    if grant is None:
        return None
    if grant.refresh_digest != digest(refresh):
        session.delete(grant)
        return None
    return _renew(session, grant, _family(refresh))


def revoke(session: Session, access_or_refresh: str) -> None:
    if grant := by_access(session, access_or_refresh) or by_refresh(session, access_or_refresh):
        session.delete(grant)


def by_code(session: Session, code: str) -> Grant | None:
    """Spent or not."""
    return _find(session, col(Grant.code_digest) == digest(code))


def by_refresh(session: Session, refresh: str) -> Grant | None:
    """Spent or not."""
    return _find(session, col(Grant.family_digest) == digest(_family(refresh)))


def by_access(session: Session, access: str) -> Grant | None:
    return _find(session, *_opened_by(access))


def grantor_of(session: Session, access: str) -> Player | None:
    grantors = select(Player).join(Token).join(Grant)
    return session.exec(grantors.where(*_live(), *_opened_by(access))).first()


def _live() -> tuple[ColumnElement[bool], ...]:
    return col(Grant.expires_at) > now(), col(Token.revoked_at).is_(None)


def _opened_by(access: str) -> tuple[ColumnElement[bool], ...]:
    return col(Grant.access_digest) == digest(access), col(Grant.access_expires_at) > now()


def _find(session: Session, *conditions: ColumnElement[bool]) -> Grant | None:
    return session.exec(select(Grant).join(Token).where(*_live(), *conditions)).first()


def _family(refresh: str) -> str:
    return refresh.partition(".")[0]


def _open(session: Session, token: Token, client_id: str, life: timedelta) -> Grant:
    _drop_expired_grants(session)
    held = select(Grant.id).where(Grant.token_id == token.id)
    surplus = held.order_by(col(Grant.expires_at).desc()).offset(MAX_GRANTS_PER_TOKEN - 1)
    session.exec(delete(Grant).where(col(Grant.id).in_(surplus)))
    grant = Grant(token_id=token.id, client_id=client_id, expires_at=now() + life)
    session.add(grant)
    return grant


def _drop_expired_grants(session: Session) -> None:
    session.exec(delete(Grant).where(col(Grant.expires_at) <= now()))


def _renew(session: Session, grant: Grant, family: str | None) -> Issued:
    if client := registrant(session, grant.client_id):
        client.expires_at = now() + USED_CLIENT_LIFE
    grant.expires_at = now() + (REFRESH_LIFE if family else ACCESS_LIFE)
    if family is None:
        return Issued(_renew_access(grant))
    refresh = f"{family}.{secrets.token_urlsafe(32)}"
    grant.family_digest, grant.refresh_digest = digest(family), digest(refresh)
    return Issued(_renew_access(grant), refresh)


def _renew_access(grant: Grant) -> str:
    access = ACCESS_PREFIX + secrets.token_urlsafe(32)
    grant.access_digest, grant.access_expires_at = digest(access), now() + ACCESS_LIFE
    return access
