"""What the package raises, and how it passes on the server's warnings."""

import warnings
from collections.abc import Iterable


class Error(Exception):
    """A call failed. The text is the server's, and `code` a gRPC status such as "NOT_FOUND"."""

    def __init__(self, message: str, code: str = "UNKNOWN") -> None:
        super().__init__(message)
        self.code = code


class InvalidArgumentError(Error, ValueError):
    """The input is wrong. A flag in the text, such as --positive, is the keyword of that name."""

    def __init__(self, message: str, code: str = "INVALID_ARGUMENT") -> None:
        super().__init__(message, code)


class NotFoundError(Error, LookupError):
    """The server has no model, monitor or data set of that name."""


class UnavailableError(Error, ConnectionError):
    """The server cannot be reached or started."""


class InputWarning(UserWarning):
    """The server saw a sign that the input is not what was meant."""


def error_of(code: str, message: str) -> Error:
    kinds: dict[str, type[Error]] = {
        "INVALID_ARGUMENT": InvalidArgumentError,
        "NOT_FOUND": NotFoundError,
        "UNAVAILABLE": UnavailableError,
    }
    return kinds.get(code, Error)(message, code)


def pass_on(sentences: Iterable[str]) -> None:
    """Warns at the line that called the caller."""
    for sentence in sentences:
        warnings.warn(sentence, InputWarning, stacklevel=3)
