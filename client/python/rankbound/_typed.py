"""Typed columns in Arrow's memory layout, and the bytes in which the server takes them.

core/table/formats/typed_parser.h defines those bytes. They depend on the cells and their types
alone, and not on how the memory is cut into chunks, so one table always has one digest.
"""

import bisect
import dataclasses
import itertools
import struct
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .errors import InvalidArgumentError

MESSAGE_BYTES = 1 << 20
IS_CODED, IS_ORDERED, IS_CATEGORY = 1, 2, 4
#: The format of each of numpy's numbers, by its kind and size.
NUMBER_FORMATS = dict(zip("b1 i1 u1 i2 u2 i4 u4 i8 u8 f2 f4 f8".split(), "CcCsSiIlLefg"))
OFFSET_TYPES = {"u": "<i4", "z": "<i4", "+l": "<i4", "U": "<i8", "Z": "<i8", "+L": "<i8"}

_SIGNATURE, _END = b"\x93RBCOLS\x01", bytes(8)
# A batch that fits in one message is read there without a copy.
_BATCH_BYTES = 3 * MESSAGE_BYTES // 4
_NOTHING: NDArray[Any] = np.zeros(0, np.uint8)


@dataclasses.dataclass(slots=True)
class Column:
    """`format` is that of Arrow's C data interface. The arrays may be the caller's own memory."""

    format: str
    rows: int
    #: One for each row, or the offsets between them.
    values: NDArray[Any] = dataclasses.field(default_factory=lambda: _NOTHING)
    valid: NDArray[np.bool_] | None = None
    #: The bytes into which the offsets of text point.
    data: NDArray[np.uint8] = dataclasses.field(default_factory=lambda: _NOTHING)
    children: Sequence[tuple[str, "Column"]] = ()
    dictionary: "Column | None" = None
    flags: int = 0
    #: If there are any, these hold the cells. `ends` has the row at which each of them ends.
    chunks: Sequence["Column"] = ()
    ends: Sequence[int] = ()

    @property
    def is_left_out(self) -> bool:
        return self.format[0] == "!"

    def numbers(self) -> NDArray[Any] | None:
        """The cells, if they are one array of numbers with no null."""
        is_plain = self.valid is None and self.dictionary is None and not self.chunks
        return self.values if is_plain and self.format in "cCsSiIlLefg" else None

    def cut(self, start: int, stop: int) -> "Column":
        """Those rows in one chunk, with offsets that start at 0."""
        if self.chunks:
            places = range(bisect.bisect(self.ends, start), bisect.bisect_left(self.ends, stop) + 1)
            parts = []
            for place in places:
                chunk = self.chunks[place]
                first = self.ends[place] - chunk.rows
                parts.append(chunk.cut(max(0, start - first), min(chunk.rows, stop - first)))
            return joined(parts)
        valid = None if self.valid is None else self.valid[start:stop]
        part = Column(self.format, stop - start, self.values[start:stop], valid)
        if self.format in OFFSET_TYPES:
            offsets = self.values[start : stop + 1]
            start, stop = int(offsets[0]), int(offsets[-1])
            part.values, part.data = offsets - offsets[0], self.data[start:stop]
        elif self.format.startswith("+w:"):
            start, stop = start * int(self.format[3:]), stop * int(self.format[3:])
        part.children = [(name, child.cut(start, stop)) for name, child in self.children]
        return part

    def size(self) -> int:
        """About how many bytes are sent for it."""
        if self.chunks:
            return sum(chunk.size() for chunk in self.chunks)
        if self.format[0] == "+":
            return 24 * self.rows
        text = int(self.values[-1] - self.values[0]) if self.format in OFFSET_TYPES else 0
        return self.values.itemsize * self.rows + text


Columns = dict[str, Column]


def left_out(description: str) -> Column:
    """The server refuses such a column only if it has a use for it."""
    return Column("!" + description, 0)


def chunked(chunks: Sequence[Column]) -> Column:
    if len(chunks) == 1:
        return chunks[0]
    ends = list(itertools.accumulate(chunk.rows for chunk in chunks))
    return dataclasses.replace(chunks[0], rows=ends[-1], chunks=chunks, ends=ends)


def joined(parts: Sequence[Column]) -> Column:
    """Of columns that `cut` has made."""
    first = parts[0]
    if len(parts) == 1:
        return first
    values = [part.values for part in parts]
    if first.format in OFFSET_TYPES:
        starts = itertools.accumulate((each[-1] for each in values), initial=values[0][0])
        values = [values[0][:1], *(each[1:] + start for each, start in zip(values, starts))]
    valid = [np.ones(part.rows, bool) if part.valid is None else part.valid for part in parts]
    return Column(
        first.format,
        sum(part.rows for part in parts),
        np.concatenate(values),
        np.concatenate(valid),
        np.concatenate([part.data for part in parts]),
        [
            (name, joined([part.children[place][1] for part in parts]))
            for place, (name, _) in enumerate(first.children)
        ],
    )


def array_buffers(column: Column) -> list[Any]:
    """Of a column that `cut` has made."""
    values, bits = np.ascontiguousarray(column.values), _NOTHING
    if column.valid is not None and not column.valid.all():
        bits = np.packbits(column.valid, bitorder="little")
        # Anything may lie behind a null.
        if len(values) == column.rows:
            values = values.copy()
            values[~column.valid] = np.zeros((), values.dtype)
    sizes = struct.pack("<4Q", column.rows, bits.nbytes, values.nbytes, column.data.nbytes)
    buffers = [sizes, bits.data, values.data, column.data.data]
    for _, child in column.children:
        buffers += array_buffers(child)
    return buffers


def _text(text: str) -> bytes:
    encoded = text.encode(errors="backslashreplace")
    return struct.pack("<I", len(encoded)) + encoded


def _field_buffers(name: str, column: Column) -> list[Any]:
    dictionary = column.dictionary
    children = column.children if dictionary is None else [("", dictionary)]
    flags = column.flags | (0 if dictionary is None else IS_CODED)
    buffers = [_text(name), _text(column.format), struct.pack("<3I", flags, 0, len(children))]
    for child in children:
        buffers += _field_buffers(*child)
    if dictionary is not None:
        buffers += array_buffers(dictionary.cut(0, dictionary.rows))
    return buffers


def _frame(buffers: list[Any]) -> list[Any]:
    size = sum(len(each) if isinstance(each, bytes) else each.nbytes for each in buffers)
    return [struct.pack("<Q", size), *buffers]


def _batches(
    rows: int, size: int, arrays_of: Callable[[int, int], list[Any]]
) -> Iterator[list[Any]]:
    # Each batch costs a little for every column, so a wide table has larger ones.
    row_bytes = 1 + size // max(1, rows)
    step = max(1, _BATCH_BYTES // row_bytes, min(1024, 32 * MESSAGE_BYTES // row_bytes))
    for start in range(0, rows, step):
        stop = min(rows, start + step)
        yield _frame([struct.pack("<Q", stop - start), *arrays_of(start, stop)])


def _pieces(header: list[Any], batches: Iterator[list[Any]]) -> Iterator[bytes]:
    """A small table is one piece."""
    buffers = [_SIGNATURE, *_frame(header), *next(batches, ())]
    while buffers:
        following: list[Any] = next(batches, [])
        whole = b"".join(buffers if following else [*buffers, _END])
        for at in range(0, len(whole), MESSAGE_BYTES):
            yield whole[at : at + MESSAGE_BYTES]
        buffers = following


def row_count(columns: Mapping[str, Column]) -> int:
    lengths = {column.rows: name for name, column in columns.items() if not column.is_left_out}
    if len(lengths) > 1:
        found = ", ".join(f"{name} has {length}" for length, name in lengths.items())
        raise InvalidArgumentError(f"the arrays differ in length: {found}")
    return next(iter(lengths), 0)


def _batches_of(columns: Mapping[str, Column]) -> Iterator[list[Any]]:
    sent = [column for column in columns.values() if not column.is_left_out]

    def arrays_of(start: int, stop: int) -> list[Any]:
        return [each for column in sent for each in array_buffers(column.cut(start, stop))]

    return _batches(row_count(columns), sum(column.size() for column in sent), arrays_of)


def column_pieces(
    columns: Mapping[str, Column], later: Iterable[Mapping[str, Column]] = ()
) -> Iterator[bytes]:
    """Only a batch or two are copied at a time. `later` has more rows, in the same formats."""
    header = [struct.pack("<I", len(columns))]
    for name, column in columns.items():
        header += _field_buffers(name, column)
    rest = itertools.chain.from_iterable(map(_batches_of, later))
    return _pieces(header, itertools.chain(_batches_of(columns), rest))


def matrix_pieces(matrix: NDArray[Any], format: str, first_number: int) -> Iterator[bytes]:
    """Of numbers in that format, in either order."""
    rows, width = matrix.shape
    header = [b"\1\0\0\0", _text(str(first_number)), _text(format), struct.pack("<3I", 0, width, 0)]

    def arrays_of(start: int, stop: int) -> list[Any]:
        values = np.ascontiguousarray(matrix[start:stop])
        return [struct.pack("<4Q", stop - start, 0, values.nbytes, 0), values.data]

    return _pieces(header, _batches(rows, matrix.nbytes, arrays_of))
