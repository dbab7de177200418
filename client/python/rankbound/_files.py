"""Paths as tables. Parquet and Arrow are decoded here, since not every server can.

A directory goes as a tar file. The server matches the columns of its parts, and reads the
partitions in their names.
"""

import glob
import importlib.util
import os
import tarfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from ._tables import Chooser, columns_of, file_pieces
from ._typed import Columns, column_pieces, left_out
from .errors import InvalidArgumentError

# Delta, Hudi and Iceberg keep the files of earlier versions of a table beside the current ones.
_VERSION_LOGS = ("_delta_log", ".hoodie", "metadata/version-hint.text", "metadata/*.metadata.json")
_SIGNATURES = {b"PAR1\x15": "parquet", b"ARROW1": "ipc", b"\xff\xff\xff\xff": "ipc_stream"}
_LONGEST_TAR_NAME = 100


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or (name.startswith("_") and "=" not in name)


def _parts_in(directory: Path) -> list[Path]:
    parts = [
        path
        for path in sorted(directory.rglob("*"), key=str)
        if path.is_file() and not any(map(_is_hidden, path.relative_to(directory).parts))
    ]
    homes = {home.resolve() for home in {directory, *(part.parent for part in parts)}}
    for home in sorted({above for home in homes for above in (home, *home.parents)}):
        if any(glob.glob(log, root_dir=home) for log in _VERSION_LOGS):
            raise InvalidArgumentError(
                f"{home} is a versioned table, whose files may hold deleted rows; read its "
                "current rows into a frame first"
            )
    if not parts:
        raise InvalidArgumentError(f"the directory {directory} has no files")
    return parts


def path_pieces(source: Any, choose: Chooser | None = None) -> Iterator[bytes]:
    """The bytes of a file or of a directory of parts, as every server can read them."""
    if not isinstance(source, bytes) and os.path.isdir(source):
        return _tar_pieces(Path(source), _parts_in(Path(source)), choose)
    columns = columnar_columns(source, choose)
    return file_pieces(source) if columns is None else column_pieces(columns)


def _tar_pieces(directory: Path, parts: list[Path], choose: Chooser | None) -> Iterator[bytes]:
    for part in parts:
        name = str(part.relative_to(directory))
        # Certificates hold digests of these bytes, so a name is whole only if it has partitions.
        header = tarfile.TarInfo(name if "=" in name else name[-_LONGEST_TAR_NAME:])
        columns = columnar_columns(part, choose)
        decoded = [] if columns is None else list(column_pieces(columns))
        header.size = sum(map(len, decoded)) or part.stat().st_size
        yield header.tobuf(tarfile.GNU_FORMAT)
        yield from decoded or file_pieces(part)
        yield bytes(-header.size % tarfile.BLOCKSIZE)
    yield bytes(2 * tarfile.BLOCKSIZE)


def columnar_columns(source: Any, choose: Chooser | None = None) -> Columns | None:
    """Of a path of Parquet or Arrow, if pyarrow or polars is there to decode it."""
    # A pipe can be read only once.
    if isinstance(source, bytes) or not os.path.isfile(source):
        return None
    with open(source, "rb") as file:
        start = file.read(6)
    kind = next((kind for mark, kind in _SIGNATURES.items() if start.startswith(mark)), None)
    readers = {"pyarrow": _read_with_pyarrow, "polars": _read_with_polars}
    library = next(filter(importlib.util.find_spec, readers), None) if kind else None
    if kind is None or library is None:
        return None
    names: list[str] = []

    def needed(found: list[str]) -> list[str]:
        names.extend(found)
        chosen = found if choose is None else choose(found)
        # The rows are counted even if no column is needed.
        return [name for name in dict.fromkeys(found) if name in chosen] or found[:1]

    columns = columns_of(readers[library](os.fspath(source), kind, needed))
    return {name: left_out("not sent") for name in names} | columns


def _damaged(path: str, error: Exception) -> InvalidArgumentError:
    return InvalidArgumentError(f"the Parquet or Arrow file {path} cannot be read: {error}")


def _read_with_pyarrow(path: str, kind: str, needed: Callable[[list[str]], list[str]]) -> Any:
    import pyarrow
    from pyarrow import ipc, parquet

    try:
        if kind == "parquet":
            # Nanoseconds reach only to 2262, and Spark writes 9999-12-31 for an open end.
            with parquet.ParquetFile(path, coerce_int96_timestamp_unit="us") as file:
                names = needed(file.schema_arrow.names)
                table = file.read(names)
        else:
            with pyarrow.OSFile(path) as file:
                table = (ipc.open_file if kind == "ipc" else ipc.open_stream)(file).read_all()
            # Its offsets are as the file gives them, and nothing has checked them yet.
            table.validate(full=True)
            names = needed(table.column_names)
    except (pyarrow.ArrowException, OSError) as error:
        raise _damaged(path, error) from None
    return table.select([place for place, name in enumerate(table.column_names) if name in names])


def _read_with_polars(path: str, kind: str, needed: Callable[[list[str]], list[str]]) -> Any:
    import polars

    try:
        if kind == "parquet":
            scan = polars.scan_parquet(os.path.abspath(path), glob=False, hive_partitioning=False)
        else:
            with open(path, "rb") as file:
                scan = getattr(polars, f"read_{kind}")(file).lazy()
        frame = scan.select(needed(scan.collect_schema().names())).collect()
    except (polars.exceptions.PolarsError, OSError) as error:
        raise _damaged(path, error) from None
    for column in frame:
        ticks = column.to_physical()
        if column.dtype == polars.Datetime("ns") and (
            ticks.max() == 2**63 - 1 or ticks.min() == -(2**63)
        ):
            raise InvalidArgumentError(
                f"the column {column.name!r} of {path} has dates outside the years 1677 to 2262, "
                "which polars does not read; install pyarrow"
            )
    return frame
