import random
from statistics import NormalDist

import grpc
import pytest

from support.programs import DATA
from support.waiting import eventually

START = 1_700_000_000


def stream(count, auc, seed, first=0):
    """Rows of (id, time, label, score): binormal, 10% positive, one a second."""
    draw = random.Random(seed)
    shift = NormalDist().inv_cdf(auc) * 2**0.5
    labels = [int(draw.random() < 0.1) for _ in range(count)]
    return [
        (f"r{first + at}", START + first + at, label, draw.gauss(shift * label, 1))
        for at, label in enumerate(labels)
    ]


def csv(rows, columns=("id", "time", "label", "score")):
    places = [("id", "time", "label", "score").index(column) for column in columns]
    lines = [columns, *([row[place] for place in places] for row in rows)]
    return "".join(",".join(map(str, line)) + "\n" for line in lines)


class Monitor:
    def __init__(self, rankbound, server, name, *settings):
        self.rankbound, self.server, self.name = rankbound, server, name
        self.run("create", *settings, *(() if "--window" in settings else ("--window", "1h")))

    def run(self, verb, *arguments, **options):
        return self.rankbound("monitor", verb, self.name, *arguments, *self.server.flags, **options)

    def push(self, text, *flags):
        return self.run("push", "-", "--json", *flags, stdin=text).json()

    def state(self):
        return self.run("show", "--json").json()

    def settled(self):
        return eventually(lambda: (state := self.state())["pending_count"] == 0 and state)


@pytest.fixture
def monitor(rankbound, server):
    return lambda name, *settings: Monitor(rankbound, server, name, *settings)


def test_the_alarm_fires_on_a_fall_and_can_be_acknowledged_and_restarted(monitor):
    fraud = monitor("fall", "--floor", 0.8)
    before = fraud.push(csv(stream(20000, 0.85, 1)))["monitor"]["overall"]
    assert before["lower"] < 0.85 < before["upper"] < before["lower"] + 0.04
    assert not before["alarm"]

    after = fraud.push(csv(stream(4000, 0.7, 2, first=20000)))["monitor"]["overall"]
    assert after["alarm"] and after["lower"] > 0.8  # The long good past hides the fall.
    assert "The alarm fired on the rows up to 2023-11-15" in fraud.run("show").stdout

    seen = fraud.run("acknowledge", "--json").json()["overall"]
    assert seen["alarm"] and seen["acknowledged"]
    restarted = fraud.run("acknowledge", "--restart", "--json").json()["overall"]
    assert not restarted["alarm"] and restarted["lower"] == after["lower"]
    assert fraud.push(csv(stream(4000, 0.7, 3, first=24000)))["monitor"]["overall"]["alarm"]


@pytest.mark.parametrize("timed", [True, False])
def test_sorting_and_batching_do_not_change_the_result(rankbound, server, api, timed):
    rows = stream(6000, 0.85, 4)
    stub = api.MonitorServiceStub(server.channel())
    monitors = []
    for key, size in ((0, 6000), (3, 6000), (3, 500), (2, 700)):
        name = f"order-{timed}-{key}-{size}"
        # Rows without a time must not straddle the end of a window.
        settings = ("--floor", 0.8, "--wait", "3s", "--window", "1h" if timed else "1d")
        monitors.append(Monitor(rankbound, server, name, *settings))
        ordered = sorted(rows, key=lambda row: row[key])
        for at in range(0, len(rows), size):
            ids, times, labels, scores = zip(*ordered[at : at + size])
            arrays = dict(ids=ids, labels=labels, scores=scores, times=times if timed else ())
            stub.Append(api.AppendRequest(name=name, **arrays))
    readings = [each.settled()["overall"] for each in monitors]
    assert len({(r["auc"], r["lower"], r["upper"], r["alarm"]) for r in readings}) == 1
    assert readings[0]["lower"] < 0.85 < readings[0]["upper"] and not readings[0]["alarm"]


@pytest.mark.parametrize("auc", [0.5, 0.85])
def test_a_sorted_file_with_no_ids_or_times_is_unbiased_and_counts_once(monitor, auc):
    bare = monitor(f"bare{auc}", "--floor", auc - 0.05)
    text = csv(sorted(stream(60000, auc, 5), key=lambda row: row[3]), ("label", "score"))
    assert len(text) > 2**20  # It travels in more than one message.
    reading = bare.push(text)["monitor"]["overall"]
    assert reading["lower"] < auc < reading["upper"] and not reading["alarm"]
    again = bare.push(text)
    assert again["duplicate_count"] == 60000 and again["monitor"]["overall"] == reading


def test_labels_join_their_scores_by_id_in_either_order(monitor):
    rows = stream(1000, 0.85, 6)
    whole = monitor("whole").push(csv(rows))["monitor"]["overall"]
    apart = monitor("apart")
    apart.push(csv(rows[500:], ("id", "label")))
    assert apart.push(csv(rows, ("id", "time", "score")))["monitor"]["pending_count"] == 500
    assert apart.push(csv(rows[:500], ("id", "label")))["monitor"]["overall"] == whole

    assert apart.push(csv(rows))["duplicate_count"] == 1000
    conflict = apart.push(f"id,label\nr7,{1 - rows[7][2]}\n")
    assert (conflict["conflict_count"], conflict["conflicting_ids"]) == (1, ["r7"])
    assert conflict["monitor"]["overall"] == whole


def test_a_label_after_the_wait_still_counts(monitor):
    slow = monitor("slow", "--wait", "200ms")
    slow.push("id,score,label\na,0.9,\nb,0.1,0\nc,0.2,0\nd,0.3,0\n")
    assert slow.settled()["overall"]["labelled_share"] == 0.75
    overall = slow.push("id,label\na,1\n")["monitor"]["overall"]
    assert (overall["auc"], overall["labelled_share"]) == (1, 1)


def test_check_passes_only_when_every_state_is_allowed(monitor):
    live = monitor("checked", "--floor", 0.8)
    assert live.run("check", status=1).stdout.startswith("Too little data")
    live.run("check", "--allow", "too-little-data")
    live.push(csv(stream(2000, 0.95, 11), ("label", "score")))
    assert live.run("check").stdout.startswith("No alarm. Recent AUC 0.9")
    live.push(csv(stream(2000, 0.5, 12)))
    assert live.run("check", "--json", status=1).json()["state"] == "MONITOR_STATE_ALARM"


def test_update_takes_a_floor_from_a_certificate_and_says_what_it_did(monitor, rankbound, server):
    flags = ("--label", "Class", "--positive", "good", "--learner", "svm", "--kernel", "linear")
    run = rankbound(
        "train", DATA / "uci" / "ionosphere.csv", *flags, "--json", *server.flags
    ).json()
    bound = run["certificate"]["auc_lower_bound"]
    created = monitor("certified", "--floor-model", run["model"])
    assert created.state()["settings"]["floor"] == bound

    updated = monitor("updated")
    said = updated.run("update", "--floor-model", run["model"], "--retention", "90d").stdout
    assert "The alarm keeps its evidence" in said and "The retention is now 90 days" in said
    assert updated.state()["settings"]["floor"] == bound
    assert "--warning-level" in updated.run("update", "--warning-level", 0.1, status=2).stderr


def test_a_challenger_may_be_a_column_or_a_file_of_its_own(monitor):
    rows = stream(9000, 0.7, 13)
    better = [f"{score + label}" for _, _, label, score in rows]
    header, *lines = csv(rows).splitlines()
    together = monitor("together", "--challenger", "v2")
    table = "".join(f"{line},{more}\n" for line, more in zip([header, *lines], ["v2", *better]))
    (challenger,) = together.push(table)["monitor"]["challengers"]
    assert challenger["verdict"] == "SWITCH_VERDICT_SWITCH"
    true_lead = NormalDist().cdf(NormalDist().inv_cdf(0.7) + 0.5**0.5) - 0.7
    assert challenger["guaranteed"]["lower"] < true_lead < challenger["guaranteed"]["upper"]

    apart = monitor("shadowed")
    shadow = csv([(*row[:3], score) for row, score in zip(rows, better)], ("id", "score"))
    refusal = apart.run("push", "-", "--challenger", "v2", stdin=shadow, status=2)
    assert "no challenger" in refusal.stderr
    apart.run("update", "--challenger", "v2")
    apart.push(shadow, "--challenger", "v2")
    assert apart.push(csv(rows))["monitor"]["challengers"] == [challenger]


def test_show_looks_back_to_the_windows_that_have_their_labels(monitor):
    rows = stream(2400, 0.85, 14)
    late = monitor("late-labels", "--window", "1m", "--wait", "60d")
    late.push(csv(rows, ("id", "time", "score")))
    late.push(csv(rows[:1000], ("id", "label")))
    windows = late.run("show").stdout.partition("The latest windows that have their labels")[2]
    assert windows.count("100.0%") == 10


def test_windows_match_evaluate_and_one_class_is_undefined(monitor, rankbound, server):
    rows = stream(2800, 0.85, 7)  # START is 800 seconds into an hour.
    hourly = monitor("hourly")
    hourly.push(csv([*rows, ("x", START + 3000, 0, 0.5), ("y", START + 7000, 1, 0.5)]))
    first, second, third = hourly.run("readings", "--json").json()["readings"]
    alone = rankbound("evaluate", "-", "--json", stdin=csv(rows)).json()
    assert (first["window_auc"], first["window_lower"]) == (
        alone["auc"],
        alone["guaranteed"]["lower"],
    )
    assert "window_auc" not in second and second["window_negative_count"] == 1
    assert second["window_complete"] and not third["window_complete"]

    def starts(query):
        page = server.http("GET", f"/v1/monitors/hourly/readings?{query}")
        return [reading["window_start"][11:13] for reading in page["readings"]], page

    assert starts("start_time=2023-11-14T23:30:00Z&end_time=2023-11-14T23:45:00Z")[0] == ["23"]
    hours, page = starts("newest_first&page_size=2")
    assert hours == ["00", "23"]
    assert starts(f"newest_first&page_token={page['next_page_token']}")[0] == ["22"]


def test_a_segment_can_fire_alone_and_one_too_many_counts_among_all_rows(monitor):
    regions = monitor("regions", "--floor", 0.75, "--max-segments", 2)
    lines = [f"{START},{label},{score},north\n" for _, _, label, score in stream(20000, 0.9, 8)]
    lines += [f"{START},{label},{score},south\n" for _, _, label, score in stream(3000, 0.55, 9)]
    header = "time,label,score,region\n"
    state = regions.push(header + "".join(lines), "--by", "region")["monitor"]
    assert [reading["alarm"] for reading in (state["overall"], *state["segments"])] == [0, 0, 1]
    pushed = regions.run("push", "-", "--by", "region", stdin=f"{header}{START},1,0.5,west\n")
    assert "--max-segments" in pushed.stderr and "one too many" in pushed.stdout
    after = regions.state()
    assert after["overall"]["positive_count"] == state["overall"]["positive_count"] + 1


def test_a_kill_loses_nothing_and_spends_nothing(start_server, rankbound, monitor):
    rows = stream(9000, 0.7, 10)
    rows[8000] = (*rows[8000][:2], "", rows[8000][3])
    steady = monitor("steady", "--floor", 0.8)
    killed = Monitor(rankbound, start_server(), "steady", "--floor", 0.8)
    for at in range(0, 9000, 1500):
        steady.push(csv(rows[at : at + 1500]))
        killed.push(csv(rows[at : at + 1500]))
        killed.server.kill()
        killed.server = start_server()
        assert killed.push(csv(rows[at : at + 1500]))["duplicate_count"] == 1500
    assert killed.state()["pending_count"] == 1
    for each in (steady, killed):
        each.push("id,label\nr8000,1\n")
    assert killed.state()["overall"] == steady.state()["overall"]
    assert killed.run("readings").stdout == steady.run("readings").stdout


def test_a_live_stream_is_answered_batch_by_batch_and_watched(monitor, server, api):
    monitor("live")
    stub = api.MonitorServiceStub(server.channel())
    watch = stub.WatchMonitor(api.GetMonitorRequest(name="monitors/live"), timeout=60)
    assert next(watch).overall.positive_count == 0
    batch = dict(name="live", scores=[0.9, 0.1], labels=[True, False])
    requests = [api.AppendRequest(request_id=mark, **batch) for mark in "aab"]
    assert [answer.accepted_count for answer in stub.AppendLive(iter(requests))] == [2, 0, 2]
    assert any(seen.overall.positive_count == 2 for seen in watch)
    stub.DeleteMonitor(api.DeleteMonitorRequest(name="live"))
    with pytest.raises(grpc.RpcError) as end:
        list(watch)
    assert end.value.code() == grpc.StatusCode.NOT_FOUND


@pytest.mark.parametrize(
    "text, words",
    [
        ("score\n0.5\n", "label"),
        ("id,score,label\n,0.5,\n", "line 2: a score without a label needs an id"),
        ("score,label,time\n0.5,1,noon\n", 'line 2: "noon"'),
        ("score,label,time\n0.5,1,2999-01-01\n", "ahead of the server's clock"),
        ("score,label\n0.5,bad\n0.1,good\n", "--positive"),
    ],
)
def test_bad_rows_are_refused_whole(start_server, rankbound, text, words):
    strict = Monitor(rankbound, start_server(), "strict")
    before = strict.state()
    assert words in strict.run("push", "-", stdin=text, status=2).stderr
    assert strict.state() == before


@pytest.mark.parametrize(
    "flag, value, words",
    [
        ("--floor", 80, "between 0 and 1"),
        ("--window", 5, "with its unit"),
        ("--retention", "1m", "windows"),
        ("--false-alarm-budget", 0, "positive rows"),
    ],
)
def test_bad_settings_are_refused(rankbound, server, flag, value, words):
    refusal = rankbound("monitor", "create", "bad", flag, value, *server.flags, status=2)
    assert words in refusal.stderr
