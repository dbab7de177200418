"""A plan of checks, with one report."""

import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from . import v1
from ._samples import any_table_pieces, send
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
            for piece in any_table_pieces(table):
                yield v1.ValidateRequest(files=[{"name": name, "data": piece}])

    response: v1.ValidateResponse = send(connection, "ValidationService.Validate", requests())
    pass_on(response, None if isinstance(report, bool) else Path(report))
    return response
