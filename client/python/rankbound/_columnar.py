"""Parquet and Arrow files as typed columns. They are decoded here, since not every server can."""

import collections
import functools
import importlib.util
import json
import math
import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from ._tables import Chooser, columns_of
from ._typed import IS_ORDERED, Columns, column_pieces, left_out
from .errors import InvalidArgumentError

_SIGNATURES = {b"PAR1\x15": "parquet", b"ARROW1": "ipc", b"\xff\xff\xff\xff": "ipc_stream"}
_ROWS_OF_A_RUN = 200_000
_MOST_RUNS_AT_ONCE = 8

# Picks the columns to decode from those of a file.
_Needed = Callable[[list[str]], list[str]]


def decoded_pieces(source: Any, choose: Chooser | None) -> Iterator[bytes] | None:
    """None unless it is a Parquet or Arrow file, and pyarrow or polars is there to decode it."""
    runs = _runs_of_rows(source, choose, _ROWS_OF_A_RUN)
    return None if runs is None else column_pieces(next(runs), runs)


def columnar_columns(source: Any) -> Columns | None:
    """The same as one whole table."""
    runs = _runs_of_rows(source, None, math.inf)
    return None if runs is None else next(runs)


def _runs_of_rows(source: Any, choose: Chooser | None, rows: float) -> Iterator[Columns] | None:
    """At least one. Where a file allows it, each has about that many rows."""
    # A pipe can be read only once.
    if isinstance(source, bytes) or not os.path.isfile(source):
        return None
    with open(source, "rb") as file:
        start = file.read(6)
    kind = next((kind for mark, kind in _SIGNATURES.items() if start.startswith(mark)), None)
    library = next(filter(importlib.util.find_spec, ("pyarrow", "polars")), None) if kind else None
    if kind is None or library is None:
        return None
    names: list[str] = []

    def needed(found: list[str]) -> list[str]:
        names.extend(found)
        chosen = found if choose is None else choose(found)
        # The rows are counted even if no column is needed.
        return [name for name in dict.fromkeys(found) if name in chosen] or found[:1]

    path = os.fsdecode(source)
    if library == "polars":
        tables = iter([columns_of(_read_with_polars(path, kind, needed))])
    else:
        tables = _read_with_pyarrow(path, kind, needed, rows)
    return ({name: left_out("not sent") for name in names} | each for each in tables)


def _damaged(path: str, error: Exception) -> InvalidArgumentError:
    return InvalidArgumentError(f"the Parquet or Arrow file {path} cannot be read: {error}")


def _read_with_pyarrow(path: str, kind: str, needed: _Needed, rows: float) -> Iterator[Columns]:
    import pyarrow
    from pyarrow import ipc

    try:
        if kind == "parquet":
            yield from _parquet_tables(path, needed, rows)
            return
        with pyarrow.OSFile(path) as file:
            table = (ipc.open_file if kind == "ipc" else ipc.open_stream)(file).read_all()
        # Its offsets are as the file gives them, and nothing has checked them yet.
        table.validate(full=True)
        yield columns_of(_selected(table, needed(table.column_names)))
    except (pyarrow.ArrowException, OSError) as error:
        raise _damaged(path, error) from None


def _selected(table: Any, names: list[str]) -> Any:
    wanted = set(names)
    return table.select([place for place, name in enumerate(table.column_names) if name in wanted])


def _as_the_file_states(columns: Columns, metadata: Any) -> Columns:
    """Mends the two types that pyarrow gets wrong."""
    for place, leaf in enumerate(metadata.schema):
        if (column := columns.get(leaf.path)) is None:
            continue
        if leaf.converted_type == "INTERVAL":
            column.format = "tDp"
        # Where a file has none, pyarrow makes a dictionary in the order of the rows.
        groups = map(metadata.row_group, range(metadata.num_row_groups))
        if column.flags & IS_ORDERED and not all(
            each.column(place).has_dictionary_page for each in groups if each.num_rows > 0
        ):
            column.flags &= ~IS_ORDERED
    return columns


def _parquet_tables(path: str, needed: _Needed, rows: float) -> Iterator[Columns]:
    """The next row groups are decoded while the server reads these."""
    from pyarrow import cpu_count, parquet, types

    # Nanoseconds reach only to 2262, and Spark writes 9999-12-31 for an open end.
    opened = functools.partial(parquet.ParquetFile, path, coerce_int96_timestamp_unit="us")
    with opened() as file:
        metadata, schema = file.metadata, file.schema_arrow
    names = needed(schema.names)
    # The header that is sent holds the dictionaries, and depends on the cells of other types too.
    is_fixed = (types.is_primitive, types.is_decimal, types.is_string, types.is_large_string)
    wanted = set(names)
    if not all(any(test(each.type) for test in is_fixed) for each in schema if each.name in wanted):
        rows = math.inf
    runs: list[list[int]] = [[]]
    size = 0
    for group in range(metadata.num_row_groups):
        if (more := metadata.row_group(group).num_rows) > 0 and size >= rows:
            runs.append([])
            size = 0
        runs[-1].append(group)
        size += more

    def read(groups: list[int]) -> Columns:
        with opened(metadata=metadata) as file:
            table = file.read_row_groups(groups, names, use_threads=len(runs) == 1)
        return _as_the_file_states(columns_of(_selected(table, names)), metadata)

    if len(runs) == 1:
        yield read(runs[0])
        return
    threads = min(cpu_count(), _MOST_RUNS_AT_ONCE)
    with ThreadPoolExecutor(threads) as pool:
        ahead = collections.deque(pool.submit(read, groups) for groups in runs[:threads])
        for groups in runs[threads:]:
            ahead.append(pool.submit(read, groups))
            yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()


def _read_with_polars(path: str, kind: str, needed: _Needed) -> Any:
    import polars

    try:
        if kind == "parquet":
            scan = polars.scan_parquet(os.path.abspath(path), glob=False, hive_partitioning=False)
        else:
            with open(path, "rb") as file:
                scan = getattr(polars, f"read_{kind}")(file).lazy()
        stated = getattr(polars, "read_parquet_metadata", None) if kind == "parquet" else None
        of_pandas = stated(path).get("pandas", "{}") if stated else "{}"
        frame = scan.select(needed(scan.collect_schema().names())).collect()
    except (polars.exceptions.PolarsError, polars.exceptions.PanicException, OSError) as error:
        raise _damaged(path, error) from None
    for field in json.loads(of_pandas).get("columns", ()):
        is_period = str(field.get("numpy_type")).startswith("period[")
        if is_period and field.get("field_name") in frame.columns:
            raise InvalidArgumentError(
                f"the column {field['field_name']!r} of {path} holds pandas' periods, which polars "
                "does not read; install pyarrow"
            )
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
