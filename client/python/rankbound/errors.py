"""What the package raises, and how it passes on the server's warnings."""

import re
import warnings
from collections.abc import Iterable
from typing import Any

from . import v1


class Error(Exception):
    """A call failed. The text is the server's, and `code` a gRPC status such as "NOT_FOUND".

    `fields` holds the request fields that the text names, such as ("positive",).
    """

    def __init__(self, message: str, code: str = "UNKNOWN") -> None:
        super().__init__(message)
        self.code = code
        self.fields: tuple[str, ...] = ()


class InvalidArgumentError(Error, ValueError):
    """The input is wrong."""

    def __init__(self, message: str, code: str = "INVALID_ARGUMENT") -> None:
        super().__init__(message, code)


class NotFoundError(Error, LookupError):
    """The server has no model, monitor or data set of that name."""


class UnavailableError(Error, ConnectionError):
    """The server cannot be reached or started."""


class InputWarning(UserWarning):
    """The server saw a sign that the input is not what was meant."""


def error_of(code: str, message: str, notice: v1.Notice | None = None) -> Error:
    kinds: dict[str, type[Error]] = {
        "INVALID_ARGUMENT": InvalidArgumentError,
        "NOT_FOUND": NotFoundError,
        "UNAVAILABLE": UnavailableError,
    }
    parts = notice.parts if notice is not None else []
    error = kinds.get(code, Error)(_with_keywords(parts) or message, code)
    error.fields = tuple(dict.fromkeys(part.field for part in parts if part.field))
    return error


def notice_in(trailers: Iterable[tuple[str, Any]] | None) -> v1.Notice | None:
    """The detail of a failed call, which it has if its message names a field."""
    status = dict(trailers or ()).get("grpc-status-details-bin", b"")
    for detail in v1.ErrorStatus.FromString(status).details:
        if detail.type_url.endswith("/" + v1.Notice.DESCRIPTOR.full_name):
            return v1.Notice.FromString(detail.value)
    return None


def pass_on(response: Any) -> None:
    """Issues the warnings of a response at the line that called the caller."""
    spelled = [_with_keywords(notice.parts) for notice in response.warning_details]
    for sentence in spelled or response.warnings:  # An earlier release gives no details.
        warnings.warn(sentence, InputWarning, stacklevel=3)


def _with_keywords(parts: Iterable[v1.NoticePart]) -> str:
    return "".join(
        f"{part.field}={_literal(part.value)}" if part.field else part.text for part in parts
    )


def _literal(value: str) -> str:
    if value in ("true", "false"):
        return value.title()
    return value if re.fullmatch(r"[-0-9.]*", value) else f'"{value}"'
