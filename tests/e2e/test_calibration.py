"""Calibration, net benefit, and a cut-off's counts and likelihood ratios."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from support import programs

PDS = dict(zip("ABCDEF", (0.004, 0.01, 0.02, 0.05, 0.1, 0.25)))


def figures(result):
    return {figure["id"]: figure for figure in result["figures"]}


def ends(bound):
    return float(bound["lower"]), float(bound["upper"])


def holds(figure, value):
    lower, upper = ends(figure["guaranteed"])
    return lower <= value <= upper


@pytest.fixture
def loans(tmp_path):
    """Grades C and D default at 1.7 times their PD, and F at 0.85 times, which hides it in all."""
    draw = np.random.default_rng(2)
    frame = pd.DataFrame({"grade": draw.choice(list(PDS), 60_000)})
    frame["pd"] = frame.grade.map(PDS)
    factor = frame.grade.map({"C": 1.7, "D": 1.7, "F": 0.85}).fillna(1)
    frame["label"] = (draw.random(len(frame)) < frame.pd * factor).astype(int)
    frame.to_csv(tmp_path / "loans.csv", index=False)
    return frame


@pytest.fixture
def patients(tmp_path):
    """`score` is the true risk. `bold` is too extreme, with a true slope of 1/2."""
    draw = np.random.default_rng(3)
    logit = draw.normal(-1.5, 1.3, 6000)
    frame = pd.DataFrame(
        {
            "label": (draw.logistic(size=6000) < logit).astype(int),
            "score": 1 / (1 + np.exp(-logit)),
            "bold": 1 / (1 + np.exp(-2 * logit)),
            "ward": draw.choice(["east", "west"], 6000),
            "nest": draw.integers(2000, size=6000),
            "third": np.arange(6000) % 3,
        }
    )
    frame.to_csv(tmp_path / "patients.csv", index=False)
    return frame


def net_benefit(label, score, risk, weights=None):
    return np.average((score >= risk) * (label - risk) / (1 - risk), weights=weights)


@pytest.mark.parametrize("by", [("--calibration-by", "grade"), ()])
def test_grades_that_default_too_often_fail_a_gate_that_all_rows_pass(rankbound, loans, by):
    gate = ("evaluate", "loans.csv", "--score", "pd", "--require", "observed-over-expected<=1.25")
    result = rankbound(*gate, *by, "--json", status=1).json()
    assert figures(result)["observed_over_expected"]["verdict"] == "VERDICT_PASS"
    assert result["verdict"] == "VERDICT_FAIL"
    failed = [each["name"] for each in result["calibration"]["bins"] if "FAIL" in each["verdict"]]
    assert failed == (["C", "D"] if by else ["0.02", "0.05"])
    assert "FAIL: 2 of 6 grades are shown to fail" in result["summary"]
    assert "above the prediction in 2 of 6 grades" in result["summary"]


def test_the_table_by_grade(rankbound, loans):
    flags = ("--score", "pd", "--calibration-by", "grade", "--json")
    bins = rankbound("evaluate", "loans.csv", *flags).json()["calibration"]["bins"]
    for got, (grade, rows) in zip(bins, loans.groupby("grade"), strict=True):
        count, defaults = len(rows), rows.label.sum()
        assert (got["name"], int(got["row_count"])) == (grade, count)
        assert int(got["positive_count"]) == defaults
        assert got["mean_prediction"] == pytest.approx(PDS[grade])
        assert got["jeffreys_p_value"] == pytest.approx(
            stats.beta.cdf(PDS[grade], defaults + 0.5, count - defaults + 0.5)
        )
        exact = stats.binomtest(defaults, count).proportion_ci(1 - 0.05 / 6)
        assert ends(got["observed_rate"]["guaranteed"]) == pytest.approx(exact, rel=1e-6)


def test_counts_give_what_their_rows_give(rankbound, loans, tmp_path):
    loans.value_counts().rename("n").to_csv(tmp_path / "counted.csv")
    flags = ("--score", "pd", "--calibration", "--net-benefit", "0.05", "--json")
    rows = rankbound("evaluate", "loans.csv", *flags).json()
    counted = rankbound("evaluate", "counted.csv", "--count", "n", *flags).json()
    for id, figure in figures(rows).items():
        for bound in {"guaranteed", "approximate"} & figure.keys():
            assert ends(figures(counted)[id][bound]) == pytest.approx(ends(figure[bound])), id
    for a, b in zip(rows["calibration"]["bins"], counted["calibration"]["bins"], strict=True):
        assert a["observed_rate"]["guaranteed"] == b["observed_rate"]["guaranteed"]


def test_values_agree_with_r(rankbound, tmp_path):
    cells = pd.read_csv(programs.DATA / "uci/breast_cancer.csv")
    cells["risk"] = 1 / (1 + np.exp(3 - 0.8 * cells["Cell.size"]))
    cells[["Class", "risk"]].to_csv(tmp_path / "cells.csv", index=False)
    flags = ("--label", "Class", "--positive", "malignant", "--score", "risk", "--calibration")
    result = rankbound("evaluate", "cells.csv", *flags, "--threshold", "0.3", "--json").json()
    # From glm and confint.default.
    for id, expected in {
        "calibration_slope": (1.86089, 1.56434, 2.15743),
        "calibration_intercept": (-0.13528, -0.36672, 0.09617),
    }.items():
        figure = figures(result)[id]
        assert (figure["value"], *ends(figure["approximate"])) == pytest.approx(expected, abs=1e-4)
        assert "guaranteed" not in figure
    cutoff = result["cutoffs"][0]
    names = ("true_positives", "false_positives", "false_negatives", "true_negatives")
    assert [int(cutoff[name]) for name in names] == [229, 41, 12, 417]
    # From statsmodels' Table2x2.
    for id, expected in {
        "positive_likelihood_ratio": (10.6145, 7.91471, 14.2353),
        "negative_likelihood_ratio": (0.0546882, 0.0314807, 0.0950043),
    }.items():
        figure = cutoff[id]
        assert (figure["value"], *ends(figure["approximate"])) == pytest.approx(expected, rel=1e-4)
        assert holds(figure, figure["value"])


def test_a_decision_curve_against_all_and_against_another_scorer(rankbound, patients):
    y = patients.label
    result = rankbound("evaluate", "patients.csv", "--net-benefit", "0.125,0.3", "--json").json()
    assert len(result["decision_curve"]) == 100
    for point in result["decision_curve"]:
        risk = point["threshold"]
        assert point["net_benefit"] == pytest.approx(net_benefit(y, patients.score, risk))
        assert point["treat_all"] == pytest.approx(net_benefit(y, 1, risk))
        assert ("guaranteed" in point) == (risk in (0.125, 0.3))
    lead = figures(result)["net_benefit_over_all"]
    assert lead["value"] == pytest.approx(
        net_benefit(y, patients.score, 0.3) - net_benefit(y, 1, 0.3)
    )
    scorers = ("--score", "score", "--score", "bold", "--net-benefit", "0.1")
    paired = rankbound("compare", "patients.csv", *scorers, "--margin", "0", "--json").json()
    assert paired["difference"] == pytest.approx(
        net_benefit(y, patients.score, 0.1) - net_benefit(y, patients.bold, 0.1)
    )
    assert all(len(scorer["decision_curve"]) == 99 for scorer in paired["scorers"])


@pytest.mark.parametrize(
    "design",
    [
        "--prevalence P",
        "--weight w --sampled-by-class",
        "--weight w --max-weight 4",
        "--weight w --max-weight 4 --subject nest --max-subject-rows 12",
    ],
)
def test_a_sample_with_a_quarter_of_the_negatives(rankbound, patients, tmp_path, design):
    kept = patients[(patients.label == 1) | (np.arange(len(patients)) % 4 == 0)]
    kept = kept.assign(**({"w": 4 - 3 * kept.label} if "--weight" in design else {}))
    kept.to_csv(tmp_path / "kept.csv", index=False)
    flags = design.replace("P", str(patients.label.mean())).split()
    asked = ("--calibration", "--net-benefit", "0.2", "--json")
    result = rankbound("evaluate", "kept.csv", *flags, *asked).json()
    got = figures(result)
    assert holds(got["observed_over_expected"], 1)
    assert got["observed_over_expected"]["value"] == pytest.approx(1, abs=0.06)
    assert holds(got["net_benefit"], net_benefit(patients.label, patients.score, 0.2))
    assert got["calibration_slope"]["value"] == pytest.approx(1, abs=0.1)
    assert got["calibration_intercept"]["value"] == pytest.approx(0, abs=0.1)
    for each in result["calibration"]["bins"]:
        assert holds(each["observed_over_expected"], 1)
        assert holds(each["observed_rate"], each["mean_prediction"])


def test_with_subjects_segments_and_folds(rankbound, patients):
    flags = ("patients.csv", "--score", "bold", "--calibration", "--json")
    result = rankbound("evaluate", *flags, "--subject", "nest", "--by", "ward").json()
    east = patients[patients.ward == "east"]
    ratio = figures(result["segments"][0])["observed_over_expected"]
    assert ratio["value"] == pytest.approx(east.label.mean() / east.bold.mean())
    assert "subject-rows-fixed" in ratio["guaranteed"]["assumption_ids"]
    assert "expected, for subjects with the same numbers of rows as these, is" in result["summary"]

    plain = rankbound("evaluate", *flags).json()["calibration"]
    assert [int(each["row_count"]) for each in plain["bins"]] == [600] * 10
    assert "for rows with these predictions" in plain["summary"]

    folded = rankbound("evaluate", *flags, "--fold", "third").json()
    assert figures(folded)["calibration_slope"]["value"] == pytest.approx(0.5, abs=0.04)
    assert "guaranteed" not in folded["calibration"]["bins"][0]["observed_rate"]


def test_a_later_score_that_reveals_an_earlier_label(rankbound, tmp_path):
    """The scores are right, and all the chance lies in their sum."""
    for seed in range(12):
        coin = np.random.default_rng(seed).integers(2, size=2000)
        labels, scores = np.r_[coin, 1 - coin], np.r_[np.full(2000, 0.5), 1 - coin]
        frame = pd.DataFrame({"label": labels, "score": scores, "nest": np.arange(4000) % 2000})
        frame.to_csv(tmp_path / "twice.csv", index=False)
        flags = ("--subject", "nest", "--figure", "observed-over-expected", "--json")
        ratio = figures(rankbound("evaluate", "twice.csv", *flags).json())["observed_over_expected"]
        assert holds(ratio, 1)
        assert holds(ratio, ends(ratio["approximate"])[1])


@pytest.mark.parametrize(
    "gates, verdict",
    [
        (["observed-over-expected=0.8..1.25"], "PASS"),
        (["observed-over-expected<=1.25", "observed-over-expected>=0.8"], "PASS"),
        (["observed-over-expected=0.98..1.02"], "INCONCLUSIVE"),
        (["observed-over-expected=1.2..1.5"], "FAIL"),
        (["auc=0.6..0.7"], "FAIL"),
    ],
)
def test_a_gate_on_a_range(rankbound, patients, gates, verdict):
    flags = [part for gate in gates for part in ("--require", gate)]
    done = rankbound("evaluate", "patients.csv", *flags, "--json", status=int(verdict != "PASS"))
    assert done.json()["verdict"] == f"VERDICT_{verdict}"


def test_every_grade_can_be_made_to_pass(rankbound, patients):
    flags = ("--require", "observed-over-expected=0.8..1.25", "--every-segment")
    assert (
        "could not be shown to pass"
        in rankbound("evaluate", "patients.csv", *flags, status=1).stdout
    )


def test_a_prediction_of_zero_that_comes_true_fails(rankbound, loans, tmp_path):
    loans.assign(pd=loans.pd.replace(0.004, 0)).to_csv(tmp_path / "zero.csv", index=False)
    flags = ("--score", "pd", "--require", "observed-over-expected<=3", "--json")
    result = rankbound("evaluate", "zero.csv", *flags, status=1).json()
    assert result["calibration"]["bins"][0]["verdict"] == "VERDICT_FAIL"
    assert "without the scores of 0 or 1" in figures(result)["calibration_slope"]["name"]


def test_scores_that_separate_the_classes_have_no_slope(rankbound, tmp_path):
    (tmp_path / "few.csv").write_text("label,score\n0,0.1\n0,0.2\n1,0.7\n1,0.9\n")
    got = figures(rankbound("evaluate", "few.csv", "--calibration", "--json").json())
    assert "calibration_slope" not in got
    assert got["observed_over_expected"]["value"] == pytest.approx(2 / 1.9)


@pytest.mark.parametrize(
    "flags, cause",
    [
        ("evaluate --score nest --independent-rows --calibration", "probability of the positive"),
        ("evaluate --net-benefit 10", "write 5% as 0.05"),
        ("evaluate --require net-benefit=0.1", "needs --net-benefit"),
        ("evaluate --require observed-over-expected=1", "or a range"),
        ("evaluate --require observed-over-expected=1.2..0.8", "cannot be both"),
        ("evaluate --require calibration-slope=0.8..1.2", "slope has no guarantee"),
        ("evaluate --calibration-by nest", "over 100 grades"),
        ("compare --score score --score bold --figure calibration-slope --margin 0", "neither"),
    ],
)
def test_refusals(rankbound, patients, flags, cause):
    command, *rest = flags.split()
    assert cause in rankbound(command, "patients.csv", *rest, status=2).stderr
