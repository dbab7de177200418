"""Certificates for models that were made elsewhere, such as by LightGBM or scikit-learn."""

import contextlib
import hashlib
import pickle
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _training_scores, v1
from ._arrays import array_of, distinct_cells
from ._options import fill, take_report_path, take_table_options
from ._sparse import csr_of, is_sparse
from ._tables import column_names, file_pieces, index_levels, is_file, shown_name
from .connection import Connection, FilePath, Server, connection_to
from .errors import Error, InvalidArgumentError, pass_on
from .evaluation import usual_positive
from .models import Model, load_model, uploaded_rows


def certify(
    estimator: Any,
    X: Any,
    y: Any,
    *,
    training: tuple[Any, ...] | None = None,
    model_file: FilePath | None = None,
    at_least: float | None = None,
    out: FilePath | None = None,
    server: Server = None,
    **options: Any,
) -> v1.CertifyResponse:
    """Bounds the AUC of a fitted estimator on rows `X` that it never saw, whose labels are `y`.

    The scores come from predict_proba, decision_function or predict, whichever it has first. A
    function of `X` will do too. `training` is the (X, y) that it was fitted to, or (X, y, groups),
    and rows that repeat those are refused.

    The certificate names the model by the digest of `model_file`, and `out` is where to write the
    certificate. With `out` and no `model_file`, the estimator is pickled, and that file is written
    beside `out`: model.pickle beside model.json.

    Options are fields of CertifyRequest, such as require={"ks": 0.4}, or save=True with
    model_id="churn" to store it. `groups` and `weight` are arrays, and `report` is the path of an
    HTML report. The response's `verdict` says whether the gates passed.
    """
    if isinstance(estimator, Model):
        raise InvalidArgumentError("this model is rankbound's own, so call its method certify")
    connection, report = connection_to(server), take_report_path(options)
    is_kept = bool(options.pop("save", False))
    options.pop("report", None)
    request = v1.CertifyRequest(save=is_kept or out is not None or report is not None)
    pickled = None
    if model_file is not None:
        _name_file(request.external_model, model_file, shown_name(model_file))
    elif out is not None:
        pickled, model_file = _pickled(estimator), Path(out).with_suffix(".pickle")
        _name_file(request.external_model, pickled, model_file.name)
        _check_may_write_pickle(model_file, pickled, Path(out))
    elif request.save:
        raise InvalidArgumentError(
            "a certificate that is kept must name its model's file; give model_file=, or give out= "
            "to have the estimator pickled beside it"
        )
    for output in (out, report):
        if output and model_file and Path(output).resolve() == Path(model_file).resolve():
            raise InvalidArgumentError(f"{output} is the model's own file; choose another name")
    with _scored(connection, estimator, X, y, training, options) as datasets:
        request.dataset, request.training_dataset = datasets
        fill(request, {**options, "at_least": at_least})
        response: v1.CertifyResponse = connection.call("ModelService.Certify", request)
    if request.save:
        stored = Model(response.model, server=connection)
        with contextlib.nullcontext() if is_kept else _deleted_afterwards(stored):
            if out is not None:
                Path(out).write_bytes(stored.to_bytes())
                if pickled is not None:
                    Path(out).with_suffix(".pickle").write_bytes(pickled)
            if report is not None:
                stored.report(report, "" if is_kept else request.external_model.file_name)
    if not is_kept:
        response.model = ""
    pass_on(response)
    return response


def verify(
    certificate: FilePath | bytes,
    estimator: Any,
    X: Any,
    y: Any,
    *,
    model_file: FilePath,
    training: tuple[Any, ...] | None = None,
    server: Server = None,
    **options: Any,
) -> v1.VerifyCertificateResponse:
    """Scores the rows again, and recomputes a certificate that `certify` wrote.

    Give it the same rows, `training`, `groups`, `weight` and `positive`.
    """
    connection = connection_to(server)
    with _deleted_afterwards(load_model(certificate, server=connection)) as stored:
        request = v1.VerifyCertificateRequest(name=stored.name)
        _name_file(request.external_model, model_file, shown_name(model_file))
        with _scored(connection, estimator, X, y, training, options) as datasets:
            request.dataset, request.training_dataset = datasets
            response: v1.VerifyCertificateResponse
            response = connection.call("ModelService.VerifyCertificate", request)
    pass_on(response)
    return response


@contextlib.contextmanager
def _deleted_afterwards(model: Model) -> Iterator[Model]:
    try:
        yield model
    finally:
        with contextlib.suppress(Error):
            model.delete()


def _pickled(estimator: Any) -> bytes:
    try:
        return pickle.dumps(estimator)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise InvalidArgumentError(
            f"the estimator cannot be pickled ({error}); save it, and give the path as model_file="
        ) from None


def _check_may_write_pickle(path: Path, pickled: bytes, certificate: Path) -> None:
    """Only a pickle that was written with the certificate is replaced with it."""
    if not path.exists() or (present := path.read_bytes()) == pickled:
        return
    digest = hashlib.sha256(present).hexdigest().encode()
    if not (certificate.exists() and digest in certificate.read_bytes()):
        raise InvalidArgumentError(
            f"{path} exists, and the estimator's pickle would replace it; give it as model_file= "
            "if it holds this estimator, or choose another out="
        )


def _name_file(external: v1.ExternalModel, source: Any, name: str) -> None:
    digest = hashlib.sha256()
    for piece in file_pieces(source):
        digest.update(piece)
    external.digest, external.file_name = f"sha256:{digest.hexdigest()}", name


@contextlib.contextmanager
def _scored(
    connection: Connection,
    estimator: Any,
    X: Any,
    y: Any,
    training: tuple[Any, ...] | None,
    options: dict[str, Any],
) -> Iterator[tuple[str, str]]:
    """The names of the stored tables of the scores and of the training rows."""
    if is_file(X) or isinstance(y, str):
        raise InvalidArgumentError("give X as the estimator takes it, and y as an array of labels")
    if training is not None and not (isinstance(training, tuple) and len(training) in (2, 3)):
        raise InvalidArgumentError("training is (X, y) or (X, y, groups)")
    positive = options.pop("pos_label", options.get("positive"))
    classes = _classes_of(estimator, y)
    if positive is None and len(classes) == 2:
        positive = usual_positive(classes, connection)
    if positive not in classes:
        raise InvalidArgumentError(f"name the positive class with positive=, from {classes}")
    options["positive"] = positive
    given = _scores_of(estimator, X)
    if not options.get("genuine_copies"):
        _training_scores.refuse([given])
    scores = _of_class(given, classes.index(positive), estimator)
    reading = take_table_options(dict(options))
    with contextlib.ExitStack() as stack:
        rows = uploaded_rows(connection, _comparable(X), y, options, scores=scores)
        names = [stack.enter_context(rows), ""]
        if training is not None:
            reading["groups"] = training[2] if len(training) == 3 else None
            known = _comparable(training[0])
            names[1] = stack.enter_context(uploaded_rows(connection, known, training[1], reading))
        yield names[0], names[1]


def _classes_of(estimator: Any, y: Any) -> list[Any]:
    if hasattr(estimator, "classes_"):
        return list(np.asarray(estimator.classes_).tolist())
    _, distinct = distinct_cells(np.ravel(array_of(y)).astype(object))
    return sorted(distinct)


def _scores_of(estimator: Any, X: Any) -> NDArray[np.float64]:
    names = ("predict_proba", "decision_function", "predict", "__call__")
    methods = [getattr(estimator, name) for name in names if hasattr(estimator, name)]
    if not methods:
        raise InvalidArgumentError("give a fitted estimator, or a function that scores the rows")
    given = methods[0](X)
    try:
        return np.asarray(given, np.float64)
    except (TypeError, ValueError):
        raise InvalidArgumentError(
            "the estimator gave something other than numbers; give a function that scores the rows"
        ) from None


def _of_class(scores: NDArray[np.float64], place: int, estimator: Any) -> NDArray[np.float64]:
    """`place` is that of the positive class. One score a row is for the second of two classes."""
    if scores.ndim == 2 and scores.shape[1] > 1:
        return scores[:, place]
    is_turned = place == 0 and hasattr(estimator, "classes_")
    return -scores.ravel() if is_turned else scores.ravel()


def _comparable(X: Any) -> Any:
    """A table whose rows are equal where those of `X` are. Texts and images give their digests."""
    if is_sparse(X):
        rows = csr_of(X)
        spans = map(slice, rows.indptr[:-1], rows.indptr[1:])
        contents = [
            rows.indices[at].astype(np.int64).tobytes() + rows.data[at].astype(np.float32).tobytes()
            for at in spans
        ]
    elif column_names(X) and (index := index_levels(X)):
        # A named index may hold the row ids or the subjects.
        return X.reset_index(level=list(index))
    elif column_names(X) or np.ndim(X if hasattr(X, "ndim") else np.asarray(X, object)) == 2:
        return X
    else:
        contents = [
            row.tobytes() if isinstance(row, np.ndarray) else str(row).encode(errors="replace")
            for row in X
        ]
    return {"content": np.array(["#" + hashlib.sha256(row).hexdigest()[:24] for row in contents])}
