"""Plans whose files are frames."""

import numpy as np
import pytest

DRAW = np.random.default_rng(2)
RISK, OLD_RISK = DRAW.beta(1, 3, 2000), DRAW.beta(2, 3, 2000)
EVENT = (DRAW.random(2000) < RISK).astype(int)


def test_a_plan_takes_frames_for_its_second_files(rb):
    pandas = pytest.importorskip("pandas")
    rows = pandas.DataFrame({"id": range(2000), "score": RISK, "label": EVENT})
    files = {"new": rows[["id", "score"]], "outcomes": rows[["id", "label"]][::-1]}
    files["old"] = pandas.DataFrame({"id": range(2000, 4000), "score": OLD_RISK})
    checks = [
        {"evaluate": {"labels": "outcomes", "calibration": True}},
        {"drift": {"baseline": "old", "seed": 1}},
    ]
    result = rb.validate({"defaults": {"file": "new"}, "checks": checks}, files=files)
    assert result.checks[0].evaluation.auc == rb.evaluate(EVENT, RISK).auc
    assert list(result.checks[0].evaluation.to_frame("calibration").row_count) == [200] * 10
    assert result.checks[1].drift.to_frame().name[0] == "score" and "differ" in str(result)
