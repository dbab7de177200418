"""Files, frames, mappings and matrices as pieces of bytes, and those as streams of requests."""

import io
import operator
import os
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from functools import partial
from typing import Any, BinaryIO

import numpy as np

from ._arrays import column_of
from ._arrow import period_formats
from ._typed import (
    MESSAGE_BYTES,
    NUMBER_FORMATS,
    Columns,
    column_pieces,
    left_out,
    matrix_pieces,
)
from .errors import InvalidArgumentError

#: Picks from a table's names those of the columns whose cells are needed.
Chooser = Callable[[list[str]], Container[str]]
# For each name, what fetches the column's values. A frame takes its time over that.
_Sources = dict[str, Callable[[], Any]]

# A table with more columns than this sends no names of those that are not needed.
_MOST_IDLE_NAMES = 10_000


def is_file(table: Any) -> bool:
    return isinstance(table, (str, os.PathLike, bytes))


def file_pieces(file: Any) -> Iterator[bytes]:
    """Of a path, or of a file's bytes."""
    if isinstance(file, bytes):
        return _read_pieces(io.BytesIO(file))
    return _read_pieces(open(file, "rb"))


def _read_pieces(file: BinaryIO) -> Iterator[bytes]:
    with file:
        while piece := file.read(MESSAGE_BYTES):
            yield piece


def _keys_of(table: Any) -> list[Any] | None:
    if isinstance(table, np.ndarray):
        return None if table.dtype.names is None else list(table.dtype.names)
    if isinstance(table, Mapping):
        return list(table)
    if hasattr(table, "collect_schema"):
        return list(table.collect_schema().names())
    for attribute in ("column_names", "columns"):
        if hasattr(table, attribute):
            return list(getattr(table, attribute))
    return None


def _is_records(table: Any) -> bool:
    return isinstance(table, list) and bool(table) and isinstance(table[0], Mapping)


def column_names(table: Any) -> list[str]:
    """Those of a frame, a mapping or records. A matrix has none."""
    return [str(key) for key in _keys_of(table[0] if _is_records(table) else table) or ()]


def _matrix_of(table: Any) -> Any:
    matrix = table.toarray() if hasattr(table, "toarray") else table
    if not isinstance(matrix, np.ma.MaskedArray):
        matrix = np.asarray(matrix)
    if matrix.ndim != 2:
        are_paths = matrix.ndim == 1 and matrix.size > 0 and is_file(matrix[0])
        advice = "; for a table in several files, pass their directory" if are_paths else ""
        raise InvalidArgumentError(
            f"expected a frame, or a matrix of rows, but the shape is {matrix.shape}{advice}"
        )
    # numpy would spell the numbers and the NaNs that stand beside text.
    is_mixed = matrix.dtype.kind in "SU" and isinstance(table, (list, tuple))
    return np.array(table, object) if is_mixed else matrix


def _collected(table: Any) -> Any:
    """The rows of a query, a data set or a stream. Any other table stays as it is."""
    if hasattr(table, "collect_schema") and hasattr(table, "collect"):
        return table.collect()
    if type(table).__module__.startswith("pyarrow"):
        for method in ("to_table", "read_all", "read"):
            if hasattr(table, method):
                return getattr(table, method)()
    elif hasattr(type(table), "to_arrow_table"):  # A relation of DuckDB.
        return table.to_arrow_table()
    elif hasattr(table, "sparkSession"):
        raise InvalidArgumentError("pass a Spark frame to rankbound.spark, or call its toPandas()")
    elif isinstance(table, io.IOBase):
        raise InvalidArgumentError("in place of an open file, pass its path or its bytes")
    return table


def sources_of(table: Any, first_number: int | None) -> _Sources:
    table = _collected(table)
    if _is_records(table):
        found = dict.fromkeys(key for row in table for key in row)
        table = {key: [row.get(key) for row in table] for key in found}
    keys = _keys_of(table)
    if keys is None:
        table = _matrix_of(table).T
        keys, first_number = list(range(len(table))), 1 if first_number is None else first_number
    shift = first_number if first_number and keys == list(range(len(keys))) else 0
    has_twins = len(set(keys)) < len(keys)
    sources: _Sources = {}
    for place, key in enumerate(keys):
        name = str(key + shift if shift else key)
        while name in sources:  # The server trims names, and compares the columns that share one.
            name += " "
        if has_twins and hasattr(table, "iloc"):
            sources[name] = partial(operator.getitem, table.iloc, (slice(None), place))
        else:
            sources[name] = partial(operator.getitem, table, place if has_twins else key)
    return sources


def index_levels(table: Any) -> dict[str, Any]:
    """The named levels of a pandas index, which may say whom a row is about."""
    names = getattr(getattr(table, "index", None), "names", ())
    return {
        str(name): table.index.get_level_values(place)
        for place, name in enumerate(names)
        if name is not None and str(name) not in column_names(table)
    }


def values_of(table: Any, name: str) -> Any:
    """The column that the server calls so, as the table holds it."""
    sources = {each.strip(): fetch for each, fetch in sources_of(table, None).items()}
    if name.strip() not in sources:
        raise InvalidArgumentError(f"there is no column {name!r}")
    return sources[name.strip()]()


def _is_pair(cell: Any) -> bool:
    return isinstance(cell, (list, tuple, np.ndarray)) and np.asarray(cell, object).shape == (2,)


def columns_of(
    table: Any,
    first_number: int | None = None,
    choose: Chooser | None = None,
    *,
    with_index: bool = False,
) -> Columns:
    """From a frame, a mapping, records or a matrix, whose columns are called "1", "2" and so on.

    With `first_number`, the columns of a matrix are counted from there, and so are those of a frame
    that has no names of its own. A column that is not chosen, or has no one value a row, keeps only
    its name.
    """
    table = _collected(table)
    sources = sources_of(table, first_number)
    index = index_levels(table) if with_index else {}
    sources.update({name: partial(index.get, name) for name in index})
    chosen = sources if choose is None else choose(list(sources))
    columns = {}
    for name, fetch in sources.items():
        if name in chosen:
            values = fetch()
            if isinstance(values, list) and values and _is_pair(values[0]):
                values = np.fromiter(values, object, len(values))  # Pairs, and no matrix.
            try:
                columns[name] = column_of(values, name)
            except InvalidArgumentError:
                columns[name] = left_out(f"an array of shape {np.shape(values)}")
        elif len(sources) <= _MOST_IDLE_NAMES:
            columns[name] = left_out("not sent")
    if type(table).__module__.startswith("pyarrow"):
        for name, format in period_formats(table).items():
            if name in columns and columns[name].format == "l":
                columns[name].format = format
    return columns


def table_pieces(
    table: Any,
    first_number: int | None = None,
    choose: Chooser | None = None,
    *,
    with_index: bool = False,
) -> Iterator[bytes]:
    """Any table in memory as bytes for the reader. The arguments are those of `columns_of`."""
    table = _collected(table)
    if _keys_of(table) is None and not _is_records(table):
        table = _matrix_of(table)
        format = NUMBER_FORMATS.get(f"{table.dtype.kind}{table.itemsize}")
        if format and type(table) is np.ndarray and table.dtype.isnative and table.shape[1] > 0:
            return matrix_pieces(table, format, 1 if first_number is None else first_number)
    return column_pieces(columns_of(table, first_number, choose, with_index=with_index))


def _field_start(field: Any, size: int) -> bytes:
    """What stands before so many bytes of the field in protobuf's encoding."""
    start = bytearray()
    for number in (field.number << 3 | 2, size):
        while number >= 0x80:
            start.append(number & 0x7F | 0x80)
            number >>= 7
        start.append(number)
    return bytes(start)


class _LaterRequest:
    """Stands for a request with nothing but table.data, which a message would copy three times."""

    def __init__(self, first: Any, piece: bytes) -> None:
        self._table, self._piece = first.DESCRIPTOR.fields_by_name["table"], piece

    def SerializeToString(self) -> bytes:
        size = len(self._piece)
        inner = _field_start(self._table.message_type.fields_by_name["data"], size)
        return _field_start(self._table, len(inner) + size) + inner + self._piece


def table_requests(first: Any, pieces: Iterable[bytes]) -> Iterator[Any]:
    """The options in `first`, then the table's bytes."""
    pieces = iter(pieces)
    if (piece := next(pieces, None)) is not None:
        first.table.data = piece
    yield first
    for piece in pieces:
        yield _LaterRequest(first, piece)


def shown_name(source: Any) -> str:
    """What a report calls the file. It is empty for anything but a path."""
    if not isinstance(source, (str, os.PathLike)):
        return ""
    return os.fsdecode(source).encode(errors="replace").decode()
