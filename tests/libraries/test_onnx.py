"""Each build's exported models, in conda-forge's onnxruntime. `./dev test --conda` runs this."""

import os
from pathlib import Path

import pytest

from support.examples import run
from support.programs import ROOT


@pytest.mark.parametrize("build", ["build", "build-conda/bundle/bin"])
def test_onnxruntime_gives_the_same_scores(build):
    assert "RANKBOUND_ONNX" in os.environ, "run this test through ./dev test --conda"
    python = Path(os.environ["RANKBOUND_ONNX"]) / "bin" / "python"
    environment = {
        "PYTHONPATH": str(ROOT / "client/python"),
        "RANKBOUND_SERVER_PROGRAM": str(ROOT / build / "rankbound-server"),
    }
    said = run(python, Path(__file__).parent / "on_onnxruntime.py", env=environment)
    assert said.count("the scores differ by") == 16
