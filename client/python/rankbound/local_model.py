"""Scores rows with a model file, in numpy and with no server."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._cells import CellReader
from ._columns import columns_of, row_count
from ._features import LARGEST_FEATURE, FeatureMaker
from ._files import loaded_if_columnar
from ._rankers import Scores, kernel_function, tree_function
from ._sparse import csr_of, is_sparse
from ._tables import is_file
from .connection import FilePath
from .errors import InvalidArgumentError

#: The columns that move one row's score most, each with what it adds to the score.
Reasons = list[tuple[str, float]]

_LATEST_VERSION = 4
_STRENGTHS: dict[str, Any] = {"either": np.abs, "high": np.positive, "low": np.negative}


class _DenseScorer:
    def __init__(self, file: dict[str, Any], cells: CellReader, first_number: int | None) -> None:
        self._maker = FeatureMaker(file["features"], cells, first_number)
        if "tree_ranker" in file:
            self._score = tree_function(file["tree_ranker"], self._maker.width)
        else:
            self._score = kernel_function(file["kernel_ranker"], self._maker.width)

    def scores(self, table: Any) -> Scores:
        return np.concatenate([self._score(x) for x in self._maker.blocks(table)])

    def effects(self, table: Any) -> Iterator[tuple[NDArray[Any], Scores]]:
        """For each row, some columns and their effects."""
        names = np.array([column.name for column in self._maker.columns])
        for x in self._maker.blocks(table):
            scores, effects = self._score(x), np.empty((len(x), len(names)))
            for place, column in enumerate(self._maker.columns):
                changed = x.copy()
                column.write(column.typical(), changed)
                effects[:, place] = scores - self._score(changed)
            yield from ((names, row) for row in effects)


class _SparseScorer:
    def __init__(self, file: dict[str, Any], cells: CellReader, first_number: int | None) -> None:
        self._columns = np.array(file["sparse_features"]["columns"], np.int64)
        self._coefficients = np.array(file["kernel_ranker"]["coefficients"], np.float64)
        if self._columns.shape != self._coefficients.shape or np.any(np.diff(self._columns) <= 0):
            raise ValueError("it needs one coefficient for each sparse column, in rising order")
        self._cells, self._first_number = cells, 1 if first_number is None else first_number

    def scores(self, table: Any) -> Scores:
        starts, _, terms = self._terms(table)
        rows = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
        return np.bincount(rows, terms, len(starts) - 1).astype(np.float64)

    def effects(self, table: Any) -> Iterator[tuple[NDArray[Any], Scores]]:
        starts, numbers, terms = self._terms(table)
        return zip(np.split(numbers, starts[1:-1]), np.split(terms, starts[1:-1]))

    def _terms(self, table: Any) -> tuple[NDArray[Any], NDArray[Any], Scores]:
        """Where each row's cells start, their columns, and what they add to its score."""
        starts, numbers, values = self._entries(table)
        values = np.nan_to_num(self._cells.without_markers(values))
        features = np.clip(values, -LARGEST_FEATURE, LARGEST_FEATURE).astype(np.float32)
        places = np.minimum(np.searchsorted(self._columns, numbers), len(self._columns) - 1)
        is_known = self._columns[places] == numbers
        return starts, numbers, np.where(is_known, self._coefficients[places] * features, 0)

    def _entries(self, table: Any) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
        if is_sparse(table):
            rows = csr_of(table)
            return rows.indptr, rows.indices.astype(np.int64) + self._first_number, rows.data
        given = columns_of(table, is_needed=str.isdecimal, first_number=self._first_number)
        names = sorted(filter(str.isdecimal, given), key=int)
        if not names:
            raise InvalidArgumentError("the model reads columns by their numbers; give it a matrix")
        count = row_count({name: given[name] for name in names})
        matrix = np.column_stack([self._cells.numbers(given[name], name) for name in names])
        rows, places = np.nonzero(matrix)
        starts = np.searchsorted(rows, np.arange(count + 1))
        return starts, np.array(names, np.int64)[places], matrix[rows, places]


class LocalModel:
    """A model file that scores rows in this process: LocalModel("model.json").predict(X).

    It takes the file's path or its bytes. `X` is a frame, a mapping, a matrix or one of scipy's
    sparse matrices. It needs no server, and can be pickled.
    """

    def __init__(self, source: FilePath | bytes) -> None:
        self._bytes = source if isinstance(source, bytes) else Path(source).read_bytes()
        try:
            self._load(json.loads(self._bytes))
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            fault = f"it lacks {error}" if isinstance(error, KeyError) else error
            raise InvalidArgumentError(f"this is not a valid model file: {fault}") from None

    def _load(self, file: dict[str, Any]) -> None:
        if file["format"] != "rankbound-model" or not 1 <= file["version"] <= _LATEST_VERSION:
            raise ValueError(f"this package reads rankbound-model, versions 1 to {_LATEST_VERSION}")
        first = file.get("certificate", {}).get("data", {}).get("first_numbered_column")
        if first is None and any(each["column"] == "0" for each in file.get("features", [])):
            first = 0
        if file.get("sparse_features", {}).get("columns", [None])[0] == 0:
            first = 0
        cells = CellReader(file.get("missing_values", []))
        parts = (file, cells, None if first is None else min(1, int(first)))
        self._scorer: _DenseScorer | _SparseScorer = (
            _SparseScorer(*parts) if "sparse_features" in file else _DenseScorer(*parts)
        )
        self._calibration = file.get("calibration")
        self._importances = {
            each["column"]: float(each.get("share", 0)) for each in file.get("importances", [])
        }

    def __reduce__(self) -> tuple[type["LocalModel"], tuple[bytes]]:
        return LocalModel, (self._bytes,)

    def to_bytes(self) -> bytes:
        return self._bytes

    def importances(self) -> dict[str, float]:
        """Each column's share in moving the scores of training rows, the largest first."""
        return dict(self._importances)

    def predict(self, X: Any) -> NDArray[np.float64]:
        """One score a row: higher is more likely positive."""
        return self._scorer.scores(_in_memory(X))

    def probabilities(self, X: Any) -> NDArray[np.float64]:
        """Each row's probability of being positive, in the same order as the scores."""
        if self._calibration is None:
            raise InvalidArgumentError("this model has no calibration; train it again")
        logits = self._calibration["slope"] * self.predict(X)
        return np.asarray(np.exp(-np.logaddexp(0, -logits - self._calibration.get("intercept", 0))))

    def reasons(self, X: Any, count: int = 3, reasons_for: str = "either") -> list[Reasons]:
        """As `Model.reasons`."""
        if reasons_for not in _STRENGTHS or count < 1:
            raise InvalidArgumentError("give a count from 1, and reasons_for=either, high or low")
        found = []
        for columns, effects in self._scorer.effects(_in_memory(X)):
            strengths = _STRENGTHS[reasons_for](effects)
            best = np.argsort(-strengths, kind="stable")[:count]
            found.append(
                [(str(columns[at]), float(effects[at])) for at in best if strengths[at] > 0]
            )
        return found


def _in_memory(table: Any) -> Any:
    table = loaded_if_columnar(table)
    if is_file(table):
        raise InvalidArgumentError(
            "without a server, a model takes a frame or a matrix; read the file into one, or use "
            "rankbound.load_model"
        )
    return table
