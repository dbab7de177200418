"""Lists, arrays and series as typed columns. What a cell means is left to the server.

No library of frames is imported: one whose values arrive here is loaded already.
"""

import contextlib
import dataclasses
import datetime
import hashlib
import itertools
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrow import column_of_stream
from ._typed import IS_CATEGORY, IS_ORDERED, NUMBER_FORMATS, Column, left_out
from .errors import InvalidArgumentError

_TIME_UNITS = {"s": "s", "ms": "m", "us": "u", "ns": "n"}
_WHOLE_NUMBERS = (int, np.integer, np.bool_)
_NUMBERS = (*_WHOLE_NUMBERS, float, np.floating)
_VECTORS = (list, tuple, set, dict, np.ndarray)


def column_of(values: Any, name: str) -> Column:
    """`name` is for the error, if there is not one value a row."""
    if not isinstance(values, np.ndarray):
        if (column := _of_series(values, name)) is not None:
            return column
        values = array_of(values)
    if values.ndim == 2 and values.shape[1] == 1:
        values = np.ravel(values)
    if values.ndim != 1:
        advice = "; of predict_proba, pass column [:, 1]" if values.shape[1:] == (2,) else ""
        raise InvalidArgumentError(
            f"{name} must have one value a row, but its shape is {values.shape}{advice}"
        )
    column = _of_array(np.asarray(values))
    if isinstance(values, np.ma.MaskedArray) and np.any(values.mask):
        is_shown = ~values.mask
        column.valid = is_shown if column.valid is None else column.valid & is_shown
    return column


def array_of(values: Any) -> NDArray[Any]:
    """It holds objects where numpy would merge long ids as floats, or turn NaN into text."""
    if isinstance(values, np.ndarray):
        return values
    is_typed = hasattr(values, "dtype") or hasattr(values, "type")
    if is_typed or not (isinstance(values, (list, tuple)) and str in map(type, values[:100])):
        with contextlib.suppress(ValueError):  # Cells of different lengths.
            array = np.asarray(values)
            if array.ndim != 1 or not (array.dtype.kind in "SU" or _may_be_rounded(array)):
                return array
    for method in ("to_pylist", "to_list"):
        values = getattr(values, method)() if hasattr(values, method) else values
    return np.fromiter(values, object, len(values))


def _may_be_rounded(array: NDArray[Any]) -> bool:
    return array.dtype.kind == "f" and bool(np.any(np.abs(array) >= np.float64(2**53)))


def _of_series(values: Any, name: str) -> Column | None:
    library = type(values).__module__.partition(".")[0]
    if library == "pandas" and hasattr(values, "dtype"):
        return _of_pandas(values, name)
    if library == "pyarrow" and not hasattr(values, "num_chunks") and hasattr(values, "type"):
        values = sys.modules[library].chunked_array([values])
    if not hasattr(values, "__arrow_c_stream__") or hasattr(values, "columns"):
        return None
    kind = str(values.dtype) if library == "polars" else ""
    if kind.startswith("Categorical"):
        # Its codes depend on what else the process has loaded.
        return dataclasses.replace(column_of_stream(values.cast(str)), flags=IS_CATEGORY)
    return None if kind == "Object" else column_of_stream(values)


def _of_pandas(values: Any, name: str) -> Column:
    dtype = values.dtype
    if isinstance(dtype, np.dtype):
        return _of_array(values.to_numpy())
    array = getattr(values, "array", values)
    if dtype.name == "category":
        known = column_of(dtype.categories, name)
        column = _coded(np.asarray(array.codes), known)
        column.flags = IS_CATEGORY | (IS_ORDERED if dtype.ordered else 0)
        return column
    if str(getattr(dtype, "storage", "")).startswith("pyarrow"):
        return column_of(array.__arrow_array__(), name)
    if hasattr(dtype, "numpy_dtype") and dtype.kind in "biuf":
        column = _of_array(array.to_numpy(dtype.numpy_dtype, na_value=dtype.numpy_dtype.type(0)))
        column.valid = ~array.isna() if array.isna().any() else None
        return column
    if hasattr(dtype, "tz") and (zone := _name_of_zone(dtype.tz)):
        column = _of_array(np.asarray(array.tz_convert(None)))
        column.format += zone
        return column
    return _of_array(np.asarray(array))


def _name_of_zone(zone: Any) -> str | None:
    if (offset := zone.utcoffset(None)) is not None:
        hours, minutes = divmod(abs(offset) // datetime.timedelta(minutes=1), 60)
        return f"{'-' if offset.days < 0 else '+'}{hours:02}:{minutes:02}"
    return getattr(zone, "key", None) or getattr(zone, "zone", None)


def _of_array(array: NDArray[Any]) -> Column:
    if not array.dtype.isnative:
        array = array.astype(array.dtype.newbyteorder("="))
    kind, size = array.dtype.kind, array.itemsize
    if format := NUMBER_FORMATS.get(f"{kind}{size}"):
        return Column(format, len(array), array)
    if kind == "f":
        return _of_array(array.astype(np.float64))
    if kind in "SU" and size > 0:
        return Column(f"S:{size}" if kind == "S" else f"U:{size // 4}", len(array), array)
    if kind not in "Mm":
        return _of_objects(array.astype(object, copy=False))
    unit, count = np.datetime_data(array.dtype)
    if unit not in _TIME_UNITS or count != 1:
        unit = unit if unit in _TIME_UNITS else "ns" if unit in ("ps", "fs", "as") else "s"
        array = array.astype(f"{kind}8[{unit}]")
    format = f"ts{_TIME_UNITS[unit]}:" if kind == "M" else f"tD{_TIME_UNITS[unit]}"
    return Column(format, len(array), array.view(np.int64), ~np.isnat(array))


def _coded(codes: NDArray[Any], known: Column) -> Column:
    """A code below 0 is a null."""
    if known.is_left_out:
        return known
    valid = codes >= 0 if codes.min(initial=0) < 0 else None
    if known.dictionary is not None:
        codes, known = known.cut(0, known.rows).values[codes], known.dictionary
    codes = codes.astype(np.min_scalar_type(-known.rows - 1), copy=False)
    return Column(NUMBER_FORMATS[f"i{codes.itemsize}"], len(codes), codes, valid, dictionary=known)


def _is_null(cell: Any) -> bool:
    if cell is None or cell is np.ma.masked or type(cell).__name__ == "NAType":
        return True
    return not isinstance(cell, _VECTORS) and not hasattr(cell, "toArray") and bool(cell != cell)


def _places_by_value(cells: NDArray[Any]) -> tuple[NDArray[np.intp], NDArray[Any]]:
    pandas = sys.modules.get("pandas")
    if pandas is None:
        places = dict(zip(dict.fromkeys(cells), itertools.count()))
        codes = np.fromiter(map(places.__getitem__, cells), np.intp, len(cells))
        return codes, np.fromiter(places, object, len(places))
    # Cells that were parsed or looked up mostly share a few objects, and addresses hash quickly.
    if len(cells) > 10_000 and len(set(map(id, cells[:1000]))) < 500:
        by_address, addresses = pandas.factorize(np.frombuffer(cells.tobytes(), np.intp))
        objects = np.empty(len(addresses), np.intp)
        objects[by_address] = np.arange(len(cells))
        codes, distinct = pandas.factorize(cells[objects])
        return codes[by_address], distinct
    codes, distinct = pandas.factorize(cells)
    return codes, distinct


def distinct_cells(cells: NDArray[Any]) -> tuple[NDArray[np.intp], NDArray[Any]]:
    """Each object's place among the different ones, which is -1 for a null, and those objects."""
    try:
        codes, distinct = _places_by_value(cells)
    except TypeError:  # Lists have no hash.
        codes, distinct = np.arange(len(cells)), cells
    if set(map(type, distinct)) <= {str, bytes, int}:
        return codes, distinct
    is_null = np.fromiter(map(_is_null, distinct), bool, len(distinct))
    places = np.append(np.where(is_null, -1, np.cumsum(~is_null) - 1), -1)
    return places[codes], distinct[~is_null]


def _of_objects(cells: NDArray[Any]) -> Column:
    codes, distinct = distinct_cells(cells)
    kinds = set(map(type, distinct))
    if not kinds:
        return Column("n", len(cells))
    if any(issubclass(kind, _VECTORS) or hasattr(kind, "toArray") for kind in kinds):
        return _of_vectors(codes, distinct)
    if (array := _in_one_type(distinct, kinds)) is not None:
        column = _of_array(array[codes])
        column.valid = codes >= 0 if codes.min() < 0 else None
        return column
    if kinds == {bytes}:
        return _coded(codes, _of_bytes("Z", distinct.tolist()))
    texts = distinct.tolist() if kinds == {str} else list(map(text_of, distinct))
    encoding = itertools.repeat("utf-8"), itertools.repeat("backslashreplace")
    return _coded(codes, _of_bytes("U", list(map(str.encode, texts, *encoding))))


def _in_one_type(cells: NDArray[Any], kinds: set[type]) -> NDArray[Any] | None:
    """As an array of numpy's own, if that loses nothing."""

    def are_all(*wanted: type) -> bool:
        return all(issubclass(kind, wanted) for kind in kinds)

    if are_all(datetime.timedelta, np.timedelta64):
        return cells.astype("m8[us]")
    if are_all(datetime.date, np.datetime64):
        has_zone = any(getattr(cell, "tzinfo", None) is not None for cell in cells)
        return None if has_zone else cells.astype("M8[us]")
    if not are_all(*_NUMBERS) or np.timedelta64 in kinds:
        return None
    array = np.array(cells.tolist())
    is_exact = array.dtype != object and (are_all(float, np.floating) or not _may_be_rounded(array))
    return array if is_exact else None


def text_of(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, bytes):
        return cell.decode(errors="backslashreplace")
    return str(cell.ToJsonString() if hasattr(cell, "ToJsonString") else cell)


def _of_bytes(format: str, cells: list[bytes]) -> Column:
    offsets = np.zeros(len(cells) + 1, np.int64)
    np.cumsum(np.fromiter(map(len, cells), np.int64, len(cells)), out=offsets[1:])
    return Column(format, len(cells), offsets, data=np.frombuffer(b"".join(cells), np.uint8))


def _of_vectors(codes: NDArray[np.intp], cells: NDArray[Any]) -> Column:
    """Only pairs are of any use, so nothing else is sent."""

    def entries_of(cell: Any) -> Any:
        if hasattr(cell, "toArray"):
            return cell.toArray()
        return cell.get("values") if isinstance(cell, dict) else cell

    with contextlib.suppress(TypeError, ValueError):
        if len(entries_of(cells[0])) == 2:
            pairs = np.array(list(map(entries_of, cells)))
            if pairs.shape == (len(cells), 2) and pairs.dtype.kind in "fiu":
                entries = _of_array(pairs[codes].ravel())
                return Column("+w:2", len(codes), valid=codes >= 0, children=[("", entries)])
    return left_out("a column of lists or records")


def distinct_texts(values: Any) -> tuple[list[str], NDArray[np.intp]]:
    """The different cells as text, in order, and each row's place among them. A null is empty."""
    array = np.ravel(array_of(values))
    codes, distinct = distinct_cells(np.asarray(array).astype(object))
    codes = np.where(getattr(array, "mask", False), -1, codes)
    texts = np.array([*map(text_of, distinct), ""], object)
    used, codes = np.unique(codes, return_inverse=True)
    texts, places = np.unique(texts[used], return_inverse=True)
    return texts.tolist(), places[codes]


def with_own_ids(ids: Any) -> NDArray[Any]:
    """The ids as they are, except that each row with none gets one that no other table has."""
    texts, places = distinct_texts(ids)
    is_blank = np.array([not text.strip() for text in texts])[places]
    if not is_blank.any():
        return array_of(ids)
    filled = np.array(texts, object)[places]
    table = hashlib.sha256(repr(texts).encode() + places.tobytes()).hexdigest()[:16]
    filled[is_blank] = [f"row {row + 1} of table {table}" for row in np.flatnonzero(is_blank)]
    return filled


def subject_codes(ids: Any) -> NDArray[np.intp]:
    """Numbers by which to split rows. The server checks the split against the ids themselves."""
    array = np.ravel(array_of(ids))
    codes: NDArray[np.intp]
    if array.dtype.kind not in "OSUT":
        codes = np.unique(array, return_inverse=True)[1]
        return codes
    texts, places = distinct_texts(array)
    names = np.array([text.strip().lower() for text in texts], object)
    codes = np.unique(names, return_inverse=True)[1][places]
    return codes
