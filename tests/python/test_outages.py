"""Replicas are killed and the database crashes while producers push through the Python client."""

import importlib
import os
import random
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from support.alerting import Receiver
from support.postgres import Postgres
from support.programs import server_program
from support.waiting import eventually

pytestmark = pytest.mark.one_store
KILLS = int(os.environ.get("RANKBOUND_CRASH_ROUNDS", 6))
ROWS, PRODUCERS = 300, 3
START = (time.time() // 3600 - 100) * 3600


def pushes_of(producer, number):
    """Whole rows with no ids, or scores and then their labels. Later hours rank worse."""
    draw = np.random.default_rng([producer, number])
    labels = draw.random(ROWS) < 0.2
    hour = number % 40
    scores = draw.normal(labels * (1.5 if hour < 30 else 0))
    times = START + 3600 * (hour + draw.random(ROWS))
    if number % 2:
        return [{"y_true": labels, "y_score": scores, "time": times}]
    ids = [f"{producer}-{number}-{at}" for at in range(ROWS)]
    return [{"y_score": scores, "id": ids, "time": times}, {"y_true": labels, "id": ids}]


def final_readings(monitor):
    eventually(lambda: monitor.describe().lagging_window_count == 0)
    return monitor.readings()


@pytest.mark.filterwarnings("ignore:This batch was received before")
def test_kills_and_restarts_lose_and_double_nothing(rb, start_server, tmp_path):
    draw = random.Random(1)
    with Postgres() as database:
        flags = ("--database", database.url, "--lease-seconds", 2)
        replicas = [start_server(*flags) for _ in range(3)]
        addresses = [each.address for each in replicas]
        rb.create_monitor("m", floor=0.7, window=3600, server=addresses)
        is_over = threading.Event()

        def produce(producer):
            own_order = addresses[producer:] + addresses[:producer]
            with rb.Connection(own_order, attempts=8) as connection:
                number = 0
                while not is_over.is_set() or number < 40:
                    for push in pushes_of(producer, number):
                        rb.Monitor("m", server=connection).push(**push)
                    number += 1
            return number

        with ThreadPoolExecutor() as pool:
            producers = [pool.submit(produce, producer) for producer in range(PRODUCERS)]
            try:
                for kill in range(KILLS):
                    time.sleep(draw.uniform(0.05, 0.4))
                    place = draw.randrange(3)
                    replicas[place].kill()
                    replicas[place] = start_server(*flags, "--grpc", addresses[place])
                    if kill % 10 == 3:
                        database.stop("immediate" if kill % 20 == 3 else "fast")
                        database.start()
            finally:
                is_over.set()
            counts = [each.result() for each in producers]

        alone = start_server(home=tmp_path / "alone")
        single = rb.create_monitor("m", floor=0.7, window=3600, server=alone.address)
        for producer, count in enumerate(counts):
            for number in range(count):
                for push in pushes_of(producer, number):
                    single.push(**push)
        expected = final_readings(single)
        assert expected[-1].positive_count + expected[-1].negative_count == sum(counts) * ROWS
        assert expected[-1].alarm
        for address in addresses:
            assert final_readings(rb.Monitor("m", server=address)) == expected
        server_program("check", "--database", database.url, status=0)
    print(f"\n{KILLS} kills, {sum(counts) * ROWS} rows")


def test_three_replicas_deliver_an_alarm_once(rb, start_server, postgres):
    with Receiver() as receiver:
        flags = ("--database", postgres.new_store(), "--webhook", receiver.url)
        replicas = [start_server(*flags) for _ in range(3)]
        monitor = rb.create_monitor("m", floor=0.9, server=[each.address for each in replicas])
        monitor.push(**pushes_of(0, 39)[0])
        eventually(lambda: receiver.taken and monitor.describe().undelivered_count == 0)
        assert [each.stop() for each in replicas] == [0, 0, 0]
    assert [each["state"] for each in receiver.taken].count("MONITOR_STATE_ALARM") == 1


def test_a_watch_notices_a_frozen_server_and_calls_work_once_it_is_back(
    rb, start_server, monkeypatch
):
    remote = importlib.import_module("rankbound._remote")
    options = dict(remote._CHANNEL_OPTIONS)
    # The server admits a ping every two seconds.
    options.update({name: 2100 for name in options if "keepalive" in name or "ping_time" in name})
    monkeypatch.setattr(remote, "_CHANNEL_OPTIONS", list(options.items()))
    server = start_server()
    with rb.Connection(server.address, attempts=1) as connection:
        watch = rb.create_monitor("m", server=connection).watch()
        next(watch)
        server.process.send_signal(signal.SIGSTOP)
        with pytest.raises(rb.UnavailableError):
            next(watch)
    server.kill()
    with rb.Connection(server.address) as connection:
        with pytest.raises(rb.UnavailableError):
            rb.Monitor("m", server=connection).describe()
        start_server("--grpc", server.address)
        assert rb.Monitor("m", server=connection).describe().name == "monitors/m"


def test_a_live_stream_that_waits_for_its_answer_ends_with_the_server(rb, start_server):
    server, is_over = start_server(), threading.Event()

    def batches():
        yield rb.v1.AppendRequest(name="m", scores=[1], labels=[True])
        is_over.wait()

    with rb.Connection(server.address) as connection:
        rb.create_monitor("m", server=connection)
        answers = connection.stream("MonitorService.AppendLive", batches())
        assert next(answers).accepted_count == 1
        server.kill()
        with pytest.raises(rb.UnavailableError):
            next(answers)
    is_over.set()
