import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

from support.programs import DATA

TOKEN = "page-token-0123456789"
MARKUP = "<img src=x onerror=document.title='broken'>"


@pytest.fixture
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in (
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        *(["--no-sandbox"] if os.geteuid() == 0 else []),
    ):
        options.add_argument(flag)
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as driver:
        yield driver


def wait_for(browser, words):
    WebDriverWait(browser, 60).until(
        lambda _: words in browser.find_element(By.TAG_NAME, "body").text
    )


def test_the_page_signs_in_shows_everything_and_reports_on_a_file(start_server, rankbound, browser):
    env = {"RANKBOUND_TOKEN": TOKEN}
    server = start_server(env=env)
    flags = ("--label", "Class", "--positive", "good", "--learner", "svm", "--kernel", "linear")
    rankbound("train", DATA / "uci" / "ionosphere.csv", *flags, *server.flags, env=env)
    rankbound("monitor", "create", "m", "--floor", 0.9, "--max-segments", 1, *server.flags, env=env)
    day = 1_740_787_200
    rows = "".join(f"{at % 2},{at * 7919 % 1009},{day + at * 10},{MARKUP}\n" for at in range(2000))
    push = ("monitor", "push", "m", "-", "--by", "kind", *server.flags)
    rankbound(*push, stdin="label,score,time,kind\n" + rows, env=env)

    browser.get(server.url)
    wait_for(browser, "needs a token")
    browser.find_element(By.ID, "token").send_keys(TOKEN + "\n")
    for words in ("ALARM since", MARKUP, "AUC at least 0."):
        wait_for(browser, words)
    browser.find_element(By.XPATH, "//summary[.='Certificate']").click()
    wait_for(browser, "positive (Class = good)")
    assert len(browser.find_elements(By.CSS_SELECTOR, "circle.window")) == 6
    assert not browser.find_elements(By.TAG_NAME, "img")

    browser.find_element(By.ID, "file").send_keys(str(DATA / "cases" / "text_labels_declared.csv"))
    wait_for(browser, "name the positive value with Positive label")
    browser.find_element(By.CSS_SELECTOR, ".problem .field").click()
    browser.switch_to.active_element.send_keys("good\n")
    wait_for(browser, "check Positive label, or use Lower is positive.")
    browser.find_element(By.NAME, "positive").clear()
    browser.find_element(By.NAME, "positive").send_keys("bad\n")
    wait_for(browser, "AUC 0.917")

    requested = browser.execute_script(
        "return performance.getEntriesByType('resource').map(entry => entry.name)"
    )
    assert requested and all(url.startswith(server.url) for url in requested)
    browser.switch_to.frame(browser.find_element(By.TAG_NAME, "iframe"))
    wait_for(browser, "0.917")
