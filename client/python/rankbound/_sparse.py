"""Scipy's sparse matrices as LIBSVM text, so that they stay sparse on their way to the server."""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import array_of, distinct_texts, subject_codes
from ._options import seconds_of_time
from ._tables import file_pieces
from .errors import InvalidArgumentError

_CELLS_AT_ONCE = 200_000


def is_sparse(table: Any) -> bool:
    return hasattr(table, "tocsr")


def csr_of(matrix: Any) -> Any:
    """With one entry a cell. The caller's matrix stays as it is."""
    if len(matrix.shape) != 2 or 0 in matrix.shape:
        raise InvalidArgumentError(f"expected a matrix of rows, but the shape is {matrix.shape}")
    rows = matrix.tocsr()
    if not rows.has_canonical_format:
        rows = rows.copy()
        rows.sum_duplicates()
    return rows


def as_label(value: object) -> str:
    """A label of LIBSVM is one word."""
    return re.sub(r"[\s#]", "_", str(value).strip()) or "NA"


def extra_column(values: Any, role: str) -> NDArray[np.float64]:
    """Subjects, weights or times as numbers, which are all that LIBSVM can hold."""
    array = np.ravel(array_of(values))
    if role != "subject" and array.dtype.kind in "biuf":
        return np.where(getattr(array, "mask", False), np.nan, np.asarray(array, np.float64))
    texts, places = distinct_texts(array.astype("M8[us]") if array.dtype.kind == "M" else array)
    if role == "subject":
        return np.where(np.array(texts, object) == "", np.nan, subject_codes(texts) + 1)[places]
    try:
        return np.array([_number_of(text, role) for text in texts])[places]
    except ValueError:
        raise InvalidArgumentError(
            f"beside a sparse matrix, {role} must hold numbers, or dates such as 2025-03-01"
        ) from None


def _number_of(text: str, role: str) -> float:
    if role == "holdout_by_time" and "-" in text[1:]:
        return seconds_of_time(text) / 86_400
    return float(text or "nan")


def _spelt(values: NDArray[Any]) -> NDArray[np.uint8]:
    """A row of characters for each value, padded with zeros."""
    distinct, places = np.unique(values, return_inverse=True)
    words = distinct.astype("S32")
    width = np.char.str_len(words).max(initial=1)
    return np.asarray(words.view(np.uint8).reshape(-1, 32)[:, :width][places])


def _lines(
    labels: NDArray[Any], starts: NDArray[Any], columns: NDArray[Any], values: NDArray[Any]
) -> bytes:
    """Each label or cell is a row of a table of characters, whose padding is then left out."""
    blank, colon = (np.full((len(values), 1), ord(sign), np.uint8) for sign in " :")
    cells = np.hstack([blank, _spelt(columns), colon, _spelt(values)])
    heads = labels.view(np.uint8).reshape(len(labels), -1)
    table = np.zeros((len(heads) + len(cells), max(heads.shape[1], cells.shape[1])), np.uint8)
    is_head = np.zeros(len(table), bool)
    is_head[starts + np.arange(len(heads))] = True
    table[is_head, : heads.shape[1]], table[~is_head, : cells.shape[1]] = heads, cells
    return bytes(table[table != 0].tobytes())


def libsvm_pieces(
    matrix: Any,
    first_number: int | None,
    labels: Any = None,
    extras: Sequence[NDArray[Any]] = (),
) -> Iterator[bytes]:
    """The `extras` are further columns of numbers, after the matrix's last."""
    from scipy import sparse

    rows, first = csr_of(matrix), 1 if first_number is None else first_number
    count, width = rows.shape
    labels = np.zeros(count, int) if labels is None else np.ravel(array_of(labels))
    for array in (labels, *extras):
        if len(array) != count:
            raise InvalidArgumentError(f"X has {count} rows, but an array has {len(array)}")
    texts, places = distinct_texts(labels.astype(int) if labels.dtype.kind == "b" else labels)
    heads = np.array([f"\n{as_label(text)}".encode() for text in texts])
    step = max(1, _CELLS_AT_ONCE * count // (rows.nnz + count))

    def piece(start: int) -> bytes:
        part = slice(start, start + step)
        more = [sparse.csr_matrix(extra[part, None]) for extra in extras]
        block = sparse.hstack([rows[part], *more], "csr") if more else rows[part]
        text = _lines(
            heads[places[part]], block.indptr[:-1], block.indices + first, block.data.astype(float)
        )
        if start > 0:
            return text
        # The first row names both ends of the matrix, which tells the server how wide it is.
        line, end, rest = text[1:].partition(b"\n")
        absent = {0, width - 1} - set(block.indices[: block.indptr[1]].tolist())
        return line + "".join(f" {index + first}:0" for index in absent).encode() + end + rest

    return itertools.chain.from_iterable(map(file_pieces, map(piece, range(0, count, step))))
