"""Refusals. Every transport reports them as `{"error": {"code", "message", "details"}}`."""

from typing import Any, ClassVar

from pydantic import BaseModel


class ErrorBody(BaseModel):
    code: str
    message: str
    details: dict[str, Any]


class ErrorReply(BaseModel):
    error: ErrorBody


class ArenaError(Exception):
    """A refusal whose message and details the caller may read."""

    status: ClassVar[int] = 500

    def __init__(self, code: str, message: str, **details: Any) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.details = details

    def reply(self) -> ErrorReply:
        body = ErrorBody(code=self.code, message=self.message, details=self.details)
        return ErrorReply(error=body)


class Invalid(ArenaError):
    status = 400


class Unauthorized(ArenaError):
    status = 401


class Forbidden(ArenaError):
    status = 403


class NotFound(ArenaError):
    status = 404


class Conflict(ArenaError):
    status = 409


class TooLarge(ArenaError):
    status = 413


class Busy(ArenaError):
    status = 429

    def __init__(self, code: str, message: str, *, limit: int, retry_after: int = 1) -> None:
        message = f"{message}; try again in {retry_after} s"
        super().__init__(code, message, limit=limit, retry_after=retry_after)


class Unavailable(ArenaError):
    status = 503


class StorageError(Unavailable):
    """The database is out of reach or out of room. `cause` is for the host alone."""

    def __init__(self, code: str, message: str, cause: str | None = None) -> None:
        super().__init__(code, f"{message}; try again shortly", retry_after=2)
        self.cause = cause or message


class StartupError(Exception):
    """The server cannot start; the message tells the host what to change."""
