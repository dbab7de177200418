"""Files and columns as streams of requests."""

import io
import itertools
import os
import struct
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

import numpy as np

from ._columns import Column, Columns, row_count

MESSAGE_BYTES = 1 << 20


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


def _stored_type(column: Column) -> str:
    if column.dtype.kind == "O":
        return f"<U{max(1, max(map(len, column)))}"
    return str(column.dtype.newbyteorder("<").str)


def npy_pieces(columns: Columns) -> Iterator[bytes]:
    """The columns as an npy file of records, of which one piece at a time is in memory."""
    rows = row_count(columns)
    types = [_stored_type(column) for column in columns.values()]
    record = np.dtype([(f"f{index}", kind) for index, kind in enumerate(types)])
    fields = list(zip(columns, types))
    header = f"{ {'descr': fields, 'fortran_order': False, 'shape': (rows,)} }\n".encode()
    step = max(1, MESSAGE_BYTES // record.itemsize)

    def piece(start: int) -> bytes:
        part = slice(start, start + step)
        records = np.empty(min(step, rows - start), record)
        for index, column in enumerate(columns.values()):
            records[f"f{index}"] = column[part]
        return records.tobytes()

    first = b"\x93NUMPY\x03\x00" + struct.pack("<I", len(header)) + header
    whole = itertools.chain([first], map(piece, range(0, rows, step)))
    return itertools.chain.from_iterable(map(file_pieces, whole))


def table_requests(first: Any, pieces: Iterable[bytes]) -> Iterator[Any]:
    """The options in `first`, then the table's bytes."""
    request = first
    for piece in pieces:
        request.table.data = piece
        yield request
        request = type(first)()
    if request is first:
        yield first


def shown_name(source: Any) -> str:
    """What a report calls the file. It is empty for anything but a path."""
    if not isinstance(source, (str, os.PathLike)):
        return ""
    return os.fsdecode(source).encode(errors="replace").decode()
