"""Keyword arguments into the fields of a request."""

import datetime
import functools
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from . import v1
from .errors import InvalidArgumentError

Request = TypeVar("Request")

# A keyword may name a field of the request, or of one of these parts of it.
_PARTS = ("", "settings", "bound_options", "table_options", "table.options")
# Flags whose fields have other names.
FIELDS_OF_FLAGS = {
    "missing_value": "missing_values",
    "category": "category_columns",
    "input_format": "format",
    "fold": "fold_column",
    "repeat": "repeat_column",
    "group": "group_column",
    "event_time": "event_time_column",
    "calibration_by": "calibration_column",
    "class_score": "class_scores",
    "pos_label": "positive",
}


def fill(request: Request, options: Mapping[str, Any]) -> Request:
    """None leaves a field unset. Enums go by short name, such as "rbf"; durations in seconds."""
    kind: Any = type(request)
    for keyword, value in options.items():
        name, steps = _place_of(kind, keyword)
        if value is not None:
            try:
                _set(functools.reduce(getattr, steps, request), name, value)
            except (TypeError, ValueError) as error:
                raise InvalidArgumentError(f"{keyword}={value!r}: {error}") from None
    return request


def take_table_options(options: dict[str, Any]) -> dict[str, Any]:
    """Removes and returns the options that say how a table is read."""
    fields = v1.TableOptions.DESCRIPTOR.fields_by_name
    return {
        key: options.pop(key) for key in list(options) if FIELDS_OF_FLAGS.get(key, key) in fields
    }


@functools.cache
def _place_of(kind: Any, keyword: str) -> tuple[str, list[str]]:
    """The keyword's field, and the way from the request to the message that has it."""
    name = FIELDS_OF_FLAGS.get(keyword, keyword)
    for path in _PARTS:
        part, steps = kind(), list(filter(None, path.split(".")))
        for step in steps:
            part = getattr(part, step, None)
        if part is not None and name in part.DESCRIPTOR.fields_by_name:
            return name, steps
    raise TypeError(f"unexpected keyword argument {keyword!r}")


def _set(message: Any, name: str, value: Any) -> None:
    field = message.DESCRIPTOR.fields_by_name[name]
    current = getattr(message, name)
    if hasattr(current, "extend"):
        if isinstance(value, Mapping):
            value = [f"{key}={each}" for key, each in value.items()]
        values = [value] if np.isscalar(value) or isinstance(value, datetime.timedelta) else value
        current.extend(_scalar(field, each) for each in values)
    elif hasattr(current, "nanos") and hasattr(value, "nanos"):
        current.CopyFrom(value)
    elif hasattr(current, "FromTimedelta"):
        current.FromMicroseconds(round(1e6 * _seconds_of_span(value)))
    elif hasattr(current, "FromDatetime"):
        current.FromMicroseconds(round(1e6 * seconds_of_time(value)))
    else:
        setattr(message, name, _scalar(field, value))


def _seconds_of_span(span: Any) -> float:
    if isinstance(span, np.timedelta64):
        return float(span / np.timedelta64(1, "s"))
    return span.total_seconds() if isinstance(span, datetime.timedelta) else float(span)


def seconds_of_time(time: Any) -> float:
    """Since 1970. A time with no zone is in UTC, as it is in a table."""
    if isinstance(time, str):
        time = datetime.datetime.fromisoformat(time.replace("Z", "+00:00"))
    if isinstance(time, datetime.datetime) and time.tzinfo is not None:
        return time.timestamp()
    if isinstance(time, (datetime.date, np.datetime64)):
        return _seconds_of_span(np.datetime64(time) - np.datetime64(0, "s"))
    return float(time)


def take_report_path(options: dict[str, Any]) -> Path | None:
    """`report` may be a path. The request then asks for the report that is to go there."""
    if not isinstance(path := options.get("report"), (str, os.PathLike)):
        return None
    if not Path(path).parent.is_dir():
        raise FileNotFoundError(f"report={os.fspath(path)!r}: there is no such directory")
    options["report"] = True
    return Path(path)


def _scalar(field: Any, value: Any) -> Any:
    if field.type == field.TYPE_DOUBLE and isinstance(value, (datetime.timedelta, np.timedelta64)):
        return _seconds_of_span(value)  # As a column of durations is read.
    if isinstance(value, np.float16):
        return _scalar(field, float(str(value)))  # As a column of them is read.
    if isinstance(value, np.generic):
        value = value.item()
    if field.type == field.TYPE_STRING:
        return str(value)
    if field.enum_type is None or not isinstance(value, str):
        return value
    prefix = field.enum_type.values[0].name.removesuffix("UNSPECIFIED")
    choices = {each.name.removeprefix(prefix).lower(): each for each in field.enum_type.values[1:]}
    for choice, each in choices.items():
        if choice.replace("_", "") == value.lower().replace("-", "").replace("_", ""):
            return each.number
    raise ValueError(f"expected one of {', '.join(choices)}")
