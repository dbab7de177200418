"""Bounds on the AUC of scores, and on what a cut-off does."""

import contextlib
import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from . import _training_scores, v1
from ._classes import scores_by_class, scores_of_positive
from ._options import fill, take_report_path
from ._samples import (
    Arrays,
    are_plain_arrays,
    arrays_of,
    call_on_arrays,
    pieces_of,
    raw_arrays,
    send,
    take_labels,
)
from ._tables import column_names, table_requests, values_of
from ._typed import column_pieces
from .connection import Connection, Server, connection_to
from .errors import InvalidArgumentError, pass_on

# Besides the label and the scores, these arguments are arrays or the names of columns.
_ROLES = ("count", "weight", "subject", "by", "fold", "repeat", "group", "event_time")
_OTHER_NAMES = {
    "sample_weight": "weight",
    "groups": "subject",
    "calibration_column": "calibration_by",
    "id": "id_column",
}


def evaluate(
    y_true: Any = None,
    y_score: Any = None,
    *,
    data: Any = None,
    labels: Any = None,
    positive: object = None,
    confidence: float | None = None,
    at_least: float | None = None,
    server: Server = None,
    **options: Any,
) -> v1.EvaluateResponse:
    """The AUC of `y_score`, with a guaranteed interval for its true value.

    `y_true` and `y_score`, and the options `count`, `weight`, `subject`, `by`, `fold`, `repeat`,
    `group`, `event_time` and `calibration_by`, are arrays; or, with `data` (a frame or the path of
    a file), the names of its columns.

    `labels` is a second frame or file that has the labels, and is joined to `data` by the column
    `id`. With `event_time`, `y_true` says whether each event was seen, and `horizon` may be given.

    For several classes, `y_score` maps each class to its scores. It may also be the matrix that
    predict_proba returns, whose columns follow the sorted classes, or a frame whose columns are
    named after the classes.

    Other options are fields of EvaluateRequest or TableOptions, such as threshold=0.5,
    min_specificity=0.95, require={"sensitivity": 0.8} and drop_missing=True. `report` is the path
    of an HTML report. scikit-learn's sample_weight, pos_label and groups stand for weight, positive
    and subject.

    Scores that a rankbound model has just given to its training rows get no guarantee, unless
    genuine_copies=True says that these are separate observations that happen to equal those rows.
    """
    are_fresh = options.pop("genuine_copies", False)
    if not are_fresh and _training_scores.are_of_training_rows(y_score, data):
        options.setdefault("no_guarantee_because", _training_scores.CAUSE)
    response: v1.EvaluateResponse
    if not options and data is labels is positive is None and are_plain_arrays(y_true, y_score):
        request = v1.EvaluateRequest(score="score")
        if confidence is not None or at_least is not None:
            fill(request, {"confidence": confidence, "at_least": at_least})
        method = "EvaluationService.Evaluate"
        response = call_on_arrays(connection_to(server), method, request, [y_true, y_score])
        pass_on(response)
        return response
    sources = {"label": y_true, **_take_roles(options, data)}
    report = take_report_path(options)
    options.update(positive=positive, confidence=confidence, at_least=at_least)
    request = fill(v1.EvaluateRequest(), options)
    of_labels = take_labels(labels, data, request)
    requests: Iterator[Any] | Arrays
    connection, by_class = connection_to(server), scores_by_class(y_true, y_score)
    if data is not None:
        fill(request, {**sources, "class_scores" if by_class else "score": by_class or y_score})
        scores = [entry.rpartition("=")[2] for entry in request.class_scores] or [y_score]
        names = [*sources.values(), *scores, *request.by_columns]
        requests = table_requests(
            request, pieces_of(data, names, request, request.table, connection)
        )
    elif y_true is None or y_score is None:
        raise InvalidArgumentError("give y_true and y_score, or a frame or a file as data=")
    elif by_class:
        named = {label: f"score {number}" for number, label in enumerate(by_class, 1)}
        fill(request, {"class_scores": named})
        requests = _array_table(request, sources, dict(zip(named.values(), by_class.values())))
    else:
        request.score = "score"
        y_score = scores_of_positive(y_true, y_score, partial(_positive_of, request, connection))
        requests = _array_requests(request, sources, {"score": y_score})
    response = _call(connection, "EvaluationService.Evaluate", request, requests, of_labels)
    pass_on(response, report)
    return response


def compare(
    y_true: Any,
    *y_scores: Any,
    data: Any = None,
    labels: Any = None,
    positive: object = None,
    confidence: float | None = None,
    margin: float | None = None,
    baseline: Any = None,
    between: Any = None,
    server: Server = None,
    **options: Any,
) -> v1.CompareResponse:
    """The first scorer's AUC less the second's, on the same rows; or the ranking of several.

    The scorers are called "A", "B" and so on, one by one or as a list, unless they come as one
    frame or mapping.
    With `data`, they are the names of columns, one by one or as a list.

    To compare one scorer on two samples, give the second as `baseline`. With `data` that is a frame
    or a file with the same columns. Otherwise it is (y_true, y_score), or a mapping with the keys
    "label", "score" and any of "weight", "subject" and the like. Or give `between` as (column, A,
    B), to compare the rows that have A in that column, or array, with those that have B.

    The other arguments are as for `evaluate`.
    """
    if data is not None and len(y_scores) == 1 and _is_list_of_names(y_scores[0]):
        y_scores = tuple(y_scores[0])
    if not options.pop("genuine_copies", False):
        _refuse_training_scores(y_scores, data, baseline)
    sources = {"label": y_true, **_take_roles(options, data)}
    report = take_report_path(options)
    options.update(positive=positive, confidence=confidence, margin=margin)
    request = fill(v1.CompareRequest(), options)
    of_labels = take_labels(labels, data, request)
    sides, request.between = _between(between, data)
    connection = connection_to(server)
    requests: Iterator[Any] | Arrays
    earlier: Iterator[bytes] = iter(())
    if baseline is not None:
        request.baseline.file_name = ""
    if data is not None:
        fill(request, {**sources, "score": y_scores})
        names = [*sources.values(), *y_scores, *request.by_columns, sides]
        if baseline is not None:
            earlier = pieces_of(baseline, names, request, request.baseline, connection)
        requests = table_requests(
            request, pieces_of(data, names, request, request.table, connection)
        )
    elif baseline is not None or between is not None:
        if len(y_scores) != 1:
            raise InvalidArgumentError("two samples are compared on one array of scores")
        request.score.append("score")
        requests = _array_table(request, sources, {"score": y_scores[0], "sample": sides})
        if baseline is not None:
            is_pair = isinstance(baseline, (tuple, list))
            earlier = column_pieces(
                arrays_of(dict(zip(("label", "score"), baseline)) if is_pair else baseline)
            )
    else:
        scorers = _scorers(y_scores)
        if clash := scorers.keys() & {name for name in sources if sources[name] is not None}:
            raise InvalidArgumentError(f"a scorer cannot be called {clash.pop()!r}")
        fill(request, {"score": list(scorers)})
        requests = _array_requests(request, sources, scorers)
    later = (v1.CompareRequest(baseline={"data": piece}) for piece in earlier)
    response: v1.CompareResponse
    response = _call(connection, "EvaluationService.Compare", request, requests, of_labels, later)
    pass_on(response, report)
    return response


def plan(
    auc: float, at_least: float | None = None, *, server: Server = None, **options: float
) -> v1.PlanSampleSizeResponse:
    """How many rows it takes to show `at_least`, to reach a `width`, or to beat an `other_auc`.

    A comparison also takes `correlation`, and `margin` or `width`. Every plan takes `prevalence`,
    `power` and `confidence`.
    """
    request = fill(v1.PlanSampleSizeRequest(), {"auc": auc, "at_least": at_least, **options})
    response: v1.PlanSampleSizeResponse
    response = connection_to(server).call("EvaluationService.PlanSampleSize", request)
    return response


def _call(
    connection: Connection,
    method: str,
    first: Any,
    rows: Iterator[Any] | Arrays,
    of_labels: Iterable[Any],
    later: Iterable[Any] = (),
) -> Any:
    if isinstance(rows, list):
        return call_on_arrays(connection, method, first, rows)
    # The server holds a table in memory until it has seen the start of its labels.
    requests = itertools.chain(itertools.islice(rows, 1), of_labels, rows, later)
    return send(connection, method, requests)


def _evaluate_a_row_of_each(classes: list[Any], connection: Connection, positive: str = "") -> Any:
    """Only the service knows which of two labels is positive. The second gets the higher score."""
    question = v1.EvaluateRequest(positive=positive)
    rows = column_pieces(arrays_of({"label": classes, "score": [0, 1]}))
    return send(connection, "EvaluationService.Evaluate", table_requests(question, rows))


def _positive_of(request: v1.EvaluateRequest, connection: Connection, classes: list[str]) -> str:
    return str(_evaluate_a_row_of_each(classes, connection, request.positive).input.positive)


def usual_positive(classes: list[Any], server: Server) -> Any:
    """The class that the service takes unasked, as it does 1 beside 0. None if it would ask."""
    with contextlib.suppress(InvalidArgumentError):
        return classes[int(_evaluate_a_row_of_each(classes, connection_to(server)).auc)]
    return None


def _take_roles(options: dict[str, Any], data: Any) -> dict[str, Any]:
    if data is not None and isinstance(options.get("by"), (list, tuple)):
        options["by_columns"] = options.pop("by")
    for theirs, ours in _OTHER_NAMES.items():
        if options.get(theirs) is not None and options.get(ours) is not None:
            raise InvalidArgumentError(f"{theirs}= is another name for {ours}=; give one of them")
        if (value := options.pop(theirs, None)) is not None:
            options[ours] = value
    roles = {role: options.pop(role, options.pop(f"{role}_column", None)) for role in _ROLES}
    if (grades := options.pop("calibration_by", None)) is not None:
        roles["calibration_by"] = grades
    return roles


def _is_list_of_names(scores: Any) -> bool:
    return np.ndim(scores) == 1 and all(isinstance(name, str) for name in scores)


def _refuse_training_scores(y_scores: Sequence[Any], data: Any, baseline: Any) -> None:
    if data is not None:
        for table in (data, baseline):
            _training_scores.refuse(y_scores, table)
    elif isinstance(baseline, (tuple, list)):
        _training_scores.refuse([*y_scores, *baseline[1:]])
    else:
        _training_scores.refuse([*_scorers(y_scores).values(), None], baseline)


def _scorers(y_scores: Sequence[Any]) -> dict[str, Any]:
    if len(y_scores) == 1 and isinstance(y_scores[0], Mapping):
        return {str(name): scores for name, scores in y_scores[0].items()}
    if len(y_scores) == 1 and isinstance(y_scores[0], (list, tuple)):
        if all(np.ndim(each) == 1 for each in y_scores[0]):
            y_scores = y_scores[0]
    if len(y_scores) == 1 and (names := column_names(y_scores[0])):
        return {name: values_of(y_scores[0], name) for name in names}
    return {
        chr(ord("A") + index) if index < 26 else str(index + 1): scores
        for index, scores in enumerate(y_scores)
    }


def _between(between: Any, data: Any) -> tuple[Any, str]:
    """The column or the array that tells the samples apart, and the request's field."""
    if between is None:
        return None, ""
    if isinstance(between, str):
        return between.partition("=")[0], between
    if not isinstance(between, (tuple, list)) or len(between) != 3:
        raise InvalidArgumentError('between= takes (column, A, B), such as ("year", 2025, 2024)')
    column, first, second = between
    return column, f"{'sample' if data is None else column}={first},{second}"


def _array_table(
    request: Any, sources: Mapping[str, Any], others: Mapping[str, Any]
) -> Iterator[Any]:
    roles = arrays_of(sources)
    fill(request, {role: role for role in roles})
    return table_requests(request, column_pieces({**roles, **arrays_of(others)}))


def _array_requests(
    request: Any, sources: Mapping[str, Any], scorers: Mapping[str, Any]
) -> Iterator[Any] | Arrays:
    roles, scores = arrays_of(sources), arrays_of(scorers)
    if (arrays := raw_arrays(request, {**roles, **scores}, list(scores))) is not None:
        return arrays
    fill(request, {role: role for role in roles})
    return table_requests(request, column_pieces({**roles, **scores}))
