"""A plan's report, as a validator files it."""

import html
import re

import numpy as np
import pandas
import pytest

PD = {"A": 0.02, "B": 0.05, "C": 0.1, "D": 0.2, "E": 0.4}


@pytest.fixture
def validate(rankbound, tmp_path):
    """Runs a plan on loans whose grade C defaults at twice its PD. Gives the JSON and the page."""
    draw = np.random.default_rng(1)
    loans = pandas.DataFrame({"id": range(4000), "grade": draw.choice(list(PD), 4000)})
    loans["pd"] = loans.grade.map(PD)
    loans["label"] = 1 * (draw.random(4000) < loans.pd * np.where(loans.grade == "C", 2, 1))
    loans["region"] = draw.choice(["north", "south"], 4000)
    loans.to_csv(tmp_path / "loans.csv", index=False)
    loans.rename(columns={"id": "loan"}).drop(columns="label").to_csv(
        tmp_path / "scores.csv", index=False
    )
    loans.rename(columns={"id": "loan"})[["loan", "label"]][:10:-1].to_csv(
        tmp_path / "labels.csv", index=False
    )

    def run(*checks, head=""):
        plan = f"{head}\ndefaults: {{file: loans.csv, score: pd}}\nchecks:\n"
        (tmp_path / "plan.yaml").write_text(plan + "".join(f"- {check}\n" for check in checks))
        done = rankbound("validate", "plan.yaml", "--json", "--report", "r.html", status=None)
        assert done.status in (0, 1), done.stderr
        return done.json(), (tmp_path / "r.html").read_text()

    return run


def words_of(page):
    return " ".join(
        html.unescape(re.sub(r"<style.*?</style>|<[^>]*>", " ", page, flags=re.S)).split()
    )


def test_a_grade_that_fails_is_on_page_one_though_all_loans_together_pass(validate):
    gate = "{observed-over-expected: 0.7..1.4}"
    result, page = validate(f"evaluate: {{calibration-by: grade, require: {gate}}}")
    first_page = words_of(page.split("<hr>")[0])
    assert "0.7 to 1.4 PASS The worst grade FAIL" in first_page
    for text in first_page, result["summary"]:
        assert 'shown to fail in 1 of 5 grades: "C"' in text
        assert 'calibration of "pd" was checked in check 1' in text
    assert "Jeffreys" in page and 'aria-label="Calibration plot"' in page


def test_a_report_on_probabilities_says_that_calibration_was_not_checked(validate, rankbound):
    result, page = validate("evaluate: {at-least: 0.6}")
    assert "calibration was not checked" in result["summary"] and "was not checked" in page
    single = ("evaluate", "loans.csv", "--score", "pd", "--report", "-")
    assert "calibration was not checked" in rankbound(*single).stdout
    assert "was not checked" not in rankbound(*single, "--calibration").stdout


def test_what_checks_share_stands_once(validate):
    checks = [f"evaluate: {{at-least: 0.{limit}, by: region}}" for limit in (6, 6, 65)]
    _, page = validate(*checks, "evaluate: {where: region=north, no-bands: true}")
    words = words_of(page)
    assert page.count('aria-label="ROC curve"') == 2 and "Checks 1 to 3. The ROC curve" in words
    assert page.count("<polygon") == 2
    assert words.count("Rows are independent") == words.count("sha256:") == 1
    assert words.count("the true AUC is between") == 2
    assert "Segments by region: see “1. Check 1”" in words and "region=north (check 4)" in words


def test_a_warning_of_several_checks_stands_once(validate):
    result, page = validate(*["evaluate: {lower-is-positive: true}"] * 3)
    (warning,) = result["warnings"]
    assert warning.startswith("In checks 1 to 3: ") and "In checks 1 to 3" in page.split("<hr>")[0]


def test_the_author_the_comments_and_the_sign_off_are_printed_as_text(validate):
    long = "word " * 400 + "<b>end</b>."
    head = f"author: R&D\nsign-off: [Validator, <i>Owner]\ncomments: >\n  Two\n  lines.\n\n  {long}"
    own = "comments: |\n    One.\n    Paragraph.\n\n    Next.\n  evaluate:"
    result, page = validate(own, head=head)
    assert result["comments"] == ["Two lines.", long]
    assert result["checks"][0]["comments"] == ["One. Paragraph.", "Next."]
    assert "<b>" not in page and "<i>" not in page
    for words in "R&D, 20", long, "Role Name Date Signature Validator <i>Owner":
        assert words in words_of(page)


def test_labels_come_from_a_second_file(validate):
    result, page = validate(
        "evaluate: {file: scores.csv, labels: labels.csv, id: loan, drop-missing: true}"
    )
    assert result["checks"][0]["evaluation"]["input"]["row_count"] == 3989
    assert "File of labels labels.csv Rows without a label 11" in words_of(page)


def test_counts_beside_censored_figures_say_that_they_leave_rows_out(validate, tmp_path):
    loans = pandas.read_csv(tmp_path / "loans.csv")
    loans["months"] = np.random.default_rng(3).integers(1, 37, len(loans))
    loans.to_csv(tmp_path / "loans.csv", index=False)
    events = ((loans.label == 1) & (loans.months <= 12)).sum()
    _, page = validate(
        "evaluate: {event-time: months}",
        "evaluate: {event-time: months, horizon: 12, threshold: 0.2}",
    )
    words = words_of(page)
    assert "Check 1 Concordance" in words and "AUC at time 12: 0." in words
    assert f"{loans.label.sum()} rows with an event and" in words
    assert f"{events} rows with an event by time 12" in words
    assert words.count("The counts leave out the rows that were censored before the horizon") == 1


def test_a_drift_check_has_a_gate_and_names_what_shifted(validate, tmp_path):
    earlier = pandas.read_csv(tmp_path / "loans.csv").sample(frac=1, replace=True, random_state=1)
    earlier["id"] = range(5000, 9000)
    earlier["region"] = np.random.default_rng(2).choice(["north", "south"], 4000, p=[0.85, 0.15])
    earlier.to_csv(tmp_path / "earlier.csv", index=False)
    check = "drift: {baseline: earlier.csv, at-most: 0.6, grade: grade, seed: 1}"
    result, page = validate("evaluate: {at-least: 0.6}", check, head="joint: true")
    drift = result["checks"][1]["drift"]
    assert result["verdict"] == drift["verdict"] == "VERDICT_FAIL"
    assert drift["gate"]["from_below"]["confidence"] == pytest.approx(0.975)
    assert 'is 0.1 or more in 1 of 4 columns: "region"' in words_of(page.split("<hr>")[0])


@pytest.mark.parametrize(
    "options, gates",
    [
        ("net-benefit: [0.1, 0.2, 0.3], require: {net-benefit: 0, gini: 0.3}", 4),
        ("net-benefit: [0.1, 0.2], require: {net-benefit: 0, net-benefit-over-all: 0}", 4),
        ("threshold: [0.1, 0.2], require: {positive-likelihood-ratio: 1.2}", 2),
        ("require: [observed-over-expected>=0.8, observed-over-expected<=1.25]", 1),
        ("calibration-by: grade, by: region, require: {observed-over-expected: 0.8..1.25}", 1),
    ],
)
def test_a_joint_plan_counts_each_gate(validate, options, gates):
    checks = ("evaluate: {at-least: 0.6}", f"evaluate: {{{options}}}")
    result, _ = validate(*checks, head="joint: true\nconfidence: 0.97")
    confidence = result["checks"][0]["evaluation"]["guaranteed"]["confidence"]
    assert confidence == pytest.approx(1 - 0.03 / (gates + 1))
