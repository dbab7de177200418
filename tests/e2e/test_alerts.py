"""From a fall of the AUC to a webhook, on loopback."""

import numpy as np
import pytest
import yaml

from support import alerting, streams, traffic
from support.alerting import DEPLOY
from support.waiting import eventually


@pytest.fixture
def receiver():
    with alerting.Receiver() as listening:
        yield listening


def fall(server, name="fraud"):
    random = np.random.default_rng(1)
    traffic.create(server, name, floor=0.8)
    (batch,) = traffic.batches(traffic.fortnight(random, fall=1), [slice(None)])
    assert traffic.send(server, name, batch)["overall"]["alarm"]


def append(server, rows):
    server.http("POST", "/v1/monitors/m:append", {name: rows[name].tolist() for name in rows})


def figures_of(message):
    return [cause["figure"] for cause in message["causes"]]


def test_a_fall_reaches_a_webhook_through_prometheus_and_alertmanager(
    start_server, receiver, tmp_path
):
    server = start_server()
    with (
        alerting.alertmanager(tmp_path, receiver.url) as address,
        alerting.prometheus(tmp_path, server, [address]),
    ):
        fall(server)
        (message,) = eventually(lambda: receiver.taken)[0]["attachments"]
        assert message["title"] == "RankboundAucBelowFloor is firing"
        assert message["text"].strip() == "The AUC of fraud has fallen below its floor."
        server.http("POST", "/v1/monitors/fraud:acknowledge")
        (message,) = eventually(lambda: receiver.taken[1:])[0]["attachments"]
        assert message["title"] == "RankboundAucBelowFloor is resolved"


def test_a_segments_name_reaches_the_chat_as_text(start_server, receiver, tmp_path):
    server = start_server()
    server.http("POST", "/v1/monitors?monitor_id=m&floor=0.8&max_segments=1")
    rows = streams.steady(np.random.default_rng(1), 2, 2000, 0.5)
    with (
        alerting.alertmanager(tmp_path, receiver.url) as address,
        alerting.prometheus(tmp_path, server, [address]),
    ):
        append(server, {**rows, "segments": np.full(4000, "<!channel>")})
        eventually(lambda: "Segment: &lt;!channel>." in str(receiver.taken))
    assert "<!" not in str(receiver.taken)


def test_each_new_alarm_or_shift_is_posted_at_once_with_its_causes(start_server, receiver):
    server = start_server(env={"RANKBOUND_WEBHOOK": receiver.url, "no_proxy": "127.0.0.1"})
    settings = {"floor": 0.7, "threshold": 1, "require": ["sensitivity=0.6"], "silence": "864000s"}
    server.http("POST", "/v1/monitors", {"monitor_id": "m", "settings": settings})
    random = np.random.default_rng(1)
    steps = [(0.85, 1, None), (0.74, 1, "sensitivity"), (0.5, 1, "auc"), (0.5, 9, "share_flagged")]
    for day, (auc, spread, figure) in enumerate(steps):
        end = streams.last_midnight() - (3 - day) * streams.DAY
        rows = streams.steady(random, 1, 8000, auc, end)
        append(
            server,
            {**rows, "scores": spread * rows["scores"], "ids": np.char.add(rows["ids"], f"-{day}")},
        )
        if figure:
            eventually(lambda: receiver.taken and figure in figures_of(receiver.taken[-1]))
            assert figure not in [each for old in receiver.taken[:-1] for each in figures_of(old)]
    (cause,) = receiver.taken[0]["causes"]
    assert cause["value"] < cause["limit"] == 0.6 and cause["sentence"] in receiver.taken[0]["text"]
    assert cause["row_time"] < cause["raise_time"] == receiver.taken[0]["time"]


def test_the_compose_file_gives_alertmanager_the_name_and_the_secret_that_the_others_expect():
    def read(path):
        return yaml.safe_load((DEPLOY / path).read_text())

    (manager,) = read("prometheus/prometheus.yml")["alerting"]["alertmanagers"]
    name, port = manager["static_configs"][0]["targets"][0].split(":")
    service = read("compose.yaml")["services"][name]
    assert service["ports"][0].endswith(f":{port}")
    (slack,) = read("alertmanager/alertmanager.yml")["receivers"][0]["slack_configs"]
    assert [f"/run/secrets/{secret}" for secret in service["secrets"]] == [slack["api_url_file"]]


def test_the_servers_own_webhook_is_retried_across_a_kill(start_server, receiver):
    env = {"RANKBOUND_WEBHOOK": receiver.url, "no_proxy": "127.0.0.1"}
    receiver.status = 503
    server = start_server(env=env)
    fall(server)
    eventually(lambda: len(receiver.refused) >= 2)
    assert 'undelivered_messages{monitor="fraud"} 1' in server.http("GET", "/metrics")
    server.kill()

    receiver.status = 200
    server = start_server(env=env)
    eventually(lambda: server.http("GET", "/v1/monitors/fraud")["undelivered_count"] == 0)
    assert eventually(lambda: receiver.taken) == receiver.refused[:1]
    assert receiver.taken[0]["text"].startswith("monitors/fraud: ALARM since")
    log = server.log.read_text()
    assert "the status 503" in log and "secret-path" not in log


@pytest.mark.one_store
def test_all_replicas_wait_as_long_as_the_webhook_says(start_server, receiver, postgres):
    receiver.status = 429
    env = {"RANKBOUND_WEBHOOK": receiver.url, "no_proxy": "127.0.0.1"}
    url = postgres.new_store()
    first, _ = (start_server("--database", url, env=env) for _ in range(2))
    fall(first)
    eventually(lambda: receiver.refused)
    receiver.status = 200
    eventually(lambda: receiver.taken)
    # A slow machine only makes a pause longer.
    assert receiver.times[1] - receiver.times[0] >= 3


def test_posts_are_a_second_apart_and_a_refused_monitor_holds_up_no_other(start_server, receiver):
    receiver.banned = "monitors/a"
    server = start_server(env={"RANKBOUND_WEBHOOK": receiver.url, "no_proxy": "127.0.0.1"})
    for name in "abc":
        fall(server, name)
    eventually(lambda: len(receiver.taken) == 2)
    assert min(np.diff(receiver.times)) >= 1
    shown = server.http("GET", "/v1/monitors/a")["summary"]
    assert "the status 403: no_text" in shown and "secret-path" not in shown


def test_a_message_that_is_refused_for_good_does_not_block_the_next(start_server, receiver):
    receiver.status = 404
    server = start_server(env={"RANKBOUND_WEBHOOK": receiver.url, "no_proxy": "127.0.0.1"})
    fall(server)
    eventually(lambda: len(receiver.refused) >= 2)
    server.http("POST", "/v1/monitors/fraud:acknowledge", {"restart": True})
    eventually(lambda: receiver.refused[-1]["id"] != receiver.refused[0]["id"])
    receiver.status = 200
    assert eventually(lambda: receiver.taken)[0]["id"] != receiver.refused[0]["id"]
    log = server.log.read_text()
    assert "the status 404: no_text" in log and "secret-path" not in log


def test_a_webhook_must_be_http_and_cannot_be_named_by_a_caller(start_server, server, receiver):
    with pytest.raises(RuntimeError, match="--webhook must be a whole URL"):
        start_server("--webhook", "127.0.0.1/no-scheme")
    request = {"monitor_id": "hooked", "settings": {"webhook": receiver.url}}
    assert "webhook" in str(server.http("POST", "/v1/monitors", request, status=400))
