"""Whether two tables come from one population."""

import itertools
from typing import Any

from . import v1
from ._options import fill, take_report_path
from ._samples import any_table_pieces, send
from ._tables import shown_name, table_requests
from .connection import Server, connection_to
from .errors import pass_on


def drift(
    data: Any,
    baseline: Any,
    *,
    at_most: float | None = None,
    confidence: float | None = None,
    seed: int | None = None,
    grade: str | None = None,
    server: Server = None,
    **options: Any,
) -> v1.DriftResponse:
    """Whether `data` differs from `baseline`, by how much at least, and in which columns.

    Each is a frame, a matrix or the path of a file, and needs no label. A ranker is trained to tell
    their rows apart. The result's `differs` says whether its AUC is shown to be above chance, and
    `columns` lists the most shifted column first.

    Other options are fields of DriftRequest or TableOptions, such as score="pd",
    subject="customer" and ignore=["batch"]. `report` is the path of an HTML report.
    """
    report = take_report_path(options)
    options.update(at_most=at_most, confidence=confidence, seed=seed)
    request = fill(v1.DriftRequest(), {"grade_column": grade, **options})
    request.table.file_name = shown_name(data)
    request.baseline.file_name = shown_name(baseline)
    requests = table_requests(request, any_table_pieces(data))
    later = (v1.DriftRequest(baseline={"data": piece}) for piece in any_table_pieces(baseline))
    response: v1.DriftResponse
    response = send(connection_to(server), "DriftService.Drift", itertools.chain(requests, later))
    pass_on(response, report)
    return response
