"""Makes the service's messages at home in Python. They stay protobuf messages."""

import html
import math
import warnings
from collections.abc import Callable
from typing import Any

from google.protobuf import json_format

from . import _frames, _plots, v1
from .errors import NoGuaranteeWarning, warnings_of

_TIME_TYPES = ("google.protobuf.Timestamp", "google.protobuf.Duration")


def _text(result: Any) -> str:
    return str(result.summary) or f"{type(result).__name__}()"


def _html(result: Any) -> str:
    lines = [f"<p>{html.escape(line)}</p>" for line in _text(result).splitlines()]
    if "warnings" in result.DESCRIPTOR.fields_by_name:
        lines += (f"<p><b>Warning:</b> {html.escape(each)}</p>" for each in warnings_of(result))
    if getattr(result, "details", ""):
        details = html.escape(result.details)
        lines.append(f"<details><summary>Details</summary><pre>{details}</pre></details>")
    return "<div>" + "".join(lines) + "</div>"


def _to_dict(message: Any) -> dict[str, Any]:
    """The fields as plain Python values, as --json prints them. What is unset is left out."""
    return {
        field.name: _plain(field, getattr(message, field.name))
        for field in message.DESCRIPTOR.fields
        if not _frames.is_unset(message, field)
    }


def _plain(field: Any, value: Any) -> Any:
    if hasattr(value, "extend"):
        return [_plain(field, each) for each in value]
    if field.enum_type is not None:
        return field.enum_type.values_by_number[value].name
    if field.message_type is None:
        return value
    is_time = field.message_type.full_name in _TIME_TYPES
    return json_format.MessageToDict(value) if is_time else _to_dict(value)


def _guard_ends(kind: Any, is_missing: Callable[[Any, str], bool], ends: frozenset[str]) -> None:
    """Protobuf reads an unset number as 0, which would make an interval from 0 to 0."""
    plain = kind.__getattribute__

    def guarded(message: Any, name: str) -> Any:
        if name not in ends or not is_missing(message, name):
            return plain(message, name)
        warnings.warn(
            f"This result has no such interval, so its {name} is NaN. Its summary and its notes "
            "say why. HasField() tells whether an interval is there.",
            NoGuaranteeWarning,
            stacklevel=2,
        )
        return math.nan

    kind.__getattribute__ = guarded


def _as_own_times(value: Any) -> Any:
    """Our messages come from a pool of their own, and protobuf takes no other pool's."""
    if isinstance(value, dict):
        return {name: _as_own_times(each) for name, each in value.items()}
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return [_as_own_times(each) for each in value]
    if getattr(getattr(value, "DESCRIPTOR", None), "full_name", "") not in _TIME_TYPES:
        return value
    return v1.message_class(value.DESCRIPTOR.full_name)(seconds=value.seconds, nanos=value.nanos)


def _accept_standard_times(kind: Any, method: str) -> None:
    plain = getattr(kind, method)

    def accepting(message: Any, *others: Any, **fields: Any) -> None:
        plain(message, *map(_as_own_times, others), **_as_own_times(fields))

    setattr(kind, method, accepting)


def _holds_times(descriptor: Any) -> bool:
    return descriptor.full_name in _TIME_TYPES or any(
        field.message_type is not None and _holds_times(field.message_type)
        for field in descriptor.fields
    )


def _equip(kind: Any) -> None:
    fields = kind.DESCRIPTOR.fields_by_name
    kind.to_dict = _to_dict
    if "summary" in fields:
        kind.__str__ = kind.__repr__ = _text
        kind._repr_html_ = _html
    if kind in _frames.MAIN_TABLES:
        kind.to_frame = _frames.to_frame
    if kind in (v1.EvaluateResponse, v1.CompareResponse):
        kind.plot = _plots.plot_result
    optional_ends = frozenset(
        name
        for name, field in fields.items()
        if name.endswith(("lower", "upper")) and field.containing_oneof is not None
    )
    if optional_ends:
        _guard_ends(kind, lambda message, name: not message.HasField(name), optional_ends)
    elif kind in (v1.Bound, v1.PairedTest):
        _guard_ends(kind, lambda bound, _: not bound.ByteSize(), frozenset({"lower", "upper"}))
    if _holds_times(kind.DESCRIPTOR):
        _accept_standard_times(kind, "__init__")


def equip_messages() -> None:
    for kind in list(vars(v1).values()):
        if isinstance(kind, type) and "to_dict" not in vars(kind):
            if getattr(kind, "__module__", "") == v1.__name__:
                _equip(kind)
    for name in _TIME_TYPES:
        for method in ("CopyFrom", "MergeFrom"):
            _accept_standard_times(v1.message_class(name), method)
