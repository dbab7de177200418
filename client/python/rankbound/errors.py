"""What the package raises, and how it passes on the server's warnings."""

import re
import warnings
from collections.abc import Iterable
from pathlib import Path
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
    """The server cannot be reached, or this package cannot work without one."""


class InputWarning(UserWarning):
    """The server saw a sign that the input is not what was meant."""


class NoGuaranteeWarning(UserWarning):
    """An end of an interval was read that the result does not have."""


# gRPC's status codes, by number.
_CODES = (
    "OK CANCELLED UNKNOWN INVALID_ARGUMENT DEADLINE_EXCEEDED NOT_FOUND ALREADY_EXISTS "
    "PERMISSION_DENIED RESOURCE_EXHAUSTED FAILED_PRECONDITION ABORTED OUT_OF_RANGE UNIMPLEMENTED "
    "INTERNAL UNAVAILABLE DATA_LOSS UNAUTHENTICATED"
).split()


def error_of(status: str | int, message: str, notice: v1.Notice | None = None) -> Error:
    code = status if isinstance(status, str) else dict(enumerate(_CODES)).get(status, "UNKNOWN")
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


def warnings_of(response: Any) -> list[str]:
    spelled = [_with_keywords(notice.parts) for notice in getattr(response, "warning_details", ())]
    return spelled or list(response.warnings)  # An old stored run has no details.


def pass_on(response: Any, report: Path | None = None) -> None:
    """Writes the report, and issues the response's warnings at the line that called the caller."""
    if report is not None:
        report.write_text(response.report_html, encoding="utf-8")
    for sentence in warnings_of(response):
        warnings.warn(sentence, InputWarning, stacklevel=3)


def _with_keywords(parts: Iterable[v1.NoticePart]) -> str:
    return "".join(
        f"{part.field}={_literal(part.value)}" if part.field else part.text for part in parts
    )


def _literal(value: str) -> str:
    if value in ("true", "false"):
        return value.title()
    return value if re.fullmatch(r"[-0-9.]*", value) else f'"{value}"'
