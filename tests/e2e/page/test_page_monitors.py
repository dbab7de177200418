"""The overview, a monitor's charts and alarm, and what happens when the server stops."""

import contextlib
import signal
import sqlite3
import time

import numpy as np
import pytest
from selenium.webdriver.common.keys import Keys
from support import programs, streams
from support.waiting import eventually

HOUR = 3600
NOW = int(time.time()) // HOUR * HOUR
MARKUP = "<img src=x onerror=document.title='broken'>"


def hour_text(hours_ago):
    return time.strftime("%Y-%m-%d %H:%M", time.gmtime(NOW - hours_ago * HOUR))


def create(server, name, **settings):
    settings = {"floor": 0.75, "false_alarm_budget": 10_000, "window": f"{HOUR}s", **settings}
    server.http("POST", "/v1/monitors", {"monitor_id": name, "settings": settings})


def feed(server, name, hours, rows=60, broken=0, segment=None, age=0):
    """A window for each of the last `hours`. In the last `broken`, the scores are reversed."""
    ago = np.repeat(np.arange(hours, 0, -1), rows)
    labels = np.arange(len(ago)) % 2 == 1
    scores = np.random.default_rng(hours).normal(size=len(ago)) + labels * np.where(
        ago > broken, 2, -1
    )
    batch = {"labels": labels, "scores": scores, "times": NOW - (ago + age) * HOUR + 60}
    batch = {name: values.tolist() for name, values in batch.items()}
    if segment:
        batch["segments"] = [segment] * len(ago)
    server.http("POST", f"/v1/monitors/{name}:append", batch)
    eventually(lambda: server.http("GET", f"/v1/monitors/{name}")["lagging_window_count"] == 0)


@pytest.fixture(scope="module")
def fleet(tmp_path_factory):
    """Thirty monitors. The last by name has an alarm, in one segment alone."""
    with programs.Server(tmp_path_factory.mktemp("fleet")) as server:
        for number in range(27):
            create(server, f"calm-{number:02}")
            feed(server, f"calm-{number:02}", 3)
        create(server, "idle")
        feed(server, "idle", 3, age=500)
        create(server, "long")
        feed(server, "long", 1100, rows=8)
        create(server, "payments", max_segments=2, warning_level=0.8)
        feed(server, "payments", 40, rows=600, segment="cards")
        feed(server, "payments", 40, broken=15, segment=MARKUP)
        yield server


def test_the_overview_puts_alarms_first_and_can_be_filtered(fleet, tab):
    tab.open(fleet.url)
    assert tab.in_view(tab.one("tbody .badge.bad"))
    assert tab.texts("tbody a")[:2] == ["payments", "idle"] and len(tab.all("tbody a")) == 30
    assert tab.texts("tbody .badge.unsure") == ["no recent rows"]
    assert tab.driver.title.startswith("(1) ")
    tab.assert_fits()

    tab.one("[type=search]").send_keys("alarm")
    assert tab.texts("tbody a") == ["payments"]
    tab.keys(Keys.BACKSPACE * 5, "calm-1")
    assert tab.texts("tbody a") == [f"calm-1{digit}" for digit in range(10)]
    tab.keys(Keys.TAB, Keys.ENTER)
    tab.named("h1", "calm-10")
    assert tab.driver.current_url.endswith("/#monitors/calm-10")
    tab.open(fleet.url + "/#models")
    assert tab.in_view(tab.named("h1", "Models")) and tab.driver.title.startswith("(1) Models")
    tab.open(fleet.url + "/#monitors/gone")
    tab.shows("no monitors/gone")


def test_a_segment_has_its_own_chart_with_its_alarm_and_labelled_levels(fleet, tab):
    tab.open(fleet.url + "/#monitors/payments")
    tab.shows(f"Segment {MARKUP}")
    shaded = [each.get_attribute("d").count("M") for each in tab.all("path.alarmed")]
    assert shaded[0] == shaded[2] == 0 and 0 < shaded[1] <= 15
    assert tab.texts("text.level") == ["warning level 0.8", "floor 0.75"] * 3
    assert not tab.all("img")
    tab.assert_fits()
    requested = tab.script("return performance.getEntriesByType('resource').map(e => e.name)")
    assert requested and all(url.startswith(fleet.url) for url in requested)


def test_a_window_is_read_by_pointer_by_keyboard_and_in_a_table(fleet, tab):
    def chosen():
        return tab.texts(".readout dd")

    tab.open(fleet.url + "/#monitors/long?last=24")
    tab.press("Table of 25 windows")
    tab.one(".charts tbody tr")
    tab.point_at(tab.one(".frame"), 7.5 / 24)
    tab.until(lambda: chosen()[0].startswith(hour_text(18)))
    assert chosen() == tab.texts(".charts tbody tr:nth-child(18) td")
    tab.one(".frame").send_keys(Keys.ARROW_LEFT)
    assert chosen()[0].startswith(hour_text(19))
    tab.keys(Keys.END)
    assert chosen()[0].startswith(hour_text(1))
    tab.assert_fits()


def test_no_window_is_cut_without_notice(fleet, tab):
    tab.open(fleet.url + "/#monitors/long")
    tab.shows("shows 1,000 windows")
    assert tab.one("path.dot").get_attribute("d").count("M") == 1000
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


def test_where_labels_come_weeks_late_the_chart_reaches_back_to_them(start_server, tab):
    server = start_server()
    create(server, "m", wait=f"{2000 * HOUR}s")
    feed(server, "m", 5, age=1050)
    hours = range(1, 1051)
    waiting = {
        "ids": [str(ago) for ago in hours],
        "scores": [0.5 for _ in hours],
        "times": [NOW - ago * HOUR for ago in hours],
    }
    server.http("POST", "/v1/monitors/m:append", waiting)
    tab.open(server.url + "/#monitors/m")
    tab.shows("still wait for their labels")
    assert tab.one("path.dot").get_attribute("d").count("M") == 5


def test_an_alarm_is_acknowledged_and_restarted_by_keyboard(start_server, tab):
    server = start_server()
    create(server, "m")
    feed(server, "m", 10, broken=10)
    tab.open(server.url + "/#monitors/m")
    tab.named("button", "Acknowledge").send_keys(Keys.ENTER)
    tab.until(lambda: tab.texts(".actions button") == ["Restart"])
    assert server.http("GET", "/v1/monitors/m")["overall"]["acknowledged"]

    tab.keys(Keys.TAB, Keys.ENTER)
    tab.driver.switch_to.alert.dismiss()
    assert server.http("GET", "/v1/monitors/m")["overall"]["alarm"]
    tab.press("Restart")
    tab.driver.switch_to.alert.accept()
    tab.until(lambda: not tab.all(".actions button"))
    assert not server.http("GET", "/v1/monitors/m")["overall"]["alarm"]
    assert tab.driver.title.startswith("m ")


def test_a_version_has_its_own_chart_and_its_shift_can_be_acknowledged(start_server, tab):
    server = start_server()
    create(server, "m", window=f"{streams.DAY}s")
    rows = streams.steady(np.random.default_rng(1), 3, 2000, 0.9)
    rows["scores"] += 2 * (rows["times"] >= streams.last_midnight() - streams.DAY)
    batch = {name: values.tolist() for name, values in rows.items()}
    server.http("POST", "/v1/monitors/m:append", {**batch, "versions": [MARKUP] * 6000})
    tab.open(server.url + "/#monitors/m")
    tab.shows(f"Version {MARKUP}")
    assert tab.texts(".charts summary .badge.bad") == ["score shift"] and not tab.all("img")
    assert [each.get_attribute("d").count("M") for each in tab.all("path.alarmed")] == [1, 1]
    assert tab.driver.title.startswith("(1) ")
    tab.press("Acknowledge")
    tab.shows("score shift, acknowledged")
    tab.assert_fits()


def test_updates_keep_the_place_the_focus_and_the_selection(start_server, tab):
    server = start_server()
    for number in range(40):
        create(server, f"m{number:02}")
    tab.open(server.url)
    link = tab.named("a", "m20")
    tab.script("arguments[0].focus(); getSelection().selectAllChildren(arguments[0])", link)
    top = "return Math.round(arguments[0].getBoundingClientRect().top)"
    place = tab.script(top, link)
    assert tab.script("return scrollY") > 0

    feed(server, "m39", 10, broken=10)
    tab.until(lambda: tab.texts("tbody a")[0] == "m39")
    assert abs(tab.script(top, link) - place) <= 1
    # Now the row that the reader is in moves itself.
    feed(server, "m20", 10, broken=10)
    tab.refresh_now()
    tab.until(lambda: tab.texts("tbody a")[:3] == ["m20", "m39", "m00"])
    assert tab.focused() == link and tab.script("return String(getSelection())") == "m20"


def test_a_frozen_or_stopped_server_is_never_shown_as_healthy(start_server, tab):
    server = start_server()
    create(server, "m")
    feed(server, "m", 3)
    tab.open(server.url + "/#monitors/m")
    badge = tab.one(".badge.good")
    green = badge.value_of_css_property("background-color")
    tab.script("scrollTo(0, 1e6)")

    def assert_warned():
        fault = tab.one("#fault")
        assert tab.in_view(fault) and "last updated at 20" in fault.text
        assert badge.value_of_css_property("background-color") != green
        assert tab.driver.title.startswith("Out of date")

    server.process.send_signal(signal.SIGSTOP)
    tab.refresh_now()
    assert_warned()
    server.process.send_signal(signal.SIGCONT)
    tab.until(lambda: not tab.all("#fault"))
    assert badge.value_of_css_property("background-color") == green
    server.kill()
    tab.refresh_now()
    assert_warned()
    tab.assert_fits()


def test_a_monitor_with_no_recent_rows_says_so_however_far_one_scrolls(fleet, tab):
    tab.open(fleet.url + "/#monitors/idle")
    tab.press("Table of 3 windows")
    tab.one(".charts tbody tr")
    tab.script("scrollTo(0, 1e6)")
    caution = tab.one("#caution")
    assert hour_text(501)[:13] in caution.text and tab.in_view(caution)
    assert tab.script("return scrollY") > 0 and not tab.all(".badge.good")


def test_a_damaged_monitor_stands_at_the_top_and_is_counted(start_server, tab):
    server = start_server()
    for name in ("sound", "torn"):
        create(server, name)
    server.stop()
    with contextlib.closing(sqlite3.connect(server.data / "rankbound.db")) as database, database:
        database.execute("UPDATE monitors SET state = x'ffff' WHERE name LIKE '%torn'")
    server = start_server()
    [torn] = server.http("GET", "/v1/monitors")["set_aside"]

    tab.open(server.url)
    fault = tab.one("#live > .problem:first-child")
    assert fault.text.startswith("torn") and torn["reason"] in fault.text and tab.in_view(fault)
    assert tab.texts("tbody a") == ["sound"] and tab.driver.title.startswith("(1) ")
    tab.assert_fits()


def answer_with(tab, status, body):
    """Stands in for a database that is down, and for a proxy."""
    tab.script(
        """const [status, body] = arguments;
        window.fetch = async () => new Response(JSON.stringify(body), {status});""",
        status,
        body,
    )
    tab.refresh_now()


def test_a_refusal_is_shown_with_its_reason_over_the_last_known_state(fleet, tab):
    tab.open(fleet.url)
    tab.one("tbody a")
    error = {"status": "UNAVAILABLE", "message": "the database is down", "details": []}
    answer_with(tab, 503, {"error": error})
    assert tab.one("#fault").text.startswith("The database is down.")
    answer_with(tab, 502, "a proxy's own page")
    tab.shows("HTTP status 502")
    assert len(tab.all("tbody a")) == 30
