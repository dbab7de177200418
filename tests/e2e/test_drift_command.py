"""The drift command, and Drift over HTTP."""

import base64

import numpy as np
import pytest

from support.drift_tables import applicants


@pytest.fixture
def drift(rankbound, tmp_path):
    random = np.random.default_rng(1)
    for name, correlation in (("old", 0), ("same", 0), ("new", 0.8)):
        applicants(random, 1500, correlation).to_csv(tmp_path / f"{name}.csv", index=False)

    def run(name, *flags, baseline="old.csv", **options):
        return rankbound("drift", name, "--baseline", baseline, "--seed", 1, *flags, **options)

    return run


def test_the_gate_sets_the_exit_status_and_does_not_overstate(drift):
    passed = drift("same.csv", "--at-most", 0.6).stdout
    assert "PASS: with 95% confidence this ranker's true AUC is at most 0.6" in passed
    assert "does not prove that nothing has shifted" in passed
    assert "FAIL" in drift("new.csv", "--at-most", 0.6, status=1).stdout
    assert "INCONCLUSIVE" in drift("same.csv", "--at-most", 0.501, status=1).stdout
    assert drift("new.csv").stdout.startswith("The tables differ.")


def test_the_command_http_and_stored_data_sets_agree(drift, rankbound, server, tmp_path):
    expected = drift("new.csv", "--json").json()
    new, old = ((tmp_path / name).read_bytes() for name in ("new.csv", "old.csv"))
    tables = {"table": new, "baseline": old}
    body = {name: {"data": base64.b64encode(data).decode()} for name, data in tables.items()}
    stored = server.http("POST", "/v1/datasets?dataset_id=drift-baseline", old)["name"]
    flags = ("--baseline-dataset", stored, "--seed", 1, "--json", *server.flags)
    for got in (
        server.http("POST", "/v1/drift?seed=1", body),
        server.http("POST", f"/v1/drift?seed=1&baseline.dataset={stored}", new),
        rankbound("drift", "-", *flags, stdin=new).json(),
    ):
        assert (got["figures"], got["columns"]) == (expected["figures"], expected["columns"])


def test_a_column_name_stays_text_in_the_report(drift, tmp_path):
    for name in ("new.csv", "old.csv"):
        (tmp_path / name).write_text((tmp_path / name).read_text().replace("x0", "<b>x0", 1))
    drift("new.csv", "--grade", "region", "--score", "x1", "--report", "drift.html")
    page = (tmp_path / "drift.html").read_text()
    assert "&#60;b&#62;x0" in page and "<b>x0" not in page
    assert "Herfindahl index in the baseline" in page and "with the seed 1." in page


@pytest.mark.parametrize(
    "baseline, flags, words",
    [
        ("", (), "--baseline is empty"),
        ("a,b\n1,2\n3,4\n", (), "no column of the same name and type"),
        ("x0\n0.5\n", (), "too few rows"),
        ("x0,x1\n1,2\n3\n", (), "in --baseline: line 3"),
        ("x0\n1\n2\n", ("--at-most", 0.5), "must be above 0.5"),
        ("x0\n1\n2\n", ("--ignore", "x9"), '"x9"'),
        ("x0\n1\n2\n", ("--score", "x1"), 'in --baseline: there is no column "x1"'),
        ("x0\n1\n2\n", ("--ignore", "x0"), "no column is left"),
    ],
)
def test_bad_input_is_refused_with_its_cause(drift, tmp_path, baseline, flags, words):
    (tmp_path / "bad.csv").write_text(baseline)
    assert words in drift("new.csv", *flags, baseline="bad.csv", status=2).stderr
