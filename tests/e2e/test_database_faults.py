"""Replicas whose database is frozen, out of reach or short of connections."""

import socket
import urllib.parse
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.postgres import Postgres, free_port, sql
from support.programs import server_program
from support.waiting import eventually

pytestmark = pytest.mark.one_store


def is_serving(server, service=""):
    with server.channel() as channel:
        check = channel.unary_unary("/grpc.health.v1.Health/Check")
        answer = check(bytes([0x0A, len(service)]) + service.encode())
    return {b"\x08\x01": True, b"\x08\x02": False}[answer]


def push_through_all(replicas, monitors=8, batches=3):
    """A producer for each replica and monitor. Every row must land."""
    for monitor in range(monitors):
        replicas[0].http("POST", "/v1/monitors", {"monitor_id": f"m{monitor}"})

    def produce(number):
        replica, path = replicas[number // monitors], f"/v1/monitors/m{number % monitors}:append"
        for batch in range(batches):
            ids = [f"{number}-{batch}-{row}" for row in range(10)]
            replica.http("POST", path, {"ids": ids, "scores": [*range(10)], "labels": [0, 1] * 5})

    with ThreadPoolExecutor(len(replicas) * monitors) as pool:
        list(pool.map(produce, range(len(replicas) * monitors)))
    listed = replicas[-1].http("GET", "/v1/monitors")["monitors"]
    assert {each["overall"]["positive_count"] for each in listed} == {5 * batches * len(replicas)}


def listens(url):
    socket.create_connection(("127.0.0.1", urllib.parse.urlsplit(url).port)).close()
    return True


@pytest.mark.parametrize("pool_size, flags", [(20, ()), (12, ("--database-connections", 17))])
def test_three_replicas_share_a_pooler(postgres, start_server, pool_size, flags):
    with postgres.behind_pgbouncer(pool_size) as url:
        eventually(lambda: listens(url))
        push_through_all([start_server("--database", url, *flags) for _ in range(3)])


def test_a_replica_keeps_to_its_connections_and_closes_the_idle_ones(postgres, start_server):
    sql(postgres.url, "CREATE DATABASE counted")
    url = postgres.url.removesuffix("postgres") + "counted"
    count = "SELECT count(*) FROM pg_stat_activity WHERE datname = 'counted'"
    push_through_all([start_server("--database", url, "--database-connections", 9)])
    # The connection that created the tables may not be gone yet.
    assert int(sql(postgres.url, count)) <= 9 + 1
    eventually(lambda: int(sql(postgres.url, count)) <= 5)


def test_a_frozen_database_holds_up_no_scrape_no_call_and_no_stop(start_server):
    with Postgres() as database:
        flags = ("--database", database.url, "--drain-seconds", 0)
        stays, stops = start_server(*flags), start_server(*flags)
        stays.http("POST", "/v1/monitors", {"monitor_id": "m"})
        assert is_serving(stays) and is_serving(stays, "rankbound.v1.MonitorService")
        with database.frozen():
            assert stops.stop() == 0
            assert "rankbound_store_up" in stays.http("GET", "/metrics")
            eventually(lambda: not is_serving(stays))
            eventually(lambda: not is_serving(stays, "rankbound.v1.MonitorService"))
            assert is_serving(stays, "rankbound.v1.EvaluationService")
            assert "stopped answering" in str(stays.http("GET", "/v1/monitors/m", status=503))
        eventually(lambda: is_serving(stays))
        stays.http("GET", "/v1/monitors/m")
    assert "stopped without waiting for the database" in stops.log.read_text()


def test_a_server_that_stores_nothing_serves_only_what_needs_no_store(start_server):
    server = start_server("--stateless")
    assert is_serving(server) and is_serving(server, "rankbound.v1.ValidationService")
    assert not is_serving(server, "rankbound.v1.ModelService")


def test_the_error_of_each_host_is_shown(postgres):
    url = f"postgresql://rankbound:wrong@127.0.0.1:{free_port()},127.0.0.1:{postgres.port}/postgres"
    said = server_program("check", "--database", url, status=3).stderr
    assert "Connection refused" in said and "password authentication failed" in said
