import json
import re
import subprocess

import pytest
import yaml

from support import alerting, programs
from support.programs import DATA, ROOT
from support.waiting import eventually

DEPLOY = ROOT / "deploy"
DASHBOARD = json.loads((DEPLOY / "grafana" / "dashboards" / "rankbound.json").read_text())
ODD_SEGMENT = 'a "b"\\\n{c}'


@pytest.fixture
def busy_server(start_server, rankbound):
    """Has a model, an empty monitor, and one with both alarms and a shift."""
    server = start_server()
    table = DATA / "uci" / "ionosphere.csv"
    flags = ("--label", "Class", "--positive", "good", "--learner", "svm", "--kernel", "linear")
    rankbound("train", table, *flags, *server.flags)
    server.http("POST", "/v1/monitors", {"monitor_id": "empty"})
    settings = {"floor": 0.9, "max_segments": 2, "window": "3600s"}
    settings |= {"threshold": 500, "require": ["sensitivity=0.9"]}
    server.http("POST", "/v1/monitors", {"monitor_id": "fraud", "settings": settings})
    rows = range(3000)
    batch = {
        # The scores double on the third day.
        "scores": [at * 7919 % 1009 * (1 + (at > 2000)) for at in rows],
        "labels": [at % 3 == 0 for at in rows],
        "times": [1_700_000_000 + 90 * at for at in rows],
        "segments": [ODD_SEGMENT for _ in rows],
        "versions": ["v1" for _ in rows],
    }
    server.http("POST", "/v1/monitors/fraud:append", batch)
    return server


def test_promtool_passes_the_metrics_and_the_rules(busy_server):
    metrics = busy_server.http("GET", "/metrics")
    subprocess.run(["promtool", "check", "metrics"], input=metrics, text=True, check=True)
    assert "nan" not in metrics.lower().split() and 'auc{monitor="empty"}' not in metrics
    rules = DEPLOY / "prometheus" / "rules_test.yml"
    subprocess.run(["promtool", "test", "rules", rules], check=True)


def test_no_counter_falls_when_a_label_is_corrected_or_a_score_comes_after_all(start_server):
    server = start_server()
    server.http("POST", "/v1/monitors", {"monitor_id": "m"})

    def series_after(table):
        server.http("POST", "/v1/monitors/m:append", table.encode())
        lines = server.http("GET", "/metrics").splitlines()
        pairs = (line.rsplit(" ", 1) for line in lines if not line.startswith("#"))
        counters = tuple(line.split()[2] for line in lines if line.endswith(" counter"))
        return {name: float(value) for name, value in pairs}, counters

    before, counters = series_after("id,score,label\na,1,1\nb,2,0\nc,,\nd,3,\n")
    after, _ = series_after("id,score,label\na,1,0\nc,5,0\n")
    fallen = {name.partition("{")[0] for name in before if after.get(name, 0) < before[name]}
    assert {"rankbound_monitor_rows", "rankbound_monitor_missing_scores"} <= fallen
    assert counters and not fallen & set(counters)
    for rated in re.findall(r"\b(?:i?rate|increase)\((\w+)", json.dumps(DASHBOARD)):
        assert rated.endswith(("_total", "_bucket")), rated


def test_the_dashboard_uses_the_provisioned_data_source():
    provisioned = DEPLOY / "grafana" / "provisioning" / "datasources" / "prometheus.yml"
    (source,) = yaml.safe_load(provisioned.read_text())["datasources"]
    targets = [target for panel in DASHBOARD["panels"] for target in panel["targets"]]
    users = [*DASHBOARD["panels"], *targets, *DASHBOARD["templating"]["list"]]
    assert {user["datasource"]["uid"] for user in users} == {source["uid"]}
    assert "__inputs" not in DASHBOARD


@pytest.fixture
def prometheus(busy_server, start_server, tmp_path):
    """Queries a real Prometheus that has scraped the server a few times."""
    busy_server.stop()
    server = start_server(env={"RANKBOUND_READ_TOKEN": alerting.TOKEN})
    with alerting.prometheus(tmp_path, server) as query:
        eventually(lambda: query("count_over_time(rankbound_calls_total[1m]) > 3"))
        yield query


def test_prometheus_answers_every_query_of_the_dashboard(prometheus):
    for panel in DASHBOARD["panels"]:
        for target in panel["targets"]:
            expression = target["expr"].replace("$monitor", "fraud")
            series = prometheus(expression.replace("$__rate_interval", "1m"))
            assert series and all(each["value"][1] != "NaN" for each in series), expression

    def labels(expression, name):
        return {each["metric"][name] for each in prometheus(expression)}

    (variable,) = DASHBOARD["templating"]["list"]
    metric, label = variable["query"].removeprefix("label_values(").removesuffix(")").split(", ")
    assert labels(metric, label) == {"empty", "fraud"}
    assert labels('rankbound_monitor_alarm{segment!="",version=""}', "segment") == {ODD_SEGMENT}
    assert labels('rankbound_monitor_segment_floor{version!=""}', "version") == {"v1"}
    assert len(prometheus('rankbound_monitor_alarm{monitor="fraud",segment=""}')) == 1
    assert labels('ALERTS{alertstate="firing"}', "alertname") == {
        "RankboundAucBelowFloor",
        "RankboundLimitPassed",
        "RankboundScoreShift",
    }


def test_the_alarm_tile_tells_a_monitor_that_nobody_watches_from_a_quiet_one(prometheus):
    (tile,) = [panel for panel in DASHBOARD["panels"] if panel["title"] == "Alarm"]
    shown = tile["fieldConfig"]["defaults"]["mappings"][0]["options"]
    for monitor, text in {"fraud": "ON", "empty": "off", "gone": "UNKNOWN"}.items():
        (series,) = prometheus(tile["targets"][0]["expr"].replace("$monitor", monitor))
        assert shown[series["value"][1]]["text"] == text


def test_the_monitor_demo_fires_only_after_the_fall():
    env = programs.environment({"RANKBOUND_BUILD": str(programs.BUILD)})
    demo = ["tools/demo_monitor.sh", "0"]
    output = subprocess.check_output(demo, cwd=ROOT, env=env, stdin=subprocess.DEVNULL, text=True)
    before, after = output.split("The model breaks here")
    assert "No alarm" in before and "ALARM" not in before and "ALARM since" in after
