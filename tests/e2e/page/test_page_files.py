"""Choosing and dropping files."""

import os

import numpy as np
import pytest
from support import careless_tables


def write_scores(path, rows, auc, seed=1):
    careless_tables.scored(np.random.default_rng(seed), rows, 0.5, auc).to_csv(path, index=False)
    return path


def edit(path, text):
    later = path.stat().st_mtime + 5
    path.write_text(text)
    os.utime(path, (later, later))


def summary_of(server, path):
    return server.http("POST", "/v1/evaluate", path.read_bytes())["summary"]


@pytest.fixture
def scores(tmp_path):
    return write_scores(tmp_path / "scores.csv", 400, 0.8)


@pytest.fixture
def form(server, tab):
    tab.open(server.url + "/#evaluate")
    tab.named("h1", "Evaluate a file")
    return tab


def test_a_file_that_is_edited_and_chosen_again_gets_a_new_result(form, scores):
    form.type("Required AUC", "0.7")
    form.type("File", scores)
    form.named(".verdict", "Pass")
    # A real dialog reports no change if the input still holds that path.
    assert form.control("File").get_property("value") == "" and "scores.csv" in form.text()
    edit(scores, scores.read_text().replace("\n1,", "\nno,").replace("\n0,", "\nyes,"))
    form.type("File", scores)
    form.named(".verdict", "Fail")
    assert "FAIL" in form.download("Download the report", "scores-evaluation.html").read_text()


def test_a_file_that_changed_on_disk_is_never_read_in_part(form, scores, server):
    form.type("File", scores)
    form.one(".report")
    edit(scores, scores.read_text().replace("\n", "\n1,-9\n", 3))
    form.press("Evaluate", "button")
    assert "Choose it again" in form.one(".output .problem").text
    form.type("File", scores)
    form.named(".output .summary", summary_of(server, scores))


def test_two_dropped_files_are_one_table_as_for_the_command(form, scores, tmp_path, rankbound):
    other = write_scores(tmp_path / f"_{'ü' * 60}.csv", 700, 0.75, seed=2)
    form.drop(form.one(".placeholder"), scores, other)
    both = rankbound("evaluate", scores, other, "--json").json()
    assert both["input"]["row_count"] == 1100
    form.named(".output .summary", both["summary"])
    assert form.texts(".drop output") == [f"scores.csv and {other.name}, as one table"]


def test_a_file_dropped_on_the_report_takes_its_place(form, scores, server, tmp_path):
    form.type("File", scores)
    newer = write_scores(tmp_path / "newer.csv", 700, 0.75, seed=2)
    form.drop(form.one("figure"), newer)
    form.named(".output .summary", summary_of(server, newer))


def test_a_closed_fold_shows_that_its_options_apply_to_the_next_file(form, scores):
    form.press("How the rows were sampled")
    form.type("The rows are independent", " ")
    form.type("Columns to ignore", "score")
    form.press("How the rows were sampled")
    form.drop(form.one(".placeholder"), scores)
    assert form.texts("summary[data-set='2 set']") == ["How the rows were sampled"]
    assert len(form.all("summary:not([data-set=''])")) == 1


def test_a_dropped_file_that_cannot_be_read_is_read_once_an_option_allows(server, tab, tmp_path):
    (tmp_path / "export.csv").write_text("label,score\n1,4\n1,2\n0,3\n0,1\n0\n1,4\n1,2\n0,3\n0,1\n")
    tab.open(server.url + "/#models")
    tab.drop(tab.named("h1", "Models"), tmp_path / "export.csv")
    assert "line 6" in tab.one("#evaluate .problem").text.lower()
    tab.press("How to read the file")
    tab.type("Drop incomplete rows", " ")
    assert "0.75" in tab.one(".output .summary").text


def test_columns_that_fail_to_load_once_are_loaded_again(form, scores, server):
    form.hold_calls("v1/columns")
    form.type("File", scores)
    form.release_calls(fail=True)
    form.named(".output .summary", summary_of(server, scores))
    assert form.options("Score column") == ["score (found by its name)", "label", "score"]
