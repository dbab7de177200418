"""rankbound.drift, and through it what the service makes of two tables."""

import math

import numpy as np
import pandas as pd
import pytest

from support import drift_tables
from support.drift_tables import applicants


@pytest.fixture
def random():
    return np.random.default_rng(1)


def reasons(rb, result):
    names = {getattr(rb.v1, name): name for name in vars(rb.v1) if name.startswith("LEFT_OUT_")}
    return {each.name: names[each.reason][16:].lower() for each in result.left_out}


def figure(result, wanted):
    return next(each for each in result.figures if each.id == wanted)


def test_finds_a_changed_correlation_that_no_column_shows(rb, random):
    result = rb.drift(applicants(random, 3000, 0.5, 40), applicants(random, 3000, 0, 40), seed=1)
    assert result.differs
    assert {each.name for each in result.columns[:2]} == {"x0", "x1"}
    assert all(each.psi <= each.psi_by_chance for each in result.columns[:2])
    pair = result.pairs[0]
    assert (pair.first, pair.second) == ("x0", "x1")
    assert (pair.correlation, pair.baseline_correlation) == pytest.approx((0.5, 0), abs=0.08)
    assert 'The correlation of "x0" with "x1"' in result.summary


def test_the_total_variation_stays_below_the_truth_and_close_to_it(rb, random):
    # Two uniform distributions that are 0.2 apart, for which the inequality is an equality.
    result = rb.drift({"x": 0.2 + random.random(20000)}, {"x": random.random(20000)}, seed=1)
    distance = figure(result, "total_variation").lower
    assert 0.17 < distance < 0.2
    assert distance == pytest.approx(1 - math.sqrt(2 * (1 - result.guaranteed.lower)))


@pytest.mark.filterwarnings("ignore::rankbound.InputWarning")
@pytest.mark.parametrize("make", drift_tables.CARELESS_PAIRS, ids=lambda make: make.__name__)
def test_careless_pairs_from_one_population_are_not_found_to_differ(rb, make):
    pairs = (make(np.random.default_rng(seed), 600) for seed in range(6))
    assert sum(rb.drift(*pair, seed=1).differs for pair in pairs) <= 1


@pytest.mark.parametrize("name", ["repeated_customers", "customers_without_ids", "duplicates"])
def test_the_same_pairs_would_mislead_a_test_of_independent_rows(rb, random, name):
    pair = getattr(drift_tables, name)(random, 1000)
    assert rb.drift(*pair, seed=1, independent_rows=True).differs
    result = rb.drift(*pair, seed=1)
    assert not result.differs
    assert "subject" in result.input.findings[0]


def test_near_copies_leave_no_guarantee(rb, random):
    pair = drift_tables.noisy_copies(random, 1000)
    assert rb.drift(*pair, seed=1, independent_rows=True).differs
    with pytest.warns(rb.InputWarning, match="name with subject="):
        result = rb.drift(*pair, seed=1)
    assert not result.differs and not result.HasField("guaranteed")


def test_customers_in_both_tables_stay_on_one_side(rb, random):
    customers = applicants(random, 1000).assign(customer_id=range(1000))
    result = rb.drift(customers, customers.assign(x0=customers.x0 + 1e-3), seed=1)
    assert result.input.subject_column == "customer_id"
    assert result.holdout_rows == 1000
    assert result.auc == pytest.approx(0.5, abs=0.005)


def test_rows_that_are_only_numbered_alike_are_no_subjects(rb, random):
    result = rb.drift(*drift_tables.sorted_and_numbered(random, 500), seed=1)
    assert (result.input.subject_column, reasons(rb, result)) == ("", {"loan_id": "id"})


def test_a_default_row_is_a_shift_and_no_copy(rb, random):
    newer = applicants(random, 2000)
    newer.loc[:400] = np.nan
    newer["region"] = newer["region"].fillna("north")
    assert rb.drift(newer, applicants(random, 2000), seed=1).differs


def test_what_differs_by_construction_is_left_out_and_named(rb, random):
    pair = drift_tables.with_ids_and_dates(random, 500)
    result = rb.drift(*pair, seed=1)
    assert reasons(rb, result) == {
        "id": "id",
        "ref": "id",
        "opened": "time",
        "year": "time",
        "m": "time",
        "created": "time",
        "application_no": "id",
        "extract": "marks_the_table",
    }
    assert all(f'"{each.name}"' in result.summary for each in result.left_out)
    assert rb.drift(*pair, seed=1, feature=["year"]).auc == 1


def test_a_change_of_unit_is_not_taken_for_an_id(rb, random):
    newer, baseline = ({"price": scale * (1 + random.random(300))} for scale in (100, 1))
    with pytest.warns(rb.InputWarning, match='"price" alone tells the tables apart'):
        assert rb.drift(newer, baseline, seed=1).differs


def test_columns_that_cannot_be_compared_are_reported(rb, random):
    newer, baseline = drift_tables.plain(random, 300)
    newer = newer.assign(channel="web", x2=newer.region, income=np.nan)
    with pytest.warns(rb.InputWarning, match='"x2" was not compared'):
        result = rb.drift(newer, baseline.assign(fax=1).rename(columns={"x0": "X0"}), seed=1)
    assert reasons(rb, result) == {
        "channel": "only_in_table",
        "fax": "only_in_baseline",
        "x2": "types_differ",
    }
    first = result.columns[0]
    assert (first.name, first.largest_change.name) == ("income", "(missing)")
    assert first.largest_change.share == pytest.approx(1)


def test_psi_and_concentration_agree_with_a_direct_calculation(rb, random):
    def book(rows, mean):
        score = random.normal(mean, 1, rows)
        grade = np.digitize(score, [-1, 0, 1]) + 8
        return pd.DataFrame({"pd": np.where(random.random(rows) < 0.05, np.nan, score), "g": grade})

    newer, baseline = book(3000, 0.4), book(5000, 0)
    result = rb.drift(newer, baseline, score="pd", grade="g", seed=1)
    edges = np.nanquantile(baseline.pd, np.arange(1, 10) / 10, method="inverted_cdf")
    p, q = (
        np.bincount(np.where(each.pd.isna(), 10, np.digitize(each.pd, edges, right=True)))
        / len(each)
        for each in (newer, baseline)
    )
    assert figure(result, "score_psi").value == pytest.approx(((p - q) * np.log(p / q)).sum())
    assert [each.share for each in result.score.bins] == pytest.approx(p)
    # The 97.5% point of chi-squared with 10 degrees of freedom, as there are two columns.
    assert result.score.psi_by_chance == pytest.approx(20.48318 * (1 / 3000 + 1 / 5000))
    assert result.score.reading == rb.v1.PSI_READING_MODERATE
    assert [each.name for each in result.grades.bins] == ["8", "9", "10", "11"]
    for prefix, table in (("", newer), ("baseline_", baseline)):
        shares = table.g.value_counts(normalize=True)
        assert figure(result, f"{prefix}herfindahl").value == pytest.approx((shares**2).sum())
        assert figure(result, f"{prefix}largest_grade_share").value == pytest.approx(shares.max())


def test_weights_undo_the_sampling(rb, random):
    population = applicants(random, 9000)
    weights = np.where(population.x0 > 0, 3, 1)
    newer = population.assign(w8=weights)[random.random(9000) < 1 / weights]
    baseline = applicants(random, 5000)
    assert rb.drift(newer, baseline, ignore=["w8"], seed=1).differs
    result = rb.drift(newer, baseline, weight="w8", max_weight=3, seed=1)
    assert result.guaranteed.lower < 0.5 < result.guaranteed.upper
    assert result.columns[0].reading == rb.v1.PSI_READING_WITHIN_CHANCE
    with pytest.warns(rb.InputWarning, match="max_weight="):
        assert not rb.drift(newer, baseline, weight="w8", seed=1).HasField("guaranteed")
    with pytest.raises(rb.InvalidArgumentError, match="a verdict needs a guaranteed bound"):
        rb.drift(newer, baseline, weight="w8", at_most=0.6)


def test_weights_are_found_in_one_table_alone(rb, random):
    newer, baseline = drift_tables.plain(random, 200)
    result = rb.drift(
        newer, baseline.assign(sample_weight=random.integers(1, 4, 200)), max_weight=3
    )
    assert (result.baseline_input.weight_column, list(result.left_out)) == ("sample_weight", [])


def test_a_column_that_a_libsvm_file_lacks_holds_zeros(rb):
    newer, baseline = (
        "".join(f"1 1:{row}.5{more}\n" for row in range(99)) for more in (" 7:1\n0 1:2", "")
    )
    result = rb.drift(newer.encode(), baseline.encode(), ignore=["label"], seed=1)
    assert (result.columns[0].name, list(result.left_out)) == ("7", [])


def test_the_seed_is_drawn_and_repeats_the_run(rb, random):
    pair = drift_tables.plain(random, 200)
    first, second = rb.drift(*pair), rb.drift(*pair)
    assert first.seed != second.seed
    assert rb.drift(*pair, seed=first.seed).to_dict() == first.to_dict()
