"""Bounds on the AUC of any scikit-learn estimator. It needs scikit-learn."""

import graphlib
import math
import secrets
import warnings
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.model_selection import StratifiedKFold
from sklearn.utils import _safe_indexing, indexable

from . import v1
from ._arrays import array_of, subject_codes, with_own_ids
from ._tables import column_names, values_of
from .connection import connection_to
from .errors import InvalidArgumentError, NoGuaranteeWarning
from .evaluation import evaluate, usual_positive
from .models import inspect_features, subjects_in_index

Splits = list[tuple[NDArray[Any], NDArray[Any]]]


def _positive_class(classes: Any, pos_label: Any) -> Any:
    """As in scikit-learn, the greater of two classes is positive unless another is named."""
    classes = np.asarray(classes).tolist()
    if pos_label is None and len(classes) == 2:
        return classes[1]
    if pos_label not in classes:
        raise InvalidArgumentError(f"name the positive class with pos_label=, from {classes}")
    return pos_label


def _depends_on_the_class(option: str) -> bool:
    """The AUC is the same whichever class is positive, but a figure such as the recall is not."""
    return option.startswith(
        ("at_specificity", "calibration", "curve", "figure", "gains", "max_positive", "min_")
        + ("net_benefit", "prevalence", "require", "threshold")
    )


def _labels_for_server(y: NDArray[Any], positive: Any) -> dict[str, Any]:
    """With more than two classes, the server says whether the others are all negatives."""
    if len(np.unique(y)) <= 2:
        return {"y_true": y == positive}
    return {"y_true": y, "positive": positive}


def _scores_of(estimator: Any, X: Any, positive: Any, classes: Any) -> NDArray[np.float64]:
    place = np.asarray(getattr(estimator, "classes_", classes)).tolist().index(positive)
    method = next(
        getattr(estimator, name)
        for name in ("decision_function", "predict_proba", "predict")
        if hasattr(estimator, name)
    )
    scores = np.asarray(method(X), np.float64)
    return scores[:, place] if scores.ndim == 2 else scores if place > 0 else -scores


def _is_table(X: Any) -> bool:
    """A list of texts is none, and nor is a stack of images."""
    if isinstance(X, (list, tuple)):
        X = np.asarray(X, object)
    return bool(column_names(X)) or len(getattr(X, "shape", ())) == 2


def _inspected(
    X: Any, is_positive: Any, options: dict[str, Any], **more: Any
) -> v1.InspectFeaturesResponse:
    if not _is_table(X):
        return v1.InspectFeaturesResponse()
    connection = connection_to(options.get("server"))
    stated = options.get("independent_rows")
    return inspect_features(X, is_positive, connection, independent_rows=stated, **more)


def _column(X: Any, name: str) -> Any:
    return array_of(values_of(X, name))


def _subjects_in(X: Any, name: str) -> NDArray[Any]:
    return with_own_ids(_column(X, name))


def _groups_of(X: Any, is_positive: Any, groups: Any, options: dict[str, Any]) -> Any:
    if groups is not None:
        return _subjects_in(X, groups) if isinstance(groups, str) else groups
    names = subjects_in_index(X, is_positive, connection_to(options.get("server")), options)
    return None if names is None else subject_codes(names)


def _caps_of_sample(weight: Any, groups: Any) -> dict[str, Any]:
    """A guarantee needs the caps of the population. To rank models, those of the sample will do."""
    caps = {"max_weight": float(np.max(weight))}
    if groups is not None:
        caps["max_subject_rows"] = np.bincount(subject_codes(groups)).max()
    return caps


class Scorer:
    """A lower bound on the AUC to rank models by, for `scoring=` in scikit-learn.

    It is no guarantee, because a scorer is not told how its test rows were split from the training
    rows, nor that its model will be picked as the best. `rankbound.cross_validate` gives one.

    It allows for the groups and weights that scikit-learn's metadata routing passes on, and for a
    column of subjects in `X`. If the test rows look like copies of each other, the score is NaN.
    The options are those of `rankbound.evaluate`, such as confidence=0.9. With no `max_weight`, the
    largest weight among the test rows stands for it.
    """

    def __init__(self, *, pos_label: Any = None, **options: Any) -> None:
        self.pos_label = pos_label
        self.options = {"sides": "lower", **options}
        self._requests: dict[str, bool | str | None] = {"groups": True, "sample_weight": True}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A scorer that an earlier release pickled has no requests."""
        self.__dict__.update(Scorer().__dict__, **state)

    def set_score_request(self, **requests: bool | str | None) -> "Scorer":
        """As scikit-learn's own scorers, except that groups and sample_weight are on by default."""
        if unknown := requests.keys() - self._requests.keys():
            raise TypeError(f"unexpected keyword argument {unknown.pop()!r}")
        self._requests.update(requests)
        return self

    def __repr__(self) -> str:
        return f"Scorer(pos_label={self.pos_label!r}, **{self.options})"

    def get_metadata_routing(self) -> Any:
        from sklearn.utils.metadata_routing import MetadataRequest  # Since scikit-learn 1.3.

        request = MetadataRequest(owner=type(self).__name__)
        for name, alias in self._requests.items():
            request.score.add_request(param=name, alias=alias)
        return request

    def _accept_sample_weight(self) -> bool:
        """A search with several metrics asks each of its scorers this."""
        return True

    def __call__(
        self, estimator: Any, X: Any, y: Any, sample_weight: Any = None, groups: Any = None
    ) -> float:
        classes = getattr(estimator, "classes_", np.unique(y))
        positive = _positive_class(classes, self.pos_label)
        is_positive = np.asarray(y) == positive
        groups = _groups_of(X, is_positive, groups, self.options)
        found = _inspected(X, is_positive, self.options, groups=groups, rows_only=True)
        if found.no_guarantee_because:
            warnings.warn(
                f"The score is NaN, because {found.no_guarantee_because}. Pass the groups on with "
                "metadata routing, or use independent_rows=True if the rows are independent.",
                NoGuaranteeWarning,
                stacklevel=2,
            )
            return math.nan
        if groups is None and found.subject:
            groups = _subjects_in(X, found.subject)
        options = {
            "weight": sample_weight,
            "subject": groups,
            "independent_rows": _is_table(X),
            "genuine_copies": True,  # A search may ask for the score of its training rows.
            **self.options,
        }
        if sample_weight is not None and not options.get("sampled_by_class"):
            is_capped = groups is None or options.get("weigh_equally") == "subjects"
            options = {**_caps_of_sample(sample_weight, None if is_capped else groups), **options}
        scores = _scores_of(estimator, X, positive, classes)
        options.update(_labels_for_server(np.asarray(y), positive))
        return evaluate(y_score=scores, **options).guaranteed.lower


def _splits(cv: Any, X: Any, y: Any, groups: Any, random_state: int) -> Splits:
    if hasattr(cv, "split"):
        return list(cv.split(X, y, groups))
    if not isinstance(cv, (int, np.integer)):
        return list(cv)
    if groups is None:
        return list(StratifiedKFold(int(cv), shuffle=True, random_state=random_state).split(X, y))
    # GroupKFold balances the folds by the subjects' sizes, which a bound with a cap forbids.
    names, subjects = np.unique(groups, return_inverse=True)
    folds = (np.random.default_rng(random_state).permutation(len(names)) % cv)[subjects]
    return [(np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)) for fold in range(cv)]


def _repeats_of(splits: Splits, rows: int) -> list[int]:
    """A split that tests a row again starts the next repeat."""
    repeats, is_tested = [], np.zeros(rows, bool)
    repeat = 1
    for _, test in splits:
        if is_tested[test].any():
            repeat, is_tested = repeat + 1, np.zeros(rows, bool)
        is_tested[test] = True
        repeats.append(repeat)
    return repeats


def _go_forward(splits: Splits, units: NDArray[Any]) -> bool:
    """Whether, in some order, no split tests a row or a group that an earlier one has used."""
    codes = np.unique(units, return_inverse=True)[1]
    tested_in = np.full(len(codes), -1)
    for fold, (_, test) in enumerate(splits):
        if (tested_in[codes[test]] >= 0).any():
            return False
        tested_in[codes[test]] = fold
    learns_from = {
        fold: np.unique(tested_in[codes[train]]).tolist() for fold, (train, _) in enumerate(splits)
    }
    try:
        graphlib.TopologicalSorter(learns_from).prepare()
    except graphlib.CycleError:
        return False
    return len(splits) > 1


def _without_row_ids(X: Any, names: list[str]) -> Any:
    """Each becomes constant, so the estimator still gets the columns that it expects."""
    if not names:
        return X
    if not column_names(X):
        X = np.array(X)
        places = [int(name) - 1 for name in names]
        X[:, places] = X[0, places]
        return X
    keys = [key for key in X.columns if str(key) in names]
    if hasattr(X, "with_columns"):
        return X.with_columns(X[key] * 0 for key in keys)
    X = X.copy()
    X[keys] = 0
    return X


def _fit_and_score(estimator: Any, X: Any, y: Any, split: Any, positive: Any) -> Any:
    train, test = split
    fitted = clone(estimator).fit(_safe_indexing(X, train), y[train])
    return _scores_of(fitted, _safe_indexing(X, test), positive, np.unique(y))


def cross_validate(
    estimator: Any,
    X: Any,
    y: Any,
    *,
    cv: Any = 5,
    groups: Any = None,
    sample_weight: Any = None,
    pos_label: Any = None,
    n_jobs: int | None = None,
    random_state: int | None = None,
    feature: Any = None,
    **options: Any,
) -> v1.EvaluateResponse:
    """Cross-validates `estimator`, and bounds the mean true AUC of the folds' models.

    The bound does not cover a model that is fitted again on all rows. `cv` is a number of folds, a
    splitter or a list of splits. With a number, the folds are drawn with `random_state`, or else
    with a random seed that the notes give. The rows of one of `groups` stay in one fold.
    `sample_weight` weighs the evaluation, not the fit.

    Where each split trains only on rows that come before those it tests, as with TimeSeriesSplit,
    the much narrower bound for forward folds is used. forward=False turns that off.

    `X` is inspected as `rankbound.train` does, and `feature` lists the columns that are ordinary
    features whatever they look like. Other options are those of `rankbound.evaluate`.
    """
    cv = 5 if cv is None else cv
    X, labels = indexable(X, np.asarray(y))
    classes, pos_label = np.unique(labels).tolist(), options.pop("positive", pos_label)
    if pos_label is None and len(classes) == 2 and any(map(_depends_on_the_class, options)):
        pos_label = usual_positive(classes, options.get("server"))
        if pos_label is None:
            raise InvalidArgumentError(f"name the positive class with pos_label=, from {classes}")
    positive = _positive_class(classes, pos_label)
    given = options.pop("subject", groups)
    groups = _groups_of(X, labels == positive, given, options)
    sample_weight = options.pop("weight", sample_weight)
    found = _inspected(
        X, labels == positive, options, groups=groups, weight=sample_weight, feature=feature
    )
    if found.repeated_rows and not found.no_guarantee_because:
        raise InvalidArgumentError(
            f"{found.repeated_rows:,} rows repeat an earlier one, far more than chance would give; "
            "keep one of each if they are copies, or use independent_rows=True if they are "
            "separate observations"
        )
    if groups is None and found.subject:
        groups = _subjects_in(X, found.subject)
    if found.weight and (sample_weight is None or isinstance(sample_weight, str)):
        sample_weight = _column(X, found.weight)
    # A column of different texts may be what the estimator reads.
    row_ids = [name for name in found.row_id_columns if _column(X, name).dtype.kind in "fiu"]
    X = _without_row_ids(X, row_ids)
    seed = secrets.randbits(31) if random_state is None else random_state
    units = np.arange(len(labels)) if groups is None else subject_codes(groups)
    # A splitter may read the meaning of groups that the caller gave it.
    keeps_groups = groups is None or (groups is given and hasattr(cv, "split"))
    splits = _splits(cv, X, labels, groups if keeps_groups else units, seed)
    for train, test in splits:
        if np.isin(units[test], units[train]).any():
            raise InvalidArgumentError(
                " ".join(
                    ["a split trains on rows, or on groups, that it also tests.", *found.findings]
                )
            )
    go_forward = _go_forward(splits, units)
    if options.get("forward") is None:
        options["forward"] = go_forward
    elif options["forward"] and not go_forward:
        raise InvalidArgumentError(
            "forward=True needs several splits that test each row once and train on earlier folds "
            "only; pass such splits as cv=, for example TimeSeriesSplit(5)"
        )
    scores = Parallel(n_jobs)(
        delayed(_fit_and_score)(estimator, X, labels, split, positive) for split in splits
    )
    rows = np.concatenate([np.arange(len(labels))[test] for _, test in splits])
    sizes, repeats = [len(each) for each in scores], _repeats_of(splits, len(labels))
    # Features show copies better than scores do.
    options.setdefault("independent_rows", _is_table(X))
    options.update(_labels_for_server(labels[rows], positive))
    result = evaluate(
        y_score=np.concatenate(scores),
        fold=np.repeat(np.arange(1, len(splits) + 1), sizes),
        repeat=np.repeat(repeats, sizes) if repeats[-1] > 1 else None,
        subject=None if groups is None else array_of(groups)[rows],
        weight=None if sample_weight is None else np.asarray(sample_weight)[rows],
        no_guarantee_because=found.no_guarantee_because,
        **options,
    )
    findings = [
        *found.findings,
        *(f'Column "{name}" is a row id, so it was held constant.' for name in row_ids),
    ]
    result.input.findings.extend(findings)
    first, newline, rest = result.summary.partition("\n")
    result.summary = " ".join([first, *findings]) + newline + rest
    if isinstance(cv, (int, np.integer)):
        result.notes.append(f"The folds were drawn with random_state={seed}.")
    return result
