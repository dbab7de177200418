"""Lists, arrays and frames as numpy columns. No library of frames is imported."""

import collections
import contextlib
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .errors import InvalidArgumentError

Column = NDArray[Any]
Columns = dict[str, Column]


# The server passes over a column of this type, unless it is asked to use it.
_UNREADABLE = np.dtype("V1")
_LONGEST_CELL_SENT_UNASKED = 256


def column_of(values: Any, name: str) -> Column:
    """Numbers, booleans or text. What is missing becomes NaN or empty text."""
    column = _array_of(values)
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
            column = np.array([_text_of(cell, name) for cell in column], object)
    if isinstance(values, np.ma.MaskedArray) and np.any(values.mask):
        is_exact = column.dtype.kind == "f" or (column.dtype.kind in "iub" and not _is_huge(column))
        blank: Any = np.nan if is_exact else ""
        column = np.where(
            np.reshape(values.mask, -1), blank, column if is_exact else column.astype(str)
        )
    return column


def _is_huge(numbers: Column) -> bool:
    """Whether a float cannot tell some of them from their neighbours."""
    return bool(np.any((numbers >= 2**53) | (numbers <= -(2**53))))


def _array_of(values: Any) -> Column:
    """numpy turns whole numbers into floats if one is missing, which would merge long ids."""
    if isinstance(values, np.ndarray):
        return np.asarray(values)
    kind = str(getattr(values, "dtype", getattr(values, "type", ""))).lower()
    if not kind.startswith("struct"):
        with contextlib.suppress(ValueError):  # Cells of different lengths.
            array = np.asarray(values)
            is_float = array.dtype.kind == "f" and array.ndim == 1
            if not is_float or kind.startswith(("float", "double")) or not _is_huge(array):
                return array
    cells = next(
        (getattr(values, name)() for name in ("to_pylist", "to_list") if hasattr(values, name)),
        values,
    )
    return np.fromiter(cells, object, len(cells))


def _text_of(cell: Any, name: str) -> str:
    if isinstance(cell, bytes):
        return cell.decode(errors="backslashreplace")
    if hasattr(cell, "ToJsonString"):
        return str(cell.ToJsonString())
    if isinstance(cell, (list, tuple, dict, set, np.ndarray)) or hasattr(cell, "toArray"):
        return repr(_second_probability(cell, name))
    is_missing = cell is None or type(cell).__name__ == "NAType" or cell != cell
    return "" if is_missing else str(cell)


def _second_probability(cell: Any, name: str) -> float:
    """Of Spark ML's vector, or of a pair from predict_proba."""
    pair = cell.get("values") if isinstance(cell, dict) else cell
    with contextlib.suppress(TypeError, ValueError):
        first, second = map(float, pair)
        if abs(first + second - 1) < 1e-3:
            return second
    raise InvalidArgumentError(
        f"{name} must have one value a row, or two probabilities that add up to 1"
    )


def columns_of(
    table: Any,
    only: list[str] | None = None,
    *,
    is_needed: Callable[[str], bool] = lambda name: True,
    first_number: int | None = None,
) -> Columns:
    """From a frame, a mapping, records or a matrix, whose columns are called "1", "2" and so on.

    If `only` names columns that all exist, the others are not converted. A column that cannot be
    converted is an error only if it `is_needed`. With `first_number`, the columns of a matrix are
    counted from there, and so are those of a frame that has no names of its own.
    """
    if hasattr(table, "toarray"):
        table = table.toarray()
    if isinstance(table, list) and table and isinstance(table[0], Mapping):
        found = dict.fromkeys(key for row in table for key in row)
        table = {key: [row.get(key) for row in table] for key in found}
    keys = _keys_of(table)
    if keys is None:
        matrix = np.asarray(table)
        if matrix.ndim != 2:
            raise InvalidArgumentError(
                f"expected a frame, or a matrix of rows, but the shape is {matrix.shape}"
            )
        source = table if isinstance(table, np.ma.MaskedArray) else matrix
        keys = list(range(matrix.shape[1]))
        table = {index: source[:, index] for index in keys}
        first_number = 1 if first_number is None else first_number
    shift = first_number if first_number and keys == list(range(len(keys))) else 0
    names = [str(key + shift if shift else key) for key in keys]
    counts = collections.Counter(names)
    wanted = set(only) if only and set(only) <= set(names) else set(names)
    columns: dict[str, Column | None] = {}
    for name, key in zip(names, keys):
        if name not in wanted:
            continue
        try:
            if counts[name] > 1:
                raise InvalidArgumentError(f"two columns have the same name, {name!r}")
            column = column_of(table[key], f"column {name!r}")
            columns[name] = column if is_needed(name) or not _is_free_text(column) else None
        except (TypeError, ValueError):
            if is_needed(name):
                raise
            columns[name] = None
    rows = max((len(column) for column in columns.values() if column is not None), default=0)
    blank = np.zeros(rows, _UNREADABLE)
    return {name: blank if column is None else column for name, column in columns.items()}


def _is_free_text(column: Column) -> bool:
    """Text is sent at the width of its longest cell."""
    return (
        column.dtype.kind == "O" and max(map(len, column), default=0) > _LONGEST_CELL_SENT_UNASKED
    )


def column_names(table: Any) -> list[str]:
    """Those of a frame, a mapping or records. A matrix has none."""
    is_records = isinstance(table, list) and table and isinstance(table[0], Mapping)
    return [str(key) for key in _keys_of(table[0] if is_records else table) or ()]


def index_columns(table: Any) -> Columns:
    """The named levels of a pandas index, which may say whom a row is about."""
    names = getattr(getattr(table, "index", None), "names", ())
    return {
        str(name): column_of(table.index.get_level_values(name), f"the index {name!r}")
        for name in names
        if name is not None and str(name) not in column_names(table)
    }


def subject_codes(ids: Column) -> NDArray[np.intp]:
    """A row with no id is a subject of its own."""
    ids = np.char.lower(np.char.strip(ids.astype(str)))
    codes = np.unique(ids, return_inverse=True)[1]
    return np.where(np.isin(ids, ("", "nan")), len(ids) + np.arange(len(ids)), codes)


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
    types = getattr(getattr(table, "schema", None), "types", getattr(table, "dtypes", ()))
    return [
        name
        for name, dtype in zip(column_names(table), types)
        if str(dtype).lower().startswith(("categor", "enum", "dictionary"))
    ]


def row_count(columns: Columns) -> int:
    lengths = {len(column): name for name, column in columns.items()}
    if len(lengths) > 1:
        found = ", ".join(f"{name} has {length}" for length, name in lengths.items())
        raise InvalidArgumentError(f"the arrays differ in length: {found}")
    if not any(lengths):
        raise InvalidArgumentError("there are no rows")
    return next(iter(lengths))
