"""Monitors on untidy traffic, and on untidy files."""

import numpy as np
import openpyxl
import pytest
from openpyxl.styles.cell_style import StyleArray

from support import traffic
from support.programs import DATA

FAULTS = DATA / "faults"


def test_readings_and_alarms_do_not_depend_on_arrival_or_on_restarts(start_server):
    server = start_server()
    random = np.random.default_rng(1)
    rows = traffic.fortnight(random, fall=0.7)
    results = []
    for arrival in traffic.ARRIVALS:
        traffic.create(server, arrival.__name__, floor=0.8)
        for number, batch in enumerate(arrival(rows, random)):
            traffic.send(server, arrival.__name__, batch)
            if number == 1 and results:
                server.kill()
                server = start_server()
        results.append(traffic.final_readings(server, arrival.__name__))
    # Batches that are sorted by score keep their windows open for a quarter of an hour.
    *closed, still_open = results
    assert all(readings == results[0] for readings in closed)
    for figure in ("window_auc", "auc", "lower", "upper"):
        assert [each[figure] for each in still_open] == [each[figure] for each in results[0]]
    alarms = [reading["alarm"] for reading in results[0]]
    assert not any(alarms[:7]) and all(alarms[9:])


def test_labels_that_come_sooner_for_high_scores_fool_no_interval(server):
    fooled = biased = 0
    for seed in range(15):
        random = np.random.default_rng(seed)
        traffic.create(server, "sooner", traffic.true_auc())
        batches = traffic.labels_sooner_for_high_scores(traffic.fortnight(random), random)
        looks = [traffic.send(server, "sooner", batch) for batch in batches]
        server.http("DELETE", "/v1/monitors/sooner")
        assert not any(look["overall"]["alarm"] for look in looks)
        assert not any(traffic.misses(look["final_guaranteed"]) for look in looks)
        assert looks[-1]["final_guaranteed"]["lower"] > traffic.true_auc() - 0.05
        fooled += any(traffic.misses(look["guaranteed"]) for look in looks)
        biased += any(look["overall"].get("auc", 1) < traffic.true_auc() - 0.05 for look in looks)
    assert fooled <= 2 and biased > 10


def test_batches_sorted_by_score_raise_no_alarm_with_a_hold_or_without(server):
    random = np.random.default_rng(2)
    batches = traffic.sorted_by_score(traffic.fortnight(random), random)
    fired = {}
    for hold in ("0s", "3600s"):
        traffic.create(server, f"hold{hold}", traffic.true_auc(), hold)
        looks = [traffic.send(server, f"hold{hold}", batch) for batch in batches]
        fired[hold] = any(look["overall"]["alarm"] for look in looks)
        assert not traffic.final_readings(server, f"hold{hold}")[-1]["alarm"]
    assert fired == {"0s": False, "3600s": False}


def test_a_daily_cycle_raises_no_alarm_in_daily_windows_and_is_pointed_out_in_hourly_ones(server):
    random = np.random.default_rng(3)
    (batch,) = traffic.batches(traffic.fortnight(random, rows=60_000), [slice(None)])
    traffic.create(server, "daily", floor=0.82)
    daily = traffic.send(server, "daily", batch)
    assert not daily["overall"]["alarm"] and not traffic.misses(daily["guaranteed"])
    assert daily["notes"] == []

    server.http("POST", "/v1/monitors?monitor_id=hourly-cycle&window=3600s")
    hourly = traffic.send(server, "hourly-cycle", batch)
    assert hourly["pooled_auc"] == pytest.approx(traffic.true_auc(), abs=0.01)
    assert "choose a window that spans a whole cycle" in hourly["summary"]


@pytest.fixture
def push(rankbound, server, tmp_path):
    """Pushes files to a new monitor with daily windows, and returns its readings."""
    name = tmp_path.name
    rankbound("monitor", "create", name, "--window", "1d", *server.flags)

    def run(*arguments, status=0):
        done = rankbound("monitor", "push", name, *arguments, *server.flags, status=status)
        return done.stderr if status else traffic.final_readings(server, name)

    return run


def test_a_date_without_hyphens_is_a_date(push):
    readings = push(FAULTS / "time_yyyymmdd.csv")
    assert [(each["window_start"][:10], each["window_auc"]) for each in readings] == [
        ("2025-03-01", 3 / 4),
        ("2025-03-02", 3 / 4),
    ]


def test_a_workbooks_east_asian_dates_are_dates(push, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["time", "label", "score"])
    book.active.append([45717.5, 1, 0.5])
    book.active["A2"]._style = StyleArray([0, 0, 0, 31, 0, 0, 0, 0, 0])  # A built-in number format.
    book.save(tmp_path / "rows.xlsx")
    assert push("rows.xlsx")[0]["time"] == "2025-03-01T12:00:00Z"


def test_an_offset_may_follow_a_space(push):
    (reading,) = push(FAULTS / "time_space_before_offset.csv")
    assert (reading["window_auc"], reading["time"]) == (13 / 16, "2025-03-01T18:15:00Z")


def test_two_columns_of_times_are_refused(push):
    assert 'both "event_time" and "ts"' in push(FAULTS / "two_time_columns.csv", status=2)


@pytest.mark.parametrize(
    "scores, labels",
    [("ids_scores.csv", "ids_labels_float.csv"), ("labels_pending_none.csv", "labels_later.csv")],
)
def test_labels_join_scores_that_a_frame_wrote(push, scores, labels):
    push(FAULTS / scores, "--positive", 1)
    (reading,) = push(FAULTS / labels)
    assert (reading["window_auc"], reading["labelled_share"]) == (13 / 16, 1)
