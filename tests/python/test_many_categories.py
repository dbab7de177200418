"""Columns of many categories, and whole numbers that are codes."""

import json

import numpy as np
import pandas
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from support.releases import products

pytestmark = pytest.mark.filterwarnings(
    "ignore:The column .* holds values", "ignore:This data has now been certified"
)
TRAIN, FRESH = products(6000, 1)[0], products(20_000, 2)[0]
COLUMNS = ["maker", "shop", "kind"]


def as_text(frame):
    return frame.assign(**{name: "v" + frame[name].astype(str) for name in COLUMNS})


@pytest.mark.parametrize("written", [as_text, pandas.DataFrame])
def test_training_matches_logistic_regression(rb, written):
    model = rb.train(written(TRAIN), "label")
    seen = TRAIN.sample(frac=0.7, random_state=1)
    peer = make_pipeline(OneHotEncoder(handle_unknown="ignore"), LogisticRegression())
    scores = peer.fit(seen[COLUMNS], seen.label).decision_function(FRESH[COLUMNS])
    fresh_auc = roc_auc_score(FRESH.label, model.predict(written(FRESH)))
    assert fresh_auc > roc_auc_score(FRESH.label, scores) - 0.015
    assert fresh_auc > model.certificate.auc_lower_bound
    assert list(model.run.fit.code_columns) == ([] if written is as_text else COLUMNS)
    assert not model.run.training_bounds


def test_tuning_finds_nothing_in_tables_of_noise(rb):
    noise = TRAIN.assign(label=np.random.default_rng(3).permutation(TRAIN.label))
    run = rb.train(noise, "label", category_columns=COLUMNS[:2], depth=6).run
    assert run.trials[0].score < 0.53 and not run.fit.code_columns


def test_a_measurement_is_not_taken_for_codes(rb):
    random = np.random.default_rng(1)
    days = random.integers(400, size=8000)
    label = random.logistic(size=8000) < 2 * np.sin(days / 20)
    run = rb.train({"days": days, "other": random.normal(size=8000)}, label, rounds=5).run
    assert not run.fit.code_columns


def test_no_held_out_row_shapes_a_table(rb):
    first = rb.train(as_text(TRAIN), "label", rounds=10)
    held_out = np.array(first.certificate.holdout_rows.lines) - 1
    changed = as_text(TRAIN)
    changed.loc[held_out, "shop"] = changed.shop[held_out].to_numpy()[::-1]
    assert rb.train(changed, "label", rounds=10).describe().digest == first.describe().digest


@pytest.mark.parametrize("written", [as_text, pandas.DataFrame])
def test_coefficients_and_reasons_are_differences_of_scores(rb, written):
    model = rb.train(written(TRAIN), "label", regularization=0.1)
    terms = [each for each in model.coefficients() if each.column == "shop" and each.category]
    slope = sum(e.value for e in model.coefficients() if e.column == "shop" and not e.category)
    values = [each.category if written is as_text else int(each.category) for each in terms[:2]]
    rows = written(TRAIN[:1]).iloc[[0, 0]].assign(shop=values)
    by_number = 0 if written is as_text else slope * (values[0] - values[1])
    difference = -np.diff(model.predict(rows))[0]
    assert difference == pytest.approx(terms[0].value - terms[1].value + by_number, abs=1e-5)
    effects = [dict(reasons).get("shop", 0) for reasons in model.reasons(rows, 3)]
    assert difference == pytest.approx(effects[0] - effects[1], abs=1e-5)


def test_a_matrix_of_codes_scores_as_its_frame_does(rb):
    model = rb.train(TRAIN[COLUMNS].to_numpy(float), TRAIN.label, rounds=20).local()
    matrix = FRESH[COLUMNS].to_numpy(float)[:500]
    np.testing.assert_array_equal(model.predict(matrix), model.predict(matrix.astype(int)))


@pytest.mark.parametrize(
    "table",
    [
        {"kind": "FEATURE_KIND_CATEGORY_TABLE"},
        {"kind": "FEATURE_KIND_CATEGORY_TABLE", "categories": ["a", "a"], "values": [1, 2]},
        {"kind": "FEATURE_KIND_CATEGORY_TABLE", "codes": [1], "values": [1]},
        {"kind": "FEATURE_KIND_CODE_TABLE", "codes": [1.5], "values": [1]},
        {"kind": "FEATURE_KIND_CODE_TABLE", "codes": [1, 2], "values": [1]},
        {"codes": [1], "values": [1]},
    ],
)
def test_a_damaged_table_is_refused(rb, table):
    file = {"format": "rankbound-model", "version": 4, "features": [{"column": "x", **table}]}
    with pytest.raises(rb.InvalidArgumentError, match="kind of table"):
        rb.LocalModel(json.dumps({**file, "kernel_ranker": {"coefficients": [1]}}).encode())


def days_with_moods(rows_a_day):
    """Each day has a mood of its own, which says nothing about any later day."""
    random = np.random.default_rng(1)
    day = np.repeat(np.arange(200), rows_a_day)
    weather, mood = random.normal(size=(2, 200))
    x = random.normal(size=len(day))
    label = (random.logistic(size=len(day)) < x + 2 * mood[day]).astype(int)
    date = np.datetime64("2024-01-01") + day
    return pandas.DataFrame({"day": date, "weather": weather[day], "x": x, "label": label})


def test_tuning_by_time_does_not_reward_learning_each_day_by_heart(rb):
    run = rb.train(days_with_moods(25), "label", holdout_by_time="day", independent_rows=True).run
    # With random folds, trees recognise a day by its weather and score above 0.8.
    assert max(trial.score for trial in run.trials) < 0.74


@pytest.mark.parametrize("step", [1, -1])
def test_a_table_in_order_of_time_is_tuned_so_for_a_holdout_file(rankbound, tmp_path, step):
    table = days_with_moods(25)
    table[:3500][::step].to_csv(tmp_path / "earlier.csv", index=False)
    table[3500:].to_csv(tmp_path / "later.csv", index=False)
    flags = ("--holdout-file", "later.csv", "--independent-rows", "--json")
    run = rankbound("train", "earlier.csv", *flags).json()
    assert max(trial["score"] for trial in run["trials"]) < 0.74


@pytest.mark.parametrize("role", ["holdout_by_time", "groups"])
def test_tables_do_not_learn_from_rows_beside_those_that_tuning_samples(rb, role):
    table = days_with_moods(400)
    features = {"batch": "b" + table.day.astype(str), "x": table.x}
    design = {role: table.day, "independent_rows": role != "groups", "feature": "batch"}
    run = rb.train(features, table.label, learner="svm", kernel="linear", **design).run
    assert max(trial.score for trial in run.trials) < 0.74
