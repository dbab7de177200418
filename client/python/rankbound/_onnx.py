"""The inputs of a model that was exported to ONNX."""

import json
import unicodedata
from collections.abc import Callable, Set
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import array_of, distinct_texts
from ._options import seconds_of_time
from ._sparse import csr_of, is_sparse
from ._tables import sources_of
from .errors import InvalidArgumentError

# Those of the table reader, which a program that only serves a graph need not load.
_MISSING = frozenset(["", "?", "\\n", *"na n/a nan -nan null #n/a <na> n.a. (null) nat".split()])
# Among categories, "None" is often a grade.
_MISSING_NUMBERS = frozenset({"none", "."})
_DAY = 86_400


def onnx_inputs(session: Any, X: Any) -> dict[str, NDArray[Any]]:
    """What onnxruntime needs to score `X`: session.run(None, onnx_inputs(session, X)).

    `X` is a frame, a mapping or records, whose columns are matched by name, or a matrix, whose
    columns are matched by position. Dates are datetimes, or text in ISO form.
    """
    metadata = session.get_modelmeta().custom_metadata_map
    first_number = int(metadata.get("first_number", 1))
    if "numbers" not in metadata:
        return _sparse_inputs(X, first_number)
    sources = {name.strip(): fetch for name, fetch in sources_of(X, first_number).items()}
    words = json.loads(metadata.get("missing_values", "[]"))
    markers = _MISSING | {word.strip().lower() for word in words}
    dates = set(json.loads(metadata.get("dates", "[]")))

    def column(name: str) -> NDArray[Any]:
        if name not in sources:
            raise InvalidArgumentError(f"the model needs the column {name!r}")
        cells = sources[name]()
        return array_of([cells] if cells is None or np.isscalar(cells) else cells)

    def numbers(name: str) -> NDArray[Any]:
        cells = column(name)
        if cells.dtype.kind == "M":
            return (cells - np.datetime64(0, "s")) / np.timedelta64(_DAY, "s")
        if cells.dtype.kind in "biuf" and name not in dates:
            return cells
        convert = _days if name in dates else _number
        return _converted(cells, name, convert, np.nan, markers | _MISSING_NUMBERS)

    def texts(name: str) -> NDArray[Any]:
        return _converted(column(name), name, _category, "", markers)

    inputs: dict[str, NDArray[Any]] = {}
    for key, read, kind in (("numbers", numbers, np.float64), ("categories", texts, object)):
        if names := json.loads(metadata[key]):
            inputs[key] = np.column_stack([read(name).astype(kind) for name in names])
    return inputs


def _converted(
    cells: NDArray[Any], name: str, convert: Callable[[str], Any], missing: Any, markers: Set[str]
) -> NDArray[Any]:
    distinct, rows = distinct_texts(cells)
    values = []
    for text in map(str.strip, distinct):
        try:
            values.append(missing if text.lower() in markers else convert(text))
        except ValueError:
            wanted = "a date in ISO form" if convert is _days else "a number"
            raise InvalidArgumentError(f"column {name!r}: {text!r} is not {wanted}") from None
    return np.array(values, object)[rows]


def _category(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _number(text: str) -> float:
    return float({"true": "1", "false": "0"}.get(text.lower(), text))


def _days(text: str) -> float:
    return seconds_of_time(text) / _DAY


def _sparse_inputs(X: Any, first_number: int) -> dict[str, NDArray[Any]]:
    if not is_sparse(X):
        values = np.asarray(X, np.float32)
        numbers = first_number + np.arange(values.shape[1], dtype=np.int64)
        return {"columns": np.tile(numbers, (len(values), 1)), "values": values}
    rows = csr_of(X)
    counts = np.diff(rows.indptr)
    is_used = np.arange(max(1, counts.max(initial=0))) < counts[:, None]
    columns, values = np.zeros(is_used.shape, np.int64), np.zeros(is_used.shape, np.float32)
    columns[is_used], values[is_used] = rows.indices + first_number, rows.data
    return {"columns": columns, "values": values}
