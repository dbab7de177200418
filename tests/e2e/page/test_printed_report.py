"""The example of an annual validation, on a screen and on paper."""

import shutil
import sys

import pytest

from support import browser, programs
from support.browser_engines import SHEET_HEIGHT
from support.examples import EXAMPLES, run


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    home = tmp_path_factory.mktemp("scorecard")
    run(sys.executable, EXAMPLES / "make_loans.py", cwd=home)
    shutil.copy(EXAMPLES / "validate/scorecard.yaml", home)
    programs.rankbound("validate", "scorecard.yaml", "--report", "report.html", cwd=home)
    return (home / "report.html").as_uri()


@browser.at_both_widths
def test_it_fits_the_screen(report, tab):
    tab.open(report)
    tab.assert_fits()


def test_ten_checks_print_on_about_ten_pages(report, tab):
    tab.open(report)
    assert len(tab.all("hr + h2")) == 11
    assert 6 <= tab.printed_pages() <= 11


def test_the_findings_are_on_the_first_sheet(report, tab):
    tab.open(report)
    with tab.engine.as_on_paper():
        bottom = tab.script("return document.querySelector('ul').getBoundingClientRect().bottom")
        assert "shown to be too low" in tab.texts("ul")[0] and bottom < SHEET_HEIGHT
