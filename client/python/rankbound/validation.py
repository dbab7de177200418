"""A plan of checks, with one report."""

import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from . import v1
from ._columns import columns_of
from ._samples import send
from ._tables import file_pieces, is_file, npy_pieces
from .connection import Server, connection_to
from .errors import pass_on


def validate(
    plan: str | os.PathLike[str] | Mapping[str, Any],
    *,
    files: Mapping[str, Any] | None = None,
    report: str | os.PathLike[str] | bool = False,
    server: Server = None,
) -> v1.ValidateResponse:
    """Runs the checks of a YAML or JSON file, or of a mapping with the same keys.

    The files that the plan names are found from its own directory. `files` can give a frame or
    another path for any of those names. `report` is the path of the HTML report, or True to have it
    only in `report_html`.
    """
    if isinstance(plan, Mapping):
        text, home = json.dumps(plan, indent=1, ensure_ascii=False, default=str), Path()
    else:
        text, home = Path(plan).read_text(encoding="utf-8-sig"), Path(plan).parent
    connection = connection_to(server)
    needs = connection.call("ValidationService.ReadPlan", v1.ReadPlanRequest(plan=text))

    def requests() -> Iterator[v1.ValidateRequest]:
        yield v1.ValidateRequest(plan=text, report=bool(report), details=True)
        for name in needs.file_names:
            table = (files or {}).get(name, home / name)
            yield v1.ValidateRequest(files=[{"name": name}])
            for piece in file_pieces(table) if is_file(table) else npy_pieces(columns_of(table)):
                yield v1.ValidateRequest(files=[{"name": name, "data": piece}])

    response: v1.ValidateResponse = send(connection, "ValidationService.Validate", requests())
    if not isinstance(report, bool):
        Path(report).write_text(response.report_html, encoding="utf-8")
    pass_on(response)
    return response
