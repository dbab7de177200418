"""Streams on which a monitor with no special flag could page for nothing, or miss a fall."""

import re
import time

import numpy as np
import pytest

from support import streams
from support.streams import DAY, as_csv, gap, pick, steady
from support.waiting import eventually

# A stream ends at an hour of yesterday, or at noon today, which leaves its last window open. Rows
# may lie ahead of the clock, so they are the same whenever the test runs.
NOON_TODAY = 36
ENDS = pytest.mark.parametrize("hour", [1, 9, 17, 24, NOON_TODAY])
# A monitor keeps weighted rows at random, so at 95% its interval would miss in some runs.
WHATEVER_THE_DRAW = ("--confidence", 0.999999)


def end_at(hour):
    return streams.last_midnight() - DAY + 3600 * hour


class Monitor:
    def __init__(self, rankbound, server, name):
        self.rankbound, self.server, self.name = rankbound, server, name

    def run(self, verb, *arguments, **options):
        return self.rankbound("monitor", verb, self.name, *arguments, *self.server.flags, **options)

    def push(self, rows, *flags, **headings):
        return self.run("push", "-", *flags, stdin=as_csv(rows, **headings))

    def now(self):
        return streams.caught_up(self.server, self.name)

    def after_the_wait(self):
        self.run("update", "--wait", "1ms")
        return eventually(lambda: (monitor := self.now())["pending_count"] == 0 and monitor)


@pytest.fixture
def create(rankbound, server, tmp_path):
    def make(*settings):
        monitor = Monitor(rankbound, server, tmp_path.name)
        monitor.promise = monitor.run("create", *settings).stdout
        return monitor

    return make


@pytest.fixture
def random():
    return np.random.default_rng(1)


def states(monitor):
    return [state.removeprefix("MONITOR_STATE_") for state in monitor["states"]]


def causes(monitor, state="ALARM"):
    return [
        (cause["figure"], cause["segment"] + cause["version"])
        for cause in monitor["causes"]
        if cause["state"] == f"MONITOR_STATE_{state}"
    ]


def holds(bound, value):
    return bound["lower"] <= value <= bound["upper"]


@ENDS
def test_a_fall_to_noise_is_not_ok_with_no_floor_given(create, random, hour):
    end = end_at(hour)
    rows = steady(random, 2, 5000, 0.85, end)
    monitor = create()
    monitor.push(streams.lower_auc(rows, rows["times"] > end - DAY, 0.85, 0.5))
    monitor.run("check", status=1)
    assert "The floor is taken from the first" in monitor.promise


def test_a_floor_from_the_stream_is_named_and_raises_the_alarm(create, random):
    rows = steady(random, 4, 5000, 0.85)
    monitor = create()
    monitor.push(streams.lower_auc(rows, rows["times"] > rows["times"][-1] - DAY, 0.85, 0.5))
    now = monitor.now()
    assert causes(now) == [("auc", "")] and 0.7 < now["overall"]["floor"] < 0.82
    assert f"The floor of {now['overall']['floor']:.3f} was taken from" in now["summary"]


@ENDS
def test_a_daily_cycle_raises_nothing(create, random, hour):
    monitor = create("--floor", 0.8)
    monitor.push(streams.with_daily_cycle(random, 3, 6700, end_at(hour)))
    monitor.run("check")


@pytest.mark.parametrize("burst_seconds", [60, DAY])
def test_bursts_of_one_customer_count_once(create, random, burst_seconds):
    monitor = create("--floor", 0.78)
    rows = streams.in_bursts(random, 2, 1000, 0.8, burst_seconds, end_at(NOON_TODAY))
    assert "customer_id" in monitor.push(rows, subjects="customer_id").stderr
    now = monitor.now()
    assert "ALARM" not in states(now) and "Each subject counts once" in now["summary"]
    assert now["guaranteed"]["upper"] - now["guaranteed"]["lower"] > 0.07
    assert "window-of-subjects" in now["alarm_assumption_ids"]
    assert "window-is-a-sample" not in now["guaranteed"]["assumption_ids"]


@ENDS
def test_labels_for_high_scores_only_give_no_alarm_and_no_verdict(create, random, hour):
    rows = steady(random, 1, 8000, 0.85, end_at(hour) - DAY)
    rows["v2"] = random.normal(size=8000) + gap(0.8) * rows["labels"]
    monitor = create("--floor", 0.8, "--challenger", "v2")
    monitor.push(pick(rows, names=("ids", "times", "scores", "v2")))
    monitor.push(pick(rows, rows["scores"] > 1, ("ids", "labels")))
    assert holds(monitor.now()["guaranteed"], 0.85)
    now = monitor.after_the_wait()
    assert states(now)[0] == "SELECTIVE_LABELS" and "follow the score" in now["summary"]
    assert now["challengers"][0]["verdict"] == "SWITCH_VERDICT_UNDECIDED"
    assert "safe to switch" not in now["summary"] and holds(now["final_guaranteed"], 0.85)
    unlabelled = np.sum(rows["scores"] <= 1)
    assert f"no label at the end of the wait: {unlabelled:,}." in now["summary"]


@ENDS
def test_a_fall_that_missing_labels_hide_is_not_ok(create, random, hour):
    rows = steady(random, 1, 8000, 0.7, end_at(hour) - DAY)
    monitor = create("--floor", 0.8)
    monitor.push(pick(rows, names=("ids", "times", "scores")))
    monitor.push(pick(rows, ~rows["labels"] | (rows["scores"] > 0.5), ("ids", "labels")))
    now = monitor.after_the_wait()
    assert "SELECTIVE_LABELS" in states(now) and holds(now["final_guaranteed"], 0.7)
    assert "in the labelled rows; with 95% confidence that of all rows is" in now["summary"]


@pytest.fixture
def payments(random):
    """Twelve days of a model whose AUC is 0.948."""
    return steady(random, 12, 5500, 0.948, share=1 / 11)


def test_declines_give_no_verdict_until_the_let_through_rows_are_weighted(create, random, payments):
    count = len(payments["ids"])
    own_noise = payments["scores"] - gap(0.948) * payments["labels"]
    vendor = 2.2 * payments["labels"] + 0.2 * own_noise + 0.98 * random.normal(size=count)
    is_high = payments["scores"] > 2.55
    labels = np.where(is_high & (random.random(count) > 0.05), -1, payments["labels"])
    rows = {**payments, "labels": labels, "vendor": vendor}
    settings = ("--floor", 0.9, "--wait", "1ms", "--silence", "9d", "--challenger", "vendor")
    monitor = create(*settings)
    monitor.push(rows)
    now = monitor.after_the_wait()
    assert states(now)[0] == "SELECTIVE_LABELS" and "no verdict on the challenger" in now["summary"]

    monitor.run("delete")
    monitor = create(*settings, *WHATEVER_THE_DRAW, "--max-weight", 20)
    monitor.push({**rows, "weight": np.where(is_high, 20, 1)}, "--weight", "weight")
    now = monitor.after_the_wait()
    assert states(now) == ["OK"] and holds(now["final_guaranteed"], 0.948)
    assert now["overall"]["auc"] == pytest.approx(0.948, abs=0.02)
    assert now["challengers"][0]["verdict"] != "SWITCH_VERDICT_SWITCH"


def test_weights_are_used_and_give_a_guarantee_only_with_their_cap(create, random, payments):
    monitor = create("--floor", 0.9, *WHATEVER_THE_DRAW)
    monitor.push(streams.thinned(random, payments), weights="sample_weight")
    now = monitor.now()
    assert states(now) == ["OK"] and now["overall"]["auc"] == pytest.approx(0.948, abs=0.01)
    readings = monitor.run("readings", "--json").json()
    bounds = [now[name] for name in ("guaranteed", "final_guaranteed", "recent_guaranteed")]
    bounds += [value for name, value in readings.items() if name.endswith("_guarantee")]
    assert [bound["kind"] for bound in bounds] == ["GUARANTEE_KIND_APPROXIMATE"] * 6
    assert "`max_weight`" in now["summary"] and "however often" not in now["summary"]
    assert "positive rows" not in now["alarm_promise"]

    monitor.run("update", "--max-weight", 10, "--max-positive-weight", 1)
    now = monitor.now()
    assert now["final_guaranteed"]["kind"] == "GUARANTEE_KIND_ANYTIME"
    assert holds(now["final_guaranteed"], 0.948) and "weight-cap" in now["alarm_assumption_ids"]


def test_two_versions_are_not_pooled(create, random, payments):
    monitor = create("--floor", 0.9)
    rows = streams.with_canary(random, payments, streams.last_midnight() - 6 * DAY)
    monitor.push(rows, versions="model_version")
    now = monitor.now()
    assert states(now) == ["OK"] and [each["version"] for each in now["versions"]] == ["v1", "v2"]
    assert all(holds(each, 0.948) for each in (now["overall"], *now["versions"]))
    assert now["notes"] == []


def test_a_segments_alarm_quotes_its_own_figure_and_a_restart_is_not_ok(create, random):
    rows = steady(random, 6, 5000, 0.9)
    is_small = random.random(len(rows["ids"])) < 0.1
    rows = streams.lower_auc({**rows, "region": np.where(is_small, "x", "y")}, is_small, 0.9, 0.44)
    monitor = create("--floor", 0.75, "--max-segments", 2)
    started = time.strftime("%Y-%m-%d %H:%M:%S", time.gmtime())
    monitor.push(rows, "--by", "region")
    now = monitor.now()
    (cause,) = now["causes"]
    assert now["summary"].startswith(cause["sentence"])
    said = re.match(
        r'ALARM since (.+) UTC: the AUC of segment "x" .* is (0\.\d+) \(', cause["sentence"]
    )
    assert said[1] >= started and float(said[2]) == pytest.approx(0.44, abs=0.06)

    monitor.run("acknowledge", "--restart", "--segment", "x")
    assert 'the AUC of segment "x" seems to be below' in monitor.run("check", status=1).stdout


@pytest.mark.parametrize(
    "change", [lambda s: 0 * s, lambda s: s + 1.5, lambda s: 3 * s], ids=["same", "up", "noisy"]
)
def test_a_shift_shows_in_one_window_with_no_label(create, random, change):
    rows = pick(steady(random, 3, 5000, 0.85), names=("ids", "times", "scores"))
    is_last = rows["times"] >= streams.last_midnight() - DAY
    monitor = create("--wait", "60d")
    monitor.push(pick(rows, ~is_last))
    assert states(monitor.now()) == ["TOO_LITTLE_DATA"]
    monitor.push(pick({**rows, "scores": change(rows["scores"])}, is_last))
    eventually(lambda: causes(monitor.now(), "SCORE_SHIFT"))
    assert monitor.run("check", status=1).stdout.startswith("SCORE SHIFT since")


@pytest.mark.parametrize(
    "change, flags, figure",
    [
        (lambda scores: 9 * scores, (), None),
        (lambda scores: 0 * scores, (), "share_above"),
        (lambda scores: scores + 2, ("--threshold", 2), "share_flagged"),
    ],
)
def test_a_new_version_may_change_its_scale_but_not_break(create, random, change, flags, figure):
    rows = steady(random, 4, 5000, 0.85, streams.last_midnight())
    is_new = rows["times"] > streams.last_midnight() - DAY
    rows["scores"] = np.where(is_new, change(rows["scores"]), rows["scores"])
    monitor = create("--floor", 0.4, *flags)
    monitor.push({**rows, "versions": np.where(is_new, "v2", "v1")}, versions="model_version")
    assert causes(monitor.now(), "SCORE_SHIFT") == ([(figure, "")] if figure else [])


def test_the_first_version_is_held_to_the_reference_table(create, random, tmp_path):
    (tmp_path / "good.csv").write_text(as_csv({"scores": steady(random, 1, 5000, 0.85)["scores"]}))
    rows = steady(random, 1, 5000, 0.85, streams.last_midnight())
    monitor = create("--floor", 0.7, "--reference", tmp_path / "good.csv")
    broken = {**rows, "scores": rows["scores"] + 2, "versions": np.full(5000, "v1")}
    monitor.push(broken, versions="model_version")
    assert causes(monitor.now(), "SCORE_SHIFT") == [("share_above", ""), ("share_above", "v1")]


def test_missing_scores_do_not_swell_during_a_rollout(create, random):
    rows = steady(random, 6, 5000, 0.85, streams.last_midnight())
    is_new = (random.random(30_000) < 0.85) & (rows["times"] > streams.last_midnight() - 3 * DAY)
    rows["scores"][random.random(30_000) < 0.01] = np.nan
    monitor = create("--floor", 0.7)
    monitor.push({**rows, "versions": np.where(is_new, "v2", "v1")}, versions="model_version")
    assert states(monitor.now()) == ["OK"]


@pytest.mark.parametrize("false_positives, is_broken", [(0.0008, False), (0.004, True)])
def test_a_limit_close_to_one_is_watched_too(create, random, false_positives, is_broken):
    rows = steady(random, 6, 5000, 0.85, streams.last_midnight())
    threshold = np.quantile(rows["scores"][rows["labels"] == 0], 1 - false_positives)
    monitor = create("--floor", 0.7, "--threshold", threshold, "--require", "specificity=0.999")
    monitor.push(rows)
    assert causes(monitor.now()) == [("specificity", "")] * is_broken


def test_a_limit_raises_the_alarm_under_its_own_name(create, random):
    rows = steady(random, 4, 5000, 0.85)
    monitor = create("--floor", 0.7, "--threshold", 1, "--require", "sensitivity=0.6")
    monitor.push(streams.lower_auc(rows, rows["times"] > rows["times"][-1] - 2 * DAY, 0.85, 0.75))
    now = monitor.now()
    assert causes(now) == [("sensitivity", "")] and "ON (sensitivity)" in monitor.run("show").stdout
    assert re.search(r"the sensitivity has fallen below 0\.6\. It is 0\.[45]", now["summary"])
    monitor.run("acknowledge", "--restart")
    assert "the sensitivity seems to be below 0.6" in monitor.run("check", status=1).stdout
