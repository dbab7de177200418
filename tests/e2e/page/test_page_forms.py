"""Evaluating and comparing files, and the reports that come of it."""

import os

import numpy as np
import pytest
from support import careless_tables
from support.programs import DATA

OLD = "gradient_boosting_with_bureau_features_version_2024"
NEW = "gradient_boosting_with_bureau_features_version_2025"
LOANS = "label=status&positive=default"


@pytest.fixture(scope="module")
def loans(tmp_path_factory):
    """122 columns, of which none has a usual name. A low `credit` stands for a default."""
    random = np.random.default_rng(1)
    default = np.arange(600) % 3 == 0
    columns = {f"x{number}": random.integers(0, 9, 600) for number in range(115)}
    columns |= {
        "status": np.where(default, "default", "repaid"),
        "year": 2024 + np.arange(600) % 2,
        "borrower": np.arange(600) // 2,
        "mass": 1 + np.arange(600) % 2,
        OLD: random.normal(0.5 * default),
        NEW: random.normal(2.5 * default),
        "credit": random.normal(700 - 100 * default, 50).round(),
    }
    path = tmp_path_factory.mktemp("loans") / "loans.csv"
    rows = [columns, *zip(*columns.values())]
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    return path


def open_loans(tab, url, loans):
    tab.open(url)
    tab.type("File", loans)
    tab.choose("Label column", "status")
    tab.choose("Positive label", "default")


def assert_result_is_that_of(tab, server, path, body):
    """Sends the form. The page must have asked for just what `path` asks for."""
    tab.press("Compare" if "compare" in path else "Evaluate", "button")
    shown = tab.one(".output .summary").get_attribute("textContent")
    assert shown == server.http("POST", path, body)["summary"]


def test_pickers_come_from_the_file_and_a_warning_leads_to_its_option(server, loans, tab):
    open_loans(tab, server.url + "/#evaluate", loans)
    assert len(tab.options("Score column")) == 1 + 122
    assert tab.options("Positive label")[1:] == ["default", "repaid"]
    tab.choose("Score column", "credit")
    tab.type("Required AUC", "0.8\n")
    verdict = tab.one(".verdict.bad")
    warning = tab.named(".warning button", "Direction").find_element("xpath", "..")
    assert tab.in_view(verdict) and tab.in_view(warning)
    assert "lower_is_positive" not in warning.text and "“lower is positive”" in warning.text

    tab.press("Direction", "button")
    assert tab.focused() == tab.control("Direction")
    tab.keys("l")
    assert not tab.all(".verdict, iframe")
    tab.press("Evaluate", "button")
    assert tab.one(".verdict.good").text == "Pass" and "Direction" not in tab.texts(
        ".warning button"
    )
    tab.assert_fits()
    tab.type("Required AUC", "5")
    assert not tab.all(".verdict")


def test_subjects_weights_and_cutoffs_reach_the_server(server, loans, tab):
    open_loans(tab, server.url + "/#evaluate", loans)
    tab.choose("Score column", NEW)
    tab.press("Cut-offs")
    tab.type("Cut-off", "1,5\n")
    assert tab.focused() == tab.control("Cut-off") and not tab.all(".output .card, .busy")
    tab.control("Cut-off").clear()
    tab.type("Cut-off", "1.5")
    tab.press("Segments, subjects and weights")
    tab.choose("Subject column", "borrower")
    tab.choose("Weight column", "mass")
    tab.type("Largest possible weight", "3")
    query = f"{LOANS}&score={NEW}&threshold=1.5&subject=borrower&weight=mass&max_weight=3"
    assert_result_is_that_of(tab, server, f"/v1/evaluate?{query}", loans.read_bytes())


def test_a_question_of_the_inspection_leads_to_its_answer(server, tab, tmp_path):
    frame = careless_tables.train_and_test(np.random.default_rng(1))
    file = tmp_path / "scored.csv"
    frame.assign(score=frame.score.rank(pct=True)).to_csv(file, index=False)
    tab.open(server.url + "/#evaluate")
    tab.type("File", file)
    tab.press("Only rows with", ".problem button")
    tab.keys("split=test")
    tab.press("Other figures")
    tab.type("Figures", "brier")
    tab.type("Other gates", "brier<=0.5")
    query = "where=split=test&figure=brier&require=brier%3C=0.5"
    assert_result_is_that_of(tab, server, f"/v1/evaluate?{query}", file.read_bytes())
    tab.shows("Brier score is at most 0.5")
    tab.assert_fits()


def test_an_untidy_file_is_read_with_the_options_that_its_errors_name(server, tab, tmp_path):
    file = tmp_path / "untidy.csv"
    file.write_text("label;score\n1;0,9\n0;0,2\n1;lost\n0;gone\n1;0,4\n0;0,5\n")
    tab.open(server.url + "/#evaluate")
    tab.type("File", file)
    assert "missing_values" not in tab.one(".problem").text
    tab.press("Words for a missing value", ".problem button")
    tab.keys("lost, gone\n")
    tab.press("Drop incomplete rows", ".problem button")
    tab.keys(" ")
    tab.choose("Decimal mark", "comma")
    tab.press("Evaluate", "button")
    assert "0.75" in tab.one(".output .summary").text


def test_a_dropped_file_that_cannot_be_read_at_first_is_read_once_an_option_allows(server, tab):
    tab.open(server.url + "/#models")
    tab.named("h1", "Models")
    tab.script(
        """const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([arguments[0]], "export.csv"));
        document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));""",
        "label,score\n1,4\n1,2\n0,3\n0,1\n0\n1,4\n1,2\n0,3\n0,1\n",
    )
    assert "line 6" in tab.one("#evaluate .problem").text.lower()
    tab.press("How to read the file")
    tab.type("Drop incomplete rows", " ")
    assert "0.75" in tab.one(".output .summary").text


def test_a_file_that_changed_on_disk_is_asked_for_again(server, tab, tmp_path):
    file = tmp_path / "scores.csv"
    file.write_bytes((DATA / "cases" / "text_labels_declared.csv").read_bytes())
    tab.open(server.url + "/#evaluate")
    tab.type("File", file)
    tab.named(".problem button", "Positive label")
    tab.choose("Positive label", "bad")
    file.write_text("label,score\nbad,4\nbad,2\ngood,3\ngood,1\n")
    os.utime(file, (0, file.stat().st_mtime + 5))
    tab.press("Evaluate", "button")
    tab.shows("Choose it again")
    tab.type("File", file)
    assert "0.75" in tab.one(".output .summary").text


def test_two_scorers_are_compared_and_their_report_fits(server, loans, tab):
    open_loans(tab, server.url + "/#compare", loans)
    tab.choose("Score column A", "credit")
    tab.choose("Score column B", OLD)
    tab.choose("Direction", "lower is positive for A")
    query = f"{LOANS}&score=credit&score={OLD}&lower_is_positive_for=credit&margin=0"
    assert_result_is_that_of(tab, server, f"/v1/compare?{query}", loans.read_bytes())
    assert tab.one(".verdict").text == "Pass"

    tab.choose("Score column A", NEW)
    tab.choose("Direction", "higher is positive")
    tab.press("Segments, subjects and weights")
    tab.choose("Segment column", "year")
    tab.press("Compare", "button")
    report = tab.download("Download the report", "report.html")
    tab.assert_fits()
    tab.driver.switch_to.frame(tab.one("iframe"))
    tab.until(lambda: tab.script("return document.documentElement.scrollHeight <= innerHeight"))
    tab.assert_fits()
    tab.driver.switch_to.default_content()
    tab.open(report.as_uri())
    legend = [text.split(": AUC 0.")[0] for text in tab.texts(".curves li")]
    assert legend == [NEW, OLD, "Guessing", "200 positive and 400 negative rows"]
    assert "threshold 0" in tab.texts(".intervals text")
    tab.assert_fits()


def test_two_samples_are_compared_within_a_file_and_across_two(server, loans, tab, tmp_path):
    open_loans(tab, server.url + "/#compare", loans)
    tab.choose("Compare", "two samples in this file")
    tab.choose("Score column", NEW)
    tab.choose("Sample column", "year")
    tab.choose("Sample A", "2025")
    tab.choose("Sample B", "2024")
    query = f"{LOANS}&score={NEW}&between=year=2025,2024&margin=0"
    assert_result_is_that_of(tab, server, f"/v1/compare?{query}", loans.read_bytes())

    baseline = tmp_path / "swapped.csv"
    baseline.write_text(loans.read_text().replace(f"{OLD},{NEW}", f"{NEW},{OLD}"))
    tab.choose("Compare", "this file with a baseline file")
    tab.type("Baseline file", baseline)
    tab.press("Compare", "button")
    assert tab.one(".verdict").text == "Pass" and "swapped.csv" in tab.one(".output .summary").text


def test_a_report_with_every_part_fits(server, loans, tab, tmp_path):
    query = f"{LOANS}&score={NEW}&by=year&at_least=0.8&threshold=1&gains&baselines&report"
    query += "&ignore=borrower"
    report = tmp_path / "report.html"
    report.write_text(
        server.http("POST", f"/v1/evaluate?{query}", loans.read_bytes())["report_html"]
    )
    tab.open(report.as_uri())
    assert tab.texts(".intervals text").count("threshold 0.8") == 2
    tab.assert_fits()
