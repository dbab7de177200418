"""What a build with Apache Arrow must make of the files of write_columnar.py."""

import json

import pytest

from support.examples import run
from support.programs import ROOT

FILES = (
    *("pyarrow.parquet", "pyarrow.feather", "pyarrow.arrows"),
    *("polars.parquet", "polars.arrow", "duckdb.parquet"),
)


def evaluated(*arguments):
    return json.loads(run(ROOT / "build-conda/rankbound", "evaluate", *arguments, "--json"))


def check_every_type(path):
    for flags in (
        "--label flag --score exact --by at:month",
        "--label word --positive bad --score single --by day:month",
    ):
        result = evaluated(path, *flags.split())
        assert result["auc"] == 13 / 16
        assert [segment["name"] for segment in result["segments"]] == ["2025-01", "2025-02"]
    assert evaluated(path, "--subject", "who")["input"]["subject_count"] == 8
    assert evaluated(path, "--score", "gappy", "--drop-missing")["auc"] == pytest.approx(9 / 12)


def check_sparks_parts(directory):
    result = evaluated(directory, "--by", "at:month")
    assert (result["auc"], result["input"]["scores"]) == (13 / 16, ["probability"])
    assert len(result["segments"]) == 2
