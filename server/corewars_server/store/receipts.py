"""Idempotency: a change commits together with a receipt, which a retry gets in its place.

A retry runs its handler again. Each of the handler's writes then returns what it did the first
time and changes nothing, so whatever the handler waits for or reads afterwards is up to date.
"""

import hashlib
import itertools
import json
from collections.abc import Callable
from contextvars import ContextVar
from datetime import datetime, timedelta
from pkgutil import resolve_name
from typing import Any, TypeVar, cast

from pydantic import BaseModel
from sqlmodel import Session, col, delete, select

from ..errors import Conflict
from ..settings import IDEMPOTENCY_KEY_HOURS
from .lookup import by_id
from .tables import Row, now
from .tables.audit import Receipt

T = TypeVar("T")


class ShownOnce(BaseModel):
    """A result that holds a token. No receipt keeps it, so a retry is refused."""


class Attempt:
    """One try at a call that has an idempotency key."""

    def __init__(self, player_id: int, key: str, request: object) -> None:
        self._request = _digest(request)
        # Spectators cannot be told apart, and one's key must not stand in another's way.
        self._key = _digest([player_id or self._request, key])
        self._steps = itertools.count()

    def receipt(self, session: Session, step: int = 0) -> Receipt | None:
        """Refuses a key that was used for another request."""
        query = select(Receipt).filter_by(key=self._key, step=step)
        receipt = session.exec(query.where(Receipt.created_at >= _cutoff())).first()
        if receipt and receipt.request != self._request:
            message = "this idempotency key was used for another operation or other arguments"
            raise Conflict("idempotency_key_reused", message)
        return receipt

    def once(self, change: Callable[[Session], T]) -> Callable[[Session], T]:
        """`change` may return models, rows and JSON's scalars, alone or in lists and tuples."""
        step = next(self._steps)

        def change_once(session: Session) -> T:
            if receipt := self.receipt(session, step):
                return cast(T, _restored(session, receipt.result))
            session.exec(delete(Receipt).where(col(Receipt.created_at) < _cutoff()))
            result = change(session)
            session.flush()
            kept = _kept(result)
            session.add(Receipt(key=self._key, request=self._request, step=step, result=kept))
            return result

        return change_once


ATTEMPT: ContextVar[Attempt | None] = ContextVar("attempt", default=None)


def _cutoff() -> datetime:
    return now() - timedelta(hours=IDEMPOTENCY_KEY_HOURS)


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def _kept(value: object) -> object:
    if isinstance(value, list | tuple):
        return [_kept(item) for item in value]
    if not isinstance(value, BaseModel):
        return value
    kept: dict[str, object] = {"model": f"{type(value).__module__}:{type(value).__name__}"}
    if isinstance(value, Row):
        kept["id"] = value.id
    elif not isinstance(value, ShownOnce):
        kept["fields"] = value.model_dump(mode="json")
    return kept


def _restored(session: Session, kept: Any) -> Any:
    if isinstance(kept, list):
        return [_restored(session, item) for item in kept]
    if not isinstance(kept, dict):
        return kept
    model = resolve_name(kept["model"])
    if issubclass(model, ShownOnce):
        message = "this call has succeeded, and its token is not kept: the admin can issue another"
        raise Conflict("token_already_shown", message)
    if issubclass(model, Row):
        return by_id(session, model, kept["id"])
    return model.model_validate(kept["fields"])
