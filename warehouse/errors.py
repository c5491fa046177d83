"""The errors that users see. Each message says what to change; `status` is its HTTP status."""

import re
from typing import Any

# After an ASCII character a joiner is a stray one, which the reader can find only if it stays escaped.
_ESCAPED_JOINERS = re.compile(r"(?<=[^\x00-\x7f])(?:\\u200[cd])+")


def legible(message: str) -> str:
    """Messages quote words by repr(), which escapes the joiners that are part of Persian and Hindi spelling."""
    return _ESCAPED_JOINERS.sub(lambda found: found[0].encode().decode("unicode_escape"), message)


class LightverbError(Exception):
    status = 400
    title = "Bad input"

    def __init__(self, message: str, details: dict[str, Any] | None = None) -> None:
        super().__init__(legible(message))
        self.details = details or {}


class NotFound(LightverbError):
    status = 404
    title = "Not found"


class TooLarge(LightverbError):
    status = 413
    title = "Over a limit"


class TooSlow(LightverbError):
    # Not 408, which tells a client to send the same request again.
    status = 422
    title = "Over the time limit"


class Unauthorised(LightverbError):
    status = 401
    title = "Token needed"


class Forbidden(LightverbError):
    status = 403
    title = "Refused"


class Unavailable(LightverbError):
    """The warehouse cannot be used as it stands, whatever the request."""

    status = 503
    title = "Warehouse unavailable"


class Damaged(Unavailable):
    """Something stored for one corpus is not as it was written. Other corpora are still served."""


class StateLost(Unavailable):
    """state.json is missing or damaged."""


class NewerFormat(Unavailable):
    """A later release has written to the warehouse."""


class BadFile(LightverbError):
    """An input file that cannot be read faithfully."""

    def __init__(self, file: str, line: int | None, cause: str) -> None:
        super().__init__(f"{file}{'' if line is None else f', line {line}'}: {cause}")
        self.file, self.line, self.cause = file, line, cause

    def __reduce__(self) -> tuple[type, tuple[str, int | None, str]]:
        # Raised in worker processes, and the default pickling would pass the message alone.
        return BadFile, (self.file, self.line, self.cause)


class NoHeader(BadFile):
    """A table in which no row names the columns that are needed."""


class StillCopying(LightverbError):
    """A source has nothing yet but files that may be half copied."""


class Busy(LightverbError):
    status = 429
    title = "Busy"


def error_with(status: int) -> type[LightverbError]:
    """The kind of error that another process has reported by its status."""
    kinds = (Unauthorised, Forbidden, NotFound, TooLarge, TooSlow, Busy, Unavailable)
    return next((kind for kind in kinds if kind.status == status), LightverbError)
