"""Damage to SQLite's file, and disks that are full or cannot be written."""

import os
import resource
import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from support.programs import DATA, server_program

pytestmark = pytest.mark.one_store
TABLE = b"label,score\n" + b"1,0.75\n0,0.25\n" * 5000


def fill_monitor(server, name, rows):
    server.http("POST", "/v1/monitors", {"monitor_id": name})
    for first in range(0, rows, 20_000):
        lines = (f"r{at},{at % 2},{at % 997}\n" for at in range(first, min(rows, first + 20_000)))
        table = "id,label,score\n" + "".join(lines)
        server.http("POST", f"/v1/monitors/{name}:append", table.encode())


@pytest.fixture
def file(start_server):
    """The database of a stopped server, with a data set and a monitor."""
    server = start_server()
    server.http("POST", "/v1/datasets?dataset_id=d", TABLE)
    fill_monitor(server, "m", 1000)
    assert server.stop() == 0
    return server.data / "rankbound.db"


def test_changed_labels_are_found_by_a_call_by_check_and_by_backup(file, start_server, tmp_path):
    assert "1 data set" in server_program("check", "--data", file.parent, status=0).stdout
    file.write_bytes(file.read_bytes().replace(b"1,0.75\n0,0.25\n", b"0,0.75\n1,0.25\n", 100))

    error = start_server().http("POST", "/v1/evaluate?dataset=d", status=500)["error"]
    assert error["status"] == "DATA_LOSS" and "datasets/d" in error["message"]
    found = server_program("check", "--data", file.parent, status=3)
    assert found.stdout == "datasets/d is damaged.\n"
    server_program("backup", tmp_path / "copy", "--data", file.parent, status=3)
    assert not (tmp_path / "copy").exists()
    server_program("restore", tmp_path / "copy.damaged", "--data", tmp_path / "new", status=3)


@pytest.mark.parametrize("kept", [slice(-3000), slice(-4096), slice(0)])
def test_a_file_that_was_cut_or_emptied_is_refused_untouched(file, start_server, tmp_path, kept):
    damaged = file.read_bytes()[kept]
    file.write_bytes(damaged)
    with pytest.raises(RuntimeError, match="restore a backup"):
        start_server()
    server_program("check", "--data", file.parent, status=3)
    server_program("backup", tmp_path / "copy", "--data", file.parent, status=3)
    assert file.read_bytes() == damaged


@pytest.mark.parametrize("name", ["v1.db", "v1_monitors.db", "v2.db"])
def test_check_reads_an_earlier_version_and_leaves_it(tmp_path, name):
    file = Path(shutil.copy(DATA / "databases" / name, tmp_path / "rankbound.db"))
    server_program("check", "--data", tmp_path, status=0)
    assert file.read_bytes() == (DATA / "databases" / name).read_bytes()


def test_a_model_that_was_changed_before_there_were_checksums(api, start_server, tmp_path):
    (tmp_path / "data").mkdir()
    file = shutil.copy(DATA / "databases" / "v1.db", tmp_path / "data" / "rankbound.db")
    its_content = "content = (SELECT content FROM resources WHERE name = 'models/small')"
    with closing(sqlite3.connect(file)) as database, database:
        (stored,) = database.execute(f"SELECT bytes FROM chunks WHERE {its_content}").fetchone()
        model = api.ModelFile.FromString(stored)
        model.features[0].fill += 1
        changed = model.SerializeToString()
        database.execute(f"UPDATE chunks SET bytes = ? WHERE {its_content}", (changed,))

    answer = start_server().http("POST", "/v1/models/small:predict?dataset=small", status=500)
    assert answer["error"]["status"] == "DATA_LOSS" and "models/small" in answer["error"]["message"]


@pytest.mark.parametrize("has_log", [False, True])
def test_a_backup_of_a_read_only_directory(start_server, has_log):
    server = start_server()
    fill_monitor(server, "m", 1000)
    server.kill() if has_log else server.stop()
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "source?")
        shutil.copytree(server.data, source, ignore=shutil.ignore_patterns("*-shm"))
        for path in (*source.iterdir(), source):
            path.chmod(0o555)
        os.chmod(scratch, 0o777)
        # Root may write anywhere. The program is opened first, as its path may be closed to others.
        user = {"user": "nobody"} if os.geteuid() == 0 else {}
        with open(server.process.args[0], "rb") as program:
            descriptor = program.fileno()
            run_as = {"executable": f"/proc/self/fd/{descriptor}", "pass_fds": [descriptor], **user}
            done = server_program("backup", f"{scratch}/copy", "--data", source, status=0, **run_as)
        assert "1 monitor" in done.stdout


def test_deleting_a_monitor_needs_little_room_and_gives_its_own_back(start_server):
    server = start_server()
    fill_monitor(server, "large", 300_000)
    fill_monitor(server, "small", 1000)
    assert server.stop() == 0
    server = start_server()
    file = server.data / "rankbound.db"
    size = file.stat().st_size
    assert size > 20e6
    # No file may grow past this, which is all that a test can do without mounting a disk.
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (size, size))
    server.http("DELETE", "/v1/monitors/large")
    assert sum(each.stat().st_size for each in server.data.iterdir()) < 1e6
    assert server.http("GET", "/v1/monitors/small")["overall"]["positive_count"] == 500
    server_program("check", "--data", server.data, status=0)


def with_files_of_at_most(size):
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}


def test_a_store_is_read_where_the_index_of_its_log_has_no_room(file, start_server, tmp_path):
    no_room = with_files_of_at_most(2000)
    checked = server_program("check", "--data", file.parent, status=0, **no_room)
    assert "1 monitor" in checked.stdout
    refusal = server_program("backup", tmp_path / "copy", "--data", file.parent, **no_room).stderr
    assert f"no room to write {tmp_path}/copy" in refusal

    server = start_server(**no_room)
    assert server.http("GET", "/v1/monitors/m")["overall"]["positive_count"] == 500
    assert server.http("POST", "/v1/evaluate?dataset=d")["auc"] == 1
    server.http("POST", "/v1/monitors", {"monitor_id": "more"}, status=429)


def cut(log):
    os.truncate(log, log.stat().st_size // 2)


def damage(log):
    with log.open("r+b") as bytes_of_log:
        bytes_of_log.seek(log.stat().st_size // 2)
        bytes_of_log.write(b"\xff" * 5000)


@pytest.mark.parametrize("harm", [cut, damage, Path.unlink])
def test_changes_that_were_lost_with_the_log_are_noticed(file, start_server, tmp_path, harm):
    server = start_server()
    fill_monitor(server, "lost", 5000)
    server.kill()
    server_program("check", "--data", file.parent, status=0)
    harm(Path(f"{file}-wal"))

    with pytest.raises(RuntimeError, match="lacks the last .* that it acknowledged"):
        start_server()
    assert "UTC on" in server_program("check", "--data", file.parent, status=3).stderr
    server_program("backup", tmp_path / "copy", "--data", file.parent, status=3)
    assert not (tmp_path / "copy").exists() and (tmp_path / "copy.damaged").exists()

    Path(f"{file}-acknowledged").unlink()
    assert start_server().http("GET", "/v1/monitors/m")["overall"]["positive_count"] == 500


def test_a_store_that_was_deleted_leaves_nothing_that_stops_the_next(file, start_server, tmp_path):
    server_program("backup", tmp_path / "copy", "--data", file.parent, status=0)
    with start_server() as server:
        fill_monitor(server, "later", 10)
    file.unlink()
    server_program("restore", tmp_path / "copy", "--data", file.parent, status=0)
    with start_server() as server:
        fill_monitor(server, "later", 10)
    file.unlink()
    assert start_server().http("GET", "/v1/monitors")["monitors"] == []
