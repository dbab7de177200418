"""Tables that a server stores while one call needs them."""

import contextlib
import uuid
from collections.abc import Iterable, Iterator
from typing import Any

from . import v1
from ._options import fill
from ._tables import table_requests
from .connection import Connection
from .errors import Error


@contextlib.contextmanager
def uploaded(
    connection: Connection, pieces: Iterable[bytes], table_options: dict[str, Any]
) -> Iterator[str]:
    """The name of a data set that is stored for as long as the block runs."""
    request = fill(v1.UploadDatasetRequest(dataset_id=f"python-{uuid.uuid4().hex}"), table_options)
    name = connection.call("DatasetService.UploadDataset", table_requests(request, pieces)).name
    try:
        yield name
    finally:
        with contextlib.suppress(Error):
            connection.call("DatasetService.DeleteDataset", v1.DeleteDatasetRequest(name=name))
