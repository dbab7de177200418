"""Which column of a matrix or a frame of probabilities is for which class."""

import itertools
import os
import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ._arrays import array_of, distinct_cells, text_of
from ._tables import column_names, values_of
from .errors import InvalidArgumentError


def scores_by_class(y_true: Any, y_score: Any) -> dict[Any, Any]:
    """Empty unless the scores are those of several classes."""
    if isinstance(y_score, Mapping):
        return dict(y_score)
    shape: tuple[int, ...] = getattr(y_score, "shape", ())
    if len(shape) != 2 or shape[1] < 3:
        return {}
    classes = [] if y_true is None else _classes_in(y_true)
    if by_name := _columns_by_class(classes, column_names(y_score)):
        return {label: values_of(y_score, name) for label, name in by_name.items()}
    if len(classes) != shape[1]:
        raise InvalidArgumentError(
            f"y_score has {shape[1]} columns, but y_true has {len(classes)} classes; pass one "
            "column of scores, or a mapping from each class to its scores"
        )
    return dict(zip(classes, np.asarray(y_score).T))


def scores_of_positive(y_true: Any, y_score: Any, positive_of: Callable[[list[str]], str]) -> Any:
    """Of a frame that is named after two classes, one column. Anything else stays as it is.

    `positive_of` says which of the classes is the positive one.
    """
    if len(names := column_names(y_score)) != 2:
        return y_score
    by_name = _columns_by_class(_classes_in(y_true), names)
    if len(by_name) != 2:
        return y_score
    classes = list(map(text_of, by_name))
    positive = positive_of(classes)
    found = [name for label, name in by_name.items() if _words_of(label) == _words_of(positive)]
    if len(found) != 1:
        raise InvalidArgumentError(f"name the positive class with positive=, from {list(by_name)}")
    return values_of(y_score, found[0])


def _classes_in(y_true: Any) -> list[Any]:
    """In scikit-learn's order."""
    labels = np.ravel(array_of(y_true))
    if labels.dtype.kind in "biu":
        return list(np.unique(labels).tolist())
    return sorted(distinct_cells(labels.astype(object))[1].tolist())


def _words_of(name: Any) -> tuple[str, ...]:
    text = re.sub(r"(?<=\d)\.0+$", "", text_of(name)).casefold()
    return tuple(re.findall(r"(?<![^\W_])-\d+|\d+|[^\W\d_]+|[+<>=]|-$", text))


def _columns_by_class(classes: list[Any], names: list[str]) -> dict[Any, str]:
    """For names such as "cat" or "p_cat". Empty if the columns can only go by their order."""
    if not names or set(map(text_of, classes)) <= set(names):
        return dict(zip(names, names))
    start = len(os.path.commonprefix(names))
    end = len(os.path.commonprefix([name[start:][::-1] for name in names]))
    names_some = are_numbered = False
    for first, last in itertools.product(range(start + 1), range(end + 1)):
        own = [_words_of(name[first : len(name) - last]) for name in names]
        by_words = dict(zip(own, names))
        found = {label: by_words[key] for label in classes if (key := _words_of(label)) in by_words}
        if len(set(found.values())) == len(classes) and len(by_words) == len(names):
            return found
        names_some |= bool(found)
        are_numbered |= own == [(str(place),) for place in range(len(names))]
    # Columns that are numbered from 0 may well stand for classes that are numbered from 1.
    if not names_some or are_numbered:
        return {}
    raise InvalidArgumentError(
        f"the columns of y_score, {names}, are named after only some of the classes, {classes}; "
        "pass a mapping from each class to its scores"
    )
