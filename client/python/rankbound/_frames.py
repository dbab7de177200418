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
    v1.ValidateResponse: "checks",
    v1.Monitor: "segments",
    v1.Run: "trials",
    v1.CertifyResponse: "scorers",
}
_PREFIXES = {"guaranteed": "", "delong": "approximate_"}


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
        ends = {f"{name}_{end}": own.get(end, math.nan) for end in ("lower", "upper")}
        return {name: own.get("value", math.nan), **ends}
    if kind == "Timestamp":
        return {name: value.ToDatetime().replace(tzinfo=datetime.timezone.utc) if value else None}
    if field.enum_type is not None:
        words = field.enum_type.values_by_number[value or 0].name
        prefix = field.enum_type.values[0].name.removesuffix("UNSPECIFIED")
        return {name: words.removeprefix(prefix).lower() if value else None}
    return {} if kind else {name: math.nan if value is None else value}


def row_of(message: Any) -> Row:
    """`lower` and `upper` are the guaranteed interval. What is unset is NaN."""
    row: Row = {}
    for field in message.DESCRIPTOR.fields:
        row.update(_cells_of(message, field))
    return row


def rows_of(result: Any, part: str) -> list[Row]:
    fields = result.DESCRIPTOR.fields_by_name
    curves = [name for name in ("curve", "precision_recall") if name in fields]
    lists = [
        name
        for name, field in fields.items()
        if field.message_type and hasattr(getattr(result, name), "extend")
    ]
    if part not in curves + lists:
        raise InvalidArgumentError(f"there is no table {part!r}; choose from {curves + lists}")
    items = getattr(result, part).points if part in curves else getattr(result, part)
    if isinstance(result, v1.Monitor) and part == "segments":
        items = [result.overall, *items]
    return [row_of(item) for item in items]


def frame_of(rows: Iterable[Row]) -> Any:
    import pandas

    return pandas.DataFrame(rows)


def to_frame(result: Any, part: str | None = None) -> Any:
    """A pandas frame of the figures, or of a part such as "segments", "cutoffs" or "curve"."""
    return frame_of(rows_of(result, part or MAIN_TABLES[type(result)]))
