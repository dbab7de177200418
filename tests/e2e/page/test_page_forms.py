"""Evaluating and comparing files, and the reports that come of it."""

import numpy as np
import pandas
import pytest
from support import careless_tables, drift_tables
from support.browser import at_both_widths, on_a_phone

OLD = "gradient_boosting_with_bureau_features_version_2024"
NEW = "gradient_boosting_with_bureau_features_version_2025"
POINT = 96 / 72
LOANS = "label=status&positive=default"


@pytest.fixture(scope="module")
def loans(tmp_path_factory):
    """122 columns, of which none has a usual name. A low `credit` stands for a default."""
    random = np.random.default_rng(1)
    default = np.arange(600) % 3 == 0
    columns = {f"x{number}": random.integers(0, 9, 600) for number in range(114)}
    columns |= {
        "status": np.where(default, "default", "repaid"),
        "year": 2024 + np.arange(600) % 2,
        "opened": [f"{2023 + row % 4 // 2}-{1 + row % 12:02}-15" for row in range(600)],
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


@at_both_widths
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
    assert not tab.all(".verdict, .report")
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
    tab.press("How the rows were sampled")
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


def test_a_file_with_two_possible_labels_draws_the_question(server, tab, tmp_path):
    frame = careless_tables.scored(np.random.default_rng(1), 400, 0.5, 0.8)
    frame.assign(target=np.arange(400) % 2).to_csv(tmp_path / "two.csv", index=False)
    tab.open(server.url + "/#evaluate")
    tab.type("Required AUC", "0.6")
    tab.type("File", tmp_path / "two.csv")
    assert '"target"' in tab.one(".problem").text and not tab.all(".verdict")
    tab.press("Label column", ".problem button")
    tab.choose("Label column", "label")
    tab.press("Evaluate", "button")
    assert tab.one(".verdict").text == "Pass"


def test_a_file_with_two_possible_scores_is_told_which_was_taken(server, tab, tmp_path):
    frame = careless_tables.scored(np.random.default_rng(1), 400, 0.5, 0.8)
    frame.assign(prediction=-frame.score).to_csv(tmp_path / "two.csv", index=False)
    tab.open(server.url + "/#evaluate")
    tab.type("File", tmp_path / "two.csv")
    assert 'and not of "prediction"' in tab.one(".output .summary").text


@on_a_phone
def test_dropped_rows_are_counted_beside_the_verdict(server, tab, tmp_path):
    frame = careless_tables.scored(np.random.default_rng(1), 800, 0.5, 0.8)
    frame.assign(score=frame.score.mask(frame.index % 2 == 1)).to_csv(tmp_path / "half.csv")
    tab.open(server.url + "/#evaluate")
    tab.type("Required AUC", "0.6")
    tab.type("File", tmp_path / "half.csv")
    tab.press("Drop incomplete rows", ".problem button")
    tab.keys(" ")
    tab.press("Evaluate", "button")
    assert tab.one(".verdict").text == "Pass" and not tab.all(".card.good")
    assert tab.in_view(tab.named(".badge", "400 rows dropped"))
    assert "400 of 800 rows" in tab.one(".output .summary").text
    tab.assert_fits()


def test_advice_has_labels_or_flags_also_in_the_report(server, tab, tmp_path):
    careless_tables.case_cohort(np.random.default_rng(1)).to_csv(tmp_path / "w.csv", index=False)
    tab.open(server.url + "/#evaluate")
    tab.type("File", tmp_path / "w.csv")
    tab.named(".warning button", "Sampled by class alone")
    tab.assert_fits()
    tab.open(tab.download("Download the report", "w-evaluation.html").as_uri())
    assert tab.texts(".warnings code") == ["--max-weight", "--sampled-by-class"]


@at_both_widths
def test_calibration_and_net_benefit_are_in_the_result(server, tab, tmp_path):
    random = np.random.default_rng(1)
    risk = random.random(1000)
    frame = pandas.DataFrame({"label": 1 * (random.random(1000) < risk), "score": risk})
    file = tmp_path / "risks.csv"
    frame.assign(rating=np.where(risk < 0.5, "low", "high")).to_csv(file, index=False)
    tab.open(server.url + "/#evaluate")
    tab.type("File", file)
    tab.one(".report")
    tab.press("Calibration")
    tab.type("Check the scores as probabilities", " ")
    tab.choose("Grade column", "rating")
    tab.type("Risks for the net benefit", "0.2, 0.4")
    query = "calibration&calibration_column=rating&net_benefit=0.2&net_benefit=0.4"
    assert_result_is_that_of(tab, server, f"/v1/evaluate?{query}", file.read_bytes())
    assert {"low", "high"} <= set(tab.texts("td")) and "Decision curve" in tab.texts("h2")
    tab.assert_fits()


@on_a_phone
def test_drift_is_found_and_can_be_a_gate(server, tab, tmp_path):
    old, new = drift_tables.plain(np.random.default_rng(1), 600)
    old.to_csv(tmp_path / "old.csv", index=False)
    new.assign(x2=new.x2 + 3).to_csv(tmp_path / "new.csv", index=False)
    tab.open(server.url + "/#drift")
    tab.press("More")
    tab.type("Seed", "1")
    tab.type("File", tmp_path / "new.csv")
    tab.drop(tab.control("Baseline file"), tmp_path / "old.csv")
    assert tab.one(".verdict").text == "The files differ"
    assert '"x2"' in tab.one(".output .summary").text and "x2" in tab.texts("td")
    tab.assert_fits()
    tab.type("Largest AUC", "0.6\n")
    tab.named(".verdict", "Fail")
    assert "old.csv" in tab.download("Download the report", "new-drift.html").read_text()


@at_both_widths
def test_two_scorers_are_compared_and_their_report_fits(server, loans, tab):
    open_loans(tab, server.url + "/#compare", loans)
    tab.choose("Score column A", "credit")
    tab.choose("Score column B", OLD)
    tab.choose("Direction", "lower is positive for A")
    query = f"{LOANS}&score=credit&score={OLD}&lower_is_positive_for=credit"
    assert_result_is_that_of(tab, server, f"/v1/compare?{query}", loans.read_bytes())
    assert "credit is the better scorer" in tab.text() and not tab.all(".verdict")
    tab.type("Margin", "0\n")
    assert tab.one(".verdict").text == "Pass"

    tab.choose("Score column A", NEW)
    tab.choose("Direction", "higher is positive")
    tab.press("Segments")
    tab.choose("Segment column", "year")
    tab.press("Compare", "button")
    report = tab.download("Download the report", "loans-comparison.html")
    tab.assert_fits()
    tab.open(report.as_uri())
    legend = [text.split(": AUC 0.")[0] for text in tab.texts(".curves li")]
    assert legend == [NEW, OLD, "Guessing", "200 positive and 400 negative rows"]
    assert "threshold 0" in tab.texts(".intervals text")
    tab.assert_fits()


def test_two_values_or_two_years_of_a_column_are_compared(server, loans, tab):
    open_loans(tab, server.url + "/#compare", loans)
    tab.choose("Compare", "two samples in this file")
    tab.choose("Score column", NEW)
    tab.choose("Sample column", "year")
    tab.choose("Sample A", "2025")
    tab.choose("Sample B", "2024")
    query = f"/v1/compare?{LOANS}&score={NEW}&between="
    assert_result_is_that_of(tab, server, query + "year=2025,2024", loans.read_bytes())

    tab.choose("Sample column", "opened")
    tab.choose("One sample for", "year")
    tab.until(lambda: tab.options("Sample B")[1:] == ["2023", "2024"])
    tab.choose("Sample A", "2024")
    tab.choose("Sample B", "2023")
    assert_result_is_that_of(tab, server, query + "opened:year=2024,2023", loans.read_bytes())


def test_a_baseline_may_have_another_score_column(server, loans, tab, tmp_path):
    baseline = tmp_path / "earlier.csv"
    pandas.read_csv(loans)[["status", OLD]].to_csv(baseline, index=False)
    open_loans(tab, server.url + "/#compare", loans)
    tab.choose("Compare", "this file with a baseline file")
    tab.choose("Score column", NEW)
    tab.type("Baseline file", baseline)
    tab.press("Score column of the baseline", ".problem button")
    assert tab.options("Score column of the baseline") == ["the same", "status", OLD]
    tab.choose("Score column of the baseline", OLD)
    tab.press("Compare", "button")
    assert "The AUC is higher in loans.csv" in tab.one(".output .summary").text


@on_a_phone
def test_a_tap_on_the_button_shows_that_work_has_begun(server, loans, tab):
    open_loans(tab, server.url + "/#evaluate", loans)
    tab.choose("Score column", NEW)
    tab.hold_calls("v1/evaluate")
    tab.script("scrollTo(0, 0)")
    tab.named("button", "Evaluate").click()
    assert tab.in_view(tab.one(".busy")) and tab.texts("[aria-busy=true]") == ["Working…"]
    tab.release_calls()
    assert tab.in_view(tab.one(".output .summary")) and not tab.all("[aria-busy=true]")


def test_a_result_is_printed_as_its_whole_report(server, loans, tab):
    open_loans(tab, server.url + "/#evaluate", loans)
    tab.choose("Score column", NEW)
    tab.press("Cut-offs")
    tab.type("Add a table of gains", " ")
    tab.type("Cut-off", "1\n")
    report = tab.download("Download the report", "loans-evaluation.html")
    pages = tab.printed_pages()
    with tab.engine.as_on_paper():
        assert not tab.all("form, nav, button") and tab.all(".lead") and tab.all("footer")
        tab.assert_fits(smallest_text=7 * POINT)
    tab.open(report.as_uri())
    assert pages > 1 and abs(pages - tab.printed_pages()) <= 1


@at_both_widths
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
