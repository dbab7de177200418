"""Lists, arrays and frames as numpy columns. Neither pandas nor polars is imported."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .errors import InvalidArgumentError

Column = NDArray[Any]
Columns = dict[str, Column]


def column_of(values: Any, name: str) -> Column:
    """Numbers, booleans or text. What is missing becomes NaN or empty text."""
    column = np.asarray(values)
    if column.ndim == 2 and column.shape[1] == 1:
        column = column[:, 0]
    if column.ndim != 1:
        advice = "; of predict_proba, pass column [:, 1]" if column.shape[1:] == (2,) else ""
        raise InvalidArgumentError(
            f"{name} must have one value a row, but its shape is {column.shape}{advice}"
        )
    if column.dtype.kind == "M":
        column = np.where(np.isnat(column), "", np.datetime_as_string(column))
    elif column.dtype.kind == "m":
        column = column / np.timedelta64(1, "s")
    elif column.dtype.kind == "f" and column.itemsize not in (4, 8):
        column = column.astype(np.float64)
    elif column.dtype.kind not in "fiubSU":
        column = column.astype(object, copy=False)
        if set(map(type, column)) != {str}:
            column = np.array([_text_of(cell) for cell in column], object)
    if isinstance(values, np.ma.MaskedArray) and np.any(values.mask):
        blank: Any = "" if column.dtype.kind in "OSU" else np.nan
        column = np.where(np.reshape(values.mask, -1), blank, column)
    return column


def _text_of(cell: Any) -> str:
    is_missing = cell is None or type(cell).__name__ == "NAType" or cell != cell
    return "" if is_missing else str(cell)


def columns_of(table: Any, only: list[str] | None = None) -> Columns:
    """From a frame, a mapping, records or a matrix, whose columns are called "1", "2" and so on.

    If `only` names columns that all exist, the others are not converted.
    """
    if hasattr(table, "toarray"):
        table = table.toarray()
    if isinstance(table, list) and table and isinstance(table[0], Mapping):
        keys = dict.fromkeys(key for row in table for key in row)
        table = {key: [row.get(key) for row in table] for key in keys}
    keys = _keys_of(table)
    if keys is None:
        matrix = np.asarray(table)
        if matrix.ndim != 2:
            raise InvalidArgumentError(
                f"expected a frame, or a matrix of rows, but the shape is {matrix.shape}"
            )
        source = table if isinstance(table, np.ma.MaskedArray) else matrix
        table = {str(index + 1): source[:, index] for index in range(matrix.shape[1])}
        keys = list(table)
    names = {str(key): key for key in keys}
    if len(names) < len(keys):
        raise InvalidArgumentError("two columns have the same name; give each a name of its own")
    if only and set(only) <= set(names):
        names = {name: names[name] for name in only}
    return {name: column_of(table[key], f"column {name!r}") for name, key in names.items()}


def column_names(table: Any) -> list[str]:
    """Those of a frame, a mapping or records. A matrix has none."""
    is_records = isinstance(table, list) and table and isinstance(table[0], Mapping)
    return [str(key) for key in _keys_of(table[0] if is_records else table) or ()]


def _keys_of(table: Any) -> Any:
    if isinstance(table, Mapping):
        return list(table)
    if isinstance(table, np.ndarray):
        return table.dtype.names
    for attribute in ("column_names", "columns"):
        if hasattr(table, attribute):
            return list(getattr(table, attribute))
    return None


def category_names(table: Any) -> list[str]:
    """The columns that a frame declares to be categories."""
    return [
        str(name)
        for name, dtype in zip(getattr(table, "columns", ()), getattr(table, "dtypes", ()))
        if str(dtype).lower().startswith(("categor", "enum"))
    ]


def row_count(columns: Columns) -> int:
    lengths = {len(column): name for name, column in columns.items()}
    if len(lengths) > 1:
        found = ", ".join(f"{name} has {length}" for length, name in lengths.items())
        raise InvalidArgumentError(f"the arrays differ in length: {found}")
    if not any(lengths):
        raise InvalidArgumentError("there are no rows")
    return next(iter(lengths))
