"""Several classes under any design, two samples with subjects, and forward folds."""

import itertools

import numpy as np
import pytest
from sklearn import model_selection
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from support import populations


@pytest.fixture
def random():
    return np.random.default_rng(1)


def ends(bound):
    return bound.lower, bound.upper


def over_approximate(results):
    results = list(results)
    guaranteed = sum(each.guaranteed.upper - each.guaranteed.lower for each in results)
    return guaranteed / sum(each.delong.upper - each.delong.lower for each in results)


def uneven_classes(random, rows=600):
    y = random.choice(3, rows, p=(0.15, 0.25, 0.6))
    shares = np.exp(random.normal(size=(rows, 3)) + np.diag([0.4, 2, 1])[y]).round(1) + 0.1
    return y, shares / shares.sum(axis=1, keepdims=True)


def class_auc(y, shares, average, weight=None):
    """scikit-learn takes no weights for one against one, so that is put together from its pairs."""
    if average == "ovr" or weight is None:
        return roc_auc_score(y, shares, multi_class=average, sample_weight=weight)
    pairs = [(c, np.isin(y, (c, d))) for c, d in itertools.permutations(range(3), 2)]
    return np.mean(
        [roc_auc_score(y[at] == c, shares[at, c], sample_weight=weight[at]) for c, at in pairs]
    )


def assert_bounds(result, value, method):
    assert result.auc == pytest.approx(value, abs=1e-12)
    assert result.guaranteed.lower < result.delong.lower < value < result.guaranteed.upper
    assert result.guaranteed.method == method


def test_three_small_classes_are_narrow(rb, random):
    results = (rb.evaluate(*populations.classes(random, 3, 100)) for _ in range(10))
    assert over_approximate(results) < 1.55


@pytest.mark.parametrize("average", ["ovo", "ovr"])
def test_classes_with_counts_are_as_if_written_out(rb, random, average):
    (y, shares), count = uneven_classes(random, 100), random.integers(4, size=100)
    counted = rb.evaluate(y, shares, count=count, average=average)
    assert_bounds(counted, class_auc(y, shares, average, count), "multiclass-pair-bet/1")
    rows = np.arange(100).repeat(count)
    written = rb.evaluate(y[rows], shares[rows], average=average, independent_rows=True)
    assert ends(counted.guaranteed) == pytest.approx(ends(written.guaranteed))
    assert ends(counted.delong) == pytest.approx(ends(written.delong))
    assert counted.classes[1].positive_count == count[y == 1].sum()
    huge = rb.evaluate(y, shares, count=count * 10**9, average=average)
    assert_bounds(huge, counted.auc, "multi-stage/1")
    assert over_approximate([huge]) < 1.55


@pytest.mark.parametrize("average", ["ovo", "ovr"])
def test_classes_with_weights(rb, random, average):
    (y, shares), weight = uneven_classes(random), random.uniform(1, 4, 600)
    value, options = class_auc(y, shares, average, weight), {"average": average}
    capped = rb.evaluate(y, shares, weight=weight, max_weight=4, **options)
    assert_bounds(capped, value, "multiclass-mean-of-weighted-scaled-bet/1")
    assert capped.classes[0].auc == pytest.approx(
        roc_auc_score(y == 0, shares[:, 0], sample_weight=weight)
    )
    with pytest.warns(match="max_weight"):
        uncapped = rb.evaluate(y, shares, weight=weight, **options)
    assert not uncapped.HasField("guaranteed") and not uncapped.classes[0].HasField("guaranteed")
    assert ends(uncapped.delong) == pytest.approx(ends(capped.delong))

    of_class = np.array([1.0, 7, 2])[y]
    by_class = rb.evaluate(y, shares, weight=of_class, sampled_by_class=True, **options)
    assert_bounds(by_class, class_auc(y, shares, average, of_class), "multiclass-pair-bet/1")
    assert by_class.classes[0].auc == pytest.approx(
        roc_auc_score(y == 0, shares[:, 0], sample_weight=of_class)
    )


@pytest.mark.parametrize("average", ["ovo", "ovr"])
def test_the_error_of_classes_is_close_to_the_jackknifes(rb, random, average):
    y, shares = (column.repeat(2, axis=0) for column in uneven_classes(random, 120))
    subject, weight = np.arange(240) // 4, random.uniform(1, 2, 240)
    with pytest.warns(match="max_weight"):
        result = rb.evaluate(y, shares, subject=subject, weight=weight, average=average)
    without = [class_auc(y[at], shares[at], average, weight[at]) for at in subject != np.c_[:60]]
    assert result.standard_error == pytest.approx(np.std(without) * 59**0.5, rel=0.05)


def test_classes_with_subjects(rb, random):
    (y, shares), subject = uneven_classes(random), random.integers(200, size=600)
    fixed = rb.evaluate(y, shares, subject=subject)
    assert_bounds(fixed, class_auc(y, shares, "ovo"), "multiclass-pair-bet/1")
    assert "subject-class-rows-fixed" in fixed.guaranteed.assumption_ids
    equal = rb.evaluate(y, shares, subject=subject, weigh_equally="subjects")
    value = class_auc(y, shares, "ovo", 1 / np.bincount(subject)[subject])
    assert_bounds(equal, value, "multiclass-mean-of-population-pair-bet/1")
    # Copies of a subject's rows add nothing.
    rows = np.arange(600).repeat(3)
    copied = rb.evaluate(y[rows], shares[rows], subject=subject[rows])
    assert ends(copied.guaranteed) == pytest.approx(ends(fixed.guaranteed))


def test_classes_with_folds_and_segments(rb, random):
    (y, shares), fold = uneven_classes(random), np.arange(600) % 4
    region = np.where((y > 0) & (np.arange(600) < 50), "east", "west")
    of_folds = [class_auc(y[fold == k], shares[fold == k], "ovo") for k in range(4)]
    ordinary = rb.evaluate(y, shares, fold=fold)
    assert_bounds(ordinary, np.mean(of_folds), "fold-mean/1")
    assert [each.auc for each in ordinary.folds] == pytest.approx(of_folds)
    forward = rb.evaluate(y, shares, fold=fold, forward=True)
    assert_bounds(forward, ordinary.auc, "forward-pair-bet/1")
    assert over_approximate([forward]) < 1.8 < 3 < over_approximate([ordinary])
    east, west = rb.evaluate(y, shares, by=region, at_least=0.6).segments
    assert not east.HasField("auc") and east.positive_count == sum(region == "east")
    at = region == "west"
    assert west.auc == pytest.approx(class_auc(y[at], shares[at], "ovo"))
    assert west.verdict == rb.v1.VERDICT_PASS


def test_classes_refuse_what_has_no_meaning_for_them(rb, random):
    (y, shares), ones = uneven_classes(random), np.ones(600)
    for options, words in (
        ({"weight": ones + np.arange(600) % 2, "sampled_by_class": True}, "but rows of"),
        ({"weight": ones, "max_weight": 2, "max_positive_weight": 1}, "no class is the positive"),
        ({"weight": 1.0 * (y != 1), "max_weight": 1}, 'class "1" with a weight above 0'),
        ({"fold": np.where(y == 0, 0, np.arange(600) % 2)}, 'fold "1" has no row of the class "0"'),
    ):
        with pytest.raises(rb.Error, match=words):
            rb.evaluate(y, shares, **options)


def fall(rb, now, then, **options):
    return rb.compare(now["label"], now["score"], subject=now["subject"], baseline=then, **options)


@pytest.mark.parametrize("kind", ["others", "fresh labels"])
def test_the_fall_with_subjects_is_narrow(rb, random, kind):
    results = [fall(rb, *populations.two_panels(random, kind, 800)) for _ in range(6)]
    assert results[0].guaranteed.method == "two-sample-pair-bet/1"
    assert ("different subjects" if kind == "others" else "800 are in") in results[0].notes[-1]
    assert over_approximate(results) < 1.65


def test_the_approximate_fall_allows_for_shared_subjects(rb, random):
    """With the same rows in both samples, it is the paired test of two scorers."""
    now, then = populations.two_panels(random, "same labels", 300)
    paired = rb.compare(now["label"], now["score"], then["score"], subject=now["subject"])
    result = fall(rb, now, then)
    assert result.delong.standard_error == pytest.approx(paired.delong.standard_error, rel=2e-3)
    assert "independent-samples" not in result.delong.assumption_ids
    assert ends(fall(rb, now, then, figure="gini").guaranteed) == pytest.approx(
        2 * np.array(ends(result.guaranteed))
    )
    assert ends(fall(rb, then, now).guaranteed) == pytest.approx(
        (-result.guaranteed.upper, -result.guaranteed.lower), abs=1e-4
    )
    of_all = fall(rb, now, then, weigh_equally="subjects")
    assert of_all.guaranteed.method == "two-sample-union/1"
    assert ends(of_all.delong) == pytest.approx(ends(result.delong))


def test_forward_folds_are_narrow_in_any_order(rb, random):
    samples = [populations.binormal(random, 500, 5000) for _ in range(5)]
    fold = np.arange(5500) % 5
    results = [rb.evaluate(*sample, fold=fold, forward=True) for sample in samples]
    assert over_approximate(results) < 1.66
    assert "forward-folds" in results[0].guaranteed.assumption_ids
    months = np.array(["Mar", "Apr", "May", "Jun", "Jul"])[fold]
    named = rb.evaluate(*samples[0], fold=months, forward=True)
    assert ends(named.guaranteed) == pytest.approx(ends(results[0].guaranteed), abs=1e-9)


def test_many_forward_rows_are_as_narrow(rb, random):
    y, score = populations.binormal(random, 3000, 27000)
    result = rb.evaluate(y, score, fold=np.arange(30000) % 5, forward=True)
    assert over_approximate([result]) < 1.66


def test_forward_folds_under_other_designs(rb, random):
    y, (a, b), subject = populations.panel(random, "throughout", 600)
    options = {"fold": subject % 3, "subject": subject}
    for measure in (
        lambda **more: rb.evaluate(y, a, **more),
        lambda **more: rb.compare(y, a, b, **more),
    ):
        forward, ordinary = measure(forward=True, **options), measure(**options)
        assert forward.guaranteed.method.endswith("forward-pair-bet/1")
        assert over_approximate([forward]) < 0.65 * over_approximate([ordinary])
    ginis = rb.compare(y, a, b, forward=True, figure="gini", **options)
    assert ends(ginis.guaranteed) == pytest.approx(2 * np.array(ends(forward.guaranteed)))
    uncovered = rb.evaluate(y, a, forward=True, weigh_equally="subjects", **options)
    assert uncovered.guaranteed.method == "fold-mean/1"
    assert any("bounded separately" in note for note in uncovered.notes)
    with pytest.warns(match="keep each subject in one fold"):
        leaky = rb.evaluate(y, a, fold=np.arange(len(y)) % 3, subject=subject, forward=True)
    assert not leaky.HasField("guaranteed")


def test_cross_validate_knows_splits_that_go_forward(rb, random):
    X = random.normal(size=(600, 3))
    y = (X[:, 0] + random.normal(size=600) > 0).astype(int)
    in_time = list(model_selection.TimeSeriesSplit(4).split(X))

    def method(cv, **options):
        return rb.cross_validate(LogisticRegression(), X, y, cv=cv, **options).guaranteed.method

    assert method(model_selection.TimeSeriesSplit(4, gap=5)) == "forward-pair-bet/1"
    assert method(in_time[::-1]) == "forward-pair-bet/1"
    assert method(in_time, forward=False) == "fold-mean/1"
    assert method(in_time + in_time) == "fold-mean/1"
    peeking = [(np.r_[in_time[0][0], 599], in_time[0][1]), *in_time[1:]]
    assert method(peeking) == method(3) == "fold-mean/1"
    with pytest.raises(rb.InvalidArgumentError, match="TimeSeriesSplit"):
        method(3, forward=True)
