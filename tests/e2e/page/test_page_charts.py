"""A monitor's charts."""

import re

import numpy as np
import pytest
from selenium.webdriver.common.keys import Keys
from support import programs, streams
from support.browser import at_both_widths, on_a_phone
from support.page_monitors import HOUR, NOW, create, feed, feed_scores_alone, hour_text


@pytest.fixture(scope="module")
def watcher(tmp_path_factory):
    """A server for these tests, which already has a monitor with 1,100 windows."""
    with programs.Server(tmp_path_factory.mktemp("charts")) as server:
        create(server, "long")
        feed(server, "long", 1100, rows=8)
        yield server


def points(tab, selector):
    """Those of the first such path, as percentages from the left and from the top."""
    path = tab.script("return document.querySelector(arguments[0]).getAttribute('d')", selector)
    return np.array(re.findall(r"([\d.]+),([\d.]+)", path), dtype=float)


def shows_window(tab, hours_ago):
    tab.until(lambda: "".join(tab.texts(".readout dd")).startswith(hour_text(hours_ago)))


def test_a_window_is_read_by_pointer_by_keyboard_and_in_a_table(watcher, tab):
    tab.open(watcher.url + "/#monitors/long?last=24")
    tab.press("Table of 25 windows")
    tab.one(".charts tbody tr")
    tab.hover(tab.one(".frame"), 7.5 / 25)
    shows_window(tab, 18)
    assert tab.texts(".readout dd") == tab.texts(".charts tbody tr:nth-child(18) td")
    tab.hover(tab.one(".legend"))
    shows_window(tab, 1)
    tab.one(".frame").send_keys(Keys.ARROW_LEFT, Keys.ARROW_LEFT)
    shows_window(tab, 3)
    tab.keys(Keys.END)
    shows_window(tab, 1)
    assert tab.driver.current_url.endswith("?last=24")


@at_both_widths
def test_a_link_has_the_pinned_window(watcher, tab):
    tab.open(watcher.url + "/#monitors/long?last=24")
    tab.tap(tab.one(".frame"), 7.5 / 25)
    tab.named("button", "Unpin")
    tab.hover(tab.one(".legend"))
    shows_window(tab, 18)
    tab.press("Previous")
    shows_window(tab, 19)
    tab.open(tab.driver.current_url)
    shows_window(tab, 19)
    tab.assert_fits()
    tab.press("Next")
    shows_window(tab, 18)
    tab.press("Unpin")
    shows_window(tab, 1)


def test_a_link_keeps_its_window_once_the_range_has_moved_on(watcher, tab):
    link = f"{watcher.url}/#monitors/long?last=24&window="
    tab.open(link + hour_text(500).replace(" ", "T"))
    shows_window(tab, 500)
    tab.open(link + hour_text(5000).replace(" ", "T"))
    tab.shows(f"keeps no window from {hour_text(5000)}")


def test_a_link_leads_to_the_chart_of_the_segment_in_which_it_was_pinned(watcher, tab):
    create(watcher, "five", max_segments=5)
    for name in "abcde":
        feed(watcher, "five", 6, segment=name)
    tab.open(watcher.url + "/#monitors/five")
    tab.one(".chart")
    # As when it is pasted over the address of the same monitor.
    tab.script(f"location.hash += '?window={hour_text(4).replace(' ', 'T')}&in=e'")
    assert tab.in_view(tab.one("[data-key*='Segment e'] .frame"))
    assert tab.texts("[data-key*='Segment e'] .readout dd")[0].startswith(hour_text(4))


def test_no_window_is_cut_without_notice(watcher, tab):
    tab.open(watcher.url + "/#monitors/long")
    tab.shows("shows 1,000 windows")
    assert len(points(tab, "path.dot")) == 1000
    tab.press("Show earlier windows")
    tab.shows("Table of 100 windows")
    assert tab.texts("text.time")[0] == hour_text(1100) and not tab.all(".warning")
    tab.press("7 days")
    tab.shows("Table of 169 windows")
    change = "arguments[0].value = arguments[1]; arguments[0].dispatchEvent(new Event('change'))"
    tab.script(change, tab.one("[name=start]"), hour_text(500).replace(" ", "T"))
    tab.shows("Table of 500 windows")
    tab.open(tab.driver.current_url)
    tab.shows("Table of 500 windows")


@on_a_phone
def test_the_lines_stop_where_a_week_of_labels_is_held_back(watcher, tab):
    create(watcher, "late", wait=f"{500 * HOUR}s")
    feed(watcher, "late", 168, age=168)
    feed_scores_alone(watcher, "late", 168, rows=60)
    tab.open(watcher.url + "/#monitors/late")
    note = tab.one(".waiting-note").text
    newest = watcher.http("GET", "/v1/monitors/late/readings")["readings"][-1]
    assert note.startswith("168 windows still wait") and newest["window_wait_end"][:10] in note
    for line in ("path.recent", "path.estimate", "path.band"):
        assert points(tab, line)[:, 0].max() == pytest.approx(50, abs=0.5)
    waiting = points(tab, "path.waiting")[:, 0]
    assert len(waiting) == 168 and waiting.min() == pytest.approx(50, abs=0.5)
    # Each window's rows are all from its first minute, and the shade still leaves no gap.
    shade = tab.one("path.waiting").get_attribute("d")
    ends = np.array(re.findall(r"H([\d.]+)V", shade), dtype=float)
    assert ends[0] == 100 and (ends[1:] == waiting[:-1]).all()
    assert "waiting for labels" in tab.texts(".readout dd")[-1]
    tab.assert_fits()


def test_where_labels_come_weeks_late_the_chart_reaches_back_to_them(watcher, tab):
    create(watcher, "slow", wait=f"{2000 * HOUR}s")
    feed(watcher, "slow", 5, age=1050)
    feed_scores_alone(watcher, "slow", 1050)
    tab.open(watcher.url + "/#monitors/slow")
    tab.shows("Later windows still wait for their labels")
    assert len(points(tab, "path.dot")) == 5 and "due" in tab.one(".waiting-note").text


def test_a_segment_that_stops_or_alarms_opens_at_the_top_on_the_same_axis(watcher, tab):
    create(watcher, "parts", max_segments=5, silence=f"{5 * HOUR}s")
    for name in "abcd":
        feed(watcher, "parts", 40, rows=200, segment=name, age=20)
    feed(watcher, "parts", 20, segment="stops", age=40)
    tab.open(watcher.url + "/#monitors/parts")
    first = tab.one(".charts summary").text
    assert first.startswith("Segment stops no recent rows") and f"since {hour_text(40)}" in first
    axes = np.reshape(tab.texts("text.time"), (4, 5))
    assert (axes == axes[0]).all()
    assert points(tab, "path.estimate")[:, 0].max() == pytest.approx(50, abs=1.5)

    assert not tab.all("[data-key*='Segment d'] .chart")
    for name in "abc":
        feed(watcher, "parts", 20, rows=600, segment=name)
    feed(watcher, "parts", 20, broken=20, segment="d")
    tab.refresh_now()
    tab.until(lambda: tab.texts(".charts summary")[0].startswith("Segment d alarm Recent AUC 0.2"))
    assert tab.one("[data-key*='Segment d'] .chart") == tab.all(".chart")[0]


@at_both_widths
def test_a_challenger_and_a_limit_have_their_own_lines(watcher, tab):
    limit = {"threshold": 1, "require": ["sensitivity=0.7"]}
    create(watcher, "rivals", challengers=["v2"], **limit)
    random = np.random.default_rng(1)
    rows = streams.steady(random, 1, 12_000, 0.8, end=NOW - HOUR, share=0.3)
    better = random.normal(size=12_000) + streams.gap(0.95) * rows["labels"]
    for query, scores in (("", rows["scores"]), ("?challenger=v2", better)):
        names = ("ids", "scores") if query else None
        table = streams.as_csv(streams.pick({**rows, "scores": scores}, names=names))
        watcher.http("POST", f"/v1/monitors/rivals:append{query}", table.encode())
    [remark] = streams.caught_up(watcher, "rivals")["outline"]["challengers"]
    tab.open(watcher.url + "/#monitors/rivals")
    assert tab.one(".challenger .badge").text == "safe to switch"
    assert tab.texts(".challenger p") == [remark["text"]] and tab.text().count("safe to") == 2
    champion, challenger = points(tab, "path.recent"), points(tab, "path.challenger")
    assert len(challenger) == 25 and (challenger[:, 1] < champion[:, 1]).all()
    assert tab.texts(".strip .name, .strip .level") == ["Recent sensitivity", "at least 0.7"]
    assert len(points(tab, "path.limited")) == 25
    assert {"Flagged", "Recent sensitivity", "Recent lead of v2"} < set(tab.texts(".readout dt"))
    tab.assert_fits()
    watcher.http("DELETE", "/v1/monitors/rivals")
