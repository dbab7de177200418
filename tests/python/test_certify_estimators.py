"""rankbound.certify and rankbound.verify, and the guards of predict in Python."""

import pickle

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from support.releases import customers
from support.tables import words

COLUMNS = ["a", "b", "c"]
TRAIN, TEST = customers(1500, 1), customers(1000, 2)
NAMES = np.array(["stayed", "left"])


@pytest.mark.parametrize("estimator", [LogisticRegression(), LinearSVC(dual=False)], ids=repr)
@pytest.mark.parametrize("positive", [None, "left", "stayed"])
def test_any_estimator_and_either_class(rb, estimator, positive):
    estimator.fit(TRAIN[COLUMNS], NAMES[TRAIN.label])
    result = rb.certify(
        estimator, TEST[COLUMNS], NAMES[TEST.label], positive=positive, at_least=0.8
    )
    auc = roc_auc_score(NAMES[TEST.label] == "stayed", estimator.decision_function(TEST[COLUMNS]))
    assert result.certificate.holdout_auc == pytest.approx(auc)
    assert result.verdict == rb.v1.VERDICT_PASS and not result.model


def test_a_certificate_is_written_with_its_pickle_and_verifies(rb, tmp_path):
    training = (TRAIN[COLUMNS], TRAIN.label)
    estimator, out = LogisticRegression().fit(*training), tmp_path / "churn.json"
    report = tmp_path / "churn.html"
    rb.certify(estimator, TEST[COLUMNS], TEST.label, training=training, out=out, report=report)
    assert "churn.pickle" in report.read_text()
    file = tmp_path / "churn.pickle"
    rest = {"X": TEST[COLUMNS], "y": TEST.label, "training": training, "model_file": file}
    assert rb.verify(out, pickle.loads(file.read_bytes()), **rest).verified
    assert not rb.verify(out, LogisticRegression(C=0.01).fit(*training), **rest).verified


def texts(frame):
    return [" ".join(f"{name}{round(30 * row[name])}x" for name in COLUMNS) for row in frame.iloc]


@pytest.mark.parametrize("kind", ["frame", "matrix", "sparse", "texts"])
def test_training_rows_are_refused_in_any_form(rb, kind):
    def rows(frame, seed):
        if kind == "sparse":
            return words(len(frame), seed, width=500)
        forms = {"frame": frame[COLUMNS], "matrix": frame[COLUMNS].to_numpy()}
        return forms[kind] if kind in forms else texts(frame), frame.label

    training, estimator = rows(TRAIN, 1), LogisticRegression()
    if kind == "texts":
        estimator = make_pipeline(CountVectorizer(token_pattern=r"\S+"), estimator)
    estimator.fit(*training)
    check = rb.certify(estimator, *rows(TEST, 2), training=training).certificate.caller_scores
    assert check.training.row_count == 1500 and check.training.recognisable_share > 0.9
    with pytest.raises(rb.InvalidArgumentError, match="training rows"):
        rb.certify(estimator, training[0][:700], training[1][:700], training=training)


def test_a_function_needs_a_file_if_it_cannot_be_pickled(rb):
    with pytest.raises(rb.InvalidArgumentError, match="model_file="):
        rb.certify(lambda X: X.a, TEST[COLUMNS], TEST.label)
    result = rb.certify(lambda X: X.a, TEST[COLUMNS], TEST.label, model_file=__file__)
    assert result.certificate.holdout_auc == pytest.approx(roc_auc_score(TEST.label, TEST.a))


@pytest.mark.parametrize("form", [lambda frame: frame, lambda frame: frame.to_numpy()])
def test_scores_of_training_rows_get_no_guarantee(rb, form):
    model = rb.train(form(TRAIN[COLUMNS]), TRAIN.label, rounds=30, depth=4)
    for scorer in (model.predict, model.probabilities, model.local().predict):
        result = rb.evaluate(TRAIN.label, list(scorer(form(TRAIN[COLUMNS]))))
        assert not result.HasField("guaranteed") and "own training rows" in result.summary
        assert rb.evaluate(TEST.label, scorer(form(TEST[COLUMNS]))).HasField("guaranteed")


def test_a_local_model_refuses_an_empty_column_but_scores_a_few_gaps(rb):
    model = rb.train(TRAIN[COLUMNS].to_numpy(), TRAIN.label, regularization=0.1).local()
    emptied = TEST[COLUMNS].assign(b=np.nan).to_numpy()
    with pytest.raises(rb.InvalidArgumentError, match="allow_empty"):
        model.predict(emptied)
    np.testing.assert_allclose(
        model.predict(emptied[:5]), model.predict(emptied, allow_empty=2)[:5]
    )
