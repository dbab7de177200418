"""Writes one table with pyarrow, polars, DuckDB and Spark. tests/data/columnar comes from this.

usage: write_columnar.py DIRECTORY
"""

import datetime
import decimal
import sys
from pathlib import Path

import duckdb
import polars
import pyarrow
from pyarrow import feather, ipc, parquet
from pyspark.ml.linalg import Vectors
from pyspark.sql import SparkSession

home = Path(sys.argv[1])
labels = [0, 0, 1, 1, 0, 1, 0, 1]
scores = [0.1, 0.4, 0.35, 0.8, 0.2, 0.7, 0.75, 0.9]  # The AUC is 13/16.
times = [datetime.datetime(2025, 1 + row // 4, 28, 12) for row in range(8)]
table = pyarrow.table(
    {
        "embedding": [[1.0, 2.0, 3.0]] * 8,
        "label": pyarrow.array(labels, "int8"),
        "score": scores,
        "flag": [bool(label) for label in labels],
        "word": pyarrow.array(["bad" if label else "good" for label in labels]).dictionary_encode(),
        "exact": [decimal.Decimal(str(score)) for score in scores],
        "single": pyarrow.array(scores, "float32"),
        "gappy": [*scores[:7], None],
        "who": pyarrow.array([2**63 + row for row in range(8)], "uint64"),
        "at": pyarrow.array(times, pyarrow.timestamp("us", "Europe/Paris")),
        "day": [time.date() for time in times],
    }
)
parquet.write_table(table, home / "pyarrow.parquet", row_group_size=3)
feather.write_feather(table, home / "pyarrow.feather", chunksize=3)
with ipc.new_stream(home / "pyarrow.arrows", table.schema) as stream:
    stream.write_table(table)
polars.from_arrow(table).write_parquet(home / "polars.parquet")
polars.from_arrow(table).write_ipc(home / "polars.arrow")
duckdb.sql(f"copy (from \"table\") to '{home / 'duckdb.parquet'}'")
spans = "['1 hour', '1 hour 500 milliseconds', '2 days', '1 month'][i // 2 + 1]::interval"
query = f"select i % 2 as label, i % 2 + i / 5 as score, {spans} as span from range(8) t(i)"
duckdb.sql(f"copy ({query}) to '{home / 'duckdb_interval.parquet'}'")

spark = SparkSession.builder.master("local[1]").config("spark.ui.enabled", False).getOrCreate()
rows = [(y, Vectors.dense(1 - p, p), at) for y, p, at in zip(labels, scores, times)]
frame = spark.createDataFrame(rows, ["label", "probability", "at"])
frame.repartition(3).write.parquet(str(home / "spark"))
