"""Arrays, frames and files as the requests of Evaluate and Compare."""

import csv
import io
import itertools
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from . import v1
from ._columns import Column, Columns, column_names, column_of, columns_of, index_columns, row_count
from ._files import loaded_if_columnar, path_pieces
from ._in_process import InProcessService
from ._options import fill
from ._sparse import is_sparse, libsvm_pieces
from ._tables import MESSAGE_BYTES, is_file, npy_pieces, shown_name
from .connection import Connection
from .errors import InvalidArgumentError

_MOST_NAMES_IN_A_CALL = 10_000
# A loop over frames with the same columns asks the server once.
_inspected_by_header: dict[tuple[str, ...], frozenset[str]] = {}


def _inspected_columns(names: list[str], connection: Connection) -> frozenset[str]:
    """The columns that the server would look at for the design of the sample."""
    header = tuple(names)
    if header not in _inspected_by_header:
        found: set[str] = set()
        for start in range(0, len(names), _MOST_NAMES_IN_A_CALL):
            part, text = names[start : start + _MOST_NAMES_IN_A_CALL], io.StringIO()
            csv.writer(text, quoting=csv.QUOTE_ALL).writerows([part, [0] * len(part)])
            request = v1.ListColumnsRequest(
                table={"data": text.getvalue().encode(errors="replace")}
            )
            fill(request, {"format": "csv", "delimiter": ",", "header": True, "skip_lines": 0})
            found.update(
                connection.call("EvaluationService.ListColumns", [request]).inspected_columns
            )
        if len(_inspected_by_header) >= 100:
            _inspected_by_header.clear()
        _inspected_by_header[header] = frozenset(found)
    return _inspected_by_header[header]


def arrays_of(sources: Mapping[str, Any]) -> Columns:
    if any(isinstance(source, str) for source in sources.values()):
        raise InvalidArgumentError("to name columns, pass the frame or the file as data=")
    return {name: column_of(source, name) for name, source in sources.items() if source is not None}


def pieces_of(
    data: Any, names: list[Any], request: Any, table: Any, connection: Connection
) -> Iterator[bytes]:
    """The bytes of a file, or of a frame's columns. `table` is the request's field for them."""
    names = [name for name in names if name is not None]
    if not all(isinstance(name, (str, int)) for name in names):
        raise InvalidArgumentError("with data=, give the names of its columns, not arrays")
    table.file_name = shown_name(data)
    if request.HasField("label_table"):
        return _joined_pieces(data)
    # Where a name is left to the server, it needs to see them all.
    is_named = request.label and (request.score or getattr(request, "class_scores", None))
    conditions = (entry.partition("=")[0] for entry in request.table.options.where)
    needed = [*map(str, names), *conditions, *request.ignore]

    def choose(columns: list[str]) -> list[str]:
        if not is_named or not set(needed) < set(columns):
            return columns
        inspected = _inspected_columns(columns, connection)
        return [name for name in columns if name in needed or name.strip() in inspected]

    data = loaded_if_columnar(data, choose)
    if is_file(data):
        return path_pieces(data)
    columns = columns_of(
        data, choose(column_names(data)) or needed * bool(is_named), is_needed=needed.__contains__
    )
    index = index_columns(data)
    columns.update((name, index[name]) for name in _inspected_columns(list(index), connection))
    # A mapping may hold other things beside the columns.
    rows = {len(columns[name]) for name in needed if name in columns}
    return npy_pieces(
        {name: each for name, each in columns.items() if len(each) in rows or not rows}
    )


def _joined_pieces(table: Any) -> Iterator[bytes]:
    """A named column may lie in either table of a join, and the id may be an index."""
    table = loaded_if_columnar(table)
    if is_file(table):
        return path_pieces(table)
    if hasattr(table, "to_frame"):
        table = table.to_frame(table.name or "label")
    return npy_pieces({**index_columns(table), **columns_of(table, is_needed=lambda name: False)})


def take_labels(labels: Any, data: Any, request: Any) -> Iterator[Any]:
    """The messages with the table of labels, if there is one. They follow the first request."""
    if labels is None:
        return iter(())
    if data is None:
        raise InvalidArgumentError("labels= is joined to a frame or a file, which goes in data=")
    request.label_table.file_name = shown_name(labels)
    return (type(request)(label_table={"data": piece}) for piece in _joined_pieces(labels))


def any_table_pieces(table: Any, first_number: int | None = None) -> Iterator[bytes]:
    """For a call in which the server chooses the columns."""
    table = loaded_if_columnar(table)
    if is_file(table):
        return path_pieces(table)
    if is_sparse(table):
        return libsvm_pieces(table, first_number)
    return npy_pieces(columns_of(table, is_needed=lambda name: False, first_number=first_number))


def fits_raw(request: Any, columns: Columns, scorers: list[str]) -> bool:
    """Raw arrays are fastest. Anything else goes as a table, so that one set of rules reads it."""
    labels = columns["label"]
    row_count(columns)
    return (
        list(columns) == ["label", *scorers]
        and not request.positive
        and not request.grades
        and not request.HasField("table")
        and all(columns[name].dtype.kind == "f" for name in scorers)
        and labels.dtype.kind in "biu"
        and (labels.dtype.kind == "b" or bool(labels.min() >= 0 and labels.max() <= 1))
    )


def call_on_arrays(connection: Connection, method: str, first: Any, columns: Columns) -> Any:
    """For columns that `fits_raw`. In this process the scores are not copied."""
    labels, *scorers = columns.values()
    labels = np.ascontiguousarray(labels, bool)
    if not isinstance(connection.service, InProcessService):
        return send(connection, method, _raw_requests(first, labels, scorers))
    arrays = [each if _is_lendable(each) else each.astype(np.float64, "C") for each in scorers]
    return connection.service.call(method, first, (labels, *arrays))


def _is_lendable(scores: Column) -> bool:
    return scores.dtype == np.float64 and scores.flags.c_contiguous and scores.flags.aligned


def _raw_requests(first: Any, labels: Column, scorers: list[Column]) -> Iterator[Any]:
    first.raw.row_count = len(labels)
    step = MESSAGE_BYTES // (8 * len(scorers) + 1)
    for start in range(0, len(labels), step):
        part = slice(start, start + step)
        request = first if start == 0 else type(first)()
        request.raw.labels = labels[part].tobytes()
        request.raw.scores.extend(
            each[part].astype("<f8", copy=False).tobytes() for each in scorers
        )
        yield request


def send(connection: Connection, method: str, requests: Iterator[Any]) -> Any:
    """Input of one message goes without a stream, for which gRPC would start a thread."""
    start = list(itertools.islice(requests, 2))
    if len(start) == 1:
        return connection.call(method, start[0])
    return connection.call(f"{method}Stream", itertools.chain(start, requests))
