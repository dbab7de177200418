"""The release guide as it is written, with LightGBM and onnxruntime."""

import os
import re
from pathlib import Path

from support.examples import run
from support.programs import BUILD, ROOT

SCORES_AGREE = """
import numpy
expected = rankbound.LocalModel("model.json").predict("test.csv")
numpy.testing.assert_allclose(scores, expected, rtol=0, atol=1e-5)
print("served", len(scores))
"""


def test_the_guide_gates_both_models_and_serves_ours(conda, environment, tmp_path):
    guide = (ROOT / "docs/guides.md").read_text()
    steps = guide.partition("## Gate a release")[2].partition("### Compare with")[0]
    (tmp_path / "client").symlink_to(ROOT / "client")
    env = {**environment, "PATH": f"{BUILD}:{os.environ['PATH']}"}
    with_onnx = Path(os.environ["RANKBOUND_ONNX"]) / "bin"
    said = ""
    for kind, code in re.findall(r"^```(\w+)\n(.*?)^```", steps, re.S | re.M):
        if kind == "python" and "onnxruntime" in code:
            command = (with_onnx / "python", "-c", code + SCORES_AGREE)
        elif kind == "python":
            command = (conda / "python", "-c", code)
        else:
            lines = re.findall(r"^\$ (.*)", code, re.M) if kind == "console" else [code]
            command = ("bash", "-ec", "\n".join(lines))
        said += run(*command, env=env, cwd=tmp_path)
    assert said.count("PASS: with 95% confidence the true AUC") == 3
    assert "Verified: the model's file" in said and "served 4000" in said
