"""Training, and the models that it makes."""

import contextlib
import itertools
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import grpc
import numpy as np
from numpy.typing import NDArray

from . import v1
from ._columns import category_names, column_of, columns_of
from ._files import loaded_if_columnar, path_pieces
from ._options import fill, take_report_path, take_table_options
from ._progress import ProgressBar, is_watched
from ._samples import any_table_pieces
from ._tables import file_pieces, is_file, npy_pieces, shown_name, table_requests
from .connection import Connection, FilePath, Server, connection_to
from .errors import Error, InvalidArgumentError, error_of, pass_on


class Model:
    """A model that a server holds, such as Model("models/spam"). `save` keeps it as a file."""

    def __init__(self, name: str, *, server: Server = None) -> None:
        self.name = name if name.startswith("models/") else f"models/{name}"
        #: The whole result of `train`, with the fit and the bounds on training rows.
        self.run: v1.Run | None = None
        self._connection = connection_to(server)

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

    def predict(self, X: Any, **options: Any) -> NDArray[np.float64]:
        """One score a row: higher is more likely positive. Columns are matched by name.

        Those of a matrix, or of a frame with no names of its own, are matched by position.
        """
        request = fill(v1.PredictRequest(name=self.name), options)
        requests = table_requests(request, any_table_pieces(X, self._first_number()))
        parts = []
        for response in self._connection.stream("ModelService.PredictStream", requests):
            parts.append(np.array(response.scores[:], np.float64))
            pass_on(response)
        return np.concatenate(parts)

    def certify(self, X: Any, y: Any = None, **options: Any) -> v1.CertifyResponse:
        """A bound from new rows. Options are fields of CertifyRequest, such as save=True."""
        request = v1.CertifyRequest(name=self.name)
        with _uploaded(self._connection, X, y, options, self._first_number()) as dataset:
            request.dataset = dataset
            response: v1.CertifyResponse = self._call("Certify", fill(request, options))
        pass_on(response)
        return response

    def save(self, path: FilePath) -> None:
        Path(path).write_bytes(self.to_bytes())

    def to_bytes(self) -> bytes:
        """The model file, which `load_model` takes."""
        request = v1.ExportModelRequest(name=self.name)
        pieces = self._connection.stream("ModelService.ExportModel", request)
        return b"".join(piece.data for piece in pieces)

    def delete(self) -> None:
        self._call("DeleteModel", v1.DeleteModelRequest(name=self.name))

    def _first_number(self) -> int | None:
        """What the first column was called in training, if it had a number for a name."""
        data = self.certificate.data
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

    `X` is a frame, a matrix or the path of a file. `y` is an array or the name of a column of `X`.
    Options are fields of CreateRunRequest, Settings or TableOptions, such as kernel="rbf" and
    ignore=["id"]. `report` is the path of an HTML report, and `groups` an array of subjects.

    A long run shows a bar in a terminal or a notebook. `progress` turns that on or off, or is
    called with the run as it changes. An interrupt cancels the run.
    """
    connection = connection_to(server)
    options.update(positive=positive, learner=learner, seed=seed)
    report = take_report_path(options)
    # A wrong option is found before the upload.
    fill(v1.CreateRunRequest(), {name: options[name] for name in options if name != "groups"})
    if progress is True or (progress is None and is_watched()):
        progress = ProgressBar(patience=0 if progress else 1)
    with _uploaded(connection, X, y, options) as dataset:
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
        codes = {code.value[0]: code.name for code in grpc.StatusCode}
        raise error_of(codes.get(run.error.code, "UNKNOWN"), run.error.message, run.error.detail)
    pass_on(run, report)
    model = Model(run.model, server=connection)
    model.run = run
    return model


def load_model(path: FilePath | bytes, *, model_id: str = "", server: Server = None) -> Model:
    """Puts a model file, from `Model.save` or `rankbound train --out`, on the server."""
    connection = connection_to(server)
    pieces = (v1.ImportModelRequest(data=piece) for piece in file_pieces(path))
    requests = itertools.chain([v1.ImportModelRequest(model_id=model_id)], pieces)
    return Model(connection.call("ModelService.ImportModel", requests).name, server=connection)


def _labelled_pieces(
    X: Any, y: Any, options: dict[str, Any], first_number: int | None
) -> Iterator[bytes]:
    """Also adds to the options what the table's form says about its columns."""
    arrays = {}
    for role, source in (("label", y), ("subject", options.pop("groups", None))):
        if isinstance(source, str):
            options[role] = source
        elif source is not None:
            arrays[role] = column_of(source, "y" if role == "label" else "groups")
    X = loaded_if_columnar(X)
    if is_file(X):
        if arrays:
            raise InvalidArgumentError("with a file, y and groups are the names of its columns")
        return path_pieces(X)
    ignored = options.get("ignore") or []
    unused = {ignored} if isinstance(ignored, str) else set(map(str, ignored))
    is_training = "learner" in options
    columns = columns_of(
        X, is_needed=lambda name: is_training and name not in unused, first_number=first_number
    )
    for role, array in arrays.items():
        name = role
        while name in columns:
            name += "'"
        columns[name], options[role] = array, name
    named = options.get("category_columns") or []
    options["category_columns"] = category_names(X) + (
        [named] if isinstance(named, str) else [*named]
    )
    return npy_pieces(columns)


@contextlib.contextmanager
def _uploaded(
    connection: Connection, X: Any, y: Any, options: dict[str, Any], first_number: int | None = None
) -> Iterator[str]:
    """The name of a data set that is stored for as long as the block runs."""
    pieces = _labelled_pieces(X, y, options, first_number)
    request = v1.UploadDatasetRequest(dataset_id=f"python-{uuid.uuid4().hex}")
    fill(request, take_table_options(options))
    name = connection.call("DatasetService.UploadDataset", table_requests(request, pieces)).name
    try:
        yield name
    finally:
        with contextlib.suppress(Error):
            connection.call("DatasetService.DeleteDataset", v1.DeleteDatasetRequest(name=name))
