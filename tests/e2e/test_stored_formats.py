"""Every format version of the database opens, whole, and goes on working."""

import math

import pytest


@pytest.fixture
def server(open_stored):
    return open_stored("v1.db")


def test_a_database_of_version_1(server):
    (run,) = server.http("GET", "/v1/runs")["runs"]
    assert (run["state"], run["model"]) == ("RUN_STATE_SUCCEEDED", "models/small")
    assert server.http("POST", "/v1/models/small:verify?dataset=small")["verified"]
    assert len(server.http("POST", "/v1/models/small:predict?dataset=small")["scores"]) == 46

    # The monitor holds rows r0 to r199. Row r190 lacks its label, and holds back the last nine.
    known = {"ids": ["r1", "r190"], "labels": [True, False]}
    answer = server.http("POST", "/v1/monitors/m:append", known)
    assert (answer["duplicate_count"], answer["conflict_count"]) == (1, 0)
    overall, segments = answer["monitor"]["overall"], answer["monitor"]["segments"]
    assert (overall["positive_count"], overall["alarm_time"]) == (100, "2023-11-14T22:13:47Z")
    assert [(each["segment"], each["positive_count"]) for each in segments] == [
        ("x", 50),
        ("y", 50),
    ]
    *_, last_complete, still_open = server.http("GET", "/v1/monitors/m/readings")["readings"]
    assert (last_complete["window_auc"], last_complete["window_positive_count"]) == (0.54, 30)
    assert still_open["window_positive_count"] == 20
    assert overall["auc"] == pytest.approx(0.59, abs=0.01)


def test_what_version_1_stored_is_shown_in_words(server, rankbound):
    (run,) = server.http("GET", "/v1/runs")["runs"]
    certificate = run["certificate"]

    for kind, name in (("run", run["name"]), ("model", "models/small")):
        shown = rankbound(kind, "show", name, *server.flags).stdout
        for words in (run["summary"], certificate["model_digest"], *certificate["assumptions"]):
            assert words in shown
        row = rankbound(kind, "list", *server.flags).stdout.splitlines()[1]
        assert f"{math.floor(certificate['auc_lower_bound'] * 1e4) / 1e4:.4f}" in row
    assert "0.540 (" in rankbound("monitor", "readings", "m", *server.flags).stdout
    assert "What the alarm promises" in rankbound("monitor", "show", "m", *server.flags).stdout


def test_a_database_of_version_2(open_stored):
    """Its monitor has the scores of r0 to r99, and the labels of the first 60."""
    server = open_stored("v2.db")
    assert server.http("POST", "/v1/evaluate?dataset=small")["auc"] == 0.75
    labels = {"ids": [f"r{at}" for at in range(100)], "labels": [at % 2 for at in range(100)]}
    answer = server.http("POST", "/v1/monitors/m:append", labels)
    assert (answer["duplicate_count"], answer["accepted_count"]) == (60, 40)
    assert answer["monitor"]["overall"]["auc"] == pytest.approx(0.51)


def test_a_database_of_version_3(open_stored):
    """Its monitor is like that of version 2, and its model has subjects."""
    server = open_stored("v3.db")
    (run,) = server.http("GET", "/v1/runs")["runs"]
    assert run["certificate"]["method"] == "subject-scaled-bet/1"
    assert server.http("POST", "/v1/models/small:verify?dataset=small")["verified"]
    labels = {"ids": [f"r{at}" for at in range(100)], "labels": [at % 2 for at in range(100)]}
    answer = server.http("POST", "/v1/monitors/m:append", labels)
    assert (answer["duplicate_count"], answer["accepted_count"]) == (60, 40)
