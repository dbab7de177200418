"""Frames and Parquet in conda-forge's pandas, polars and pyarrow, for `./dev test --conda`."""

import os
from pathlib import Path

from support.examples import run
from support.programs import ROOT


def run_in_conda(server, script, *arguments):
    assert "RANKBOUND_ONNX" in os.environ, "run this test through ./dev test --conda"
    environment = {"PYTHONPATH": str(ROOT / "client/python"), "RANKBOUND_SERVER": server.address}
    python = Path(os.environ["RANKBOUND_ONNX"]) / "bin" / "python"
    return run(python, Path(__file__).parent / script, *arguments, env=environment)


def test_one_table_gives_one_result_through_every_entrance(start_server):
    assert run_in_conda(start_server(), "one_table.py", 1, 2).count("have one answer") == 2


def test_untidy_frames_and_files(start_server):
    assert run_in_conda(start_server(), "untidy_frames.py").count("passed") == 11
