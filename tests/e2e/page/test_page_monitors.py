"""The overview, a monitor's alarm, and what happens when the server stops."""

import contextlib
import signal
import sqlite3

import numpy as np
import pytest
from selenium.webdriver.common.keys import Keys
from support import programs, streams
from support.browser import at_both_widths, on_a_phone
from support.page_monitors import MARKUP, create, feed, hour_text


@pytest.fixture(scope="module")
def fleet(tmp_path_factory):
    """Thirty monitors. The last by name has an alarm, in one segment alone."""
    with programs.Server(tmp_path_factory.mktemp("fleet")) as server:
        for number in range(28):
            create(server, f"calm-{number:02}")
            feed(server, f"calm-{number:02}", 3)
        create(server, "idle")
        feed(server, "idle", 3, age=500)
        create(server, "payments", max_segments=2, warning_level=0.8)
        feed(server, "payments", 40, rows=600, segment="cards")
        feed(server, "payments", 40, broken=15, segment=MARKUP)
        yield server


@at_both_widths
def test_the_overview_puts_alarms_first_and_can_be_filtered(fleet, tab):
    tab.open(fleet.url)
    assert tab.in_view(tab.one("tbody .badge.bad"))
    assert tab.texts("tbody a")[:2] == ["payments", "idle"] and len(tab.all("tbody a")) == 30
    assert tab.texts("tbody .badge.unsure") == ["no recent rows"]
    own = fleet.http("GET", "/v1/monitors/payments")["segments"]
    [fallen] = [each["recent_auc"] for each in own if each["alarm"]]
    assert tab.texts(".troubles li")[0].startswith(
        f"Segment {MARKUP} alarm Recent AUC {fallen:.3f}"
    )
    tab.titled("(1) ")
    tab.assert_fits()

    tab.one("[type=search]").send_keys("alarm")
    assert tab.texts("tbody a") == ["payments"]
    tab.keys(Keys.BACKSPACE * 5, "calm-1")
    assert tab.texts("tbody a") == [f"calm-1{digit}" for digit in range(10)]
    tab.keys(Keys.TAB, Keys.ENTER)
    tab.named("h1", "calm-10")
    assert tab.driver.current_url.endswith("/#monitors/calm-10")
    tab.open(fleet.url + "/#models")
    assert tab.in_view(tab.named("h1", "Models"))
    tab.titled("(1) Models")
    tab.open(fleet.url + "/#monitors/gone")
    tab.shows("no monitors/gone")


def test_back_keeps_the_place_in_a_list(fleet, tab):
    tab.open(fleet.url + "/#monitors")
    link = tab.named("a", "calm-25")
    tab.place_in(link)
    place = tab.top_of(link)
    assert tab.script("return scrollY") > 0
    link.click()
    tab.named("h1", "calm-25")
    tab.driver.back()
    link = tab.named("a", "calm-25")
    assert tab.top_of(link) == place and tab.focused() == link


@at_both_widths
def test_a_segment_in_alarm_has_its_chart_at_the_top(fleet, tab):
    tab.open(fleet.url + "/#monitors/payments")
    tab.shows(f"Segment {MARKUP}")
    shaded = [each.get_attribute("d").count("M") for each in tab.all("path.alarmed")]
    assert 0 < shaded[0] <= 15 and shaded[1:] == [0, 0]
    assert tab.texts("text.level") == ["warning level 0.8", "floor 0.75"] * 3
    assert not tab.all("img")
    tab.assert_fits()
    requested = tab.script("return performance.getEntriesByType('resource').map(e => e.name)")
    assert requested and all(url.startswith(fleet.url) for url in requested)


@at_both_widths
def test_twenty_alarms_make_a_short_list_and_move_no_button(start_server, tab):
    def places():
        return [each.rect for each in tab.all("#alarm-actions button")]

    server = start_server()
    create(server, "m", max_segments=20)
    feed(server, "m", 10, broken=10, segment="s0")
    tab.open(server.url + "/#monitors/m")
    tab.named("button", "Acknowledge")
    before = places()
    for number in range(1, 20):
        feed(server, "m", 10, broken=10, segment=f"s{number}")
    tab.refresh_now()
    tab.until(lambda: len(tab.all(".charts summary .badge.bad")) == 20)
    assert len(tab.all(".states li")) <= 5 and tab.texts(".states li")[3].endswith("14 more.")
    assert len(tab.all(".chart")) == 4 and places() == before
    tab.press("Acknowledge")
    tab.named(".title .badge", "alarm, acknowledged")
    assert places() == before
    tab.assert_fits()
    tab.press("Monitors1")
    assert tab.named(".troubles li", "And 17 more.") and len(tab.all(".troubles li")) == 4
    tab.one("[type=search]").send_keys("acknowledged")
    assert tab.texts("tbody a") == ["m"]


def test_an_acknowledgement_that_fails_says_so_at_once(start_server, tab):
    server = start_server()
    create(server, "m")
    feed(server, "m", 10, broken=10)
    tab.open(server.url + "/#monitors/m")
    tab.named("button", "Acknowledge")
    tab.script("window.plain = fetch; window.fetch = () => Promise.reject(new TypeError())")
    tab.refresh_now()
    tab.one("#fault")
    tab.press("Acknowledge")
    assert tab.one("#alarm-outcome .problem").text.startswith("Not acknowledged.")
    tab.script("window.fetch = plain")
    tab.shows("Not acknowledged. The server is back")
    tab.lacks(".problem, #fault")
    server.http("POST", "/v1/monitors/m:acknowledge", {})
    tab.refresh_now()
    tab.named(".title .badge", "alarm, acknowledged")
    assert "Not acknowledged" not in tab.text()


def test_an_alarm_is_acknowledged_and_restarted_by_keyboard(start_server, tab):
    server = start_server()
    create(server, "m")
    feed(server, "m", 10, broken=10)
    tab.open(server.url + "/#monitors/m")
    tab.named("button", "Acknowledge").send_keys(Keys.ENTER)
    tab.until(lambda: tab.texts(".actions button:enabled") == ["Restart"])
    assert server.http("GET", "/v1/monitors/m")["overall"]["acknowledged"]

    tab.keys(Keys.TAB, Keys.ENTER)
    tab.driver.switch_to.alert.dismiss()
    assert server.http("GET", "/v1/monitors/m")["overall"]["alarm"]
    tab.press("Restart")
    tab.driver.switch_to.alert.accept()
    tab.lacks(".actions button")
    assert not server.http("GET", "/v1/monitors/m")["overall"]["alarm"]
    tab.titled("m ")
    assert tab.texts("text.action") == ["acknowledged", "restarted"]
    tab.press("Table of 10 windows")
    tab.one(".charts tbody tr")
    cells = tab.texts(".charts td[data-heading=Alarm]")
    assert cells[0] == "fired, restarted since" and not any("ON" in each for each in cells)


@on_a_phone
def test_a_version_has_its_own_chart_and_its_shift_can_be_acknowledged(start_server, tab):
    server = start_server()
    create(server, "m", window=f"{streams.DAY}s")
    rows = streams.steady(np.random.default_rng(1), 3, 2000, 0.9)
    rows["scores"] += 2 * (rows["times"] >= streams.last_midnight() - streams.DAY)
    batch = {name: values.tolist() for name, values in rows.items()}
    server.http("POST", "/v1/monitors/m:append", {**batch, "versions": [MARKUP] * 6000})
    streams.caught_up(server, "m")
    tab.open(server.url + "/#monitors/m")
    tab.shows(f"Version {MARKUP}")
    assert tab.texts(".charts summary .badge.bad") == ["score shift"] and not tab.all("img")
    assert [each.get_attribute("d").count("M") for each in tab.all("path.alarmed")] == [1, 1]
    tab.titled("(1) ")
    assert tab.texts(".states code") == ["--new-reference"]
    tab.press("Acknowledge")
    tab.shows("score shift, acknowledged")
    tab.assert_fits()


@at_both_widths
def test_updates_keep_the_place_the_focus_and_the_selection(start_server, tab):
    server = start_server()
    for number in range(40):
        create(server, f"m{number:02}")
    tab.open(server.url)
    link = tab.named("a", "m20")
    tab.script("arguments[0].focus(); getSelection().selectAllChildren(arguments[0])", link)
    place = tab.top_of(link)
    assert tab.script("return scrollY") > 0

    feed(server, "m39", 10, broken=10)
    tab.until(lambda: tab.texts("tbody a")[0] == "m39")
    assert abs(tab.top_of(link) - place) <= 1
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
        tab.titled("Out of date")

    server.process.send_signal(signal.SIGSTOP)
    tab.refresh_now()
    assert_warned()
    server.process.send_signal(signal.SIGCONT)
    tab.lacks("#fault")
    assert badge.value_of_css_property("background-color") == green
    server.kill()
    tab.refresh_now()
    assert_warned()
    tab.assert_fits()


@on_a_phone
def test_a_monitor_with_no_recent_rows_says_so_however_far_one_scrolls(fleet, tab):
    tab.open(fleet.url + "/#monitors/idle")
    tab.press("Table of 3 windows")
    tab.one(".charts tbody tr")
    tab.script("scrollTo(0, 1e6)")
    caution = tab.one("#caution")
    assert hour_text(501)[:13] in caution.text and tab.in_view(caution)
    assert tab.script("return scrollY") > 0 and not tab.all(".badge.good")


def test_labels_that_follow_the_score_are_never_shown_as_healthy(start_server, tab):
    server = start_server()
    create(server, "m", window=f"{streams.DAY}s", wait="0s")
    rows = streams.steady(np.random.default_rng(1), 3, 2000, 0.9, share=0.3)
    rows["labels"] = np.where(rows["scores"] > 0.5, rows["labels"], -1)
    server.http("POST", "/v1/monitors/m:append", streams.as_csv(rows).encode())
    streams.caught_up(server, "m")
    tab.open(server.url + "/#monitors/m")
    tab.named(".title .badge", "selective labels")
    assert "follow the score" in tab.one("#caution").text and "--weight" in tab.texts("code")
    assert tab.texts(".readout dd")[1].endswith("(selective labels)") and not tab.all(".good")
    tab.assert_fits()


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
    assert tab.texts("tbody a") == ["sound"]
    tab.titled("(1) ")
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
