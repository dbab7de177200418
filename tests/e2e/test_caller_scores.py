"""Certificates for a model that was made elsewhere."""

import hashlib
import json

import pandas
import pytest

from support.releases import customers

SCORES = ("--score", "score", "--model-file", "model.bin")
CHECKED = (*SCORES, "--training", "train.csv")
DIGEST = "sha256:" + hashlib.sha256(b"\x00any format").hexdigest()
TRAIN, TEST = customers(2000, 1).drop(columns="score"), customers(1000, 2, first_id=2000)
SEEN = customers(2000, 1)


@pytest.fixture(autouse=True)
def files(tmp_path):
    (tmp_path / "model.bin").write_bytes(b"\x00any format")
    TRAIN.to_csv(tmp_path / "train.csv", index=False)
    TEST.to_csv(tmp_path / "test.csv", index=False)


@pytest.fixture
def certify(rankbound):
    def run(frame, *flags, status=0):
        table = frame.to_csv(index=False)
        return rankbound("certify", "-", *flags, stdin=table, status=status)

    return run


def test_the_bound_is_that_of_evaluate_and_says_what_is_taken_on_trust(rankbound):
    answer = rankbound("certify", "test.csv", *SCORES, "--json").json()
    certificate = answer["certificate"]
    evaluated = rankbound("evaluate", "test.csv", "--sides", "lower", "--json").json()
    assert certificate["auc_lower_bound"] == evaluated["guaranteed"]["lower"] > 0.8
    assert certificate["model_digest"] == DIGEST
    assert {"stated-scores", "stated-model-fixed"} <= set(certificate["assumption_ids"])
    for words in ("held-out rows", "did not run the model", "nothing checks"):
        assert words in answer["summary"]


def test_scores_keep_every_digit_and_their_direction(certify):
    plain = certify(TEST, *SCORES, "--json").json()["certificate"]
    tiny = certify(TEST.assign(score=1 + TEST.score * 1e-9), *SCORES, "--json").json()
    assert tiny["certificate"]["holdout_auc"] == pytest.approx(plain["holdout_auc"], abs=1e-5)
    gate = ("--require", "specificity=0.7", "--threshold=-0.75", "--lower-is-positive")
    turned = certify(TEST.assign(score=-TEST.score), *SCORES, *gate, "--json").json()
    assert turned["certificate"]["auc_lower_bound"] == plain["auc_lower_bound"]
    assert turned["figures"][0]["value"] == pytest.approx(
        (TEST.score < 0.75)[TEST.label == 0].mean()
    )


def test_verify_needs_each_file_and_notices_any_change(rankbound, tmp_path):
    rankbound("certify", "test.csv", *CHECKED, "--out", "c.json")
    verify = ("verify", "c.json", "test.csv", "--model-file")
    assert "Verified" in rankbound(*verify, "model.bin", "--training", "train.csv").stdout
    assert "--training" in rankbound(*verify, "model.bin", status=2).stderr
    assert "--model-file" in rankbound(*verify[:3], "--training", "train.csv", status=2).stderr
    other = rankbound(*verify, "test.csv", "--training", "train.csv", status=1)
    assert "model's file is not" in other.stdout
    other = rankbound(*verify, "model.bin", "--training", "test.csv", status=1)
    assert "training table is not" in other.stdout
    file = json.loads((tmp_path / "c.json").read_text())
    file["certificate"]["auc_lower_bound"] += 0.01
    (tmp_path / "c.json").write_text(json.dumps(file))
    rankbound(*verify, "model.bin", "--training", "train.csv", status=1)
    assert "made elsewhere" in rankbound("predict", "c.json", "test.csv", status=2).stderr


@pytest.mark.parametrize(
    "rows, words",
    [
        (SEEN[:500].drop(columns="id"), "training rows"),
        (SEEN[:500].drop(columns="id").round({"a": 2, "b": 2, "c": 2}), "training rows"),
        (SEEN[:500].assign(id=range(5000, 5500)), "training rows"),
        (pandas.concat([SEEN[:3], TEST])[["id", "label", "score"]], 'column "id", 3 of'),
        (TEST[["label", "score"]], "share no column"),
        (TEST.assign(id=range(1000))[["id", "label", "score"]], "share no column"),
    ],
    ids=["by features", "rounded", "with new ids", "by id", "no columns", "numbered afresh"],
)
def test_rows_that_repeat_the_training_table_or_cannot_be_checked_are_refused(certify, rows, words):
    assert words in certify(rows, *CHECKED, status=2).stderr


@pytest.mark.parametrize("flag", ["--out", "--report"])
@pytest.mark.parametrize("name", ["model.bin", "train.csv", "test.csv"])
def test_no_output_replaces_what_is_certified(rankbound, tmp_path, flag, name):
    before = (tmp_path / name).read_bytes()
    refused = rankbound("certify", "test.csv", *CHECKED, flag, f"./{name}", status=2)
    assert "would replace" in refused.stderr and (tmp_path / name).read_bytes() == before


def test_the_name_of_a_split_hides_no_training_row(certify, tmp_path):
    TRAIN.assign(part="first").to_csv(tmp_path / "train.csv", index=False)
    rows = SEEN[:500].drop(columns="id").assign(part="second")
    assert "training rows" in certify(rows, *CHECKED, status=2).stderr


def test_a_few_training_rows_cannot_raise_the_bound(certify):
    memorised = SEEN[:8].assign(score=100 * SEEN.label[:8] - 50)
    mixed = pandas.concat([memorised, TEST]).drop(columns="id")
    with_them = certify(mixed, *CHECKED, "--json").json()["certificate"]
    fresh = certify(TEST, *CHECKED, "--json").json()["certificate"]
    assert with_them["caller_scores"]["training"]["repeated_rows"] == 8
    assert with_them["auc_lower_bound"] == fresh["auc_lower_bound"]


def test_a_training_subject_is_refused_even_with_one_row_here(certify, tmp_path):
    TRAIN.assign(customer_id=TRAIN.id // 4).to_csv(tmp_path / "train.csv", index=False)
    rows = TEST.assign(customer_id=range(490, 1490))
    assert "--new-subjects" in certify(rows, *CHECKED, status=2).stderr
    check = certify(rows.assign(customer_id=TEST.id), *CHECKED, "--json").json()
    assert check["certificate"]["caller_scores"]["training"]["subject_column"] == "customer_id"


def test_a_check_in_coarse_columns_says_how_little_it_shows(certify, tmp_path):
    TRAIN[["b", "label"]].round().to_csv(tmp_path / "train.csv", index=False)
    assert "would go unnoticed" in certify(TEST.round({"b": 0}), *CHECKED).stdout


def test_a_stored_certificate_is_listed_verified_and_a_floor(rankbound, start_server):
    flags = start_server().flags
    stored = (*CHECKED, "--save", "--id", "theirs", *flags, "--json")
    bound = rankbound("certify", "test.csv", *stored).json()["certificate"]["auc_lower_bound"]
    rankbound("certify", "test.csv", *SCORES, "--out", "c.json", *flags)
    (model,) = rankbound("model", "list", *flags, "--json").json()["models"]
    assert model["external_model"] == {"digest": DIGEST, "file_name": "model.bin"}
    assert "certified 2 times" in model["warnings"][0]
    rankbound("verify", "models/theirs", "test.csv", *CHECKED[2:], *flags)
    monitor = rankbound("monitor", "create", "m", "--floor-model", "theirs", *flags, "--json")
    assert monitor.json()["settings"]["floor"] == bound
    other = ("--score", "score", "--model-file", "train.csv", "--save", "--id", "theirs")
    assert "another model" in rankbound("certify", "test.csv", *other, *flags, status=2).stderr


def test_over_http(server, tmp_path):
    dataset = server.http("POST", "/v1/datasets", (tmp_path / "test.csv").read_bytes())["name"]
    request = {"dataset": dataset, "scores": ["score"], "at_least": 0.8, "save": True}
    server.http("POST", "/v1/models/-:certify", {**request, "external_model": {}}, status=400)
    request["external_model"] = {"digest": DIGEST, "file_name": "<b>.bin"}
    answer = server.http("POST", "/v1/models/-:certify", request)
    assert answer["verdict"] == "VERDICT_PASS"
    report = server.http("GET", f"/v1/{answer['model']}?report=true")["report_html"]
    assert answer["model"] in report and "<b>.bin" not in report and "ROC curve" in report
