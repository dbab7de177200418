"""Bounds on the AUC of scores."""

import contextlib
import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from . import v1
from ._columns import Columns, column_names, column_of, columns_of, row_count
from ._options import fill
from ._tables import MESSAGE_BYTES, file_pieces, is_file, npy_pieces, table_requests
from .connection import Connection, Server, connection_to
from .errors import InvalidArgumentError, pass_on

# Besides the label and the scores, these arguments are arrays or the names of columns.
_ROLES = ("count", "weight", "subject", "by")
# Columns that are sent unasked, so that the server can warn of subjects that repeat.
_MAY_NAME_A_SUBJECT = re.compile(
    r"(id|key|nbr|no|nr|num|number)$|^(id|account|applicant|borrower|client|cust|household|member"
    r"|mrn|participant|patient|person|subj|user)",
    re.IGNORECASE,
)


def evaluate(
    y_true: Any = None,
    y_score: Any = None,
    *,
    data: Any = None,
    positive: object = None,
    confidence: float | None = None,
    at_least: float | None = None,
    server: Server = None,
    **options: Any,
) -> v1.EvaluateResponse:
    """The AUC of `y_score`, with a guaranteed interval for its true value.

    `y_true` and `y_score`, and the options `count`, `weight`, `subject` and `by`, are arrays; or,
    with `data` (a frame or the path of a file), the names of its columns. Other options are fields
    of EvaluateRequest or TableOptions, such as sides="lower" and drop_missing=True.
    """
    sources = {
        "label": y_true,
        "score": y_score,
        **{role: options.pop(role, None) for role in _ROLES},
    }
    options.update(positive=positive, confidence=confidence, at_least=at_least)
    request = fill(v1.EvaluateRequest(), options)
    if data is not None:
        requests = _named_columns(fill(request, sources), sources, data)
    elif y_true is None or y_score is None:
        raise InvalidArgumentError("give y_true and y_score, or a frame or a file as data=")
    else:
        columns = _arrays(sources)
        if _fits_raw(request, columns, ["score"]):
            requests = _raw_requests(request, columns)
        else:
            requests = table_requests(
                fill(request, {name: name for name in columns}), npy_pieces(columns)
            )
    response: v1.EvaluateResponse = _send(connection_to(server), "Evaluate", requests)
    pass_on(response)
    return response


def compare(
    y_true: Any,
    *y_scores: Any,
    data: Any = None,
    positive: object = None,
    confidence: float | None = None,
    margin: float | None = None,
    server: Server = None,
    **options: Any,
) -> v1.CompareResponse:
    """The first scorer's AUC less the second's, on the same rows; or the ranking of several.

    The scorers are called "A", "B" and so on, unless they come as one mapping from name to scores.
    The other arguments are as for `evaluate`.
    """
    sources = {"label": y_true, **{role: options.pop(role, None) for role in _ROLES}}
    options.update(positive=positive, confidence=confidence, margin=margin)
    request = fill(v1.CompareRequest(), options)
    if data is not None:
        fill(request, {**sources, "score": y_scores})
        requests = _named_columns(request, {**sources, **dict(enumerate(y_scores))}, data)
    else:
        scorers = _scorers(y_scores)
        if clash := scorers.keys() & sources.keys():
            raise InvalidArgumentError(f"a scorer cannot be called {clash.pop()!r}")
        fill(request, {"score": list(scorers)})
        columns = _arrays({**sources, **scorers})
        if _fits_raw(request, columns, list(scorers)):
            requests = _raw_requests(request, columns)
        else:
            fill(request, {role: role for role in sources if role in columns})
            requests = table_requests(request, npy_pieces(columns))
    response: v1.CompareResponse = _send(connection_to(server), "Compare", requests)
    pass_on(response)
    return response


def plan(
    auc: float, at_least: float, *, server: Server = None, **options: float
) -> v1.PlanSampleSizeResponse:
    """How many rows it takes to show `at_least`. Options: prevalence, power and confidence."""
    request = fill(v1.PlanSampleSizeRequest(), {"auc": auc, "at_least": at_least, **options})
    response: v1.PlanSampleSizeResponse
    response = connection_to(server).call("EvaluationService.PlanSampleSize", request)
    return response


def _scorers(y_scores: Sequence[Any]) -> dict[str, Any]:
    if len(y_scores) == 1 and isinstance(y_scores[0], Mapping):
        return {str(name): scores for name, scores in y_scores[0].items()}
    return {
        chr(ord("A") + index) if index < 26 else str(index + 1): scores
        for index, scores in enumerate(y_scores)
    }


def _arrays(sources: Mapping[str, Any]) -> Columns:
    if any(isinstance(source, str) for source in sources.values()):
        raise InvalidArgumentError("to name columns, pass the frame or the file as data=")
    return {name: column_of(source, name) for name, source in sources.items() if source is not None}


def _named_columns(request: Any, sources: Mapping[Any, Any], data: Any) -> Iterator[Any]:
    names = [source for source in sources.values() if source is not None]
    if not all(isinstance(name, (str, int)) for name in names):
        raise InvalidArgumentError("with data=, give the names of its columns, not arrays")
    if is_file(data):
        return table_requests(request, file_pieces(data))
    # Where a name is left to the server, it needs to see them all.
    only = [str(name) for name in names] if request.label and request.score else None
    columns = columns_of(data, only)
    if only and not request.subject:
        for name in filter(_MAY_NAME_A_SUBJECT.search, column_names(data)):
            with contextlib.suppress(InvalidArgumentError, ValueError):
                if name not in columns:
                    ids = columns_of(data, [name])
                    row_count({**columns, **ids})
                    columns.update(ids)
    return table_requests(request, npy_pieces(columns))


def _fits_raw(request: Any, columns: Columns, scorers: list[str]) -> bool:
    """Raw arrays are fastest. Anything else goes as a table, so that one set of rules reads it."""
    labels = columns["label"]
    row_count(columns)
    return (
        list(columns) == ["label", *scorers]
        and not request.positive
        and not request.HasField("table")
        and all(columns[name].dtype.kind == "f" for name in scorers)
        and labels.dtype.kind in "biu"
        and bool(labels.min() >= 0 and labels.max() <= 1)
    )


def _raw_requests(first: Any, columns: Columns) -> Iterator[Any]:
    labels, *scorers = columns.values()
    first.raw.row_count = len(labels)
    step = MESSAGE_BYTES // (8 * len(scorers) + 1)
    for start in range(0, len(labels), step):
        part = slice(start, start + step)
        request = first if start == 0 else type(first)()
        request.raw.labels = labels[part].astype(np.uint8).tobytes()
        request.raw.scores.extend(
            each[part].astype("<f8", copy=False).tobytes() for each in scorers
        )
        yield request


def _send(connection: Connection, method: str, requests: Iterator[Any]) -> Any:
    """Input of one message goes without a stream, for which gRPC would start a thread."""
    start = list(itertools.islice(requests, 2))
    if len(start) == 1:
        return connection.call(f"EvaluationService.{method}", start[0])
    return connection.call(f"EvaluationService.{method}Stream", itertools.chain(start, requests))
