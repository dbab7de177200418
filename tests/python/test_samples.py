"""Weights, folds, classes, cut-offs and two samples, against scikit-learn and SciPy."""

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from support import populations
from support.examples import EXAMPLES

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.fixture
def random():
    return np.random.default_rng(1)


def test_weighted_figures_are_scikit_learns(rb, random):
    y, score, weight = populations.stratified(random, 300, 900, 2, 5)
    score = score.round(1)
    result = rb.evaluate(y, score, weight=weight, max_weight=10, threshold=0.5)
    cutoff, weighted = result.cutoffs[0], {"sample_weight": weight}
    for ours, theirs in [
        (result.auc, metrics.roc_auc_score(y, score, **weighted)),
        (result.average_precision, metrics.average_precision_score(y, score, **weighted)),
        (cutoff.sensitivity.value, metrics.recall_score(y, score >= 0.5, **weighted)),
        (cutoff.precision.value, metrics.precision_score(y, score >= 0.5, **weighted)),
    ]:
        assert ours == pytest.approx(theirs, abs=1e-12)
    assert result.guaranteed.lower < result.delong.lower < result.auc


def test_shares_have_scipys_intervals(rb, random):
    y, score = populations.binormal(random, 80, 300)
    cutoff = rb.evaluate(y, score, threshold=1).cutoffs[0]
    for figure, hits in [
        (cutoff.sensitivity, score[y == 1] >= 1),
        (cutoff.precision, y[score >= 1]),
    ]:
        test = stats.binomtest(int(hits.sum()), len(hits))
        for bound, method in [(figure.guaranteed, "exact"), (figure.approximate, "wilson")]:
            assert (bound.lower, bound.upper) == pytest.approx(test.proportion_ci(method=method))


def test_the_precision_recall_curve_is_scikit_learns(rb, random):
    y, score = populations.binormal(random, 40, 60)
    precision, recall, thresholds = metrics.precision_recall_curve(y, score.round(1))
    theirs = dict(zip(thresholds, zip(recall, precision)))
    points = rb.evaluate(y, score.round(1), curve=True).precision_recall.points
    assert len(points) > 20
    for point in points[1:]:
        assert (point.recall, point.precision) == pytest.approx(theirs[point.threshold])


@pytest.mark.parametrize("average", ["ovo", "ovr"])
@pytest.mark.parametrize("rows", [200, 3000])
def test_several_classes_are_scikit_learns(rb, random, average, rows):
    y = random.choice(4, rows, p=[0.15, 0.2, 0.25, 0.4])
    votes = random.poisson(2 + 2 * np.eye(4)[y]) + 1
    shares = votes / votes.sum(axis=1, keepdims=True)
    result = rb.evaluate(y, shares, average=average)
    assert result.auc == pytest.approx(metrics.roc_auc_score(y, shares, multi_class=average))
    assert result.classes[2].auc == pytest.approx(metrics.roc_auc_score(y == 2, shares[:, 2]))
    assert result.guaranteed.lower < result.delong.lower < result.auc


@pytest.mark.parametrize("role", ["fold", "group"])
def test_the_mean_over_parts_is_that_of_their_aucs(rb, random, role):
    y, score = populations.binormal(random, 100, 400)
    part = np.arange(500) % 5
    aucs = [metrics.roc_auc_score(y[part == each], score[part == each]) for each in range(5)]
    assert rb.evaluate(y, score, **{role: part}).auc == pytest.approx(np.mean(aucs))


def test_ledells_error_is_that_of_the_influence_curve(rb, random):
    y, score = populations.binormal(random, 61, 203)
    fold = np.arange(len(y)) % 4
    squares = []
    for each in range(4):
        wins = score[(fold == each) & (y == 1), None] > score[(fold == each) & (y == 0)]
        positives = (wins.mean(axis=1) - wins.mean()) / y.mean()
        negatives = (wins.mean(axis=0) - wins.mean()) / (1 - y.mean())
        squares.append(np.mean(np.concatenate([positives, negatives]) ** 2))
    error = np.sqrt(np.mean(squares) / len(y))
    assert rb.evaluate(y, score, fold=fold).standard_error == pytest.approx(error)


def test_two_samples_come_as_arrays_frames_or_a_column(rb, frames, random):
    now, then = populations.binormal(random, 90, 400, 0.7), populations.binormal(random, 200, 900)
    arrays = rb.compare(*now, baseline=then)
    assert arrays.difference == pytest.approx(
        metrics.roc_auc_score(*now) - metrics.roc_auc_score(*then)
    )
    tables = [frames.DataFrame({"y": y, "p": score}) for y, score in (now, then)]
    years = np.repeat([2025, 2024], [490, 1100])
    for other in (
        rb.compare("y", "p", data=tables[0], baseline=tables[1]),
        rb.compare(*map(np.concatenate, zip(now, then)), between=(years, 2025, 2024)),
    ):
        assert other.guaranteed == arrays.guaranteed


def test_the_test_of_an_initial_auc_is_one_sided(rb, random):
    result = rb.evaluate(*populations.binormal(random, 100, 400, 0.75), initial_auc=0.8)
    statistic = (0.8 - result.auc) / result.standard_error
    assert result.initial_auc_test.p_value == pytest.approx(stats.norm.sf(statistic))


def test_a_plan_is_a_file_or_a_mapping(rb, frames, random, tmp_path):
    result = rb.validate(EXAMPLES / "validate/clinical.yaml", report=tmp_path / "report.html")
    assert result.verdict == rb.v1.VERDICT_PASS
    assert result.title in (tmp_path / "report.html").read_text()
    y, score = populations.binormal(random, 100, 400)
    plan = {"checks": [{"evaluate": {"file": "scores", "at_least": 0.95}}]}
    result = rb.validate(plan, files={"scores": frames.DataFrame({"label": y, "score": score})})
    assert result.verdict == rb.v1.VERDICT_FAIL


def test_any_figure_can_be_named(rb, random):
    y, score = populations.binormal(random, 300, 900)
    chance = 1 / (1 + np.exp(1.8 - 1.2 * score))
    result = rb.evaluate(y, chance, figure="brier", require={"brier": 0.2}, by=np.arange(1200) % 2)
    assert result.figures[-1].value == pytest.approx(metrics.brier_score_loss(y, chance))
    assert result.verdict == rb.v1.VERDICT_PASS and result.segments[0].figures[0].id == "brier"
    assert rb.compare(y, chance, chance / 4, figure="brier").guaranteed.upper < 0
