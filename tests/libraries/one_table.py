"""Random tables with every type of column, which must give one result through every entrance.

It needs pandas, polars, pyarrow and a build with Apache Arrow. test_frames.py runs it.
"""

import csv
import dataclasses
import datetime
import decimal
import io
import json
import random
import sys
import tarfile
import tempfile
import urllib.parse
import uuid
import warnings
import zoneinfo
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

import rankbound

BERLIN = zoneinfo.ZoneInfo("Europe/Berlin")
REGIONS = ["north", "Zürich", "a/b = 100%", "NA", "a name that is longer than a view holds"]


@dataclasses.dataclass
class Kind:
    type: pa.DataType
    values: list
    #: What such a column is used as: number, label, date, segment or id.
    uses: str


def kinds_of_columns(draw):
    tenths = [each / 10 for each in range(-3, 11)]
    midnights = [datetime.datetime(2025, month, 1) for month in (1, 2, 3, 7)]
    moments = [*midnights, datetime.datetime(1969, 12, 31, 23, 59, 59)]
    fine = [*moments, datetime.datetime(2025, 1, 31, 23, 59, 59, 250_000)]
    uuids = [uuid.UUID(bytes=bytes([0, place]) + draw.randbytes(14)) for place in range(40)]
    spans = [datetime.timedelta(seconds=each) for each in (-5, 0, 1, 59, 3600, 10**9)]
    kinds = {
        "flag": Kind(pa.bool_(), [False, True], "number label"),
        "bit": Kind(pa.int8(), [0, 1], "number label segment"),
        "real_bit": Kind(pa.float32(), [0.0, 1.0], "label"),
        "word": Kind(pa.string(), ["no", "yes"], "label segment"),
        "coded_word": Kind(pa.dictionary(pa.int8(), pa.string()), ["yes", "no"], "label"),
        "short": Kind(pa.int16(), [-300, -1, 0, 7, 300], "number segment"),
        "unsigned": Kind(pa.uint32(), [0, 1, 2**31, 2**32 - 1], "number segment"),
        "long": Kind(pa.int64(), [2**60 + each for each in range(40)], "id"),
        "huge": Kind(pa.uint64(), [2**64 - 1 - each for each in range(40)], "id"),
        "half": Kind(pa.float16(), tenths, "number"),
        "single": Kind(pa.float32(), tenths, "number"),
        "double": Kind(pa.float64(), [*tenths, 1e-300, draw.random()], "number"),
        "money": Kind(pa.decimal128(9, 2), decimals("-1.50 0.00 0.70 12.30"), "number segment"),
        "wide_money": Kind(pa.decimal128(38, 0), decimals(f"{10**30} {10**30 + 1} -7 0"), "id"),
        "digits": Kind(pa.string(), ["0.5", "0.7", "1e-3", "NA", "12"], "number"),
        "region": Kind(pa.string(), REGIONS, "segment id"),
        "large_region": Kind(pa.large_string(), REGIONS, "segment"),
        "viewed_region": Kind(pa.string_view(), REGIONS, "segment"),
        "coded_region": Kind(pa.dictionary(pa.int32(), pa.string()), REGIONS, "segment id"),
        "bytes": Kind(pa.binary(), [b"red", b"green", "grün".encode()], "segment"),
        "token": Kind(pa.binary(16), [each.bytes for each in uuids], "id"),
        "day": Kind(pa.date32(), [each.date() for each in moments], "date segment"),
        "clock": Kind(pa.time64("us"), [each.time() for each in fine], "segment"),
        "pair": Kind(pa.list_(pa.float64()), [[1 - p, p] for p in tenths[3:]], "number"),
        "nothing": Kind(pa.null(), [None], ""),
        "embedding": Kind(pa.list_(pa.float32()), [[1.0, 2.0, 3.0]], ""),
    }
    for unit in ("s", "ms", "us", "ns"):
        times = moments if unit == "s" else fine
        zoned = [each.replace(tzinfo=BERLIN) for each in times]
        kinds[f"naive_{unit}"] = Kind(pa.timestamp(unit), times, "date")
        kinds[f"zoned_{unit}"] = Kind(pa.timestamp(unit, "Europe/Berlin"), zoned, "date segment")
        kinds[f"span_{unit}"] = Kind(pa.duration(unit), spans, "number")
    return kinds


def decimals(text):
    return [decimal.Decimal(each) for each in text.split()]


def random_cells(kinds, draw):
    rows = draw.randrange(150, 300)
    cells = {"y": [draw.randrange(2) for _ in range(rows)]}
    cells["p"] = [draw.gauss(label, 1) for label in cells["y"]]
    for name, kind in kinds.items():
        nulls = draw.choice([0, 0.05, 0.3])
        cells[name] = [
            None if draw.random() < nulls else draw.choice(kind.values) for _ in range(rows)
        ]
    # In this order, the partitions of a directory keep the rows where they are.
    order = sorted(range(rows), key=lambda row: partition_of(cells["region"][row]) + "/")
    return {name: [column[row] for row in order] for name, column in cells.items()}


def partition_of(value):
    return "__HIVE_DEFAULT_PARTITION__" if value is None else urllib.parse.quote(value, safe="")


def arrow_table(cells, kinds):
    def array_of(name):
        if name == "half":
            return pa.array(cells[name], pa.float32()).cast(pa.float16())
        return pa.array(cells[name], kinds[name].type if name in kinds else None)

    return pa.table({name: array_of(name) for name in cells})


def in_text(cell):
    if isinstance(cell, bytes):
        return str(uuid.UUID(bytes=cell)) if len(cell) == 16 else cell.decode()
    if isinstance(cell, datetime.timedelta):
        return cell.total_seconds()
    return cell if cell is None or isinstance(cell, (int, float, list)) else str(cell)


def csv_of(cells):
    text = io.StringIO()
    csv.writer(text).writerow(cells)
    for row in zip(*cells.values()):
        csv.writer(text).writerow(
            cell[1] if isinstance(cell, list) else in_text(cell) for cell in row
        )
    return text.getvalue().encode()


def json_of(cells):
    rows = (dict(zip(cells, map(in_text, row))) for row in zip(*cells.values()))
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def tar_of(directory):
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w") as tar:
        tar.add(directory, ".")
    return archive.getvalue()


def write_parts(table, directory, draw):
    """They differ in the order and the case of their columns, and one has no rows."""
    (directory / "_temporary").mkdir(parents=True)
    pq.write_table(table, directory / "_temporary" / "part-0.parquet")
    cuts = [0, *sorted(draw.sample(range(1, len(table)), 2)), len(table), len(table)]
    for number, (start, stop) in enumerate(zip(cuts, cuts[1:])):
        part = table.slice(start, stop - start)
        if number > 0:
            part = part.select(draw.sample(part.column_names, part.num_columns))
            part = part.rename_columns([name.upper() for name in part.column_names])
        pq.write_table(part, directory / f"part-{number}.parquet", row_group_size=40)
    return directory


def write_partitions(table, directory):
    regions = table["region"].to_pylist()
    for region in dict.fromkeys(regions):
        home = directory / f"region={partition_of(region)}"
        home.mkdir(parents=True)
        part = table.slice(regions.index(region), regions.count(region)).drop_columns("region")
        pq.write_table(part, home / f"part-{'0' * 90}.parquet")
    return directory


def entrances_of(cells, kinds, home, draw):
    table = arrow_table(cells, kinds)
    pq.write_table(table, home / "whole.parquet", row_group_size=draw.choice([50, 1000]))
    parts = write_parts(table, home / "parts", draw)
    partitions = write_partitions(table, home / "partitions")
    cut = draw.randrange(1, len(table))
    nullable = {
        pa.bool_(): pd.BooleanDtype(),
        pa.float32(): pd.Float32Dtype(),
        pa.int8(): pd.Int8Dtype(),
        pa.int64(): pd.Int64Dtype(),
        pa.uint64(): pd.UInt64Dtype(),
        pa.string(): pd.StringDtype("python"),
    }
    return {
        "CSV": csv_of(cells),
        "JSON": json_of(cells),
        "lists": cells,
        "pandas": table.to_pandas(integer_object_nulls=True),
        "nullable pandas": table.to_pandas(types_mapper=nullable.get),
        "pandas on Arrow": table.to_pandas(types_mapper=pd.ArrowDtype),
        "pyarrow in chunks": pa.concat_tables([table.slice(0, cut), table.slice(cut)]),
        "polars": pl.from_arrow(table),
        "polars in chunks": pl.concat([pl.from_arrow(table)[:cut], pl.from_arrow(table)[cut:]]),
        "Parquet through Python": home / "whole.parquet",
        "Parquet through the server": (home / "whole.parquet").read_bytes(),
        "parts through Python": parts,
        "parts through the server": tar_of(parts),
        "partitions through Python": partitions,
        "partitions through the server": tar_of(partitions),
    }


def questions_about(kinds):
    for name, kind in kinds.items():
        options = {
            "number": {"y_score": name, "threshold": [0.7, 59]},
            "label": {"y_true": name},
            "date": {"by": f"{name}:month"},
            "segment": {"by": name},
            "id": {"subject": name},
        }
        for use in kind.uses.split():
            yield {"y_true": "y", "y_score": "p", "drop_missing": True, **options[use]}
    yield {"y_true": "y", "y_score": "p", "where": ["coded_region=north", "flag=true"]}


def answer(data, question):
    try:
        result = rankbound.evaluate(data=data, **question)
    except rankbound.Error as error:
        return str(error)
    return (
        (result.auc, result.guaranteed.lower, result.positive_count, result.negative_count),
        (result.input.dropped_rows, result.input.subject_count),
        [(each.name, each.auc, each.positive_count) for each in result.segments],
        [(each.true_positives, each.false_positives) for each in result.cutoffs],
    )


def check_evaluations(entrances, questions):
    for question in questions:
        expected = answer(entrances["CSV"], question)
        assert isinstance(expected, tuple), (question, expected)
        for name, data in entrances.items():
            assert (found := answer(data, question)) == expected, (name, question, found, expected)


def check_models(entrances, kinds, cells):
    """A model that is trained through any entrance scores the rows of every other one alike."""
    # In text, a float16 is the number that it prints as, and a list is several columns.
    unused = [name for name, kind in kinds.items() if kind.uses in ("", "id")] + ["half", "pair"]
    options = {"seed": 1, "regularization": 0.1, "kernel": "linear", "independent_rows": True}
    expected = None
    for name, data in entrances.items():
        if name == "JSON" or name.startswith("partitions"):  # Their columns are in another order.
            continue
        model = rankbound.train(data, "y", ignore=unused, **options)
        if expected is None:
            expected = model.predict(data)
            assert len(expected) == len(cells["y"]) and expected.std() > 0.01
            for other, rows in entrances.items():
                assert np.allclose(model.predict(rows), expected, rtol=0, atol=1e-5), other
        assert np.allclose(model.predict(entrances["CSV"]), expected, rtol=0, atol=1e-4), name


def check_digests(entrances):
    def digest(name):
        question = {"y_true": "word", "y_score": "p", "by": "viewed_region", "drop_missing": True}
        return rankbound.evaluate(data=entrances[name], report=True, **question).input.digest

    assert digest("polars") == digest("polars in chunks") != ""


def check_without_pyarrow(entrances, questions):
    """Polars then decodes the file."""
    with mock.patch("importlib.util.find_spec", lambda name: name == "polars"):
        names = ("CSV", "Parquet through Python", "partitions through Python")
        check_evaluations({name: entrances[name] for name in names}, questions)


def check(seed):
    draw = random.Random(seed)
    kinds = kinds_of_columns(draw)
    cells = random_cells(kinds, draw)
    questions = list(questions_about(kinds))
    with tempfile.TemporaryDirectory() as home:
        entrances = entrances_of(cells, kinds, Path(home), draw)
        check_evaluations(entrances, questions)
        check_without_pyarrow(entrances, questions)
        check_models(entrances, kinds, cells)
        check_digests(entrances)
    print(f"seed {seed}: {len(questions)} questions have one answer by {len(entrances)} entrances")


if __name__ == "__main__":
    warnings.simplefilter("ignore", rankbound.InputWarning)
    for argument in sys.argv[1:]:
        check(int(argument))
