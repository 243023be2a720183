"""How a call to an arena can fail. Both errors are a `CorewarsError`."""

from typing import Any

from .._errors import CorewarsError


class RefusedError(CorewarsError):
    """The arena said no. `status` is HTTP's; `code` and `details` are the arena's own."""

    def __init__(self, status: int, code: str, message: str, details: dict[str, Any]) -> None:
        super().__init__(status, code, message, details)
        self.status = status
        self.code = code
        self.message = message
        self.details = details

    def __str__(self) -> str:
        return self.message


class UnreachableError(CorewarsError):
    """Nothing answered at the address, the connection broke, or what answered is no arena."""
