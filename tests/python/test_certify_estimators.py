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

pytestmark = pytest.mark.filterwarnings("ignore:This data has now been certified")
COLUMNS = ["a", "b", "c"]
TRAIN, TEST = customers(1500, 1), customers(1000, 2)
NAMES = np.array(["stayed", "left"])


@pytest.mark.parametrize("estimator", [LogisticRegression(), LinearSVC(dual=False)], ids=repr)
@pytest.mark.parametrize("positive", ["left", "stayed"])
def test_any_estimator_and_either_class(rb, estimator, positive):
    estimator.fit(TRAIN[COLUMNS], NAMES[TRAIN.label])
    result = rb.certify(
        estimator, TEST[COLUMNS], NAMES[TEST.label], positive=positive, at_least=0.8
    )
    auc = roc_auc_score(NAMES[TEST.label] == "stayed", estimator.decision_function(TEST[COLUMNS]))
    assert result.certificate.holdout_auc == pytest.approx(auc)
    assert result.verdict == rb.v1.VERDICT_PASS and not result.model


def test_a_positive_class_is_guessed_only_as_evaluate_would(rb):
    gate = {"threshold": 0.3, "require": {"sensitivity": 0.5}}
    estimator = LogisticRegression().fit(TRAIN[COLUMNS], NAMES[TRAIN.label])
    with pytest.raises(rb.InvalidArgumentError, match="name the positive class"):
        rb.certify(estimator, TEST[COLUMNS], NAMES[TEST.label], **gate)
    with pytest.raises(rb.InvalidArgumentError, match="name the positive class"):
        rb.cross_validate(estimator, TEST[COLUMNS], NAMES[TEST.label], **gate)

    sensitivities = set()
    for names in ([0, 1], ["no", "yes"], ["no", "Yes"]):
        estimator.fit(TRAIN[COLUMNS], np.array(names)[TRAIN.label])
        result = rb.certify(estimator, TEST[COLUMNS], np.array(names)[TEST.label], **gate)
        sensitivities.add(result.figures[0].value)
    flagged = estimator.predict_proba(TEST[COLUMNS])[:, 0] >= 0.3
    assert list(sensitivities) == [pytest.approx(flagged[TEST.label == 1].mean())]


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


def test_a_certificate_that_is_kept_names_a_file_that_exists(rb, tmp_path):
    rows = (lambda X: X.a, TEST[COLUMNS], TEST.label)
    for kept in ({"out": tmp_path / "a.json"}, {"save": True}):
        with pytest.raises(rb.InvalidArgumentError, match="model_file="):
            rb.certify(*rows, **kept)
    assert not rb.certify(*rows).certificate.model_digest
    certificate = rb.certify(*rows, model_file=__file__).certificate
    assert certificate.holdout_auc == pytest.approx(roc_auc_score(TEST.label, TEST.a))
    assert certificate.model_digest.startswith("sha256:")


def test_no_model_file_of_the_caller_is_replaced(rb, tmp_path):
    def certify(C, **files):
        estimator = LogisticRegression(C=C).fit(TRAIN[COLUMNS], TRAIN.label)
        rb.certify(estimator, TEST[COLUMNS], TEST.label, **files)

    for name, as_model_file in (("theirs.pickle", False), ("theirs.json", True)):
        (file := tmp_path / name).write_bytes(b"months of work")
        with pytest.raises(rb.InvalidArgumentError, match="choose another"):
            certify(1, out=tmp_path / "theirs.json", model_file=file if as_model_file else None)
        assert file.read_bytes() == b"months of work"
    for C in (1, 2):
        certify(C, out=tmp_path / "ours.json")
    assert pickle.loads((tmp_path / "ours.pickle").read_bytes()).C == 2


def test_subjects_in_an_index_are_recognised_by_their_names(rb):
    def rows(frame, first):
        names = [f"c{first + row // 4}" if row else None for row in range(len(frame))]
        return frame.assign(customer_id=names).set_index("customer_id")[COLUMNS], frame.label

    training = rows(TRAIN, 0)
    estimator, ours = LogisticRegression().fit(*training), rb.train(*training, regularization=0.1)
    for certify in (ours.certify, lambda X, y: rb.certify(estimator, X, y, training=training)):
        assert "independent-subjects" in certify(*rows(TEST, 1000)).certificate.assumption_ids
        with pytest.raises(rb.InvalidArgumentError, match="subject that the model was trained on"):
            certify(*rows(TEST, 300))


@pytest.mark.parametrize("form", [lambda frame: frame, lambda frame: frame.to_numpy()])
def test_scores_of_training_rows_get_no_guarantee(rb, form):
    model = rb.train(form(TRAIN[COLUMNS]), TRAIN.label, rounds=30, depth=4)
    for scorer in (model.predict, model.probabilities, model.local().predict):
        result = rb.evaluate(TRAIN.label, list(scorer(form(TRAIN[COLUMNS]))))
        assert not result.HasField("guaranteed") and "own training rows" in result.summary
        assert rb.evaluate(TEST.label, scorer(form(TEST[COLUMNS]))).HasField("guaranteed")


@pytest.mark.parametrize("probability", [False, True])
def test_no_other_way_leads_from_training_rows_to_a_guarantee(rb, probability):
    ranker = rb.Ranker(options={"rounds": 30, "depth": 4}, probability=probability)
    ranker.fit(TRAIN[COLUMNS], TRAIN.label)
    rows = TRAIN[COLUMNS]
    seen = ranker.predict_proba(rows)[:, 1] if probability else ranker.decision_function(rows)
    assert not rb.evaluate(TRAIN.label, seen).HasField("guaranteed")
    assert rb.evaluate(TRAIN.label, seen, genuine_copies=True).HasField("guaranteed")
    assert rb.Scorer()(ranker, TRAIN[COLUMNS], TRAIN.label) > 0.8

    seen, fresh = (ranker.decision_function(rows[COLUMNS]) for rows in (TRAIN, TEST))
    scored, tested = TRAIN.assign(new=seen), TEST.assign(new=fresh)
    for call in (
        lambda **said: rb.certify(ranker, TRAIN[COLUMNS], TRAIN.label, **said),
        lambda **said: rb.certify(ranker.model_, TRAIN[COLUMNS], TRAIN.label, **said),
        lambda **said: rb.compare(TRAIN.label, TRAIN.a, seen, **said),
        lambda **said: rb.compare(TRAIN.label, scored[["a", "new"]], **said),
        lambda **said: rb.compare("label", ["a", "new"], data=scored, **said),
        lambda **said: rb.compare("label", "new", data=tested, baseline=scored, **said),
        lambda **said: rb.compare(TEST.label, fresh, baseline=(TRAIN.label, seen), **said),
    ):
        with pytest.raises(rb.InvalidArgumentError, match="own training rows"):
            call()
        assert "guaranteed" in call(genuine_copies=True).summary
    assert rb.certify(ranker, TEST[COLUMNS], TEST.label).certificate.auc_lower_bound > 0.7
    assert "guaranteed" in rb.compare(TEST.label, TEST.a, fresh).summary


def test_predicted_classes_in_words_are_no_scores(rb):
    with pytest.raises(rb.InvalidArgumentError, match="other than numbers"):
        rb.certify(lambda X: NAMES[(X.a > 0) * 1], TEST[COLUMNS], TEST.label)


def test_a_local_model_refuses_an_empty_column_but_scores_a_few_gaps(rb):
    model = rb.train(TRAIN[COLUMNS].to_numpy(), TRAIN.label, regularization=0.1).local()
    emptied = TEST[COLUMNS].assign(b=np.nan).to_numpy()
    with pytest.raises(rb.InvalidArgumentError, match="allow_empty"):
        model.predict(emptied)
    np.testing.assert_allclose(
        model.predict(emptied[:5]), model.predict(emptied, allow_empty=2)[:5]
    )
