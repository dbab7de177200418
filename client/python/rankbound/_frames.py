"""Results as tables: first as rows of plain values, and then as pandas frames."""

import datetime
import math
from collections.abc import Iterable
from typing import Any

from . import v1
from .errors import InvalidArgumentError

Row = dict[str, Any]

# The table that to_frame gives unless it is asked for another.
MAIN_TABLES: dict[Any, str] = {
    v1.EvaluateResponse: "figures",
    v1.CompareResponse: "figures",
    v1.DriftResponse: "columns",
    v1.ValidateResponse: "checks",
    v1.Monitor: "segments",
    v1.Run: "trials",
    v1.CertifyResponse: "scorers",
}
_PREFIXES = {"guaranteed": "", "delong": "approximate_"}
_ENDS = ("lower", "upper", "approximate_lower", "approximate_upper")
# The tables that are a list inside a message, and the name of that list.
_INNER_LISTS = {"curve": "points", "precision_recall": "points", "calibration": "bins"}


def is_unset(message: Any, field: Any) -> bool:
    may_be = field.message_type is not None or field.containing_oneof is not None
    # A list is never unset. Reading it first would warn of an interval that is not there.
    try:
        return may_be and not message.HasField(field.name)
    except ValueError:
        return False


def _cells_of(message: Any, field: Any) -> Row:
    name, kind = field.name, field.message_type.name if field.message_type else ""
    value = None if is_unset(message, field) else getattr(message, name)
    if hasattr(value, "extend"):
        return {}
    if kind == "Bound":
        prefix = _PREFIXES.get(name, f"{name}_")
        return {
            prefix + end: getattr(value, end) if value else math.nan for end in ("lower", "upper")
        }
    if kind == "Figure":
        own = row_of(value) if value else {}
        ends = {f"{name}_{end}": own.get(end, math.nan) for end in _ENDS}
        return {name: own.get("value", math.nan), **ends}
    if kind == "Timestamp":
        return {name: value.ToDatetime().replace(tzinfo=datetime.timezone.utc) if value else None}
    if field.enum_type is not None:
        words = field.enum_type.values_by_number[value or 0].name
        prefix = field.enum_type.values[0].name.removesuffix("UNSPECIFIED")
        return {name: words.removeprefix(prefix).lower() if value else None}
    return {} if kind else {name: math.nan if value is None else value}


def is_simultaneous(bound: Any) -> bool:
    """Whether its confidence is for it and others like it at once, as for all segments."""
    return "all-at-once" in bound.assumption_ids


def _bounds_of(message: Any) -> list[Any]:
    """Those that its row shows, set or not."""
    bounds = []
    for field in message.DESCRIPTOR.fields:
        kind = field.message_type.name if field.message_type else ""
        value = getattr(message, field.name) if kind in ("Bound", "Figure") else []
        if not hasattr(value, "extend"):
            bounds += [value] if kind == "Bound" else _bounds_of(value)
    return bounds


def row_of(message: Any) -> Row:
    """`lower` and `upper` are the guaranteed interval. What is unset is NaN."""
    row: Row = {}
    for field in message.DESCRIPTOR.fields:
        row.update(_cells_of(message, field))
    if bounds := _bounds_of(message):
        row["simultaneous"] = any(map(is_simultaneous, bounds))
    return row


def _tables_of(result: Any) -> list[str]:
    return [
        field.name
        for field in result.DESCRIPTOR.fields
        if field.message_type
        and (field.name in _INNER_LISTS or hasattr(getattr(result, field.name), "extend"))
    ]


def rows_of(result: Any, part: str) -> list[Row]:
    of_scorers = _tables_of(v1.RankedScorer()) if isinstance(result, v1.CompareResponse) else []
    if part in of_scorers:
        return [
            {"scorer": each.name, **row} for each in result.scorers for row in rows_of(each, part)
        ]
    if part not in _tables_of(result):
        tables = _tables_of(result) + of_scorers
        raise InvalidArgumentError(f"there is no table {part!r}; choose from {tables}")
    items = getattr(result, part)
    if not hasattr(items, "extend"):
        items = getattr(items, _INNER_LISTS[part])
    if isinstance(result, v1.Monitor) and part == "segments":
        items = [result.overall, *items]
    return [row_of(item) for item in items]


def frame_of(rows: Iterable[Row]) -> Any:
    import pandas

    return pandas.DataFrame(rows)


def to_frame(result: Any, part: str | None = None) -> Any:
    """A pandas frame of the figures, or of a part such as "segments", "calibration" or "curve".

    `simultaneous` marks the rows whose intervals hold together with those of the other rows.
    """
    return frame_of(rows_of(result, part or MAIN_TABLES[type(result)]))
