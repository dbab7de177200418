"""The example of an annual validation, on a screen and on paper."""

import base64
import re
import shutil
import sys

import pytest

from support import browser, programs
from support.examples import EXAMPLES, run

# The text area of a printed A4 sheet, in CSS pixels.
SHEET = {"width": 657, "height": 1001, "deviceScaleFactor": 1, "mobile": False}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    home = tmp_path_factory.mktemp("scorecard")
    run(sys.executable, EXAMPLES / "make_loans.py", cwd=home)
    shutil.copy(EXAMPLES / "validate/scorecard.yaml", home)
    programs.rankbound("validate", "scorecard.yaml", "--report", "report.html", cwd=home)
    return (home / "report.html").as_uri()


def test_it_fits_the_screen(report, tab):
    tab.open(report)
    tab.assert_fits()


def test_ten_checks_print_on_about_ten_pages_with_the_findings_first(report, chromium, tmp_path):
    tab = browser.Tab(chromium, browser.WIDE, tmp_path)
    tab.open(report)
    assert len(tab.all("hr + h2")) == 11
    pdf = chromium.execute_cdp_cmd("Page.printToPDF", {"preferCSSPageSize": True})["data"]
    assert 6 <= len(re.findall(rb"/Type /Page\b", base64.b64decode(pdf))) <= 11
    chromium.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", SHEET)
    chromium.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": "print"})
    try:
        findings = tab.script("return document.querySelector('ul').getBoundingClientRect()")
        assert "shown to be too low" in tab.texts("ul")[0] and findings["bottom"] < SHEET["height"]
    finally:
        chromium.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": ""})
