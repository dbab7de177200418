"""The estimator, the scorer and cross-validation."""

import pickle

import numpy as np
import pytest
from sklearn import model_selection
from sklearn.datasets import make_classification
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

X, Y = make_classification(400, 4, n_redundant=0, shuffle=False, random_state=1)


@pytest.mark.filterwarnings("ignore")
def test_the_ranker_passes_scikit_learns_checks(rb):
    check_estimator(rb.Ranker())


def test_the_ranker_works_in_a_pipeline_and_after_pickling(rb):
    pipeline = make_pipeline(StandardScaler(), rb.Ranker("svm")).fit(X, Y)
    copy = pickle.loads(pickle.dumps(pipeline))
    assert np.array_equal(copy.decision_function(X), pipeline.decision_function(X))
    importances = permutation_importance(copy, X, Y, scoring="roc_auc", n_repeats=2, random_state=0)
    assert importances.importances_mean.argmax() < 2


def test_the_ranker_takes_text_dates_and_groups_and_leaves_nothing_behind(rb, frames, start_server):
    random, address = np.random.default_rng(1), start_server().address
    day, kind = random.integers(300, size=400), random.choice(["a", "b"], 400)
    y = np.where(day / 100 + (kind == "a") + random.normal(size=400) / 2 > 2, "yes", "no")
    frame = frames.DataFrame({"opened": np.datetime64("2024-01-01") + day, "kind": kind})
    ranker = rb.Ranker("svm", server=address, options={"genuine_copies": True})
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
    result = rb.cross_validate(estimator, X, Y, cv=4, pos_label=pos_label)
    assert [fold.auc for fold in result.folds] == pytest.approx(theirs["test_auc"])
    assert "refit-not-covered" in result.guaranteed.assumption_ids
    for fold, alone in zip(result.folds, theirs["test_bound"]):
        assert fold.guaranteed.lower < alone < fold.auc


def test_groups_stay_in_one_fold(rb):
    groups = np.arange(400) % 200
    result = rb.cross_validate(LogisticRegression(), X, Y, groups=groups)
    assert result.input.subject_count == 200 and not result.warnings
    with pytest.raises(ValueError, match="also tests"):
        rb.cross_validate(LogisticRegression(), X, Y, groups=groups, cv=model_selection.KFold(2))


def test_the_scorer_serves_a_search_in_other_processes(rb, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", rb.__path__[0] + "/..")
    model = LogisticRegression(penalty="l1", solver="liblinear")
    search = model_selection.GridSearchCV(model, {"C": [1e-6, 1]}, scoring=rb.Scorer(), n_jobs=2)
    assert search.fit(X, Y).best_params_ == {"C": 1}
