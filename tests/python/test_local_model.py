"""Scoring without a server, explanations, and sparse matrices."""

import pickle

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from support.programs import DATA
from support.tables import LEARNERS, loans, words

pytestmark = pytest.mark.filterwarnings('ignore:Column "plan"', "ignore:This data has now been")


@pytest.fixture(autouse=True)
def on_a_server(build_under_test, server, monkeypatch):
    monkeypatch.setenv("RANKBOUND_SERVER", server.address)


def assert_same_answers(model, table):
    local = pickle.loads(pickle.dumps(model.local()))
    assert local.predict(table) == pytest.approx(model.predict(table), abs=1e-9)
    assert local.probabilities(table) == pytest.approx(model.probabilities(table), abs=1e-9)
    for direction in ("either", "high", "low"):
        ours, theirs = (each.reasons(table, 2, direction) for each in (local, model))
        assert [dict(row) for row in ours] == [pytest.approx(dict(row), abs=1e-9) for row in theirs]
    assert local.importances() == model.importances()


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_model_file_answers_as_the_server_does(rb, learner):
    model = rb.train(loans(600), "label", missing_values=["-999"], **LEARNERS[learner])
    assert_same_answers(model, loans(100, seed=2))
    assert next(iter(model.importances())) == "income"
    assert bool(model.coefficients()) == (learner == "linear")


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_matrix_of_any_layout_scores_as_on_the_server(rb, learner):
    random = np.random.default_rng(3)
    labels = random.random(500) < 0.4
    x = random.lognormal(size=(500, 5)).round(2) + labels[:, None] / 2
    x[random.random(x.shape) < 0.1] = np.nan
    model = rb.train(x, labels, **LEARNERS[learner])
    local, singles = model.local(), x.astype(np.float32)
    for rows in (x, np.asfortranarray(x), x[::-3], x[:1], x[:11], singles, x.astype(">f8")):
        assert np.array_equal(local.predict(rows), model.predict(rows))
    with pytest.raises(rb.InvalidArgumentError, match='"5"'):
        local.predict(x[:, :4])
    with pytest.warns(rb.InputWarning, match="shifted"):
        local.predict(np.hstack([x, x]))


def test_cells_are_read_as_the_server_reads_them(rb):
    model = rb.train(loans(600), "label", **LEARNERS["linear"])
    table = {
        "Income": ["1e4", "NA", " 5 ", None],
        "plan": ["7.0", " gold", "'basic'", "n/a"],
        "age": [30, 40, 50, 60],
        "opened": ["2024-02-29", "2024-03-01T12:00:00Z", "2024-03-01 12:00:00+02:00", ""],
    }
    assert_same_answers(model, table)
    with pytest.warns(rb.InputWarning, match="platinum"):
        model.local().predict({**table, "plan": ["platinum"] * 4})
    with pytest.raises(rb.InvalidArgumentError, match='"age"'):
        model.local().predict({**table, "age": ["old"] * 4})
    with pytest.raises(rb.InvalidArgumentError, match='"opened"'):
        model.local().predict({name: table[name] for name in ("Income", "plan", "age")})


@pytest.mark.parametrize("name", ["v1-linear", "v1-rbf-all-rows", "v1-trees"])
def test_old_files_score_with_no_server(rb, rankbound, monkeypatch, name):
    import pandas

    monkeypatch.setattr(rb.connection.Connection, "__init__", None)
    path, table = DATA / "models" / f"{name}.json", DATA / "uci" / "ionosphere.csv"
    model = rb.LocalModel(path)
    expected = rankbound("predict", path, table, "--json").json()["scores"]
    assert model.predict(pandas.read_csv(table)) == pytest.approx(expected, abs=1e-9)
    with pytest.raises(rb.InvalidArgumentError, match="with a calibration"):
        model.probabilities(pandas.read_csv(table))


def test_a_damaged_file_is_refused(rb):
    whole = (DATA / "models" / "v1-trees.json").read_bytes()
    later, looping = (b'"version":1', b'"version":9'), (b'"right":[2', b'"right":[0')
    for damaged in (whole[:100], b"[]", whole.replace(*later), whole.replace(*looping)):
        with pytest.raises(rb.InvalidArgumentError, match="model|malformed"):
            rb.LocalModel(damaged)


def test_a_wide_sparse_matrix_stays_sparse(rb):
    x, y = words(3000, width=50_000_000)
    weight = 1 + (np.arange(3000) // 2) % 2
    labels = np.where(y, "very bad", "fine")
    design = dict(weight=weight, max_weight=2, groups=np.arange(3000) // 2, max_subject_rows=2)
    model = rb.train(x, labels, positive="very bad", **design)
    assert "sparse features" in model.describe().description
    assert {"sampling-weights", "independent-subjects"} <= set(model.certificate.assumption_ids)
    assert all(int(name) <= 40 for name in list(model.importances())[:30])
    fresh, truth = words(2000, seed=2, width=50_000_000)
    assert 0.8 < model.certificate.auc_lower_bound < roc_auc_score(truth, model.predict(fresh))
    assert_same_answers(model, fresh[:50])
    assert_same_answers(model, fresh[:50, :100].toarray())


def test_a_narrow_sparse_matrix_gives_the_model_of_its_dense_form(rb):
    x, y = words(400, width=60)
    sparse, dense = (rb.train(each, y, **LEARNERS["trees"]) for each in (x, x.toarray()))
    assert sparse.describe().digest == dense.describe().digest
    assert_same_answers(sparse, x)


def test_the_ranker_scores_without_its_server(rb, start_server):
    server, (x, y) = start_server(), words(1500)
    ranker = rb.Ranker(server=server.address, probability=True, random_state=1).fit(x, y)
    server.stop()
    fresh, truth = words(2000, seed=2)
    probabilities = ranker.predict_proba(fresh)[:, 1]
    assert np.array_equal(ranker.predict(fresh), probabilities > 0.5)
    for flagged in (probabilities > 0.7, probabilities < 0.3):
        assert probabilities[flagged].mean() == pytest.approx(truth[flagged].mean(), abs=0.05)
    assert ranker.feature_importances_.argmax() < 40
    assert not hasattr(rb.Ranker(), "predict_proba")
