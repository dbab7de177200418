"""Paths as tables.

A directory goes as a tar file. The server matches the columns of its parts, and reads the
partitions in their names.
"""

import dataclasses
import glob
import os
import tarfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ._columnar import columnar_columns, decoded_pieces
from ._tables import Chooser, file_pieces
from ._typed import Columns, column_pieces, row_count
from .errors import InvalidArgumentError

# Delta, Hudi and Iceberg keep the files of earlier versions of a table beside the current ones.
_VERSION_LOGS = ("_delta_log", ".hoodie", "metadata/version-hint.text", "metadata/*.metadata.json")
_LONGEST_TAR_NAME = 100

# A part's path below its directory, its size and its bytes.
_Member = tuple[str, int, Iterable[bytes]]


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


def _is_directory(source: Any) -> bool:
    return not isinstance(source, bytes) and os.path.isdir(source)


def path_pieces(source: Any, choose: Chooser | None = None) -> Iterator[bytes]:
    """The bytes of a file or of a directory of parts, as every server can read them."""
    if not _is_directory(source):
        return decoded_pieces(source, choose) or file_pieces(source)

    def member(part: Path) -> _Member:
        name, decoded = str(part.relative_to(source)), decoded_pieces(part, choose)
        if decoded is None:
            return name, part.stat().st_size, file_pieces(part)
        return _member_of(name, decoded)

    return _tar_pieces(map(member, _parts_in(Path(source))))


def columnar_parts(source: Any) -> dict[str, Columns] | None:
    """By their paths below the directory, if all can be decoded here. A file is the part ""."""
    paths = {"": source}
    if _is_directory(source):
        parts = [part for part in _parts_in(Path(source)) if part.stat().st_size > 0]
        paths = {str(part.relative_to(source)): part for part in parts}
    tables = {name: each for name in paths if (each := columnar_columns(paths[name])) is not None}
    return tables if len(tables) == len(paths) else None


def pieces_with_arrays(parts: dict[str, Columns], arrays: Columns) -> Iterator[bytes]:
    """Of what `columnar_parts` gives, and of further columns that run through all its parts."""
    if "" in parts:
        return column_pieces({**parts[""], **arrays})
    sizes = {name: row_count(columns) for name, columns in parts.items()}
    if sum(sizes.values()) != row_count(arrays):
        raise InvalidArgumentError(
            f"X has {sum(sizes.values())} rows, but an array has {row_count(arrays)}"
        )

    def members() -> Iterator[_Member]:
        start = 0
        for name in filter(sizes.get, parts):
            own = {
                key: dataclasses.replace(
                    each.cut(start, start + sizes[name]),
                    dictionary=each.dictionary,
                    flags=each.flags,
                )
                for key, each in arrays.items()
            }
            yield _member_of(name, column_pieces({**parts[name], **own}))
            start += sizes[name]

    return _tar_pieces(members())


def _member_of(name: str, pieces: Iterable[bytes]) -> _Member:
    held = list(pieces)
    return name, sum(map(len, held)), held


def _name_in_tar(name: str) -> str:
    """Certificates hold digests of the tar, so a name is whole only if its end would be misread."""
    end = name[-_LONGEST_TAR_NAME:]
    return name if "=" in name or (_is_hidden(end) and not end.isascii()) else end


def _tar_pieces(members: Iterable[_Member]) -> Iterator[bytes]:
    for name, size, pieces in members:
        header = tarfile.TarInfo(_name_in_tar(name))
        header.size = size
        yield header.tobuf(tarfile.GNU_FORMAT)
        yield from pieces
        yield bytes(-size % tarfile.BLOCKSIZE)
    yield bytes(2 * tarfile.BLOCKSIZE)
