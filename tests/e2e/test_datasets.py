import hashlib

import grpc
import pytest

from support.programs import DATA

SPAM = DATA / "uci" / "spambase.csv"


def upload(api, data, **fields):
    return api.UploadDatasetRequest(table=api.TableInput(data=data), **fields)


def test_a_data_set_survives_a_restart(start_server, rankbound):
    first = start_server()
    stored = rankbound("dataset", "upload", SPAM, "--id", "spam", "--json", *first.flags).json()
    assert (stored["name"], stored["row_count"], stored["column_count"]) == (
        "datasets/spam",
        4601,
        58,
    )
    assert stored["digest"] == "sha256:" + hashlib.sha256(SPAM.read_bytes()).hexdigest()
    assert first.stop() == 0

    second = start_server()
    assert rankbound("dataset", "show", "spam", "--json", *second.flags).json() == stored
    for command in (("show", "spam"), ("list",)):
        assert "4,601" in rankbound("dataset", *command, *second.flags).stdout
    rankbound("dataset", "delete", "datasets/spam", *second.flags)
    assert "not exist" in rankbound("dataset", "show", "spam", *second.flags, status=2).stderr


def test_the_same_bytes_are_stored_once_and_other_bytes_never_replace_them(server, rankbound):
    def send(text, *flags, status=0):
        arguments = ("dataset", "upload", "-", "--json", *flags, *server.flags)
        return rankbound(*arguments, stdin=text, status=status)

    assert send("a,b\n1,2\n").json() == send("a,b\n1,2\n").json()
    send("a,b\n1,2\n", "--id", "kept")
    assert "already exists" in send("a,b\n3,4\n", "--id", "kept", status=2).stderr


def test_pages_list_everything_once(start_server, api):
    stub = api.DatasetServiceStub(start_server().channel())
    for number in range(5):
        stub.UploadDataset(iter([upload(api, b"a,b\n1,2\n", dataset_id=f"d{number}")]))
    names, token = [], ""
    for expected_size in (2, 2, 1):
        page = stub.ListDatasets(api.ListDatasetsRequest(page_size=2, page_token=token))
        assert len(page.datasets) == expected_size
        names += [dataset.name for dataset in page.datasets]
        token = page.next_page_token
    assert (names, token) == ([f"datasets/d{number}" for number in range(5)], "")


def test_a_broken_upload_stores_nothing(start_server, api):
    server = start_server()
    stub = api.DatasetServiceStub(server.channel())

    def breaks_off(number):
        yield upload(api, b"a,b\n1,2\n", dataset_id=f"part{number}")
        stub.ListDatasets(api.ListDatasetsRequest())  # Lets the first message arrive.
        raise OSError("the file went away")

    for number in range(200):
        with pytest.raises(grpc.RpcError):
            stub.UploadDataset(breaks_off(number))

    raw = server.channel().stream_unary("/rankbound.v1.DatasetService/UploadDataset")
    with pytest.raises(grpc.RpcError) as refusal:
        raw(iter([upload(api, b"a,b\n1,2\n").SerializeToString(), b"\xff\xff\xff"]))
    assert refusal.value.code() == grpc.StatusCode.INVALID_ARGUMENT
    assert not stub.ListDatasets(api.ListDatasetsRequest()).datasets


def test_a_stateless_server_refuses_to_store(start_server, rankbound):
    server = start_server("--stateless")
    assert "--stateless" in rankbound("dataset", "upload", SPAM, *server.flags, status=2).stderr
    assert not server.data.exists()
