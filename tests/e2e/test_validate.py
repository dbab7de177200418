"""Plans, cut-offs and two samples through the command, a server and HTTP."""

import base64
import shutil

from support.examples import EXAMPLES
from support.programs import DATA

CANCER = DATA / "uci/breast_cancer.csv"
CLINICAL = EXAMPLES / "validate/clinical.yaml"
PLAN = """
defaults: {file: cells.csv, label: Class, positive: malignant, score: Cell.size}
checks:
  - evaluate: {at-least: %s}
"""


def test_the_exit_status_follows_the_gates(rankbound, tmp_path):
    (tmp_path / "plans").mkdir()
    shutil.copy(CANCER, tmp_path / "plans/cells.csv")
    for at_least, status in [(0.9, 0), (0.97, 1), (0.999, 1), ("high", 2)]:
        (tmp_path / "plans/plan.yaml").write_text(PLAN % at_least)
        rankbound("validate", "plans/plan.yaml", status=status)


def test_a_missing_file_is_named(rankbound, tmp_path):
    (tmp_path / "plan.yaml").write_text(PLAN % 0.9)
    assert "cells.csv" in rankbound("validate", "plan.yaml", status=2).stderr


def test_a_plan_from_a_windows_editor_is_read(rankbound, tmp_path):
    shutil.copy(CANCER, tmp_path / "cells.csv")
    (tmp_path / "plan.yaml").write_text((PLAN % 0.9).replace("\n", "\r\n"), encoding="utf-8-sig")
    assert rankbound("validate", "plan.yaml").stdout.startswith("PASS")


def test_every_entrance_gives_the_same_result(rankbound, server):
    local = rankbound("validate", CLINICAL, "--json").json()
    assert rankbound("validate", CLINICAL, "--json", *server.flags).json() == local
    needs = server.http("POST", "/v1/validate:readPlan", {"plan": CLINICAL.read_text()})
    (name,) = needs["file_names"]
    files = [{"name": name, "data": base64.b64encode(CANCER.read_bytes()).decode()}]
    request = {"plan": CLINICAL.read_text(), "files": files}
    assert server.http("POST", "/v1/validate", request) == local


def test_http_takes_cutoffs_and_two_samples_as_parameters(rankbound, server):
    options = {"label": "Class", "positive": "malignant", "score": "Cell.size"}
    for command, more, field in [
        ("evaluate", {"min_specificity": "0.9", "prevalence": "0.1"}, "cutoffs"),
        ("compare", {"between": "Mitoses=1,2"}, "guaranteed"),
    ]:
        given = {**options, **more}.items()
        query = "&".join(f"{name}={value}" for name, value in given)
        flags = [f"--{name.replace('_', '-')}={value}" for name, value in given]
        expected = rankbound(command, CANCER, "--json", *flags).json()[field]
        assert server.http("POST", f"/v1/{command}?{query}", CANCER.read_bytes())[field] == expected


def test_a_training_report_names_its_file(rankbound, tmp_path):
    flags = ("--label", "Class", "--positive", "malignant", "--ignore", "Id", "--learner", "svm")
    rankbound("train", CANCER, *flags, "--report", "report.html")
    assert "breast_cancer.csv" in (tmp_path / "report.html").read_text()
