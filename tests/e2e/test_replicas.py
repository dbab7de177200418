"""Several servers on one PostgreSQL database."""

import signal
import subprocess

import pytest

from support import programs
from support.postgres import PASSWORD, Postgres, sql
from support.programs import DATA, server_program
from support.waiting import eventually

pytestmark = pytest.mark.one_store
RADAR = (DATA / "uci" / "ionosphere.csv").read_bytes()


@pytest.fixture
def url(postgres):
    return postgres.new_store()


def rows(first, count):
    ids = range(first, first + count)
    return {"ids": [*map(str, ids)], "scores": [*ids], "labels": [at % 2 for at in ids]}


def test_the_command_moves_on_to_the_next_replica_and_so_does_its_watch(
    start_server, rankbound, url
):
    first, second = (start_server("--database", url) for _ in range(2))
    both = ("--server", f"{first.address},{second.address}")
    rankbound("monitor", "create", "m", *both)
    command = [programs.BUILD / "rankbound", "monitor", "watch", "m", "--json", *both]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as watch:
        try:
            watch.stdout.readline()
            second.http("POST", "/v1/monitors/m:append", rows(0, 10))
            assert any('"positive_count":5' in line for line in watch.stdout)
            first.kill()
            rankbound("monitor", "push", "m", "-", *both, stdin="label,score\n1,2\n")
            assert any('"positive_count":6' in line for line in watch.stdout)
        finally:
            watch.kill()
    flags = ("--label", "Class", "--positive", "good", "--learner", "svm", "--kernel", "linear")
    model = rankbound("train", "-", *flags, "--json", *both, stdin=RADAR).json()["model"]
    assert len(rankbound("predict", model, "-", *both, stdin=RADAR).stdout.split()) == 352


@pytest.mark.parametrize("fate", [signal.SIGKILL, signal.SIGSTOP])
def test_a_run_outlives_its_replica(start_server, url, fate):
    flags = ("--database", url, "--lease-seconds", 2)
    first = start_server(*flags)
    first.http("POST", "/v1/datasets?dataset_id=d", (DATA / "uci" / "spambase.csv").read_bytes())
    name = first.http("POST", "/v1/runs", {"dataset": "d", "label": "type", "positive": "spam"})[
        "name"
    ]
    second = start_server(*flags)
    eventually(lambda: second.http("GET", f"/v1/{name}")["state"] == "RUN_STATE_RUNNING")
    first.process.send_signal(fate)
    eventually(lambda: "run taken over" in second.log.read_text())
    first.process.send_signal(signal.SIGCONT)  # Now both are at it.
    eventually(lambda: second.http("GET", f"/v1/{name}")["done"])
    assert second.http("GET", f"/v1/{name}")["state"] == "RUN_STATE_SUCCEEDED"
    assert len(second.http("GET", "/v1/models")["models"]) == 1


def test_without_its_database_a_replica_is_alive_but_not_ready(start_server):
    with Postgres() as database:
        server = start_server("--database", database.url)
        server.http("POST", "/v1/monitors", {"monitor_id": "m"})
        database.stop()
        eventually(lambda: "error" in server.http("GET", "/readyz", status=None))
        server_program("health", "--alive", "--http", server.http_address, status=0)
        metrics = server.http("GET", "/metrics")
        assert "rankbound_store_up 0" in metrics and "rankbound_monitor_alarm" not in metrics
        assert server.http("POST", "/v1/evaluate", b"label,score\n1,2\n0,1\n")["auc"] == 1
        database.start()
        assert server.http("POST", "/v1/monitors/m:append", rows(0, 4))["accepted_count"] == 4
        eventually(lambda: "status" in server.http("GET", "/readyz", status=None))
    assert "database is away" in server.log.read_text() and PASSWORD not in server.log.read_text()


def test_a_replica_follows_a_database_that_has_gone_back_in_time(start_server):
    with Postgres() as database:
        server = start_server("--database", database.url)
        server.http("POST", "/v1/monitors", {"monitor_id": "m"})
        server.http("POST", "/v1/monitors/m:append", rows(0, 10))
        data, earlier = database.home / "data", database.home / "earlier"
        database.stop()
        subprocess.run(["cp", "-a", data, earlier], check=True)
        database.start()
        server.http("POST", "/v1/monitors/m:append", rows(10, 10))
        database.stop()
        data.rename(database.home / "lost")
        earlier.rename(data)
        database.start()
        answer = server.http("POST", "/v1/monitors/m:append", rows(0, 20))
        assert (answer["duplicate_count"], answer["accepted_count"]) == (10, 10)


def test_a_store_moves_in_whole_and_out_again_as_a_backup(start_server, url, tmp_path):
    def everything(server):
        paths = ("datasets", "runs", "models", "monitors", "monitors/m/readings")
        return [server.http("GET", f"/v1/{path}") for path in paths]

    original = start_server()
    original.http("POST", "/v1/datasets?dataset_id=d", RADAR)
    run = {"dataset": "d", "label": "Class", "positive": "good", "model_id": "radar"}
    original.http("POST", "/v1/runs", {**run, "settings": {"learner": "svm", "kernel": "linear"}})
    original.http("POST", "/v1/monitors", {"monitor_id": "m"})
    original.http("POST", "/v1/monitors/m:append", rows(0, 5000))
    eventually(lambda: original.http("GET", "/v1/models")["models"])
    before = everything(original)

    migrate = ("migrate", "--data", original.data, "--database", url)
    assert "stop it first" in server_program(*migrate, status=3).stderr
    original.stop()
    assert "1 model and 1 monitor" in server_program(*migrate, status=0).stdout
    assert "holds a store already" in server_program(*migrate, status=2).stderr
    moved = start_server("--database", url)
    assert everything(moved) == before
    assert moved.http("POST", "/v1/models/radar:verify?dataset=d")["verified"]
    assert moved.http("POST", "/v1/monitors/m:append", rows(0, 6000))["accepted_count"] == 1000
    moved.http("POST", "/v1/datasets?dataset_id=new", RADAR)

    server_program("backup", tmp_path / "copy", "--database", url, status=0)
    server_program("restore", tmp_path / "copy", "--data", tmp_path / "back" / "data", status=0)
    assert everything(start_server(home=tmp_path / "back")) == everything(moved)

    sql(url, "UPDATE window_pages SET bytes = set_byte(bytes, 30, get_byte(bytes, 30) # 1)")
    assert server_program("check", "--database", url, status=3).stdout == "monitors/m is damaged.\n"


def test_tables_of_version_3_are_raised_to_4_and_keep_their_rows(start_server, url):
    with start_server("--database", url) as server:
        server.http("POST", "/v1/monitors", {"monitor_id": "m"})
        server.http("POST", "/v1/monitors/m:append", rows(0, 10))
    sql(url, "UPDATE rankbound_format SET version = 3")
    server = start_server("--database", url)
    assert sql(url, "SELECT version FROM rankbound_format") == "4"
    assert server.http("POST", "/v1/monitors/m:append", rows(0, 10))["duplicate_count"] == 10


def test_a_database_from_a_newer_version_is_refused(start_server, url):
    start_server("--database", url).stop()
    sql(url, "UPDATE rankbound_format SET version = 99")
    with pytest.raises(RuntimeError, match="version 99, from a newer rankbound"):
        start_server("--database", url)


@pytest.mark.parametrize(
    "flag, template",
    [
        ("--database", "postgresql://rankbound:wrong-secret@127.0.0.1:{port}/postgres"),
        ("--database", "postgresql://127.0.0.1:{port}/postgres?password=secret&user=rankbound"),
        ("--database", "postgresql://rankbound:top@secret@127.0.0.1:{port}/postgres"),
        ("--database", "postgresql://rankbound:1/secret@127.0.0.1:{port}/postgres"),
        ("--database", "postgresql://rankbound:%zzsecret@127.0.0.1:{port}/postgres"),
        ("--database", "postgresql://rankbound:secret/postgres"),
        ("--database", "mysql://rankbound:secret@127.0.0.1:{port}/postgres"),
        ("--databse", "postgresql://rankbound:secret@127.0.0.1:{port}/postgres"),
        ("--data", "postgresql://rankbound:secret@127.0.0.1:{port}/postgres"),
    ],
)
def test_no_error_repeats_the_password(postgres, tmp_path, flag, template):
    done = server_program("check", flag, template.format(port=postgres.port), cwd=tmp_path)
    assert done.returncode in (2, 3) and done.stderr
    assert "secret" not in done.stdout + done.stderr
