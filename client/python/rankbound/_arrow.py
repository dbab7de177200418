"""Columns of pyarrow and polars, through Arrow's C stream interface and without a copy."""

import ctypes
import dataclasses
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._typed import (
    IS_CATEGORY,
    IS_ORDERED,
    NUMBER_FORMATS,
    OFFSET_TYPES,
    Column,
    array_buffers,
    chunked,
    joined,
    left_out,
)
from .errors import InvalidArgumentError

_Release = ctypes.CFUNCTYPE(None, ctypes.c_void_p)
_Get = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p)
_pointer_in = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)
_VALUE_TYPES = {
    **{format: "<" + kind for kind, format in NUMBER_FORMATS.items()},
    **dict.fromkeys(("tdD", "tts", "ttm"), "<i4"),
    **dict.fromkeys(("vu", "vz"), "V16"),
}
# polars has a format of its own for 128-bit integers.
_STANDARD_FORMATS = {"_pli128": "d:38,0"}
_LONGEST_INLINE_VIEW = 12


class _Schema(ctypes.Structure):
    pass


class _Array(ctypes.Structure):
    pass


class _Stream(ctypes.Structure):
    _fields_ = [("get_schema", _Get), ("get_next", _Get)]


def _last_fields(kind: Any) -> list[tuple[str, Any]]:
    return [
        ("children", ctypes.POINTER(ctypes.POINTER(kind))),
        ("dictionary", ctypes.POINTER(kind)),
        ("release", _Release),
        ("private_data", ctypes.c_void_p),
    ]


_Schema._fields_ = [
    *((name, ctypes.c_char_p) for name in ("format", "name", "metadata")),
    *((name, ctypes.c_int64) for name in ("flags", "n_children")),
    *_last_fields(_Schema),
]
_Array._fields_ = [
    *((name, ctypes.c_int64) for name in "length null_count offset n_buffers n_children".split()),
    ("buffers", ctypes.POINTER(ctypes.c_void_p)),
    *_last_fields(_Array),
]


class _Loan:
    """A schema or an array, which goes back to its library once nothing refers to this."""

    def __init__(self, struct: Any, get: Any, stream: int) -> None:
        self.struct, self._address = struct, ctypes.addressof(struct)
        if get(stream, self._address) != 0:
            raise InvalidArgumentError("an Arrow stream that cannot be read")

    def __del__(self) -> None:
        if self.struct.release:
            self.struct.release(self._address)


class _Memory:
    def __init__(self, owner: Any, address: int, count: int, type: str) -> None:
        self._owner = owner
        self.__array_interface__ = {"data": (address, True), "shape": (count,), "typestr": type}


def _array_at(owner: Any, address: int | None, count: int, type: str) -> NDArray[Any]:
    if not address:
        return np.zeros(count, type)
    return np.asarray(_Memory(owner, address, count, np.dtype(type).str))


def _value_type(format: str) -> str | None:
    if format in _VALUE_TYPES:
        return _VALUE_TYPES[format]
    if format.startswith("d:"):
        return f"V{int([*format.split(','), '128'][2]) // 8}"
    if format.startswith("w:"):
        return f"V{format[2:]}"
    return "<i8" if format[:2] in ("td", "tt", "ts", "tD") else None


def _spread_views(column: Column, buffers: list[int]) -> Column:
    """Views as offsets, since their buffers may be shared with any other text."""
    views = column.values.view("<i4").reshape(-1, 4)
    lengths = views[:, 0] if column.valid is None else np.where(column.valid, views[:, 0], 0)
    is_long = lengths > _LONGEST_INLINE_VIEW
    sources = views.ctypes.data + 4 + 16 * np.arange(column.rows)
    sources[is_long] = np.array(buffers, np.int64)[views[is_long, 2]] + views[is_long, 3]
    offsets = np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])
    data = np.empty(offsets[-1], np.uint8)
    if len(data) > 0:
        lowest = int(sources.min())
        memory = _array_at(views, lowest, int((sources + lengths).max()) - lowest, "u1")
        step = max(1, (1 << 16) * column.rows // len(data))
        for start in range(0, column.rows, step):
            rows = slice(start, min(start + step, column.rows))
            places = np.repeat(sources[rows] - lowest - offsets[rows], lengths[rows])
            places += np.arange(offsets[rows.start], offsets[rows.stop])
            data[offsets[rows.start] : offsets[rows.stop]] = memory[places]
    return Column(column.format[1].upper(), column.rows, offsets, column.valid, data)


def _column_of_array(schema: Any, array: Any, loan: _Loan) -> Column:
    format = schema.format.decode()
    format = _STANDARD_FORMATS.get(format, format)
    start, stop = array.offset, array.offset + array.length
    buffers = array.buffers[: array.n_buffers]

    def bits(address: int) -> Any:
        packed = _array_at(loan, address, (stop + 7) // 8, "u1")[start // 8 :]
        return np.unpackbits(packed, bitorder="little")[start % 8 :][: array.length].view(bool)

    column = Column(format, array.length)
    if format == "n":
        return column
    if format == "b":
        column.format, column.values = "C", bits(buffers[1])
    elif format in OFFSET_TYPES:
        column.values = _array_at(loan, buffers[1], stop + 1, OFFSET_TYPES[format])[start:]
        if format[0] != "+":
            column.data = _array_at(loan, buffers[2], int(column.values[-1]), "u1")
    elif (type := _value_type(format)) is not None:
        column.values = _array_at(loan, buffers[1], stop, type)[start:]
    elif format not in ("+s", "+w:2"):
        raise InvalidArgumentError("a column of lists" if "w" in format else f"of type {format}")
    if array.null_count != 0 and buffers[0]:
        column.valid = bits(buffers[0])
    if format[0] == "v" and column.values.view("<u4")[::4].max(initial=0) > _LONGEST_INLINE_VIEW:
        return _spread_views(column, [each or 0 for each in buffers[2:-1]])
    if format[0] == "+":
        _add_children(column, schema, array, loan)
    if schema.dictionary:
        values = _column_of_array(schema.dictionary[0], array.dictionary[0], loan)
        column.dictionary = _spread_views(values, []) if values.format[0] == "v" else values
        column.flags = IS_CATEGORY | (IS_ORDERED if schema.flags & 1 else 0)
    return column


def _add_children(column: Column, schema: Any, array: Any, loan: _Loan) -> None:
    """Only short lists of numbers are of any use, so nothing else is sent."""
    is_list = column.format in OFFSET_TYPES
    if is_list and np.diff(column.values).max(initial=0) > 2:
        raise InvalidArgumentError("a column of lists")
    children = []
    for place in range(schema.n_children):
        field = schema.children[place][0]
        child = _column_of_array(field, array.children[place][0], loan)
        if child.dictionary is not None or child.format[0] in "uUzZv":
            raise InvalidArgumentError("a column of lists or records that hold text")
        if array.offset > 0 and not is_list:
            child = child.cut(array.offset * (1 if column.format == "+s" else 2), child.rows)
        children.append((field.name.decode() if column.format == "+s" else "", child))
    column.children = children


def _with_one_dictionary(chunks: list[Column]) -> list[Column]:
    own = [each.cut(0, each.rows) for chunk in chunks if (each := chunk.dictionary) is not None]
    first = b"".join(array_buffers(own[0]))
    if all(b"".join(array_buffers(each)) == first for each in own[1:]):
        return chunks
    whole, starts = joined(own), np.cumsum([0, *(each.rows for each in own)])
    return [
        dataclasses.replace(
            chunk, format="i", values=chunk.values.astype("<i4") + int(start), dictionary=whole
        )
        for chunk, start in zip(chunks, starts)
    ]


def period_formats(table: Any) -> dict[str, str]:
    """For the columns of a pyarrow table that hold pandas' periods, which are stored as counts."""
    formats = {}
    for field in table.schema:
        stated = field.metadata or {}
        if getattr(field.type, "extension_name", "") == "pandas.period":
            formats[field.name] = "tP:" + field.type.__arrow_ext_serialize__().decode()
        elif stated.get(b"ARROW:extension:name") == b"pandas.period":
            formats[field.name] = "tP:" + stated.get(b"ARROW:extension:metadata", b"").decode()
    return formats


def column_of_stream(values: Any) -> Column:
    """Of anything that has __arrow_c_stream__."""
    capsule = values.__arrow_c_stream__()
    address = _pointer_in(capsule, b"arrow_array_stream")
    stream, chunks = _Stream.from_address(address), []
    try:
        schema = _Loan(_Schema(), stream.get_schema, address)
        while (loan := _Loan(_Array(), stream.get_next, address)).struct.release:
            if loan.struct.length > 0:
                chunks.append(_column_of_array(schema.struct, loan.struct, loan))
    except InvalidArgumentError as error:
        return left_out(str(error))
    if not chunks:
        return Column("n", 0)
    if any(chunk.format != chunks[0].format for chunk in chunks):
        chunks = [_spread_views(each, []) if each.format[0] == "v" else each for each in chunks]
    if len(chunks) > 1 and chunks[0].dictionary is not None:
        chunks = _with_one_dictionary(chunks)
    return chunked(chunks)
