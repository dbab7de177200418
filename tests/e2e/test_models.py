"""Model files: scoring with them, importing, certifying and verifying."""

import copy
import hashlib
import json
import struct

import numpy as np
import pytest
from sklearn.svm import SVC

from support import programs

UCI = programs.DATA / "uci"
SPAM = (UCI / "spambase.csv", "--label", "type", "--positive", "spam")
RADAR = (UCI / "ionosphere.csv", "--label", "Class", "--positive", "good")
LINEAR = {
    "format": "rankbound-model",
    "version": 1,
    "features": [{"column": "a"}, {"column": "b"}],
    "kernel_ranker": {"coefficients": [0.6, 0.8]},
}
SEVEN_POINTS = "a,b,label\n2,1,1\n1,2,1\n0.5,0,1\n0,0,0\n1,0,0\n-1,1,0\n0,1.5,0\n"


@pytest.fixture
def model_file(tmp_path):
    def write(model=LINEAR, **changes):
        (tmp_path / "model.json").write_text(json.dumps({**model, **changes}))
        return tmp_path / "model.json"

    return write


@pytest.fixture(scope="module")
def trained():
    return programs.rankbound("train", *RADAR, "--kernel", "rbf", "--out", "-").json()


def test_predict_matches_columns_by_name_and_keeps_text_as_text(rankbound, model_file):
    table = 'note,B,other,a\n=cmd(),5,x,0\n"p,q",NA,y,10\n'
    done = rankbound("predict", model_file(), "-", "--keep", "note", stdin=table)
    assert done.stdout == 'note,score\n\'=cmd(),4\n"p,q",6\n'
    answer = rankbound("predict", model_file(), "-", "--keep", "note", "--json", stdin=table).json()
    assert (answer["scores"], answer["kept_cells"]) == ([4, 6], ["=cmd()", "p,q"])
    assert '"b"' in rankbound("predict", model_file(), "-", stdin="a,c\n1,2\n", status=2).stderr
    wrong = rankbound("predict", model_file(), "-", stdin="a,b\n1,2\n3,x\n", status=2)
    assert "line 3" in wrong.stderr


def test_predict_warns_of_unknown_categories_and_recalls_missing_values(rankbound):
    rows = [f"{[row % 9, -999][row % 5 == 0]},{['Rome', 'Oslo'][row % 2]}" for row in range(100)]
    table = "x,city,label\n" + "".join(f"{row},{int('Rome' in row)}\n" for row in rows)
    flags = (
        "--missing-value=-999",
        "--feature",
        "city",
        "--regularization",
        "1",
        "--out",
        "m.json",
    )
    rankbound("train", "-", *flags, stdin=table)
    rankbound("verify", "m.json", "-", stdin=table)
    new = "x,city\n-999,Rome\nNA,Rome\n1,Bern\n1,ROME\n"
    answer = rankbound("predict", "m.json", "-", "--json", stdin=new).json()
    assert answer["scores"][0] == answer["scores"][1] and answer["scores"][2] == answer["scores"][3]
    (warning,) = answer["warnings"]
    assert '"ROME", which it knows in another spelling' in warning and warning.endswith(": 2.")


def test_predict_streams_more_than_one_message_in_order(rankbound, model_file, server):
    table = "a,b\n" + "".join(f"{5 * row},0\n" for row in range(700_000))
    before = rankbound("model", "list", *server.flags).stdout
    scores = rankbound("predict", model_file(), "-", *server.flags, stdin=table).stdout.split()
    assert np.allclose(np.array(scores[1:], dtype=float), 3 * np.arange(700_000))
    assert rankbound("model", "list", *server.flags).stdout == before


def test_a_scikit_learn_svc_imports_scores_alike_and_certifies(rankbound, model_file, tmp_path):
    label = np.arange(1200) % 2
    x = np.random.default_rng(1).normal(size=(1200, 2)) + 2 * label[:, None]
    np.savetxt(tmp_path / "x.csv", np.c_[x, label], delimiter=",", header="a,b,label", comments="")
    svc = SVC(gamma=0.1, C=0.1).fit(x, label)
    ranker = {
        "kernel": "KERNEL_RBF",
        "gamma": 0.1,
        "coefficients": svc.dual_coef_[0].tolist(),
        "landmarks": svc.support_vectors_.ravel().tolist(),
    }
    path = model_file(kernel_ranker=ranker)
    scores = rankbound("predict", path, "x.csv", "--json").json()["scores"]
    assert np.allclose(scores, svc.decision_function(x) - svc.intercept_, atol=1e-5)
    flags = ("--fixed", "kernel", "--choices", "3", "--out", "certified.json", "--json")
    certificate = rankbound("certify", path, "x.csv", *flags).json()["certificate"]
    assert certificate["method"] == "pac-bayes/2" and certificate["auc_lower_bound"] > 0.75
    assert "The caller states" in certificate["assumptions"][-1]
    assert "among 3" in certificate["assumptions"][-1]
    rankbound("verify", "certified.json", "x.csv")


def test_certify_gives_theorem_6_term_by_term(rankbound, model_file):
    flags = ("--fixed", "kernel", "--norm-bound", "1", "--bound-loss", "hinge", "--json")
    answer = rankbound("certify", model_file(), "-", *flags, stdin=SEVEN_POINTS).json()
    values = [term["value"] for term in answer["training_bounds"][0]["terms"][:3]]
    assert values == pytest.approx([0.4166666667, 4.0294058012, 5.1863358311], abs=1e-9)


def test_certify_bounds_all_stumps_or_some_scorers_at_once(rankbound):
    assert '"charExclamation" >' in rankbound("certify", *SPAM, "--stumps").stdout
    scores = ("--score", "capitalLong", "--score", "charExclamation")
    answer = rankbound("certify", *SPAM, *scores, "--json").json()
    best = answer["scorers"][0]
    assert best["auc"] == pytest.approx(0.8290461208, abs=1e-9)
    assert 0.5 < best["auc_lower_bound"] == answer["certificate"]["auc_lower_bound"]
    assert "MODEL FILE" in rankbound("certify", *SPAM, status=2).stderr


def test_certify_refuses_the_file_that_trained_the_model(rankbound, model_file, trained):
    assert "fresh rows" in rankbound("certify", model_file(trained), RADAR[0], status=2).stderr


@pytest.mark.parametrize(
    "path, words",
    [
        (("kernel_ranker", "coefficients", 0), "model is not"),
        (("features", 0, "center"), "model is not"),
        (("certificate", "auc_lower_bound"), "auc_lower_bound"),
        (("certificate", "holdout_auc"), "holdout_auc"),
        (("certificate", "confidence"), "auc_lower_bound"),
        (("certificate", "positive_count"), "positive_count"),
        (("certificate", "plan", "seed"), "holdout"),
        (("certificate", "holdout_rows", "lines", 0), "lines"),
        (("certificate", "method"), "cannot be recomputed"),
        (("certificate", "assumption_ids", 0), "assumption_ids"),
        (("training_bounds", 0, "terms", 1, "value"), "training_bounds"),
    ],
)
def test_verify_fails_on_any_change(rankbound, model_file, trained, path, words):
    changed = holder = copy.deepcopy(trained)
    for step in path[:-1]:
        holder = holder[step]
    holder[path[-1]] += {str: "x", int: 1, float: -1e-4}[type(holder[path[-1]])]
    assert words in rankbound("verify", model_file(changed), RADAR[0], status=1).stdout


def test_verify_passes_a_reformatted_file_and_fails_on_changed_data(rankbound, model_file, trained):
    rankbound("verify", model_file(trained), RADAR[0])
    changed = RADAR[0].read_text().replace("0.99539", "0.99538", 1)
    done = rankbound("verify", model_file(trained), "-", stdin=changed, status=1)
    assert "data is not" in done.stdout
    assert "no certificate" in rankbound("verify", model_file(), RADAR[0], status=2).stderr


def test_verify_allows_other_wording_and_says_what_is_assumed(rankbound, model_file, trained):
    reworded = copy.deepcopy(trained)
    reworded["certificate"]["assumptions"][0] = "Nothing."
    reworded["certificate"]["training_bounds_note"] = "Other words."
    done = rankbound("verify", model_file(reworded), RADAR[0])
    assert "It assumes: Rows are independent" in done.stderr
    assert rankbound("verify", model_file(trained), RADAR[0]).stderr == ""


@pytest.mark.parametrize(
    "name, table, warnings",
    [
        ("v1-linear", "ionosphere", []),
        ("v1-rbf-all-rows", "ionosphere", []),
        ("v1-rank-ascent", "ionosphere", []),
        ("v1-trees", "ionosphere", []),
        ("v1-subjects", "breast_cancer", ["subject-dominance/1 takes draws"]),
        ("v1-block-bet", "spambase", ["exact copies", "block-bet/1 takes draws"]),
        ("v1-sampled-pairs", "spambase", ["exact copies", "pac-bayes/1 takes draws"]),
        ("v2-copies", "spambase", ["counts equal rows once"]),
        ("v2-all-rows", "spambase", ["counts equal rows once"]),
        ("v2-subjects", "breast_cancer", []),
        ("v3-monotone", "breast_cancer", []),
        ("v3-weights-and-time", "breast_cancer", ["largest weight in its sample"]),
        ("v3-subjects", "breast_cancer", []),
        ("v4-subjects", "breast_cancer", []),
        ("v4-repeats", "spambase", []),
    ],
)
def test_a_file_of_every_version_still_opens_and_verifies(rankbound, name, table, warnings):
    """Never regenerate these files: users hold others like them."""
    model, data = programs.DATA / "models" / f"{name}.json", UCI / f"{table}.csv"
    got = rankbound("verify", model, data, "--json").json()
    assert len(got["warnings"]) == len(warnings)
    assert all(words in warning for words, warning in zip(warnings, got["warnings"]))


@pytest.mark.parametrize(
    "respelled, cause",
    [(b'"unknown"', "cannot be recomputed"), (b'"good."', "Stored ->")],
)
def test_verify_says_when_a_file_is_no_longer_read_as_it_was(rankbound, tmp_path, respelled, cause):
    """Release 0.1.0 took either spelling for a negative, so its certificate has these figures."""
    table = RADAR[0].read_bytes()
    untidy = table.replace(b'"bad"', respelled, 1)
    (tmp_path / "untidy.csv").write_bytes(untidy)
    model = (programs.DATA / "models" / "v1-linear.json").read_text()
    digests = (hashlib.sha256(each).hexdigest() for each in (table, untidy))
    (tmp_path / "old.json").write_text(model.replace(*digests))

    said = rankbound("verify", "old.json", "untidy.csv", status=1).stdout
    assert "can no longer be read exactly as release 0.1.0 read it" in said
    assert "To certify again, train on this file again" in said
    assert cause in said
    assert "no longer" not in rankbound("verify", "old.json", RADAR[0], status=1).stdout


def test_a_sparse_file_of_version_3_still_opens_and_verifies(rankbound):
    models = programs.DATA / "models"
    rankbound("verify", models / "v3-sparse.json", models / "v3-sparse.svm")


@pytest.mark.parametrize("name, table", [("v1-linear", "ionosphere"), ("v2-copies", "spambase")])
def test_a_file_of_every_version_knows_its_training_rows(rankbound, name, table):
    model, rows = programs.DATA / "models" / f"{name}.json", (UCI / f"{table}.csv").read_text()
    refusal = rankbound("certify", model, "-", stdin=rows + "\n", status=2).stderr
    assert "has the same rows" in refusal or "are training rows" in refusal


def test_the_models_digest_is_laid_out_as_documented(rankbound, model_file):
    def numbers(*values):
        return struct.pack(f"<{len(values)}d", *values)

    features = (numbers(1) + name + numbers(0, 0, 0, 0, 0, 0, 1, 1e15) for name in (b"a", b"b"))
    layout = numbers(2) + b"".join(features) + numbers(0, 0, 0, 2, 0.6, 0.8, 0)
    shown = rankbound("model", "show", model_file(), "--json").json()
    assert shown["digest"] == "sha256:" + hashlib.sha256(layout).hexdigest()


def test_verify_reads_the_data_as_training_did(rankbound):
    table = "".join(f"{row % 3};{row % 7},5;{['', 'y', 'n', 'n'][row % 4]}\n" for row in range(80))
    flags = ("--header", "no", "--label", "3", "--positive", "y", "--category", "1")
    rankbound("train", "-", *flags, "--drop-missing", "--out", "m.json", stdin=table)
    rankbound("verify", "m.json", "-", stdin=table)


@pytest.mark.parametrize(
    "changes, words",
    [
        ({"format": "other"}, "not a model file"),
        ({"version": 5}, "version 5"),
        ({"calibration": {"slope": -1}}, "slope above 0"),
        ({"importances": [{"column": "a", "share": 2}]}, "share from 0 to 1"),
        ({"sparse_features": {"columns": [1, 2]}}, "no other features"),
        ({"features": [], "sparse_features": {"columns": [2, 1]}}, "rising order"),
        ({"training_rows": {"table_hash": "12"}}, "training_rows"),
        ({"weights": [1]}, "weights"),
        ({"features": [{"column": "a", "scale": 0}, {"column": "b"}]}, "features[0]"),
        ({"kernel_ranker": {"coefficients": [1]}}, "one coefficient a feature"),
        ({"kernel_ranker": {"coefficients": [1, None, 2]}}, "coefficients"),
        ({"kernel_ranker": {"coefficients": [1, "Infinity"]}}, "coefficient"),
        ({"kernel_ranker": {"kernel": "KERNEL_RBF", "gamma": 1}}, "landmark"),
        ({"certificate": {"auc_lower_bound": 2}}, "certificate"),
    ],
)
def test_a_bad_model_file_is_refused(rankbound, model_file, changes, words):
    assert words in rankbound("model", "show", model_file(**changes), status=2).stderr


def test_a_server_imports_recertifies_and_exports(rankbound, model_file, trained, server):
    imported = rankbound("model", "import", model_file(trained), "--id", "radar", *server.flags)
    assert "So its file says" in imported.stdout
    assert rankbound("model", "export", "radar", *server.flags).json() == trained
    lines = RADAR[0].read_text().splitlines()
    unseen = trained["certificate"]["holdout_rows"]["lines"]
    fewer = "\n".join(lines[line - 1] for line in [1, *unseen])
    rankbound("certify", "models/radar", "-", "--save", *server.flags, stdin=fewer)
    shown = rankbound("model", "show", "models/radar", "--json", *server.flags).json()
    assert shown["certificate"]["plan"]["basis"] == "BASIS_FIXED_MODEL"
    assert not shown["certificate_imported"]
    rankbound("verify", "models/radar", "-", *server.flags, stdin=fewer)
    rankbound("model", "delete", "radar", *server.flags)
    rankbound("model", "export", "radar", *server.flags, status=2)
