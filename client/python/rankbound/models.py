"""Training, and the models that it makes."""

import contextlib
import itertools
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from . import v1
from ._arrays import column_of, with_own_ids
from ._datasets import uploaded
from ._files import columnar_parts, path_pieces, pieces_with_arrays
from ._in_process import InProcessService
from ._options import fill, take_report_path, take_table_options
from ._progress import ProgressBar, is_watched
from ._samples import any_table_pieces
from ._scoring import ScoringModel
from ._sparse import as_label, extra_column, is_sparse, libsvm_pieces
from ._tables import (
    column_names,
    columns_of,
    file_pieces,
    index_levels,
    is_file,
    shown_name,
    table_requests,
)
from .connection import Connection, FilePath, Server, connection_to
from .errors import Error, InvalidArgumentError, error_of, pass_on
from .local_model import LocalModel

# The options that name a column, and that may be an array instead.
_ROLES = {
    "groups": "subject",
    "subject": "subject",
    "sample_weight": "weight",
    "weight": "weight",
    "holdout_by_time": "holdout_by_time",
}


class Model(ScoringModel):
    """A model that a server holds, such as Model("models/spam"). `save` keeps it as a file."""

    def __init__(self, name: str, *, server: Server = None) -> None:
        self.name = name if name.startswith("models/") else f"models/{name}"
        #: The whole result of `train`, with the fit and the bounds on training rows.
        self.run: v1.Run | None = None
        #: With refit=True: a second model, which saw every row and is not certified.
        self.refit: Model | None = None
        self._connection = connection_to(server)
        self._copy: LocalModel | None = None
        self._copied_after = 0

    def __repr__(self) -> str:
        return f"Model({self.name!r})"

    def __str__(self) -> str:
        return self.describe().summary

    def _repr_html_(self) -> str:
        return self.describe()._repr_html_()

    def describe(self) -> v1.Model:
        model: v1.Model = self._call("GetModel", v1.GetModelRequest(name=self.name))
        return model

    @property
    def certificate(self) -> v1.Certificate:
        return self.describe().certificate

    def importances(self) -> dict[str, float]:
        """Each column's share in moving the scores of training rows, the largest first."""
        return {each.column: each.share for each in self.describe().importances}

    def coefficients(self) -> list[v1.Coefficient]:
        """The terms of a linear model, in their columns' own units. Other models have none."""
        return list(self.describe().coefficients)

    def certify(self, X: Any, y: Any = None, **options: Any) -> v1.CertifyResponse:
        """A bound from new rows. Options are fields of CertifyRequest, such as at_least=0.8."""
        request = v1.CertifyRequest(name=self.name, file_name=shown_name(X))
        with uploaded_rows(self._connection, X, y, options, self._first_number()) as dataset:
            request.dataset = dataset
            response: v1.CertifyResponse = self._call("Certify", fill(request, options))
        pass_on(response)
        return response

    def report(self, path: FilePath, shown_name: str = "") -> None:
        """Writes an HTML report about the model and the certificate that it has now."""
        request = v1.GetModelRequest(name=self.name, report=True, shown_name=shown_name)
        Path(path).write_text(self._call("GetModel", request).report_html, encoding="utf-8")

    def save(self, path: FilePath) -> None:
        """Writes the model file or, if the path ends in .onnx, an ONNX model."""
        Path(path).write_bytes(self.to_bytes("onnx" if Path(path).suffix == ".onnx" else None))

    def local(self) -> LocalModel:
        """A copy that scores rows in this process."""
        return LocalModel(self.to_bytes())

    def to_bytes(self, format: str | None = None) -> bytes:
        """The model file, which `load_model` takes. With format="onnx", an ONNX model."""
        request = fill(v1.ExportModelRequest(name=self.name), {"format": format})
        pieces = self._connection.stream("ModelService.ExportModel", request)
        return b"".join(piece.data for piece in pieces)

    def delete(self) -> None:
        self._call("DeleteModel", v1.DeleteModelRequest(name=self.name))

    def _predictions(self, X: Any, options: dict[str, Any]) -> Iterable[v1.PredictResponse]:
        request = fill(v1.PredictRequest(name=self.name), options)
        requests = table_requests(request, any_table_pieces(X, self._first_number()))
        return self._connection.stream("ModelService.PredictStream", requests)

    def _scorer(self) -> ScoringModel:
        """In this process the model is parsed once, and again only after a model was deleted."""
        service = self._connection.service
        if not isinstance(service, InProcessService):
            return self
        if self._copy is None or self._copied_after != service.deleted_models:
            self._copied_after, self._copy = service.deleted_models, self.local()
        return self._copy

    def _first_number(self) -> int | None:
        """What the first column was called in training, if it had a number for a name."""
        model = self.describe()
        data = model.certificate.data if model.HasField("certificate") else model.training.data
        return (
            min(1, data.first_numbered_column) if data.HasField("first_numbered_column") else None
        )

    def _call(self, method: str, request: Any) -> Any:
        return self._connection.call(f"ModelService.{method}", request)


def train(
    X: Any,
    y: Any = None,
    *,
    positive: object = None,
    learner: str | None = None,
    seed: int | None = None,
    progress: Callable[[v1.Run], object] | bool | None = None,
    server: Server = None,
    **options: Any,
) -> Model:
    """Trains a ranker on features `X` and labels `y`, and certifies its AUC.

    `X` is a frame, a matrix, a sparse matrix or the path of a file. `y` is an array or the name of
    a column of `X`, and so are `groups` (the subjects), `weight` and `holdout_by_time`. Options are
    fields of CreateRunRequest, Settings or TableOptions, such as kernel="rbf" and ignore=["id"].
    `report` is the path of an HTML report. With no `seed`, one is drawn at random and recorded. If
    no bound can hold for the rows, the model has no certificate, and says why. With a gate such as
    at_least=0.8, the model's `run.verdict` says whether it passed.

    A long run shows a bar in a terminal or a notebook. `progress` turns that on or off, or is
    called with the run as it changes. An interrupt cancels the run.
    """
    connection = connection_to(server)
    options.update(positive=positive, learner=learner, seed=seed)
    report = take_report_path(options)
    # A wrong option is found before the upload.
    fill(v1.CreateRunRequest(), {name: options[name] for name in options if name not in _ROLES})
    if progress is True or (progress is None and is_watched()):
        progress = ProgressBar(patience=0 if progress else 1)
    with uploaded_rows(connection, X, y, options) as dataset:
        request = fill(v1.CreateRunRequest(dataset=dataset, file_name=shown_name(X)), options)
        run = connection.call("TrainingService.CreateRun", request)
        try:
            for run in connection.stream(
                "TrainingService.WatchRun", v1.GetRunRequest(name=run.name)
            ):
                if callable(progress):
                    progress(run)
        finally:
            if not run.done:
                with contextlib.suppress(Error):
                    connection.call("TrainingService.CancelRun", v1.CancelRunRequest(name=run.name))
    if run.state != v1.RUN_STATE_SUCCEEDED:
        raise error_of(run.error.code, run.error.message, run.error.detail)
    pass_on(run, report)
    model = Model(run.model, server=connection)
    model.run = run
    if run.refit_model:
        model.refit = Model(run.refit_model, server=connection)
    return model


def load_model(path: FilePath | bytes, *, model_id: str = "", server: Server = None) -> Model:
    """Puts a model file, from `Model.save` or `rankbound train --out`, on the server."""
    connection = connection_to(server)
    pieces = (v1.ImportModelRequest(data=piece) for piece in file_pieces(path))
    requests = itertools.chain([v1.ImportModelRequest(model_id=model_id)], pieces)
    return Model(connection.call("ModelService.ImportModel", requests).name, server=connection)


def inspect_features(
    X: Any, y: Any, connection: Connection, **options: Any
) -> v1.InspectFeaturesResponse:
    """What training would find in these rows. Options are fields of InspectFeaturesRequest."""
    pieces = _labelled_pieces(X, y, options, None)
    request = fill(v1.InspectFeaturesRequest(), options)
    response: v1.InspectFeaturesResponse
    response = connection.call("EvaluationService.InspectFeatures", table_requests(request, pieces))
    return response


def subjects_in_index(X: Any, y: Any, connection: Connection, options: dict[str, Any]) -> Any:
    """Each row's subject, if the index of a frame names subjects and the options do not."""
    index = index_levels(X)
    is_settled = any(options.get(name) is not None for name in ("groups", "subject"))
    if not index or is_settled or options.get("independent_rows"):
        return None
    rows = len(next(iter(index.values())))
    labels = np.asarray(X[y] if isinstance(y, str) and y in column_names(X) else y)
    if labels.shape != (rows,):
        labels = np.arange(rows) % 2
    # A table needs a feature beside its subjects.
    table = {**index, "'": np.zeros(rows)}
    with contextlib.suppress(InvalidArgumentError):  # The call itself says what is wrong.
        found = inspect_features(table, labels == labels[0], connection, rows_only=True).subject
        return with_own_ids(index[found]) if found else None
    return None


def _labelled_pieces(
    X: Any, y: Any, options: dict[str, Any], first_number: int | None, scores: Any = None
) -> Iterator[bytes]:
    """Also adds to the options what the table's form says about its columns."""
    arrays = {} if scores is None else {"scores": scores}
    sources = [(keyword, role, options.pop(keyword, None)) for keyword, role in _ROLES.items()]
    for keyword, role, source in [("y", "label", y), *sources]:
        if isinstance(source, (str, int, np.integer)):
            options[role] = source
        elif source is not None:
            arrays[role] = source
    if is_sparse(X):
        return _sparse_pieces(X, arrays, options, first_number)
    if is_file(X) and not arrays:
        return path_pieces(X)
    parts = columnar_parts(X) if is_file(X) else {"": columns_of(X, first_number)}
    if parts is None:
        raise InvalidArgumentError("with a file, y, groups and weight are the names of its columns")
    columns = {}
    for role, array in arrays.items():
        name = role
        while any(name in part for part in parts.values()):
            name += "'"
        columns[name], options[role] = column_of(array, "y" if role == "label" else role), name
    return pieces_with_arrays(parts, columns)


def _sparse_pieces(
    X: Any, arrays: dict[str, Any], options: dict[str, Any], first_number: int | None
) -> Iterator[bytes]:
    """The arrays beside the labels become further numbered columns."""
    labels = arrays.pop("label", None)
    if labels is None and "label" not in options:
        raise InvalidArgumentError("with a sparse matrix, give the labels as y")
    if options.get("positive") is not None:
        positive = options["positive"]
        options["positive"] = as_label(int(positive) if isinstance(positive, bool) else positive)
    for place, role in enumerate(arrays):
        options[role] = X.shape[1] + place + (1 if first_number is None else first_number)
    extras = [extra_column(array, role) for role, array in arrays.items()]
    options["format"] = "libsvm"
    return libsvm_pieces(X, first_number, labels, extras)


@contextlib.contextmanager
def uploaded_rows(
    connection: Connection,
    X: Any,
    y: Any,
    options: dict[str, Any],
    first_number: int | None = None,
    scores: Any = None,
) -> Iterator[str]:
    """The name of a data set that is stored for as long as the block runs."""
    if (subjects := subjects_in_index(X, y, connection, options)) is not None:
        options["groups"] = subjects
    pieces = _labelled_pieces(X, y, options, first_number, scores)
    with uploaded(connection, pieces, take_table_options(options)) as name:
        yield name
