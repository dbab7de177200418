"""Parquet and Arrow, which only the build on conda-forge's libraries reads."""

import random
import subprocess

import pytest

from support import columnar
from support.programs import DATA, ROOT

HOME = DATA / "columnar"
TABLE = HOME / "pyarrow.parquet"


@pytest.mark.parametrize("name", columnar.FILES)
def test_every_type_of_every_writer_is_read(name):
    columnar.check_every_type(HOME / name)


def test_sparks_directory_of_parts_is_one_table():
    columnar.check_sparks_parts(HOME / "spark")


def test_parts_may_differ_in_their_format(tmp_path):
    (tmp_path / "more.csv").write_text("score,label\n0.95,True\n")
    assert columnar.evaluated(TABLE, tmp_path / "more.csv")["auc"] == 17 / 20


def test_a_column_that_cannot_be_used_is_named(rankbound):
    error = rankbound("evaluate", TABLE, "--score", "embedding", status=2).stderr
    assert 'column "embedding" cannot be used' in error
    assert "line 8" in rankbound("evaluate", TABLE, "--score", "gappy", status=2).stderr
    assert "--ignore" in rankbound("train", TABLE, status=2).stderr


@pytest.mark.parametrize("name", ["pyarrow.parquet", "pyarrow.feather"])
def test_a_damaged_file_never_stops_the_server(server, name):
    whole, draw = (HOME / name).read_bytes(), random.Random(1)
    assert "cannot be read" in str(server.http("POST", "/v1/evaluate", whole[:-20], status=400))
    for _ in range(200):
        damaged = bytearray(whole)
        damaged[draw.randrange(8, len(whole))] = draw.randrange(256)
        server.http("POST", "/v1/evaluate", bytes(damaged), status=None)
    assert server.http("POST", "/v1/evaluate", whole)["auc"] == 13 / 16


def test_debians_build_says_that_it_has_no_arrow():
    done = subprocess.run([ROOT / "build/rankbound", "evaluate", TABLE], capture_output=True)
    assert done.returncode == 2 and b"has no Apache Arrow" in done.stderr
