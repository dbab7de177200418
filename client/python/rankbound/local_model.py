"""Scores rows with a model file, in this process."""

import functools
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import v1
from ._in_process import InProcessService, native, translated
from ._options import fill
from ._samples import any_table_pieces
from ._scoring import ScoringModel
from ._tables import table_requests
from .connection import FilePath

_FLOATS = (np.dtype(np.float64), np.dtype(np.float32))
# It stores nothing, and is used even if RANKBOUND_SERVER names a server.
_service = functools.cache(InProcessService)


class LocalModel(ScoringModel):
    """A model file that scores rows in this process: LocalModel("model.json").predict(X).

    It takes the file's path or its bytes. `X` is a frame, a mapping, a matrix, one of scipy's
    sparse matrices or the path of a file. It needs no server, and can be pickled.
    """

    def __init__(self, source: FilePath | bytes) -> None:
        self._bytes = source if isinstance(source, bytes) else Path(source).read_bytes()
        self._native = native()
        try:
            self._model, self._first_number, part = self._native.load_model(self._bytes)
        except RuntimeError as fault:
            raise translated(fault) from None
        self._importances = v1.ModelFile.FromString(part).importances

    def __reduce__(self) -> tuple[type["LocalModel"], tuple[bytes]]:
        return LocalModel, (self._bytes,)

    def to_bytes(self) -> bytes:
        return self._bytes

    def importances(self) -> dict[str, float]:
        """Each column's share in moving the scores of training rows, the largest first."""
        return {each.column: each.share for each in self._importances}

    def _scores_of_matrix(self, X: Any) -> NDArray[np.float64] | None:
        if not (type(X) is np.ndarray and X.ndim == 2 and X.dtype in _FLOATS and X.flags.aligned):
            return None
        scores = np.empty(len(X))
        return scores if self._native.score_matrix(self._model, X, scores) else None

    def _predictions(self, X: Any, options: dict[str, Any]) -> Iterable[v1.PredictResponse]:
        request = fill(v1.PredictRequest(), options)
        requests = table_requests(request, any_table_pieces(X, self._first_number))
        answers: list[bytes] = []
        method = "ModelService.PredictStream"
        _service().call(method, requests, send=answers.append, model=self._model)
        return map(v1.PredictResponse.FromString, answers)
