"""Several classes, two samples with subjects and forward folds, from files as people have them."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from support import populations


def width(bound):
    return bound["upper"] - bound["lower"]


def test_classes_with_a_column_of_patients(rankbound, tmp_path):
    y, scores = populations.classes(np.random.default_rng(1), 3, 200)
    shares = np.exp(scores) / np.exp(scores).sum(axis=1, keepdims=True)
    frame = pd.DataFrame(shares, columns=["a", "b", "c"]).assign(
        label=np.array(["a", "b", "c"])[y], patient_id=[f"P{row % 150}" for row in range(600)]
    )
    frame.to_csv(tmp_path / "rows.csv", index=False)
    flags = [f"--class-score={name}={name}" for name in "abc"]
    result = rankbound("evaluate", "rows.csv", *flags, "--at-least", 0.7, "--json").json()
    assert result["auc"] == pytest.approx(roc_auc_score(y, shares, multi_class="ovo"))
    assert "independent-subjects" in result["guaranteed"]["assumption_ids"]
    assert result["verdict"] == "VERDICT_PASS"


@pytest.mark.parametrize("rows_a_customer", [1, 5])
def test_the_fall_of_customers_who_are_in_both_files(rankbound, tmp_path, rows_a_customer):
    samples = populations.two_panels(np.random.default_rng(1), "fresh labels", 2400)
    frames = [
        pd.DataFrame(sample)[:: 5 // rows_a_customer].assign(
            customer_id=lambda rows: "C" + rows.subject.astype(str),
            region=lambda rows: rows.subject % 2,
            year=year,
        )[["label", "score", "customer_id", "region", "year"]]
        for sample, year in zip(samples, (2025, 2024))
    ]
    frames[0].to_csv(tmp_path / "now.csv", index=False)
    frames[1][::-1].to_csv(tmp_path / "then.csv", index=False)
    pd.concat(frames).to_csv(tmp_path / "both.csv", index=False)
    flags = ("--by", "region", "--margin", 0.15, "--json")
    files = rankbound("compare", "now.csv", "--baseline", "then.csv", *flags).json()
    column = rankbound("compare", "both.csv", "--between", "year=2025,2024", *flags).json()
    assert any("Of the 2,400 subjects, 2,400 are in both" in note for note in files["notes"])
    for one, other in zip([files, *files["segments"]], [column, *column["segments"]], strict=True):
        assert one["guaranteed"]["method"] == "two-sample-pair-bet/1"
        assert width(one["guaranteed"]) < 1.7 * width(one["delong"])
        assert width(one["guaranteed"]) == pytest.approx(width(other["guaranteed"]))


def test_folds_say_why_they_are_wide_and_forward_ones_are_not(rankbound, tmp_path):
    y, score = populations.binormal(np.random.default_rng(1), 400, 3600)
    month = np.array(["12/2024", "1/2025", "2/2025", "3/2025"])[np.arange(4000) % 4]
    frame = pd.DataFrame({"label": y, "score": score, "month": month})
    frame.to_csv(tmp_path / "rows.csv", index=False)
    command = ("evaluate", "rows.csv", "--fold", "month", "--at-least", 0.74, "--json")
    ordinary = rankbound(*command, status=None).json()
    assert ordinary["verdict"] == "VERDICT_INCONCLUSIVE"
    assert any("2.0 times" in note and '"forward"' in note for note in ordinary["notes"])
    forward = rankbound(*command, "--forward").json()
    assert forward["verdict"] == "VERDICT_PASS"
    assert width(forward["guaranteed"]) < 1.7 * width(forward["delong"])
