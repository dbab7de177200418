"""Parquet and Arrow as today's pyarrow, polars, DuckDB and Spark write them."""

import pytest

from support import columnar
from support.examples import run
from support.programs import ROOT

IN_PYTHON = """
import sys
sys.modules.update(dict.fromkeys(sys.argv[2:]))
import pathlib, rankbound
home = pathlib.Path(sys.argv[1])
for name in ("pyarrow.parquet", "polars.arrow", "duckdb.parquet", "spark"):
    assert rankbound.evaluate(data=home / name).auc == 13 / 16, name
result = rankbound.evaluate("flag", "exact", data=home / "polars.parquet", subject="who")
assert result.input.subject_count == 8
"""


@pytest.fixture(scope="module")
def written(conda, environment, tmp_path_factory):
    home = tmp_path_factory.mktemp("columnar")
    script = ROOT / "tests/extended/engines/write_columnar.py"
    run(conda / "python", script, home, env=environment, cwd=home)
    return home


def test_the_command_reads_them(written):
    for name in columnar.FILES:
        columnar.check_every_type(written / name)
    columnar.check_sparks_parts(written / "spark")


@pytest.mark.parametrize("absent", ["pyarrow", "polars"])
def test_python_reads_them_with_either_library(conda, environment, written, absent):
    run(conda / "python", "-c", IN_PYTHON, written, absent, env=environment)
