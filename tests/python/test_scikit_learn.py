"""The estimator, the scorer and cross-validation."""

import pickle

import numpy as np
import pandas
import pytest
import sklearn
from sklearn import model_selection
from sklearn.datasets import make_classification
from sklearn.feature_selection import RFE, SelectKBest
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from support import careless_tables as tables

X, Y = make_classification(400, 4, n_redundant=0, shuffle=False, random_state=1)


@pytest.mark.filterwarnings("ignore")
def test_the_ranker_passes_scikit_learns_checks(rb):
    check_estimator(rb.Ranker())


def test_the_ranker_works_in_a_pipeline_and_after_pickling(rb):
    pipeline = make_pipeline(StandardScaler(), rb.Ranker("svm", random_state=1)).fit(X, Y)
    copy = pickle.loads(pickle.dumps(pipeline))
    assert np.array_equal(copy.decision_function(X), pipeline.decision_function(X))
    importances = permutation_importance(copy, X, Y, scoring="roc_auc", n_repeats=2, random_state=0)
    assert importances.importances_mean.argmax() < 2


def test_the_ranker_takes_text_dates_and_groups_and_leaves_nothing_behind(rb, frames, start_server):
    random, address = np.random.default_rng(1), start_server().address
    day, kind = random.integers(300, size=400), random.choice(["a", "b"], 400)
    y = np.where(day / 100 + (kind == "a") + random.normal(size=400) / 2 > 2, "yes", "no")
    frame = frames.DataFrame({"opened": np.datetime64("2024-01-01") + day, "kind": kind})
    ranker = rb.Ranker("svm", server=address, random_state=1, options={"genuine_copies": True})
    ranker.fit(frame, y, groups=np.arange(400) // 2)
    assert ranker.certificate_.holdout_auc > 0.9
    assert "independent-subjects" in ranker.certificate_.assumption_ids
    assert (ranker.predict(frame) == y).mean() > 0.8
    with rb.Connection(address) as server:
        assert not server.call("ModelService.ListModels", rb.v1.ListModelsRequest()).models


@pytest.mark.parametrize("estimator", [LogisticRegression(), GaussianNB()], ids=repr)
@pytest.mark.parametrize("pos_label", [None, 0])
def test_cross_validation_agrees_with_scikit_learn(rb, estimator, pos_label):
    folds = model_selection.StratifiedKFold(4, shuffle=True, random_state=0)
    scoring = {"auc": "roc_auc", "bound": rb.Scorer(pos_label=pos_label)}
    theirs = model_selection.cross_validate(estimator, X, Y, cv=folds, scoring=scoring)
    result = rb.cross_validate(estimator, X, Y, cv=4, random_state=0, pos_label=pos_label)
    assert [fold.auc for fold in result.folds] == pytest.approx(theirs["test_auc"])
    assert "refit-not-covered" in result.guaranteed.assumption_ids
    for fold, alone in zip(result.folds, theirs["test_bound"]):
        assert fold.guaranteed.lower < alone < fold.auc


def test_groups_stay_in_one_fold(rb):
    groups = np.arange(400) % 200
    result = rb.cross_validate(LogisticRegression(), X, Y, groups=groups, random_state=0)
    assert result.input.subject_count == 200 and not result.warnings
    with pytest.raises(ValueError, match="also tests"):
        rb.cross_validate(LogisticRegression(), X, Y, groups=groups, cv=model_selection.KFold(2))


def test_the_scorer_serves_a_search_in_other_processes(rb, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", rb.__path__[0] + "/..")
    model = LogisticRegression(penalty="l1", solver="liblinear")
    search = model_selection.GridSearchCV(model, {"C": [1e-6, 1]}, scoring=rb.Scorer(), n_jobs=2)
    assert search.fit(X, Y).best_params_ == {"C": 1}


def features_and_labels(make):
    frame = make(np.random.default_rng(1))
    return frame, frame.pop("label")


def test_the_ranker_is_not_certified_where_others_saw_its_rows(rb):
    x, y = np.random.default_rng(1).normal(size=(200, 2000)), np.arange(200) % 2
    ranker = rb.Ranker("svm", random_state=1)
    behind = make_pipeline(SelectKBest(k=20), ranker).fit(x, y)[-1]
    search = model_selection.GridSearchCV(ranker, {"regularization": [0.1, 1]}, cv=2).fit(X, Y)
    for seen in (behind, search.best_estimator_, RFE(ranker, step=2).fit(X, Y).estimator_):
        assert "not certified" in seen.summary_ and "(guaranteed)" not in seen.summary_
        assert not seen.certificate_.method
    assert "(guaranteed)" in make_pipeline(ranker).fit(X, Y)[-1].summary_


@pytest.mark.parametrize("make", [tables.interpolated, tables.jittered, tables.coarse_copies])
def test_cross_validation_gives_made_up_rows_no_guarantee(rb, make):
    x, y = features_and_labels(make)
    result = rb.cross_validate(KNeighborsClassifier(), x, y, random_state=1)
    assert not result.HasField("guaranteed") and "No guarantee applies" in result.summary
    with pytest.raises(ValueError, match="guarantee"):
        rb.cross_validate(KNeighborsClassifier(), x, y, random_state=1, at_least=0.5)


@pytest.mark.filterwarnings("ignore:The AUC of")
@pytest.mark.parametrize("make", [tables.customer_features, tables.numbered_after_sorting])
def test_cross_validation_finds_subjects_and_row_ids(rb, make):
    x, y = features_and_labels(make)
    result = rb.cross_validate(KNeighborsClassifier(), x, y, random_state=1)
    assert result.guaranteed.lower < 0.5 < result.guaranteed.upper and result.input.findings


def test_repeats_of_a_cross_validation_add_no_confidence(rb):
    once, often = (
        rb.cross_validate(
            LogisticRegression(),
            X,
            Y,
            cv=model_selection.RepeatedStratifiedKFold(n_repeats=repeats, random_state=0),
        )
        for repeats in (1, 10)
    )
    assert often.positive_count == once.positive_count
    for interval in ("delong", "guaranteed"):
        wide, plain = (getattr(each, interval) for each in (often, once))
        assert wide.upper - wide.lower > 0.9 * (plain.upper - plain.lower)


def test_the_scorer_does_not_take_one_subjects_rows_for_independent(rb):
    x, y = features_and_labels(tables.customer_features)
    model = KNeighborsClassifier().fit(x, y)
    assert rb.Scorer()(model, x, y) == rb.Scorer()(model, x, y, groups=x.customer_id)
    assert rb.Scorer()(model, x, y) < rb.Scorer(independent_rows=True)(model, x, y)
    x = x.drop(columns="customer_id")
    with pytest.warns(rb.NoGuaranteeWarning):
        assert np.isnan(rb.Scorer()(KNeighborsClassifier().fit(x, y), x, y))


@pytest.mark.skipif(
    "enable_metadata_routing" not in sklearn.get_config(), reason="needs scikit-learn 1.4"
)
def test_the_scorer_gets_the_groups_by_metadata_routing(rb):
    x, y = features_and_labels(tables.customer_features)
    groups = x.pop("customer_id")
    with sklearn.config_context(enable_metadata_routing=True):
        scores = model_selection.cross_val_score(
            LogisticRegression(),
            x,
            y,
            cv=model_selection.GroupKFold(5),
            scoring=rb.Scorer(),
            params={"groups": groups},
        )
    assert (scores < 0.5).all()


@pytest.mark.filterwarnings("ignore:The AUC of", "ignore:This data has now been certified")
def test_subjects_are_found_in_the_index_of_a_frame(rb):
    x, y = features_and_labels(tables.customer_features)
    x = x.set_index("customer_id")
    scored = x.assign(label=y.to_numpy())
    for result in (
        rb.train(x, y, rounds=20).certificate,
        rb.train(scored, "label", rounds=20).certificate,
        rb.Ranker("svm", random_state=1).fit(x, y).certificate_,
        rb.cross_validate(KNeighborsClassifier(), x, y, random_state=1).guaranteed,
        rb.evaluate("label", "x0", data=scored).guaranteed,
    ):
        assert "independent-subjects" in result.assumption_ids


def test_the_advice_on_a_column_of_weights_can_be_followed(rb):
    x = pandas.DataFrame(X).add_prefix("x").assign(weight=1.0 + np.arange(400) % 3)
    with pytest.raises(ValueError, match='weight="weight"'):
        rb.cross_validate(LogisticRegression(), x, Y)
    result = rb.cross_validate(LogisticRegression(), x, Y, weight="weight", max_weight=3)
    assert "sampling-weights" in result.guaranteed.assumption_ids
    with pytest.raises(ValueError, match="in options="):
        rb.Ranker().fit(x, Y)
    rb.Ranker(options={"feature": "weight"}).fit(x, Y)
