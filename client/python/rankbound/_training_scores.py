"""Remembers the scores that a model gave to its training rows, so that they get no guarantee."""

import collections
import hashlib
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._tables import column_names, values_of
from .errors import InvalidArgumentError

#: It completes the sentence "No guarantee applies, because ...".
CAUSE = "the model gave these scores to a table that holds its own training rows"

# By their values, which survive a list, a series and a column of a frame.
_recent: collections.deque[tuple[int, bytes]] = collections.deque(maxlen=256)


def _key(scores: NDArray[np.float64]) -> tuple[int, bytes]:
    return len(scores), hashlib.sha256(scores.tobytes()).digest()


def remember(scores: NDArray[np.float64]) -> None:
    _recent.append(_key(scores))


def shifted(scores: NDArray[np.float64], by: float) -> NDArray[np.float64]:
    """`scores` plus `by`, which are remembered if `scores` are."""
    moved = scores + by
    if are_of_training_rows(scores):
        remember(moved)
    return moved


def refuse(scorers: Iterable[Any], frame: Any = None) -> None:
    """For calls that have no result without a guarantee."""
    if any(are_of_training_rows(scores, frame) for scores in scorers):
        raise InvalidArgumentError(
            f"{CAUSE}, so no bound on them would hold; score fresh rows, or use "
            "genuine_copies=True if they are separate observations that happen to equal training "
            "rows"
        )


def are_of_training_rows(scores: Any, frame: Any = None) -> bool:
    """`scores` may be anything. With a `frame`, it is the name of a column, or None for "score"."""
    known = list(_recent)
    if known and isinstance(scores, (str, type(None))) and not hasattr(frame, "collect"):
        name = scores or "score"
        scores = values_of(frame, name) if name in column_names(frame) else None
    if not known or isinstance(scores, (str, bytes)) or not hasattr(scores, "__len__"):
        return False
    if all(length != len(scores) for length, _ in known):
        return False
    values = np.asarray(scores)
    if values.ndim == 2 and values.shape[1] in (1, 2):
        values = values[:, -1]  # As predict_proba returns them.
    return values.dtype == np.float64 and values.ndim == 1 and _key(values) in known
