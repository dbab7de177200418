import pytest


@pytest.fixture
def run(rankbound, server):
    return lambda *arguments, **options: rankbound(*arguments, *server.flags, **options)


def test_a_push_says_which_columns_it_took(run):
    run("monitor", "create", "took", "--max-weight", "10")
    table = "customer_id,model_version,sample_weight,score,label\n7,v1,10,0.5,0\n"
    said = run("monitor", "push", "took", "-", stdin=table).stderr
    for flag in (
        "--subject customer_id",
        "--version-column model_version",
        "--weight sample_weight",
    ):
        assert flag in said
    flags = ("--independent-rows", "--ignore", "model_version", "--weight", "sample_weight")
    assert run("monitor", "push", "took", "-", *flags, stdin=table).stderr == ""


def test_a_reference_leaves_the_stored_data_sets_as_they_were(run, tmp_path):
    path = tmp_path / "march.csv"
    path.write_text("p\n" + "".join(f"{row}\n" for row in range(200)))
    stored = run("dataset", "upload", path, "--json").json()["name"]
    before = run("dataset", "list", "--json").json()
    for name, reference in (("from-file", path), ("from-stored", stored)):
        flags = ("--reference", reference, "--score", "p", "--threshold", "150", "--json")
        assert run("monitor", "create", name, *flags).json()["overall"]["has_reference"]
    refused = run("monitor", "create", "no-score", "--reference", path, status=2)
    assert "--score" in refused.stderr
    assert run("dataset", "list", "--json").json() == before


def test_labels_are_complete_until_a_date(run):
    run("monitor", "create", "history")
    updated = run("monitor", "update", "history", "--labels-complete-until", "2025-03-01", "--json")
    assert updated.json()["monitor"]["labels_complete_time"] == "2025-03-01T00:00:00Z"


def test_a_monitors_advice_names_the_flag(run):
    run("monitor", "create", "waiting", "--wait", "60d")
    pushed = run("monitor", "push", "waiting", "-", stdin="id,score\n1,0.5\n")
    checked = run("monitor", "check", "waiting", status=1)
    for said in (pushed, checked, run("monitor", "show", "waiting")):
        assert "with --labels-complete-until." in said.stdout and "`" not in said.stdout


@pytest.mark.parametrize("name", ["created_at", "txn_date", "authTs"])
def test_rows_of_many_days_never_get_the_time_of_their_arrival_unasked(run, name):
    def push(rows, *flags, status=0):
        table = f"{name},birth_date,response_time,score,label\n" + "".join(
            f"2025-03-{1 + row:02} 10:00:00,{1980 + row}-01-01,{row}.5,0.{row},{row % 2}\n"
            for row in range(rows)
        )
        return run("monitor", "push", name, "-", *flags, stdin=table, status=status).stderr

    run("monitor", "create", name)
    assert f"--time {name}" in push(9, status=2)
    assert run("monitor", "show", name, "--json").json()["overall"].get("row_count", "0") == "0"
    assert push(9, "--time", name) == push(9, "--ignore", name) == ""
    assert "got the time of its arrival" in push(1)
