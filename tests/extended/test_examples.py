import os
import shutil
import subprocess

from support.examples import EXAMPLES, json_documents, run, write_large_scores
from support.programs import BUILD, DATA, ROOT


def test_grpcurl(conda, server, tmp_path):
    expected = write_large_scores(tmp_path / "scores.csv")
    path = {"PATH": f"{os.environ['PATH']}:{conda}"}
    output = run(EXAMPLES / "grpcurl.sh", server.address, tmp_path / "scores.csv", env=path)
    arrays, file = json_documents(output)
    assert arrays["auc"] == 0.75
    assert file["guaranteed"]["lower"] == expected["guaranteed"]["lower"]


def test_node(server, tmp_path):
    expected = write_large_scores(tmp_path / "scores.csv")
    project = shutil.copytree(EXAMPLES / "node", tmp_path / "node")
    run("npm", "install", "--no-audit", "--no-fund", "--ignore-scripts", cwd=project)
    node = ("node", project / "evaluate.mjs", server.address)
    summary, figures = run(*node, tmp_path / "scores.csv", ROOT / "proto").splitlines()
    assert summary == expected["summary"]
    assert float(figures.split()[1]) == expected["guaranteed"]["lower"]
    refused = subprocess.run(
        [*node, DATA / "cases/nan_score.csv", ROOT / "proto"], capture_output=True
    )
    assert refused.returncode == 2 and b"line 3" in refused.stderr


def test_the_python_client_with_current_libraries(conda):
    run(conda / "python", "-c", "import polars")  # Or its tests would be skipped.
    run(
        conda / "python",
        "-m",
        "pytest",
        "tests/python",
        env={"RANKBOUND_BUILD": str(BUILD)},
        cwd=ROOT,
    )
