"""Paths as tables. Parquet and Arrow are read here, since not every server can."""

import importlib.util
import os
import tarfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from ._tables import file_pieces
from .errors import InvalidArgumentError

# These keep the files of earlier versions of a table beside the current ones.
_VERSION_LOGS = ("_delta_log", ".hoodie", "metadata/version-hint.text")


def _parts_in(directory: Path) -> list[Path]:
    if any((directory / log).exists() for log in _VERSION_LOGS):
        raise InvalidArgumentError(
            f"{directory} is a versioned table, whose files may hold deleted rows; read its "
            "current rows into a frame first"
        )
    parts = [
        path
        for path in sorted(directory.rglob("*"), key=str)
        if path.is_file() and not any(step[0] in "._" for step in path.relative_to(directory).parts)
    ]
    if not parts:
        raise InvalidArgumentError(f"the directory {directory} has no files")
    return parts


def path_pieces(source: Any) -> Iterator[bytes]:
    """The bytes of a file, or of a directory of parts as a tar file."""
    if isinstance(source, bytes) or not os.path.isdir(source):
        return file_pieces(source)
    return _tar_pieces(Path(source), _parts_in(Path(source)))


def _tar_pieces(directory: Path, parts: list[Path]) -> Iterator[bytes]:
    for part in parts:
        header = tarfile.TarInfo(str(part.relative_to(directory))[-100:])
        header.size = part.stat().st_size
        yield header.tobuf(tarfile.GNU_FORMAT)
        yield from file_pieces(part)
        yield bytes(-header.size % tarfile.BLOCKSIZE)
    yield bytes(2 * tarfile.BLOCKSIZE)


def _columnar_format(path: Path) -> str | None:
    # A pipe can be read only once.
    if not path.is_file():
        return None
    with path.open("rb") as file:
        start = file.read(6)
    return "parquet" if start.startswith(b"PAR1\x15") else "ipc" if start == b"ARROW1" else None


def loaded_if_columnar(source: Any, choose: Callable[[list[str]], list[str]] = list) -> Any:
    """A frame of the columns that `choose` picks, for a path of Parquet or Arrow.

    Anything else comes back as it is, and so does the path if neither pyarrow nor polars is there.
    """
    if not isinstance(source, (str, os.PathLike)):
        return source
    parts = _parts_in(Path(source)) if os.path.isdir(source) else [Path(source)]
    kind, names = _columnar_format(parts[0]), list(map(str, parts))

    def chosen(columns: list[str]) -> list[str]:
        return choose([name for name in columns if not name.startswith("__index_level_")])

    if kind is not None and importlib.util.find_spec("pyarrow"):
        from pyarrow import dataset

        table = dataset.dataset(names, format=kind)
        return table.to_table(columns=chosen(table.schema.names))
    if kind is not None and importlib.util.find_spec("polars"):
        import polars

        scan = (polars.scan_parquet if kind == "parquet" else polars.scan_ipc)(names)
        return scan.select(chosen(scan.collect_schema().names())).collect()
    return source
