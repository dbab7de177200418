"""Arrays, frames and files as the requests of Evaluate and Compare."""

import itertools
import unicodedata
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import v1
from ._arrays import column_of
from ._files import path_pieces
from ._in_process import InProcessService
from ._sparse import is_sparse, libsvm_pieces
from ._tables import Chooser, columns_of, is_file, shown_name, table_pieces, table_requests
from ._typed import MESSAGE_BYTES, Column, Columns, column_pieces, left_out, row_count
from .connection import Connection
from .errors import InvalidArgumentError

#: The labels, and then the scores of each scorer.
Arrays = list[NDArray[Any]]

_MOST_NAMES_IN_A_CALL = 10_000
# A loop over frames with the same columns asks the server once.
_inspected_by_header: dict[tuple[str, ...], frozenset[str]] = {}
# With no other fields than these, only the order of the scores counts.
_ABOUT_RANKS = frozenset("score confidence sides at_least margin lower_is_positive".split())


def _letters_of(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


def _inspected_columns(names: list[str], connection: Connection) -> frozenset[str]:
    """The columns that the server may look at though nobody names them."""
    header = tuple(names)
    if (inspected := _inspected_by_header.get(header)) is None:
        found: set[str] = set()
        for start in range(0, len(names), _MOST_NAMES_IN_A_CALL):
            row = dict.fromkeys(names[start : start + _MOST_NAMES_IN_A_CALL], Column("n", 1))
            requests = table_requests(v1.ListColumnsRequest(), column_pieces(row))
            listed = connection.call("EvaluationService.ListColumns", requests)
            found.update(map(_letters_of, listed.inspected_columns))
        if len(_inspected_by_header) >= 100:
            _inspected_by_header.clear()
        inspected = frozenset(name for name in names if _letters_of(name) in found)
        _inspected_by_header[header] = inspected
    return inspected


def _texts_in(request: Any) -> list[str]:
    """Whatever may name a column."""
    texts = []
    for message in (request, request.table.options):
        for field, value in message.ListFields():
            if field.type == field.TYPE_STRING:
                texts += [value] if isinstance(value, str) else value
    return texts


def _chooser(request: Any, connection: Connection) -> Chooser | None:
    """It errs towards sending a column, so that only the server knows how names are matched."""
    if getattr(request, "binned", False) or request.HasField("label_table"):
        return None
    options = _letters_of("".join(_texts_in(request)))

    def choose(names: list[str]) -> set[str]:
        named = {name for name in names if _letters_of(name) in options}
        return named if len(named) == len(names) else named | _inspected_columns(names, connection)

    return choose


def arrays_of(sources: Mapping[str, Any]) -> Columns:
    if any(isinstance(source, str) for source in sources.values()):
        raise InvalidArgumentError("to name columns, pass the frame or the file as data=")
    columns = {name: column_of(each, name) for name, each in sources.items() if each is not None}
    for name, column in columns.items():
        if column.is_left_out:
            raise InvalidArgumentError(
                f"{name} must have one value a row, or two probabilities that add up to 1"
            )
    return columns


def pieces_of(
    data: Any, names: list[Any], request: Any, table: Any, connection: Connection
) -> Iterator[bytes]:
    """The bytes of a file, or of a frame's columns. `table` is the request's field for them."""
    names = [name for name in names if name is not None]
    if not all(isinstance(name, (str, int, np.integer)) for name in names):
        raise InvalidArgumentError("with data=, give the names of its columns, not arrays")
    table.file_name = shown_name(data)
    choose = _chooser(request, connection)
    if not isinstance(data, Mapping):
        return _indexed_pieces(data, choose)
    # A mapping may hold other things beside the columns.
    columns = columns_of(data, choose=choose)
    rows = {columns[name].rows for name in map(str, names) if name in columns}
    for name, column in columns.items():
        if rows and column.rows not in rows and not column.is_left_out:
            columns[name] = left_out(f"an array of length {column.rows}")
    return column_pieces(columns)


def _indexed_pieces(table: Any, choose: Chooser | None = None) -> Iterator[bytes]:
    if is_file(table):
        return path_pieces(table, choose)
    if hasattr(table, "to_frame"):
        table = table.to_frame(table.name or "label")
    return table_pieces(table, choose=choose, with_index=True)


def take_labels(labels: Any, data: Any, request: Any) -> Iterator[Any]:
    """The messages with the table of labels, if there is one. They follow the first request."""
    if labels is None:
        return iter(())
    if data is None:
        raise InvalidArgumentError("labels= is joined to a frame or a file, which goes in data=")
    request.label_table.file_name = shown_name(labels)
    return (type(request)(label_table={"data": piece}) for piece in _indexed_pieces(labels))


def any_table_pieces(
    table: Any, first_number: int | None = None, *, with_index: bool = False
) -> Iterator[bytes]:
    """Of a path, a sparse matrix or any other table, for a call in which the server chooses."""
    if is_file(table):
        return path_pieces(table)
    if is_sparse(table):
        return libsvm_pieces(table, first_number)
    return table_pieces(table, first_number, with_index=with_index)


def raw_arrays(request: Any, columns: Columns, scorers: list[str]) -> Arrays | None:
    """The labels and the scores, if they can go as raw arrays, which are fastest.

    Anything else goes as a table, so that one set of rules reads it.
    """
    if row_count(columns) == 0:
        raise InvalidArgumentError("there are no rows")
    if list(columns) != ["label", *scorers] or request.positive or request.grades:
        return None
    arrays = [each for column in columns.values() if (each := column.numbers()) is not None]
    if len(arrays) < len(columns) or request.HasField("table"):
        return None
    labels, *scores = arrays
    if not _are_zeros_and_ones(labels) or any(each.dtype.kind != "f" for each in scores):
        return None
    # A table's float32 is the number that it prints as, which matters to a threshold.
    if any(each.itemsize < 8 for each in scores) and not all(
        field.name in _ABOUT_RANKS for field, _ in request.ListFields()
    ):
        return None
    return arrays


def _are_zeros_and_ones(labels: NDArray[Any]) -> bool:
    kind = labels.dtype.kind
    # One pass finds any bit but the lowest, a sign included.
    return kind == "b" or (kind in "iu" and int(np.bitwise_or.reduce(labels)) in (0, 1))


def are_plain_arrays(labels: Any, scores: Any) -> bool:
    """Whether `raw_arrays` would give them as they are. A call in a loop has no time for more."""
    return (
        type(labels) is type(scores) is np.ndarray
        and scores.dtype.char == "d"
        and labels.shape == scores.shape == (scores.size or -1,)
        and _are_zeros_and_ones(labels)
    )


def call_on_arrays(connection: Connection, method: str, first: Any, arrays: Arrays) -> Any:
    """For what `raw_arrays` gives. In this process the scores are not copied."""
    labels, *scorers = arrays
    labels = np.ascontiguousarray(labels, bool)
    if not isinstance(connection.service, InProcessService):
        return send(connection, method, _raw_requests(first, labels, scorers))
    lent = [each if _is_lendable(each) else each.astype(np.float64, "C") for each in scorers]
    return connection.service.call(method, first, (labels, *lent))


def _is_lendable(scores: NDArray[Any]) -> bool:
    return scores.dtype == np.float64 and scores.flags.c_contiguous and scores.flags.aligned


def _raw_requests(first: Any, labels: NDArray[Any], scorers: Arrays) -> Iterator[Any]:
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
