"""What a stored model and a model file both give for rows."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _training_scores, v1
from .errors import pass_on

#: The columns that move one row's score most, each with what it adds to the score.
Reasons = list[tuple[str, float]]


def _gathered(responses: Iterable[v1.PredictResponse], field: str) -> NDArray[np.float64]:
    parts, has_training_rows = [], False
    for response in responses:
        parts.append(np.array(getattr(response, field)[:], np.float64))
        has_training_rows |= response.has_training_rows
        pass_on(response)
    whole = np.concatenate(parts)
    if has_training_rows:
        _training_scores.remember(whole)
    return whole


class ScoringModel:
    def predict(self, X: Any, **options: Any) -> NDArray[np.float64]:
        """One score a row: higher is more likely positive. Columns are matched by name.

        Those of a matrix, or of a frame with no names of its own, are matched by position.
        """
        scorer = self._scorer()
        if not options and (scores := scorer._scores_of_matrix(X)) is not None:
            return scores
        return _gathered(scorer._predictions(X, options), "scores")

    def probabilities(self, X: Any, **options: Any) -> NDArray[np.float64]:
        """Each row's probability of being positive, in the same order as the scores."""
        responses = self._scorer()._predictions(X, {**options, "probability": True})
        return _gathered(responses, "probabilities")

    def reasons(
        self, X: Any, count: int = 3, reasons_for: str = "either", **options: Any
    ) -> list[Reasons]:
        """For each row, the columns that move its score most, as pairs of a name and an effect.

        An effect is the score, less the score with a typical value in that column. With
        reasons_for="high" only columns that raise the score count, and with "low" only the others.
        """
        found: list[Reasons] = []
        options.update(reasons=count, reasons_for=reasons_for)
        for response in self._scorer()._predictions(X, options):
            found += (list(zip(row.columns, row.effects)) for row in response.reasons)
            pass_on(response)
        return found

    def _scorer(self) -> "ScoringModel":
        """This model, or a copy of it that is faster."""
        return self

    def _scores_of_matrix(self, X: Any) -> NDArray[np.float64] | None:
        """None unless there is a way that is shorter than `_predictions`."""
        return None

    def _predictions(self, X: Any, options: dict[str, Any]) -> Iterable[v1.PredictResponse]:
        raise NotImplementedError
