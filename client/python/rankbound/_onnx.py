"""The inputs of a model that was exported to ONNX."""

import datetime
import json
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._sparse import csr_of, is_sparse
from .errors import InvalidArgumentError

_MISSING = frozenset({"", "nan", "nat", "none", "null", "na", "n/a", "<na>", "?"})
_EPOCH = datetime.datetime(1970, 1, 1, tzinfo=datetime.timezone.utc)


def onnx_inputs(session: Any, X: Any) -> dict[str, NDArray[Any]]:
    """What onnxruntime needs to score `X`: session.run(None, onnx_inputs(session, X)).

    `X` is a frame or a mapping, whose columns are matched by name, or a matrix, whose columns are
    counted from 1. Dates are datetimes, or text in ISO form.
    """
    metadata = session.get_modelmeta().custom_metadata_map
    if "numbers" not in metadata:
        return _sparse_inputs(X)
    if is_sparse(X) or isinstance(X, np.ndarray):
        matrix = X.toarray() if is_sparse(X) else X
        first = 0 if "0" in json.loads(metadata["numbers"]) else 1
        X = {str(number): column for number, column in enumerate(matrix.T, first)}
    markers = frozenset(json.loads(metadata.get("missing_values", "[]")))
    dates = set(json.loads(metadata.get("dates", "[]")))

    def numbers(name: str) -> NDArray[Any]:
        cells = _column(X, name)
        if name in dates:
            return _converted(cells, name, _days, np.nan, markers)
        if cells.dtype.kind in "biuf":
            return cells
        return _converted(cells, name, _number, np.nan, markers)

    def texts(name: str) -> NDArray[Any]:
        return _converted(_column(X, name), name, str, "", markers)

    inputs = {}
    for key, read, kind in (("numbers", numbers, np.float64), ("categories", texts, object)):
        if names := json.loads(metadata[key]):
            inputs[key] = np.column_stack([read(name).astype(kind) for name in names])
    return inputs


def _column(table: Any, name: str) -> NDArray[Any]:
    names = getattr(table, "column_names", getattr(table, "columns", table))
    for key in names:
        if str(key) == name:
            return np.atleast_1d(np.asarray(table[key]))
    raise InvalidArgumentError(f"the model needs the column {name!r}")


def _converted(
    cells: NDArray[Any],
    name: str,
    convert: Callable[[str], Any],
    missing: Any,
    markers: frozenset[str],
) -> NDArray[Any]:
    distinct, rows = np.unique(cells.astype(str), return_inverse=True)
    values = []
    for text in (each.strip() for each in distinct.tolist()):
        try:
            values.append(missing if text.lower() in _MISSING or text in markers else convert(text))
        except ValueError:
            wanted = "a date in ISO form" if convert is _days else "a number"
            raise InvalidArgumentError(f"column {name!r}: {text!r} is not {wanted}") from None
    return np.array(values, object)[rows]


def _number(text: str) -> float:
    return float({"true": "1", "false": "0"}.get(text.lower(), text))


def _days(text: str) -> float:
    """A time with no zone is in UTC, as it is in a table."""
    time = datetime.datetime.fromisoformat(text)
    time = time if time.tzinfo else time.replace(tzinfo=datetime.timezone.utc)
    return (time - _EPOCH) / datetime.timedelta(days=1)


def _sparse_inputs(X: Any) -> dict[str, NDArray[Any]]:
    if not is_sparse(X):
        values = np.asarray(X, np.float32)
        numbers = np.arange(1, values.shape[1] + 1, dtype=np.int64)
        return {"columns": np.tile(numbers, (len(values), 1)), "values": values}
    rows = csr_of(X)
    counts = np.diff(rows.indptr)
    is_used = np.arange(max(1, counts.max(initial=0))) < counts[:, None]
    columns, values = np.zeros(is_used.shape, np.int64), np.zeros(is_used.shape, np.float32)
    columns[is_used], values[is_used] = rows.indices + 1, rows.data
    return {"columns": columns, "values": values}
