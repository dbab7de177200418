"""A ranker as a scikit-learn estimator. It needs scikit-learn."""

import contextlib
import inspect
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.pipeline import Pipeline
from sklearn.utils import check_random_state, validation
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets

from . import _training_scores, v1
from ._sparse import is_sparse
from .connection import FilePath, connection_to
from .errors import Error, InvalidArgumentError
from .local_model import LocalModel
from .models import Model, subjects_in_index, train

_NO_CAP = "the weights have no cap, which Ranker takes as max_weight among its options"


@contextlib.contextmanager
def _for_a_while(model: Model) -> Iterator[Model]:
    try:
        yield model
    finally:
        with contextlib.suppress(Error):
            model.delete()


def _holds_more_than_numbers(X: Any) -> bool:
    return hasattr(X, "columns") and not all(
        isinstance(dtype, np.dtype) and dtype.kind in "biuf"
        for dtype in getattr(X, "dtypes", [None])
    )


def _who_saw_the_rows_first(ranker: "Ranker") -> str | None:
    """scikit-learn does not tell an estimator what it is part of, so the callers are looked at."""
    for frame, _ in traceback.walk_stack(inspect.currentframe()):
        caller = frame.f_locals.get("self") if "fit" in frame.f_code.co_name else None
        if isinstance(caller, Pipeline):
            if any(step not in (None, "passthrough", ranker) for _, step in caller.steps[:-1]):
                return "earlier steps of the pipeline were fitted to the held-out rows too"
        elif isinstance(caller, BaseEstimator) and caller is not ranker:
            return f"{type(caller).__name__} has had the held-out rows in sight"
    return None


class Ranker(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Trains a ranker of two classes, and certifies its AUC on rows that it holds out.

    The parameters are those of `rankbound.train`, and `options` is a mapping of any others. A frame
    may have text, categories, dates and missing cells.

    After `fit`, `certificate_` has the guarantee and `summary_` says it in words. Behind other
    steps of a pipeline, or within another estimator such as a search, the held-out rows have been
    seen already. The model is then not certified, and `certificate_` is empty;
    `rankbound.cross_validate` bounds the whole pipeline.

    `decision_function` gives the scores, shifted so that `predict` flags about as many rows as
    there were positives. With probability=True there is also `predict_proba`, and `predict` flags
    the rows whose probability is above one half. The model lives in this object as `model_`, so it
    can be pickled, and it scores rows without a server.
    """

    __metadata_request__fit = {"sample_weight": None}

    def __init__(
        self,
        learner: str | None = None,
        *,
        kernel: str | None = None,
        regularization: float | None = None,
        holdout: float | None = None,
        confidence: float | None = None,
        random_state: Any = None,
        server: str | None = None,
        options: dict[str, Any] | None = None,
        probability: bool = False,
    ) -> None:
        self.learner = learner
        self.kernel = kernel
        self.regularization = regularization
        self.holdout = holdout
        self.confidence = confidence
        self.random_state = random_state
        self.server = server
        self.options = options
        self.probability = probability

    def fit(
        self, X: Any, y: Any, groups: Any = None, weight: Any = None, **others: Any
    ) -> "Ranker":
        """The rows of one of `groups` stay on one side of every split, and count as one subject.

        `weight`, or `sample_weight` as scikit-learn calls it, holds sampling weights. A weight of 2
        counts twice as much as a weight of 1, but gives no more evidence than one row does. A
        certificate needs their cap, as in options={"max_weight": 5}.
        """
        # In the signature, it would tell scikit-learn that a weight of 2 stands for two rows.
        sample_weight = others.pop("sample_weight", None)
        if others:
            raise TypeError(f"unexpected keyword argument {next(iter(others))!r}")
        if weight is not None and sample_weight is not None:
            raise InvalidArgumentError(
                "sample_weight= is another name for weight=; give one of them"
            )
        if sample_weight is not None:
            weight = sample_weight
        columns = self._columns(X, is_new=True)
        labels = self._labels(y, columns)
        options: dict[str, Any] = {**self.get_params(), **(self.options or {})}
        del options["options"], options["probability"]
        if weight is not None:
            options["weight"] = weight
        options.setdefault("no_guarantee_because", _who_saw_the_rows_first(self))
        if np.ndim(weight) > 0 and not (
            options.get("max_weight") or options.get("sampled_by_class")
        ):
            # No bound rests on this cap, which only lets the fit go ahead.
            options["max_weight"] = float(np.max(weight))
            options["no_guarantee_because"] = options["no_guarantee_because"] or _NO_CAP
        seed = options.pop("random_state")
        if seed is not None and not isinstance(seed, (int, np.integer)):
            seed = check_random_state(seed).randint(2**31)
        if groups is None:
            groups = subjects_in_index(X, labels, connection_to(self.server), options)
        try:
            trained = train(columns, labels, groups=groups, seed=seed, **options)
        except InvalidArgumentError as error:
            if sample_weight is not None:
                error.args = (str(error).replace('column "weight"', "sample_weight"),)
            if set(error.fields) - set(self.get_params()):
                error.args = (f"{error}. Ranker takes such keywords in options={{...}}",)
            raise
        with _for_a_while(trained) as model:
            assert model.run is not None
            self.model_ = model.local()
            self.model_file_ = self.model_.to_bytes()
            self.certificate_, self.summary_ = model.run.certificate, model.run.summary
            calibration = model.describe().calibration
            request = v1.DeleteRunRequest(name=model.run.name)
            connection_to(self.server).call("TrainingService.DeleteRun", request)
        if self.probability:
            self.threshold_ = -calibration.intercept / calibration.slope
        else:
            self.threshold_ = float(np.quantile(self.model_.predict(columns), 1 - labels.mean()))
        return self

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A ranker that an earlier release pickled has only the file."""
        if "model_file_" in state and "model_" not in state:
            state = {**state, "model_": LocalModel(state["model_file_"])}
        super().__setstate__({"probability": False, **state})

    @property
    def feature_importances_(self) -> NDArray[np.float64]:
        """In the order of the columns. Beyond the 1,000 most important, they are 0."""
        validation.check_is_fitted(self, "model_file_")
        shares = self.model_.importances()
        return np.array([shares.get(name, 0.0) for name in self._names()])

    def decision_function(self, X: Any) -> NDArray[np.float64]:
        validation.check_is_fitted(self, "model_file_")
        scores = self.model_.predict(self._columns(X, is_new=False))
        return _training_scores.shifted(scores, -self.threshold_)

    @available_if(lambda self: self.probability)  # type: ignore[misc]
    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        validation.check_is_fitted(self, "model_file_")
        positive = self.model_.probabilities(self._columns(X, is_new=False))
        return np.column_stack([1 - positive, positive])

    def predict(self, X: Any) -> Any:
        is_flagged = self.decision_function(X) > 0
        return self.classes_[is_flagged.astype(int)]

    def save(self, path: FilePath) -> None:
        """Writes the model file, which the command and `rankbound.load_model` read."""
        validation.check_is_fitted(self, "model_file_")
        Path(path).write_bytes(self.model_file_)

    def _labels(self, y: Any, columns: Any) -> NDArray[np.bool_]:
        if y is None:
            raise InvalidArgumentError("Ranker requires y to be passed, but the target y is None")
        y = validation.column_or_1d(y, warn=True)
        validation.assert_all_finite(y, input_name="y")
        rows = next(iter(columns.values())) if isinstance(columns, dict) else columns
        validation.check_consistent_length(rows, y)
        check_classification_targets(y)
        self.classes_ = np.unique(y)
        if len(self.classes_) != 2:
            raise InvalidArgumentError(
                f"Only binary classification is supported. y has {len(self.classes_)} class(es)."
            )
        return np.asarray(y == self.classes_[1])

    def _columns(self, X: Any, is_new: bool) -> Any:
        """By the names that they had in `fit`. A matrix whose columns had none stays as it is."""
        is_mixed = _holds_more_than_numbers(X)
        if hasattr(validation, "validate_data"):
            checks = {"skip_check_array": is_mixed, "ensure_all_finite": False}
            X = validation.validate_data(self, X, reset=is_new, accept_sparse="csr", **checks)
        elif is_mixed:  # Before scikit-learn 1.6.
            self._check_feature_names(X, reset=is_new)
            self._check_n_features(X, reset=is_new)
        else:
            X = self._validate_data(X, reset=is_new, accept_sparse="csr", force_all_finite=False)
        if is_sparse(X) or not (is_mixed or hasattr(self, "feature_names_in_")):
            return X
        return dict(zip(self._names(), [X[key] for key in X.columns] if is_mixed else X.T))

    def _names(self) -> list[str]:
        return list(map(str, getattr(self, "feature_names_in_", range(1, self.n_features_in_ + 1))))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags

    def _more_tags(self) -> dict[str, Any]:
        return {"binary_only": True, "allow_nan": True}
