"""Remembers the scores that a model gave to its own training rows, so that none gets a guarantee."""

import collections
import hashlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._tables import column_names, values_of

#: It completes the sentence "No guarantee applies, because ...".
CAUSE = "the model gave these scores to a table that holds its own training rows"

# By their values, which survive a list, a series and a column of a frame.
_recent: collections.deque[tuple[int, bytes]] = collections.deque(maxlen=256)


def _key(scores: NDArray[np.float64]) -> tuple[int, bytes]:
    return len(scores), hashlib.sha256(scores.tobytes()).digest()


def remember(scores: NDArray[np.float64]) -> None:
    _recent.append(_key(scores))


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
    return values.dtype == np.float64 and values.ndim == 1 and _key(values) in known
