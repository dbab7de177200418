"""Runs the given SQL on 10^8 rows, writes its counts here, and prints the unbinned figures."""

import json
import sys
from pathlib import Path

import duckdb
import pandas

import rankbound

ROWS = 10**8
query = Path(sys.argv[1]).read_text()
database = duckdb.connect(config={"memory_limit": "8GB", "autoinstall_known_extensions": False})
database.sql("SET enable_progress_bar = false")


def rows(start, stop):
    """A function of the id alone. Half of the scores are under 10^-6."""
    label = "CAST(hash(2 * range) % 10 = 0 AS TINYINT)"
    uniform = "(hash(2 * range + 1) % 1000000000000 + 0.5) / 1e12"
    score = f"pow({uniform}, if({label} = 1, 4, 25))"
    return f"SELECT {label} AS label, {score} AS score FROM range({start}, {stop})"


def counts(select):
    database.sql(f"CREATE OR REPLACE VIEW scores AS {select}")
    return database.sql(query).df()


database.sql(f"CREATE TABLE edge_sample AS {rows(ROWS, ROWS + 200_000)}")
counts(rows(0, ROWS)).to_csv("whole.csv", index=False)
cuts = [0, 12_345, 1_100_000, 3_000_000]
counts(rows(0, cuts[-1])).to_csv("joined.csv", index=False)
parts = [counts(rows(start, stop)) for start, stop in zip(cuts, cuts[1:])]
pandas.concat(parts).to_csv("parts.csv", index=False)
odd = "(0, '-inf'), (0, '0'), (1, '-0'), (1, 'inf'), (1, 'nan'), (0, NULL)"
select = f"SELECT label, CAST(text AS DOUBLE) AS score FROM (VALUES {odd}) AS t(label, text)"
database.sql("INSERT INTO edge_sample SELECT 0, 0 FROM range(100)")
counts(select).to_csv("edge_cases.csv", index=False)

columns = database.sql(rows(0, ROWS)).fetchnumpy()
exact = rankbound.evaluate(columns["label"], columns["score"])
print(
    json.dumps({"auc": exact.auc, "lower": exact.guaranteed.lower, "upper": exact.guaranteed.upper})
)
